/*
 * A source for a group of the kernel's events, made from a table: each kind of record names the programs
 * that make it, and where each field of its event lies. The kernel side starts from
 * sources/group/group.bpf.h.
 */
#pragma once

#include "capture/cpu_program.h"
#include "capture/source.h"
#include "sources/group/records.h"
#include "sources/group/twins.h"

enum group_reading {
	READ_PLAIN,    /* a number, or text padded with NULs: the field's type tells which */
	READ_ID,       /* a pid or tid */
	READ_FUNCTION, /* a kernel address, to be named */
	READ_NAME,     /* a number, given as its text in `texts` */
	READ_ADDRESS,  /* of IPv6, or of IPv4 mapped into it */
};

/* Where a record has the field of the same index in the catalogue's type. */
struct group_field {
	u16 offset, size;
	enum group_reading reading;
	const struct names *texts;
};

#define GROUP_AT(type, member) \
	.offset = offsetof(struct type, member), .size = sizeof(((struct type *)0)->member)

/* A function for sources/group/callers.bpf.h to look for. Lists of these end with one that has no name. */
struct group_mark {
	const char *function;
	u32 bits;
};

/* A span's record starts with a struct span_head. */
struct group_kind {
	const struct event_type *type;
	/* Parted by spaces. One that ends in ? is left out where the kernel lacks its tracepoint. */
	const char *programs;
	bool needs_context; /* its programs call current_context() */
	/* One of its programs that takes nothing from an interrupt, unless the whole machine is traced. */
	const char *task_program;
	struct group_field fields[GROUP_FIELDS_MAX];
	const struct group_mark *marks; /* or NULL */
};

struct group;

/* The functions may be NULL. */
struct group_type {
	const char *name;
	const struct group_kind *kinds;
	size_t kind_count;
	size_t ring_sz;	 /* for each CPU */
	bool is_context; /* of other events, and so recorded from before those start until after they stop */
	enum perf_sw_ids software_event; /* runs its program of the type perf_event, if it has one */
	/* Comes after the kinds have chosen their programs, and before those are loaded. */
	void (*adjust)(struct group *group);
	/* Takes in what is there already, once the programs are attached and again for each new file. */
	int (*dump)(struct group *group, struct error *err);
};

#define GROUP_KINDS(array) .kinds = (array), .kind_count = COUNT_OF(array)

/* The parts of a skeleton that bpftool made. */
struct group_object {
	void *memory;
	struct bpf_object_skeleton *skeleton;
	volatile void *config;
	volatile struct ring_shape *ring_shape;
	volatile __u32 *wanted;
	volatile struct mark *marks;
	struct loss *lost;
	struct twin_state *twins;
	struct query_object query;
	volatile __u32 *query_handles;
};

struct group {
	struct source source;
	struct capture *capture;
	const struct group_type *type;
	struct group_object object;
	u32 wanted; /* a bit for each kind */
	struct buffer texts[GROUP_FIELDS_MAX];
	size_t mark_count;
	struct kernel_symbolizer *symbolizer; /* NULL unless a field names a function */
	struct feed *unfinished;
	struct twins twins;
	struct cpu_program on_software_event;
};

static inline bool group_wants(const struct group *group, size_t kind)
{
	return group->wanted & (1U << kind);
}

int group_open(struct capture *capture, const struct group_type *type,
	       struct group_object (*open_object)(void), struct source **source, struct error *err);
int group_list(const struct group_type *type, type_fn *found, void *context);
/* Tells the trace's filter or count where the records have their values. */
void group_plan_query(struct group *group);
/* A take_fn for a struct group. */
int group_take_record(void *owner, const void *bytes, size_t size, struct error *err);

/* Defines NAME_source from NAME_group and NAME.skel.h. */
#define GROUP_SOURCE(name, source_stage) \
	static struct group_object open_object(void) \
	{ \
		struct name##_bpf *bpf = name##_bpf__open(); \
\
		if (!bpf) \
			return (struct group_object){ 0 }; \
		return (struct group_object){ \
			.memory = bpf, \
			.skeleton = bpf->skeleton, \
			.config = &bpf->rodata->config, \
			.ring_shape = &bpf->rodata->ring_shape, \
			.wanted = &bpf->rodata->wanted, \
			.marks = bpf->rodata->marks, \
			.lost = &bpf->bss->lost, \
			.twins = &bpf->bss->twins, \
			.query = QUERY_OBJECT(bpf), \
			.query_handles = bpf->rodata->query_handles, \
		}; \
	} \
	static int open_source(struct capture *capture, struct source **source, struct error *err) \
	{ \
		return group_open(capture, &name##_group, open_object, source, err); \
	} \
	static int list_events(const struct target_request *target, const char *selector, type_fn *found, \
			       void *context, struct error *err) \
	{ \
		return group_list(&name##_group, found, context); \
	} \
	const struct source_type name##_source = { \
		.stage = (source_stage), .open = open_source, .list = list_events, .trials = #name \
	};
