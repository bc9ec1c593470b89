/*
 * CTF has no spans, and each stream must be in order of time. So a span becomes two events, and all are
 * sorted. Only then is it known where a span began: LTTng's tools charge an event to the thread that last
 * switched in on its CPU, and we have the CPU on which a call ended.
 */
#include <stdlib.h>
#include <unistd.h>

#include "model/tags.h"
#include "output/ctf/ctf_classes.h"
#include "output/ctf/ctf_files.h"
#include "output/ctf/time_sort.h"
#include "output/exporter.h"

#define PROGRESS_EVERY 4096
#define WORK_FILE ".sorting"
/* Readers add the clock's offset, in a signed number. */
#define TS_MAX ((u64)1 << 62)

enum route_kind {
	ROUTE_PLAIN,
	ROUTE_ENTRY,	  /* goes where its thread was running */
	ROUTE_UNFINISHED, /* likewise, unless the same span came whole */
	ROUTE_RUNS,	  /* says that its thread runs on its CPU */
	ROUTE_LOSS,
};

/* Goes before each event while it is sorted. */
struct __attribute__((packed)) route {
	u8 kind;
	u16 cpu;
	u32 class_id;
	s32 tid;
	u64 number; /* of lost events; or for an entry, a hash of its type's name */
};

/* The last switch on a CPU before the time range. It tells who is running at the start. */
struct last_switch {
	u64 ts;
	struct buffer record;
};

struct ctf {
	struct sink sink;
	const char *out;
	struct export_progress *progress;
	u64 added, written; /* events */
	struct trace_info info;
	struct ctf_files files;
	struct ctf_classes classes;
	struct thread_list threads;
	int work_fd;
	struct time_sort *sort;
	struct map last_switches; /* by CPU */
	struct map cpus;	  /* 1 + where each thread was last seen to run */
	struct map entries;	  /* 1 + when each thread last began a span of each name */
};

static int ctf_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct ctf *self = (struct ctf *)sink;

	self->info = *info;
	if (ctf_files_open(&self->files, self->out, err))
		return -1;
	self->work_fd = directory_create(&self->files.directory, WORK_FILE, err);
	if (self->work_fd < 0)
		return -1;
	unlinkat(self->files.directory.fd, WORK_FILE, 0);
	self->sort = time_sort_new(self->work_fd, self->files.directory.path);
	return 0;
}

static struct route route_of(const struct event *event, enum ctf_side side)
{
	struct route route = { .kind = ROUTE_PLAIN, .cpu = (u16)MAX(event->cpu, 0), .tid = event->tid };

	if (event->type->kind == KIND_SWITCH) {
		route.kind = ROUTE_RUNS;
		route.tid = tag_id(event, TAG_PEER_TID);
	} else if (event->type->kind == KIND_STATE && tag_flag(event, TAG_RUNNING) &&
		   event->cpu != ID_UNKNOWN) {
		route.kind = ROUTE_RUNS;
	} else if (event->type->kind == KIND_LOSS && tag_number(event, TAG_COUNT)) {
		route.kind = ROUTE_LOSS;
		route.number = tag_number(event, TAG_COUNT)->u;
	} else if (side == CTF_BEGIN && event->type->shape == SHAPE_SPAN && event->tid > 0) {
		route.kind = event->flags & EVENT_UNFINISHED ? ROUTE_UNFINISHED : ROUTE_ENTRY;
		route.number = hash_text((u32)event->tid, event->type->name);
	}
	return route;
}

static void encode(struct ctf *self, const struct event *event, const struct ctf_class *class,
		   struct route route, struct buffer *out)
{
	route.class_id = ctf_class_id(class);
	buffer_add(out, &route, sizeof(route));
	ctf_class_encode(&self->classes, class, event, out);
}

/* At one time, what is unfinished comes last, after any whole span that makes it needless. */
static u64 sort_key(u64 ts, bool unfinished)
{
	return MIN(ts, TS_MAX) * 2 + unfinished;
}

static int add_side(struct ctf *self, const struct event *event, enum ctf_side side, struct error *err)
{
	const struct ctf_class *class = ctf_classes_find(&self->classes, event, side);
	struct route route = route_of(event, side);
	u64 ts = side == CTF_END ? MAX(event->ts, event_end(event)) : event->ts;

	if (side == CTF_BEGIN && ctf_class_meets_disk(&self->classes, class, event) &&
	    add_side(self, event, CTF_DISK, err))
		return -1;
	self->added++;
	encode(self, event, class, route,
	       time_sort_begin(self->sort, sort_key(ts, route.kind == ROUTE_UNFINISHED)));
	return time_sort_end(self->sort, err);
}

