#include "output/diff/diff_phrases.h"

#include "output/function_name.h"
#include "output/phrases.h"
#include "output/why/why_phrases.h"

#define CAUSE_FRAMES_SHOWN 2

const struct view_words view_words[] = {
	[BY_CAUSE] = { .id = "causes", .title = "By cause, on the critical path", .noun = "cause" },
	[BY_REQUEST] = { .id = "requests",
			 .title = "By server, the time of a request",
			 .noun = "server",
			 .counted = "requests" },
	[BY_FUNCTION] = { .id = "functions",
			  .title = "By function, on a CPU",
			  .noun = "function",
			  .counted = "samples" },
	[BY_SYSCALL] = { .id = "syscalls",
			 .title = "By syscall, in all threads",
			 .noun = "syscall",
			 .counted = "calls" },
	[BY_FILE] = { .id = "files",
		      .title = "By file and socket, in all threads",
		      .noun = "file",
		      .counted = "calls" },
};

void phrase_change(struct buffer *out, const u64 ns[SIDE_COUNT])
{
	buffer_add_char(out, ns[AFTER] < ns[BEFORE] ? '-' : '+');
	phrase_time(out, diff_distance(ns));
}

void phrase_elapsed(struct buffer *out, const struct diff *diff)
{
	const u64 ns[] = { [BEFORE] = diff->runs[BEFORE].elapsed_ns, [AFTER] = diff->runs[AFTER].elapsed_ns };

	buffer_add_text(out, "Elapsed time went from ");
	phrase_time(out, ns[BEFORE]);
	buffer_add_text(out, " to ");
	phrase_time(out, ns[AFTER]);
	buffer_add_text(out, ": ");
	phrase_change(out, ns);
	if (!ns[BEFORE])
		return;
	buffer_add_text(out, ns[AFTER] < ns[BEFORE] ? " (-" : " (+");
	phrase_share(out, diff_distance(ns), ns[BEFORE]);
	buffer_add_char(out, ')');
}

void phrase_run(struct buffer *out, const struct diff_run *run, size_t limit)
{
	phrase_name(out, run->name, limit / 3);
	buffer_add_text(out, ": ");
	phrase_command(out, run->report->why->timeline->info.target, limit - limit / 3);
}

static void add_cause(struct buffer *out, const struct diff_row *row, size_t limit)
{
	const struct chain_step *step = &row->cause->step;
	struct buffer whole = { 0 }, stack = { 0 };

	buffer_printf(&whole, "%s: %s", cause_kind_phrases[row->cause->kind], row->name);
	if (step->call)
		buffer_printf(&whole, " in %s", step->call->name);
	/* Where running time changed, the view by function says; its hottest stack may not be that. */
	for (u32 frames = step->sampled ? 0 : CAUSE_FRAMES_SHOWN; frames; frames--) {
		stack.size = 0;
		phrase_step_stack(&stack, step, frames);
		if (stack.size && (!limit || whole.size + strlen(", ") + stack.size <= limit)) {
			buffer_printf(&whole, ", %s", buffer_text(&stack));
			break;
		}
	}
	phrase_name(out, buffer_text(&whole), limit);
	buffer_free(&whole);
	buffer_free(&stack);
}

void phrase_diff_row(struct buffer *out, const struct diff_row *row, size_t limit)
{
	static const char called_by[] = " < ", and_callees[] = " and callees";
	size_t start = out->size;

	if (row->cause) {
		add_cause(out, row, limit);
		return;
	}
	if (row->service) {
		phrase_server(out, row->service->connection);
		buffer_printf(out, ", p%u", row->percent);
		return;
	}
	if (row->with_callees) {
		phrase_function(out, row->name, limit ? limit - strlen(and_callees) : 0);
		buffer_add_text(out, and_callees);
		return;
	}
	phrase_function(out, row->name, row->caller ? limit * 2 / 3 : limit);
	if (!row->caller)
		return;
	buffer_add_text(out, called_by);
	phrase_function(out, row->caller, limit ? MAX(limit - MIN(out->size - start, limit), limit / 4) : 0);
}

void phrase_noise(struct buffer *out, bool is_shown)
{
	buffer_add_text(out, is_shown ? "A ~ marks a change that is within noise."
				      : "Changes within noise are left out; --all shows them.");
}
