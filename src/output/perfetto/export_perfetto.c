/*
 * Times are written as they are, on Perfetto's own clock, so that they equal those of `ktape sql`. Syscalls
 * are track events rather than ftrace's sys_enter, which holds only bare numbers.
 */
#include <stdlib.h>

#include "base/escape.h"
#include "base/intern.h"
#include "output/exporter.h"
#include "output/perfetto/perfetto_sched.h"
#include "output/perfetto/perfetto_tracks.h"

enum {
	SEQUENCE_CLEARED = 1,
	SYSTEM_UTSNAME = 1,
	UTSNAME_SYSTEM = 1,
	UTSNAME_RELEASE = 3,
	UTSNAME_MACHINE = 4,
	SNAPSHOT_CLOCK = 1,
	CLOCK_ID = 1,
	CLOCK_READING = 2,
	CLOCK_ID_WALL = 1,
	CLOCK_ID_TRACE = 6,
	SAMPLE_CPU = 1,
	SAMPLE_PID = 2,
	SAMPLE_TID = 3,
	SAMPLE_CALLSTACK = 4,
	SAMPLE_MODE = 5,
	MODE_KERNEL = 1,
	MODE_USER = 2,
	TREE_PROCESS = 1,
	TREE_THREAD = 2,
	TREE_ID = 1,
	PROCESS_PARENT = 2,
	PROCESS_COMMAND = 3,
	THREAD_NAME = 2,
	THREAD_PID = 3,
};

/* How the events of one type are shown. */
struct display {
	struct track_name track;
	bool on_own_track; /* of its thread, if it has one */
	u64 name_iid, category_iid;
	int name_at, depth_at; /* fields, or -1 */
};

struct perfetto {
	struct sink sink;
	u64 from_ns;
	struct perfetto_writer writer;
	struct perfetto_tracks tracks;
	struct perfetto_sched sched;
	struct thread_list threads;
	struct map displays;  /* by type */
	struct map outsiders; /* by tid */
	struct intern labels;
	struct buffer body;
};

static void add_clock(struct buffer *out, u64 id, u64 ns)
{
	size_t clock = protobuf_begin(out, SNAPSHOT_CLOCK);

	protobuf_number(out, CLOCK_ID, id);
	protobuf_number(out, CLOCK_READING, ns);
	protobuf_end(out, clock);
}

static int perfetto_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct perfetto *self = (struct perfetto *)sink;
	struct buffer *out = &self->writer.stream.buf;
	size_t packet = perfetto_begin_packet(out);

	self->from_ns += info->start_ns;
	protobuf_number(out, PACKET_SEQUENCE_FLAGS, SEQUENCE_CLEARED);
	size_t system = protobuf_begin(out, PACKET_SYSTEM_INFO), names = protobuf_begin(out, SYSTEM_UTSNAME);

	/* The release tells Perfetto what a switch's state means. */
	protobuf_text(out, UTSNAME_SYSTEM, "Linux");
	perfetto_add_text(out, UTSNAME_RELEASE, info->kernel, strlen(info->kernel));
	perfetto_add_text(out, UTSNAME_MACHINE, info->machine, strlen(info->machine));
	protobuf_end(out, names);
	protobuf_end(out, system);
	protobuf_end(out, packet);
	if (!info->wall_ns)
		return 0;
	packet = perfetto_begin_packet(out);
	size_t snapshot = protobuf_begin(out, PACKET_CLOCK_SNAPSHOT);

	add_clock(out, CLOCK_ID_TRACE, info->pair_ns);
	add_clock(out, CLOCK_ID_WALL, info->wall_ns);
	protobuf_end(out, snapshot);
	protobuf_end(out, packet);
	return 0;
}

static bool is_one_of(const char *label, const char *const *labels)
{
	while (*labels && strcmp(label, *labels) != 0)
		labels++;
	return *labels;
}

static void set_label(struct perfetto *self, struct track_name *track, const char *text, size_t size)
{
	struct buffer label = { 0 };

	escape_text(&label, text, size, ESCAPE_BARE);
	u32 number = intern_add(&self->labels, buffer_text(&label), label.size, NULL);

	track->label = self->labels.entries.items[number].bytes;
	track->label_id = number + 1;
	buffer_free(&label);
}

