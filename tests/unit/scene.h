/* Feeds a sink with made-up events. Times are in milliseconds; thread N is named tN. */
#pragma once

#include <linux/futex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/clock.h"
#include "model/loss.h"
#include "model/sink.h"
#include "model/tags.h"
#include "syscall/row_index.h"

#define SCENE_START_NS (1000 * NS_PER_S)
#define MS(count) ((u64)(count)*NS_PER_MS)

enum {
	BY_TASK,
	BY_TIMER,
	BY_BLOCK,
	BY_NET,
	BY_IRQ
};

static const struct name state_items[] = { NAME_OF("R", 'R'), NAME_OF("S", 'S'), NAME_OF("D", 'D'),
					   NAME_OF("T", 'T'), NAME_OF("Z", 'Z'), NAME_OF("N", 'N') };
static const struct name cause_items[] = { NAME_OF("task", BY_TASK), NAME_OF("timer", BY_TIMER),
					   NAME_OF("block", BY_BLOCK), NAME_OF("net", BY_NET),
					   NAME_OF("irq", BY_IRQ) };
static const struct name futex_op_items[] = { NAME_OF("FUTEX_WAIT", FUTEX_WAIT),
					      NAME_OF("FUTEX_WAKE", FUTEX_WAKE) };
static const struct names state_names = { NAMES_ITEMS(state_items) },
			  futex_op_names = { NAMES_ITEMS(futex_op_items) },
			  cause_names = { NAMES_ITEMS(cause_items) };

/* clang-format off */
#define SCENE_TYPE(name, shape, ...) { name, shape, EVENT_FIELDS(((struct field[]){ __VA_ARGS__ })), { "", FIELD_INT } }
static struct event_type
	switch_type = SCENE_TYPE("sched:switch", SHAPE_INSTANT, { "prev_state", FIELD_NAMES, .names = &state_names },
		{ "next_pid", FIELD_INT }, { "next_tid", FIELD_INT }),
	waking_type = SCENE_TYPE("sched:waking", SHAPE_INSTANT, { "target_pid", FIELD_INT }, { "target_tid", FIELD_INT },
		{ "cause", FIELD_NAMES, .names = &cause_names }),
	state_type = SCENE_TYPE("sched:state", SHAPE_INSTANT, { "state", FIELD_NAMES, .names = &state_names },
		{ "running", FIELD_BOOL }),
	fork_type = SCENE_TYPE("process:fork", SHAPE_INSTANT, { "child_pid", FIELD_INT }, { "child_tid", FIELD_INT }),
	exec_type = SCENE_TYPE("process:exec", SHAPE_INSTANT, { "old_tid", FIELD_INT }),
	exit_type = SCENE_TYPE("process:exit", SHAPE_INSTANT, { "code", FIELD_INT }),
	read_type = SCENE_TYPE("syscall:read", SHAPE_SPAN, { "fd", FIELD_FD }),
	fsync_type = SCENE_TYPE("syscall:fsync", SHAPE_SPAN, { "fd", FIELD_FD }),
	exit_group_type = SCENE_TYPE("syscall:exit_group", SHAPE_SPAN, { "error_code", FIELD_INT }),
	futex_type = SCENE_TYPE("syscall:futex", SHAPE_SPAN, { "uaddr", FIELD_HEX },
		{ "op", FIELD_NAMES, .names = &futex_op_names }),
	call_type = SCENE_TYPE("pt:call", SHAPE_SPAN, { "function", FIELD_SYMBOL }),
	wait_type = SCENE_TYPE("wait:blocked", SHAPE_SPAN, { "waker_pid", FIELD_INT }, { "waker_tid", FIELD_INT },
		{ "waker_comm", FIELD_STRING }),
	sample_type = { .name = "cpu:sample", .shape = SHAPE_SAMPLE };
/* clang-format on */

struct scene {
	struct sink *sink;
	struct trace_info info;
	const char *function; /* if set, the next event has a stack of this one frame */
	u32 flags;	      /* of the next event */
	u64 result;	      /* of the next event, or 0 for 10 */
	int error;	      /* of the next event */
	u64 late_ns;	      /* added to the next event's time */
};

/* Threads 4 and 5 belong to process 3. Any other is a process of its own. */
static inline s32 pid_of(s32 tid)
{
	return tid == 4 || tid == 5 ? 3 : tid;
}

