/*
 * Runs what `ktape agent` runs, with its options, but never on the whole machine.
 *
 *   otlp_feed [OPTION...] COMMAND...   profiles that command
 *   otlp_feed [OPTION...]              needs no privilege, and takes events from its input, one a line:
 *
 *   sample PID LABEL,... FRAME...    wait PID NANOSECONDS FRAME...    lost COUNT    tick
 *
 * A FRAME is FUNCTION,FILE,BUILD_ID,OFFSET,FLAGS,SOURCE,LINE,RUNTIME, with any of them left empty. A tick
 * ends the interval. Each line takes a microsecond, and the trace starts a million seconds after 1970.
 */
#include <stdio.h>
#include <stdlib.h>

#include "agent/reporter.h"
#include "base/clock.h"
#include "cli/agent.h"
#include "cli/command.h"
#include "model/loss.h"

#define DEPTH_MAX 64
#define LABELS_MAX 2
#define LINKED_AT 0x400000 /* each file is */

static const struct value unknown_wait[WAIT_BLOCKED_FIELD_COUNT];

static struct task_origin of_task(struct origins *origins, const struct event *event)
{
	return (struct task_origin){ .executable = "/usr/bin/server",
				     .container_id = event->pid % 2 ? "odd" : NULL };
}

static struct file_origin of_file(struct origins *origins, const struct event *event,
				  const struct frame *frame)
{
	if (frame->flags & FRAME_KERNEL)
		return (struct file_origin){ .gnu = frame->build_id };
	return (struct file_origin){
		.gnu = frame->build_id, .start = LINKED_AT, .end = INT32_MAX, .offset = 0
	};
}

static char *next_text(char **rest, const char *between)
{
	char *text = strsep(rest, between);

	return text && *text ? text : NULL;
}

static u64 next_number(char **rest, const char *between)
{
	const char *text = next_text(rest, between);

	return text ? strtoull(text, NULL, 0) : 0;
}

static void read_frame(struct frame *frame, char *rest)
{
	frame->function = next_text(&rest, ",");
	frame->file = next_text(&rest, ",");
	frame->build_id = next_text(&rest, ",");
	frame->offset = next_number(&rest, ",");
	frame->flags = (u32)next_number(&rest, ",");
	frame->source = next_text(&rest, ",");
	frame->line = (u32)next_number(&rest, ",");
	frame->runtime = next_text(&rest, ",");
	frame_seal(frame);
}

static int feed_event(struct sink *sink, char *rest, u64 now_ns, struct error *err)
{
	const char *kind = strsep(&rest, " \n");
	s32 number = (s32)next_number(&rest, " \n");
	struct frame frames[DEPTH_MAX];
	const struct frame *listed[DEPTH_MAX];
	struct stack stack = { .frames = listed };
	struct value pairs[LABELS_MAX][2], labels[LABELS_MAX];
	struct value args[LOST_FIELD_COUNT] = { value_text("cpu"), value_int(number),
						value_text("buffer_full") };
	struct event event = {
		.type = &cpu_labelled_sample_type,
		.ts = now_ns,
		.dur = 0,
		.cpu = 1,
		.pid = number,
		.tid = number + 1,
		.flags = 0,
		.comm = "worker\xc3",
		.args = args,
		.stack = &stack,
	};

	if (!strcmp(kind, "lost")) {
		event = (struct event){
			.type = &lost_event_type,
			.ts = now_ns,
			.flags = EVENT_NO_TASK,
			.args = args,
		};
	} else if (!strcmp(kind, "wait")) {
		event.type = &wait_blocked_type;
		event.args = unknown_wait;
		event.dur = next_number(&rest, " \n");
		event.ts -= event.dur;
	} else {
		char *list = next_text(&rest, " \n");
		u32 count = 0;

		for (const char *label; count < LABELS_MAX && (label = next_text(&list, ",")); count++) {
			pairs[count][0] = value_text("handler");
			pairs[count][1] = value_text(label);
			labels[count] = value_items(pairs[count], 2);
		}
		args[0] = value_items(labels, count);
	}
	for (char *text; stack.depth < DEPTH_MAX && (text = next_text(&rest, " \n")); stack.depth++) {
		read_frame(&frames[stack.depth], text);
		listed[stack.depth] = &frames[stack.depth];
	}
	stack_seal(&stack);
	return sink->event(sink, &event, err);
}

static int feed_lines(struct sink *sink, u64 interval_ns, struct error *err)
{
	struct trace_info info = {
		.start_ns = 1000 * NS_PER_S,
		.pair_ns = 1000 * NS_PER_S,
		.wall_ns = 1000000 * NS_PER_S,
		.sample_hz = 20,
		.host = "box",
		.kernel = "6.1.0",
		.machine = "x86_64",
	};
	char *line = NULL;
	size_t capacity = 0;
	int failed = sink_start(sink, &info, err);

	while (!failed && getline(&line, &capacity, stdin) > 0) {
		bool is_tick = !strcmp(line, "tick\n");
		u64 step_ns = is_tick ? 2 * interval_ns : NS_PER_US;

		info.pair_ns += step_ns;
		info.wall_ns += step_ns;
		failed = is_tick ? sink_tick(sink, err) : feed_event(sink, line, info.pair_ns, err);
	}
	free(line);
	return failed ? -1 : sink_finish(sink, err);
}

static int feed(const struct options *options, struct error *err)
{
	struct origins origins = { .of_task = of_task, .of_file = of_file };
	struct otlp_settings settings = { 0 };
	struct sender *sender =
		agent_read_otlp(&settings, options, err) ? NULL : sender_new(&settings, say, err);
	struct sink *sink = sender ? reporter_new(&settings, sender, &origins, say) : NULL;
	int failed = sink ? feed_lines(sink, settings.interval_ns, err) : -1;

	sink_free(sink);
	otlp_settings_free(&settings);
	return failed;
}

int main(int argc, char **argv)
{
	struct options options = { 0 };
	struct error err;

	agent_declare(&options);
	int failed = options_parse(&options, argc, argv, true, &err);
	struct target_request target = { .command.argv = options.operands };

	if (!failed)
		failed =
			options.operand_count ? agent_profile(&options, &target, &err) : feed(&options, &err);
	options_free(&options);
	return failed ? say_error(&err) : 0;
}