static const struct display *learn_display(struct perfetto *self, const struct event_type *type)
{
	struct display *display = NEW(struct display);
	size_t group_sz = strcspn(type->name, ":");
	const char *name = type->kind == KIND_SYSCALL ? type->name + group_sz + 1 : type->name;
	bool is_call = type->kind == KIND_PROBE && type->shape == SHAPE_SPAN;
	/* A work item may sleep and move, so it belongs to its thread. */
	bool is_interrupt = type->kind == KIND_IRQ && !event_type_is(type, &irq_work_type);
	int depth_at = is_call ? tag_find(type, TAG_DEPTH) : -1;
	int name_at = type->kind == KIND_IRQ || is_call ? tag_find(type, TAG_NAME) : -1;

	*display = (struct display){
		.track = { .owner = is_interrupt || event_type_in_group(type, "sched") ? TRACK_OF_CPU
										       : TRACK_OF_THREAD,
			   .nests = is_call || is_interrupt },
		.name_iid = perfetto_intern(&self->writer, INTERNED_EVENT_NAME, name, strlen(name)),
		.category_iid = perfetto_intern(&self->writer, INTERNED_CATEGORY, type->name, group_sz),
		.name_at = name_at >= 0 && field_is_text(&type->fields[name_at]) ? name_at : -1,
		.depth_at = depth_at >= 0 && type->fields[depth_at].type <= FIELD_UINT ? depth_at : -1,
	};
	/* A gap may overlap calls in any way, so it stays off their track. */
	set_label(self, &display->track, type->name,
		  event_type_is(type, &pt_gap_type) ? strlen(type->name) : group_sz);
	display->on_own_track =
		is_one_of(display->track.label, (const char *[]){ "syscall", "process", "signal", NULL });
	map_put(&self->displays, (uintptr_t)type, display);
	return display;
}

static bool has_thread(const struct event *event)
{
	return !(event->flags & EVENT_NO_TASK) && event->pid > 0 && event->tid > 0;
}

static void add_sample(struct perfetto *self, const struct event *event)
{
	static const struct stack no_stack = { .cut = true, .id = 1 };
	const struct stack *stack = event->stack ? event->stack : &no_stack;
	u64 callstack = perfetto_intern_callstack(&self->writer, stack);
	struct buffer *out = &self->writer.stream.buf;
	size_t packet = perfetto_begin_packet(out);

	protobuf_number(out, PACKET_TIMESTAMP, event->ts);
	size_t sample = protobuf_begin(out, PACKET_PERF_SAMPLE);

	/* Perfetto takes a sample with no CPU for one of CPU 0. */
	protobuf_number(out, SAMPLE_CPU, (u64)MAX(event->cpu, 0));
	protobuf_number(out, SAMPLE_PID, (u64)event->pid);
	protobuf_number(out, SAMPLE_TID, (u64)event->tid);
	protobuf_number(out, SAMPLE_CALLSTACK, callstack);
	if (stack->depth)
		protobuf_number(out, SAMPLE_MODE,
				stack->frames[0]->flags & FRAME_KERNEL ? MODE_KERNEL : MODE_USER);
	protobuf_end(out, sample);
	protobuf_end(out, packet);
}

static void name_thread(struct buffer *out, const struct listed_thread *thread)
{
	const struct task_name *name = &thread->name;
	size_t packet = perfetto_begin_packet(out), tree = protobuf_begin(out, PACKET_PROCESS_TREE), entry;

	if (name->pid == name->tid) {
		entry = protobuf_begin(out, TREE_PROCESS);
		protobuf_number(out, TREE_ID, (u64)name->pid);
		protobuf_number(out, PROCESS_PARENT, (u64)MAX(thread->parent_pid, 0));
		perfetto_add_text(out, PROCESS_COMMAND, name->comm, strnlen(name->comm, COMM_SZ));
		protobuf_end(out, entry);
	}
	entry = protobuf_begin(out, TREE_THREAD);
	protobuf_number(out, TREE_ID, (u64)name->tid);
	perfetto_add_text(out, THREAD_NAME, name->comm, strnlen(name->comm, COMM_SZ));
	protobuf_number(out, THREAD_PID, (u64)name->pid);
	protobuf_end(out, entry);
	protobuf_end(out, tree);
	protobuf_end(out, packet);
}

/* A task that is not known to be traced is named at its first slice, and the others at the end. */
static void name_outsider(struct perfetto *self, const struct event *event)
{
	struct listed_thread outsider = {
		.name = { .pid = event->pid, .tid = event->tid },
		.parent_pid = ID_UNKNOWN,
	};

	if (thread_list_find(&self->threads, event->tid) || map_get_number(&self->outsiders, (u32)event->tid))
		return;
	map_put_number(&self->outsiders, (u32)event->tid, 1);
	memcpy(outsider.name.comm, event->comm, COMM_SZ);
	name_thread(&self->writer.stream.buf, &outsider);
}