/* As a reader does. */
static inline void tag_scene_types(void)
{
	struct event_type *types[] = { &switch_type, &waking_type, &state_type, &fork_type,	  &exec_type,
				       &exit_type,   &read_type,   &fsync_type, &exit_group_type, &call_type,
				       &wait_type,   &sample_type, &futex_type };
	struct row_index syscalls = { 0 };

	for (size_t i = 0; i < COUNT_OF(types); i++) {
		catalogue_tag(types[i], (struct field *)types[i]->fields);
		row_index_tag(&syscalls, types[i], (struct field *)types[i]->fields);
	}
	row_index_free(&syscalls);
}

static inline void scene_start_as(struct scene *scene, struct sink *sink, s32 command_pid)
{
	struct error err;

	tag_scene_types();
	*scene = (struct scene){ .sink = sink,
				 .info = { .start_ns = SCENE_START_NS,
					   .command_pid = command_pid,
					   .clock = "",
					   .host = "",
					   .kernel = "",
					   .machine = "",
					   .target = "t1", .filter = "", }, };
	assert_int_equal(sink_start(sink, &scene->info, &err), 0);
}

static inline void scene_start(struct scene *scene, struct sink *sink)
{
	scene_start_as(scene, sink, 1);
}

static inline void scene_finish(struct scene *scene)
{
	struct error err;

	assert_int_equal(sink_finish(scene->sink, &err), 0);
}

static inline void emit(struct scene *scene, const struct event_type *type, s32 tid, u64 from_ms, u64 to_ms,
			const struct value *args)
{
	struct frame frame = { .function = scene->function };
	struct stack stack = { .frames = (const struct frame *[]){ &frame }, .depth = 1 };
	struct event event = {
		.type = type,
		.ts = SCENE_START_NS + MS(from_ms) + scene->late_ns,
		.dur = MS(to_ms - from_ms),
		.cpu = 0,
		.pid = pid_of(tid),
		.tid = tid,
		.flags = scene->flags,
		.args = args,
		.error = scene->error,
		.ret = value_uint(scene->result ? scene->result : 10),
		.stack = scene->function ? &stack : NULL,
	};
	struct error err;

	frame_seal(&frame);
	stack_seal(&stack);
	(void)snprintf(event.comm, COMM_SZ, "t%d", tid);
	scene->function = NULL;
	scene->flags = 0;
	scene->error = 0;
	scene->late_ns = scene->result = 0;
	assert_int_equal(scene->sink->event(scene->sink, &event, &err), 0);
}

#define INSTANT(scene, type, tid, ms, ...) emit(scene, &(type), tid, ms, ms, (struct value[]){ __VA_ARGS__ })

static inline void switches(struct scene *scene, u64 ms, s32 from, char state, s32 to)
{
	INSTANT(scene, switch_type, from, ms, value_int(state), value_int(pid_of(to)), value_int(to));
}

static inline void wakes(struct scene *scene, u64 ms, s32 waker, s32 target, int cause)
{
	INSTANT(scene, waking_type, waker, ms, value_int(pid_of(target)), value_int(target),
		value_int(cause));
}

/* It is woken, and runs at once. */
static inline void resumes(struct scene *scene, u64 ms, s32 waker, s32 target, int cause)
{
	wakes(scene, ms, waker, target, cause);
	switches(scene, ms, 0, 'R', target);
}

static inline void found(struct scene *scene, s32 tid, char state)
{
	INSTANT(scene, state_type, tid, 0, value_int(state), value_int(state == 'R'));
}

static inline void forks(struct scene *scene, u64 ms, s32 parent, s32 child)
{
	INSTANT(scene, fork_type, parent, ms, value_int(pid_of(child)), value_int(child));
	resumes(scene, ms, parent, child, BY_TASK);
}

/* Its end wakes `parent`, unless that is 0. */
static inline void exits(struct scene *scene, u64 ms, s32 tid, s32 parent)
{
	INSTANT(scene, exit_type, tid, ms, value_int(0));
	if (parent)
		resumes(scene, ms, tid, parent, BY_TASK);
	switches(scene, ms, tid, 'Z', 0);
}

static inline void calls(struct scene *scene, const struct event_type *type, s32 tid, u64 from_ms, u64 to_ms,
			 const char *path)
{
	struct value fd[FD_MEMBER_COUNT] = { value_int(3), value_text(path) };

	emit(scene, type, tid, from_ms, to_ms, (struct value[]){ value_items(fd, FD_MEMBER_COUNT) });
}

static inline void loses(struct scene *scene, const char *source, u64 from_ms, u64 to_ms)
{
	scene->flags = EVENT_NO_TASK;
	emit(scene, &lost_event_type, ID_UNKNOWN, from_ms, to_ms,
	     (struct value[]){ value_text(source), value_uint(7), value_text("buffer_full") });
}
