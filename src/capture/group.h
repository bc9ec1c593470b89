/*
 * A source for a group of the kernel's events, made from a table: each kind of record names the programs
 * that make it, and where each field of its event lies. The kernel side starts from bpf/group.h.
 */
#pragma once

#include "abi/group.h"
#include "capture/source.h"

enum group_reading {
	READ_PLAIN,    /* a number, or text padded with NULs: the field's type tells which */
	READ_ID,       /* a pid or tid */
	READ_FUNCTION, /* a kernel address, to be named */
	READ_DEVICE,   /* the kernel's own dev_t */
	READ_ADDRESS,  /* of IPv6, or of IPv4 mapped into it */
};

struct group_field {
	struct field field;
	u16 offset, size;
	enum group_reading reading;
};

#define GROUP_AT(type, member) offsetof(struct type, member), sizeof(((struct type *)0)->member)

/* A span's record starts with a struct span_head. */
struct group_kind {
	const char *name;
	enum event_shape shape;
	/* Parted by spaces. The event does without one that ends in ? where the kernel lacks its tracepoint.
	 */
	const char *programs;
	bool needs_cause; /* its programs call current_cause() */
	struct group_field fields[GROUP_FIELDS_MAX + 1];
};

struct group_type {
	const char *name;
	const struct group_kind *kinds;
	size_t kind_count;
	size_t ring_sz;
};

#define GROUP_KINDS(array) .kinds = (array), .kind_count = COUNT_OF(array)
#define GROUP_RECORD_SZ_MAX 256

/* The parts of a skeleton that bpftool made. */
struct group_object {
	void *memory;
	struct bpf_object_skeleton *skeleton;
	volatile void *config;
	volatile __u32 *wanted;
	struct loss *lost;
};

#define GROUP_OBJECT(bpf) \
	((bpf) ? (struct group_object){ (bpf), (bpf)->skeleton, &(bpf)->rodata->config, \
					&(bpf)->rodata->wanted, &(bpf)->bss->lost } \
	       : (struct group_object){ 0 })

struct group {
	struct source source;
	struct capture *capture;
	const struct group_type *type;
	struct group_object object;
	u32 wanted; /* a bit for each kind */
	struct event_type *types;
	struct field *fields;
	struct buffer texts[GROUP_FIELDS_MAX];
};

/* NULL if none of its events is chosen. Otherwise it sets `*source`. */
struct group *group_new(struct capture *capture, const struct group_type *type, struct source **source);
/* Takes over an opened object, and chooses its programs. */
int group_choose(struct group *group, struct group_object object, struct error *err);
int group_load(struct group *group, struct error *err);
/* The source's `start`, for one that replaces it to call. */
int group_start(struct source *source, struct error *err);
int group_list(const struct group_type *type, type_fn *found, void *context);