static int ctf_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct ctf *self = (struct ctf *)sink;
	/* A call such as exit_group never returns. */
	bool never_ended =
		(event->flags & EVENT_UNFINISHED) ||
		(event->type->kind == KIND_SYSCALL && !event->error && event->ret.state == VALUE_ABSENT);

	thread_list_add(&self->threads, event);
	if (add_side(self, event, CTF_BEGIN, err))
		return -1;
	return event->type->shape == SHAPE_SPAN && !never_ended ? add_side(self, event, CTF_END, err) : 0;
}

static void ctf_earlier(struct sink *sink, const struct event *event)
{
	struct ctf *self = (struct ctf *)sink;

	thread_list_add(&self->threads, event);
	if (event->type->kind != KIND_SWITCH)
		return;
	struct last_switch *last = map_get(&self->last_switches, (u32)event->cpu);

	if (!last) {
		last = NEW(struct last_switch);
		map_put(&self->last_switches, (u32)event->cpu, last);
	}
	last->ts = event->ts;
	last->record.size = 0;
	encode(self, event, ctf_classes_find(&self->classes, event, CTF_BEGIN), route_of(event, CTF_BEGIN),
	       &last->record);
}

static int write_sorted(void *context, u64 key, const char *bytes, size_t size, struct error *err)
{
	const struct route *route = (const struct route *)bytes;
	struct ctf *self = context;
	u64 ts = key / 2, cpu = route->cpu + 1U;

	if (++self->written % PROGRESS_EVERY == 0)
		self->progress->show(self->progress, self->written, self->added);
	if (route->kind == ROUTE_RUNS)
		map_put_number(&self->cpus, (u32)route->tid, cpu);
	if (route->kind == ROUTE_UNFINISHED && map_get_number(&self->entries, route->number) == ts + 1)
		return 0;
	if (route->kind == ROUTE_ENTRY || route->kind == ROUTE_UNFINISHED) {
		u64 running_on = map_get_number(&self->cpus, (u32)route->tid);

		cpu = running_on ? running_on : cpu;
		map_put_number(&self->entries, route->number, ts + 1);
	}
	return ctf_files_add(&self->files, (u32)cpu - 1, ts, route->class_id, bytes + sizeof(*route),
			     size - sizeof(*route), route->kind == ROUTE_LOSS ? route->number : 0, err);
}

static int ctf_finish(struct sink *sink, struct error *err)
{
	struct ctf *self = (struct ctf *)sink;
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&self->last_switches, &at));) {
		const struct last_switch *last = slot->value;

		buffer_add(time_sort_begin(self->sort, sort_key(last->ts, false)), last->record.data,
			   last->record.size);
		if (time_sort_end(self->sort, err))
			return -1;
	}
	if (ctf_files_clear(&self->files, err) || time_sort_drain(self->sort, write_sorted, self, err))
		return -1;
	return ctf_files_finish(&self->files, &self->info, &self->classes.declarations, err);
}

static void last_switch_free(void *last)
{
	buffer_free(&((struct last_switch *)last)->record);
	free(last);
}

static void ctf_free(struct sink *sink)
{
	struct ctf *self = (struct ctf *)sink;

	if (self->sort)
		close(self->work_fd);
	time_sort_free(self->sort);
	ctf_files_free(&self->files);
	ctf_classes_free(&self->classes);
	thread_list_free(&self->threads);
	map_free(&self->last_switches, last_switch_free);
	map_free(&self->cpus, NULL);
	map_free(&self->entries, NULL);
	free(self);
}

static struct sink *ctf_open(const struct export_request *request, struct error *err)
{
	struct ctf *self = NEW(struct ctf);

	*self = (struct ctf){
		.sink = { .start = ctf_start, .event = ctf_event, .finish = ctf_finish, .free = ctf_free },
		.out = request->name,
		.progress = request->progress,
		.classes = { .threads = &self->threads },
	};
	return &self->sink;
}

const struct exporter ctf_exporter = {
	.name = "ctf",
	.directory = true,
	.open = ctf_open,
	.earlier = ctf_earlier,
};