static const struct value *value_at(const struct event *event, int at)
{
	return at >= 0 && event->args[at].state == VALUE_SET ? &event->args[at] : NULL;
}

static void add_slice(struct perfetto *self, const struct event *event, const struct display *display)
{
	const struct value *name = value_at(event, display->name_at),
			   *depth = value_at(event, display->depth_at);
	struct track_name track = display->track;

	if (track.owner == TRACK_OF_THREAD && has_thread(event)) {
		if (display->on_own_track)
			track = (struct track_name){ .owner = TRACK_OF_THREAD };
		name_outsider(self, event);
	} else {
		track.owner = event->cpu == ID_UNKNOWN || event->type->kind == KIND_LOSS ? TRACK_OF_TRACE
											 : TRACK_OF_CPU;
		track.nests &= display->track.owner == TRACK_OF_CPU;
		depth = NULL;
	}
	self->body.size = 0;
	protobuf_number(&self->body, TRACK_EVENT_CATEGORY_IID, display->category_iid);
	protobuf_number(&self->body, TRACK_EVENT_NAME_IID,
			name && name->size
				? perfetto_intern(&self->writer, INTERNED_EVENT_NAME, name->bytes, name->size)
				: display->name_iid);
	perfetto_annotate(&self->writer, &self->body, event);
	perfetto_tracks_add(&self->tracks, &track, event, &self->body, depth ? depth->i : DEPTH_UNKNOWN);
}

/* Returns whether the event is the scheduler's, and so needs no slice. */
static bool follow(struct perfetto *self, const struct event *event)
{
	thread_list_add(&self->threads, event);
	if (event->type->kind != KIND_SWITCH && event->type->kind != KIND_WAKING &&
	    event->type->kind != KIND_STATE)
		return false;
	perfetto_sched_add(&self->sched, event);
	return true;
}

static void perfetto_earlier(struct sink *sink, const struct event *event)
{
	struct perfetto *self = (struct perfetto *)sink;

	if (!self->sched.writing)
		follow(self, event);
}

static int perfetto_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct perfetto *self = (struct perfetto *)sink;
	const struct display *display = map_get(&self->displays, (uintptr_t)event->type);

	if (!display)
		display = learn_display(self, event->type);
	if (!self->sched.writing && !(event->flags & EVENT_NO_TASK))
		perfetto_sched_begin(&self->sched, self->from_ns);
	if (event->type->kind == KIND_SAMPLE && has_thread(event)) {
		follow(self, event);
		add_sample(self, event);
	} else if (!follow(self, event)) {
		add_slice(self, event, display);
	}
	return stream_spill(&self->writer.stream, err);
}

static int perfetto_finish(struct sink *sink, struct error *err)
{
	struct perfetto *self = (struct perfetto *)sink;

	perfetto_tracks_finish(&self->tracks);
	perfetto_sched_finish(&self->sched);
	for (size_t i = 0; i < self->threads.threads.count; i++) {
		const struct listed_thread *thread = &self->threads.threads.items[i];

		if (thread->name.pid > 0 && (!thread->exited || thread->last_ns >= self->from_ns) &&
		    thread == thread_list_find(&self->threads, thread->name.tid))
			name_thread(&self->writer.stream.buf, thread);
	}
	return stream_flush(&self->writer.stream, err);
}

static void perfetto_free(struct sink *sink)
{
	struct perfetto *self = (struct perfetto *)sink;

	perfetto_writer_free(&self->writer);
	perfetto_tracks_free(&self->tracks);
	perfetto_sched_free(&self->sched);
	thread_list_free(&self->threads);
	map_free(&self->displays, free);
	map_free(&self->outsiders, NULL);
	intern_free(&self->labels);
	buffer_free(&self->body);
	free(self);
}

static struct sink *perfetto_open(const struct export_request *request, struct error *err)
{
	struct perfetto *self = NEW(struct perfetto);

	*self = (struct perfetto){
		.sink = { .start = perfetto_start,
			  .event = perfetto_event,
			  .finish = perfetto_finish,
			  .free = perfetto_free },
		.from_ns = request->from_ns,
		.writer = { .stream = { .fd = request->fd, .name = request->name } },
		.tracks = { .writer = &self->writer },
		.sched = { .out = &self->writer.stream.buf, .threads = &self->threads },
	};
	return &self->sink;
}

const struct exporter perfetto_exporter = {
	.name = "perfetto",
	.binary = true,
	.open = perfetto_open,
	.earlier = perfetto_earlier,
};
