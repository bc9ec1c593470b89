#include "output/report/report_tables.h"

#include <assert.h>
#include <stdlib.h>

#include "analyze/report/locks.h"
#include "analyze/report/process_tree.h"
#include "base/sort.h"
#include "model/codes.h"
#include "output/phrases.h"
#include "output/stack_phrases.h"
#include "output/why/why_phrases.h"

#define TIMING_HEADS "total", "p50", "p90", "p99", "max"
#define LOCK_FRAMES_SHOWN 3
#define NO_SCHED "the recording has no sched events"
#define NO_SYSCALLS "the recording has no syscall events"

struct row_builder {
	struct report_tables *out;
	const struct report *report;
	const struct timeline *timeline;
	size_t limit;
	u32 frames;
	struct report_table *table;
	struct table_row *row;
	size_t column;
	struct buffer cell;
};

/* Returns how many of `count` rows to add. */
static size_t begin_table(struct row_builder *self, struct report_table table, size_t count)
{
	table.omitted = count - MIN(count, self->limit);
	array_push(&self->out->tables, table);
	self->table = &self->out->tables.items[self->out->tables.count - 1];
	return count - table.omitted;
}

static void end_cell(struct row_builder *self)
{
	self->row->cells[self->column++] =
		arena_copy(&self->out->arena, buffer_text(&self->cell), self->cell.size);
	self->cell.size = 0;
}

/* Its name is in self->cell. */
static void begin_row(struct row_builder *self, struct table_row row)
{
	array_push(&self->table->rows, row);
	self->row = &self->table->rows.items[self->table->rows.count - 1];
	self->column = 0;
	end_cell(self);
}

static void add_figure(struct row_builder *self, void (*phrase)(struct buffer *, u64), u64 number)
{
	self->row->values[self->column] = number;
	if (number)
		phrase(&self->cell, number);
	else
		buffer_add_char(&self->cell, '-');
	end_cell(self);
}

static void add_times(struct row_builder *self, const struct histogram *times)
{
	static const unsigned percents[] = { 50, 90, 99, 100 };

	add_figure(self, phrase_time, times->total_ns);
	for (size_t i = 0; i < COUNT_OF(percents); i++)
		add_figure(self, phrase_time, times->count ? histogram_percentile(times, percents[i]) : 0);
	self->row->times = times->count ? times : NULL;
}

static void add_timings(struct row_builder *self, struct report_table table, const struct timings *timings)
{
	bool with_errors = timings == &self->report->calls;

	for (size_t i = 0, count = begin_table(self, table, timings->rows.count); i < count; i++) {
		assert(timings->rows.items);
		const struct timing *timing = timings->rows.items[i];

		phrase_name(&self->cell, timing->name, 0);
		begin_row(self, (struct table_row){ 0 });
		add_figure(self, phrase_count, timing->count);
		if (with_errors)
			add_figure(self, phrase_count, timing->errors);
		add_times(self, &timing->times);
	}
}

static int by_total_time(const void *first, const void *second)
{
	const struct timing *a = *(struct timing *const *)first, *b = *(struct timing *const *)second;

	return descending(a->times.total_ns, b->times.total_ns) ?: strcmp(a->name, b->name);
}

static struct timing *server_timing(struct row_builder *self, struct timings *servers,
				    const struct connection *connection)
{
	phrase_server(&self->cell, connection);
	u64 key = hash_text(0, buffer_text(&self->cell));
	struct timing *timing = map_get(&servers->by_name, key);

	if (!timing) {
		timing = arena_new(&self->out->arena, 1, sizeof(*timing));
		timing->name = arena_copy(&self->out->arena, self->cell.data, self->cell.size);
		map_put(&servers->by_name, key, timing);
		array_push(&servers->rows, timing);
		array_push(&self->out->histograms, &timing->times);
	}
	self->cell.size = 0;
	return timing;
}

static void add_requests(struct row_builder *self)
{
	const struct socket_traffic *traffic = &self->report->why->traffic;
	struct timings servers = { 0 };

	for (size_t i = 0; i < traffic->requests.count; i++) {
		const struct request *request = traffic->requests.items[i];

		if (!request->answered || !report_covers_request(self->report, request))
			continue;
		struct timing *timing = server_timing(self, &servers, request->first->connection);

		timing->count++;
		histogram_add(&timing->times, request_length(request));
	}
	array_sort(&servers.rows, by_total_time);
	add_timings(self,
		    (struct report_table){ .id = "requests",
					   .title = "Requests",
					   .heads = { "server", "count", TIMING_HEADS } },
		    &servers);
	free(servers.rows.items);
	map_free(&servers.by_name, NULL);
}

static void add_threads(struct row_builder *self)
{
	struct report_table table = {
		.id = "threads",
		.title = "Time per thread",
		.heads = { "thread", "running", "runnable", "blocked", "unknown", "waits", "preempted" },
		.absence = "the recording shows no thread",
	};

	for (size_t i = 0, count = begin_table(self, table, self->report->threads.count); i < count; i++) {
		const struct thread_total *total = &self->report->threads.items[i];

		phrase_actor(&self->cell, thread_actor(total->thread));
		begin_row(self, (struct table_row){ .thread = total->thread, .state_ns = total->state_ns });
		for (size_t state = THREAD_RUNNING; state < THREAD_STATE_COUNT; state++)
			add_figure(self, phrase_time, total->state_ns[state]);
		add_figure(self, phrase_time, total->state_ns[THREAD_UNKNOWN]);
		add_figure(self, phrase_count, total->waits);
		add_figure(self, phrase_count, total->preemptions);
	}
}

static void add_io(struct row_builder *self)
{
	struct report_table table = {
		.id = "io",
		.title = "I/O per file and socket",
		.heads = { "file", "reads", "read", "writes", "written", "flushes", "time" },
		.absence = self->timeline->seen[KIND_SYSCALL] ? "nothing was read or written" : NO_SYSCALLS,
	};

	for (size_t i = 0, count = begin_table(self, table, self->report->io.count); i < count; i++) {
		const struct io_total *io = self->report->io.items[i];

		phrase_name(&self->cell, io->name, 0);
		begin_row(self, (struct table_row){ 0 });
		add_figure(self, phrase_count, io->reads);
		add_figure(self, phrase_size, io->read_sz);
		add_figure(self, phrase_count, io->writes);
		add_figure(self, phrase_size, io->written_sz);
		add_figure(self, phrase_count, io->flushes);
		add_figure(self, phrase_time, io->ns);
	}
}

static void add_failures(struct row_builder *self)
{
	struct report_table table = {
		.id = "failures",
		.title = "Failed calls",
		.heads = { "path", "errno", "syscall", "calls", "time" },
	};

	for (size_t i = 0, count = begin_table(self, table, self->report->failures.count); i < count; i++) {
		const struct failure *failure = self->report->failures.items[i];

		phrase_name(&self->cell, *failure->object ? failure->object : "-", 0);
		begin_row(self, (struct table_row){ 0 });
		errno_format(&self->cell, failure->error);
		end_cell(self);
		phrase_name(&self->cell, failure->syscall, 0);
		end_cell(self);
		add_figure(self, phrase_count, failure->count);
		add_figure(self, phrase_time, failure->ns);
	}
}

static void add_process(struct row_builder *self, const struct process *process)
{
	const struct timeline_thread *leader = process->leader;
	const struct actor *actor = thread_actor(leader);
	const char *signal = names_find(&signal_names, (u64)leader->exit_signal);

	if (actor->command)
		phrase_command(&self->cell, actor->command, 0);
	else
		phrase_name(&self->cell, actor->comm, 0);
	begin_row(self, (struct table_row){
				.thread = leader, .depth = process->depth, .values[1] = (u32)leader->pid });
	buffer_add_signed(&self->cell, leader->pid);
	end_cell(self);
	add_figure(self, phrase_time, leader->parent || actor->command ? process->from_ns : 0);
	add_figure(self, phrase_time, process->to_ns - process->from_ns);
	add_figure(self, phrase_time, process->running_ns);
	add_figure(self, phrase_count, process->thread_count);
	if (process->ended && !signal && leader->exit_code >= 0)
		buffer_add_signed(&self->cell, leader->exit_code);
	else
		buffer_add_text(&self->cell, process->ended && signal ? signal : "-");
	end_cell(self);
}

static void add_processes(struct row_builder *self)
{
	struct process_tree tree;

	process_tree_build(&tree, self->report, self->limit);
	begin_table(self,
		    (struct report_table){
			    .id = "processes",
			    .title = "Processes",
			    .heads = { "command", "pid", "start", "elapsed", "running", "threads", "exit" } },
		    0);
	self->table->omitted = tree.count - tree.rows.count;
	for (size_t i = 0; i < tree.rows.count; i++)
		add_process(self, tree.rows.items[i]);
	process_tree_free(&tree);
}

static void phrase_party(struct buffer *out, const char *role, const struct actor *actor,
			 const struct stack *stack)
{
	if (!actor)
		return;
	buffer_add_text(out, role);
	phrase_actor(out, actor);
	if (!stack)
		return;
	buffer_add_text(out, " at ");
	phrase_stack(out, stack, STACK_FROM_PROGRAM, LOCK_FRAMES_SHOWN);
}

static void add_locks(struct row_builder *self)
{
	struct report_table table = {
		.id = "locks",
		.title = "Contended locks",
		.heads = { "lock", "pid", "waits", "total", "max" },
		.wraps = true,
	};
	contended_locks locks = { 0 };

	locks_find(&locks, self->timeline, &self->report->scope.filter);
	for (size_t i = 0, count = begin_table(self, table, locks.count); i < count; i++) {
		const struct contended_lock *lock = &locks.items[i];

		buffer_add_text(&self->cell, stack_label_phrases[lock->label]);
		if (lock->address) {
			buffer_add_text(&self->cell, " at ");
			buffer_add_hex(&self->cell, lock->address);
		}
		phrase_party(&self->cell, ", wanted most by ", lock->waiter, lock->waiter_stack);
		phrase_party(&self->cell, ", held by ", lock->holder, lock->holder_stack);
		begin_row(self, (struct table_row){ .thread = lock->waiter ? lock->waiter->thread : NULL,
						    .values[1] = (u32)lock->pid });
		buffer_add_signed(&self->cell, lock->pid);
		end_cell(self);
		add_figure(self, phrase_count, lock->waits);
		add_figure(self, phrase_time, lock->ns);
		add_figure(self, phrase_time, lock->longest_ns);
	}
	free(locks.items);
}

static int by_delay(const void *first, const void *second)
{
	const struct thread_total *a = first, *b = second;

	return descending(a->state_ns[THREAD_RUNNABLE], b->state_ns[THREAD_RUNNABLE])
		       ?: ascending(a->thread->index, b->thread->index);
}

static void add_delay_row(struct row_builder *self, const struct timeline_thread *thread,
			  const struct histogram *delay)
{
	begin_row(self, (struct table_row){ .thread = thread });
	add_figure(self, phrase_count, delay->count);
	add_times(self, delay);
}

static void add_delays(struct row_builder *self)
{
	struct report_table table = {
		.id = "delay",
		.title = "Scheduling delay",
		.heads = { "thread", "waits", TIMING_HEADS },
		.absence = timeline_has_sched(self->timeline) ? "no thread waited for a CPU" : NO_SCHED,
	};
	ARRAY(struct thread_total) delayed = { 0 };

	for (size_t i = 0; i < self->report->threads.count; i++)
		if (self->report->threads.items[i].state_ns[THREAD_RUNNABLE])
			array_push(&delayed, self->report->threads.items[i]);
	begin_table(self, table, delayed.count);
	if (delayed.count > 1) {
		array_sort(&delayed, by_delay);
		buffer_add_text(&self->cell, "all threads");
		add_delay_row(self, NULL, &self->report->delay);
	}
	for (size_t i = 0; i < delayed.count && i < self->limit; i++) {
		struct histogram *delay = arena_new(&self->out->arena, 1, sizeof(*delay));

		report_delays(self->report, delayed.items[i].thread, delay);
		array_push(&self->out->histograms, delay);
		phrase_actor(&self->cell, thread_actor(delayed.items[i].thread));
		add_delay_row(self, delayed.items[i].thread, delay);
	}
	free(delayed.items);
}

struct stack_line {
	const char *text;
	u64 weight;
};

static int by_weight(const void *first, const void *second)
{
	const struct stack_line *a = first, *b = second;

	return descending(a->weight, b->weight) ?: strcmp(a->text, b->text);
}

/* Stacks that differ only in frames that are not shown are one row. */
static void add_stacks(struct row_builder *self, struct report_table table, const struct stack_totals *totals)
{
	bool sampled = totals == &self->report->samples;
	ARRAY(struct stack_line) lines = { 0 };
	struct intern texts = { 0 };

	for (size_t i = 0; i < totals->rows.count; i++) {
		phrase_stack(&self->cell, totals->rows.items[i].stack,
			     sampled ? STACK_WHOLE : STACK_FROM_PROGRAM, self->frames);
		u32 at = intern_add(&texts, self->cell.data, self->cell.size, NULL);

		if (at >= lines.count)
			array_push(&lines, (struct stack_line){ .text = texts.entries.items[at].bytes });
		lines.items[at].weight += totals->rows.items[i].weight;
		self->cell.size = 0;
	}
	array_sort(&lines, by_weight);
	for (size_t i = 0, count = begin_table(self, table, lines.count); i < count; i++) {
		buffer_add_text(&self->cell, lines.items[i].text);
		begin_row(self, (struct table_row){ .values[2] = lines.items[i].weight });
		add_figure(self, sampled ? phrase_count : phrase_time, lines.items[i].weight);
		phrase_share(&self->cell, lines.items[i].weight, totals->weight);
		end_cell(self);
	}
	free(lines.items);
	intern_free(&texts);
}

static void add_losses(struct row_builder *self)
{
	struct report_table table = {
		.id = "loss",
		.title = "Lost events",
		.heads = { "source", "events", "times", "over" },
		.absence = self->report->cut ? "not known, as the recording is cut" : "none",
	};

	for (size_t i = 0, count = begin_table(self, table, self->report->losses.count); i < count; i++) {
		const struct loss_total *loss = self->report->losses.items[i];

		phrase_name(&self->cell, loss->source, 0);
		if (loss->cause)
			buffer_printf(&self->cell, ", as %s", loss_cause_text(loss->cause));
		begin_row(self, (struct table_row){ .values[1] = loss->count });
		buffer_add_text(&self->cell, !loss->uncounted ? "" : loss->count ? "over " : "unknown");
		if (loss->count || !loss->uncounted)
			phrase_count(&self->cell, loss->count);
		end_cell(self);
		add_figure(self, phrase_count, loss->stretches);
		add_figure(self, phrase_time, loss->ns);
	}
}

void report_tables_build(struct report_tables *out, const struct report *report, size_t limit, u32 frames)
{
	struct row_builder self = {
		.out = out,
		.report = report,
		.timeline = report->why->timeline,
		.limit = limit,
		.frames = frames,
	};

	*out = (struct report_tables){ 0 };
	add_requests(&self);
	add_threads(&self);
	add_timings(&self,
		    (struct report_table){
			    .id = "syscalls",
			    .title = "Syscalls",
			    .heads = { "syscall", "calls", "errors", TIMING_HEADS },
			    .absence = "the recording has no call that finished",
		    },
		    &report->calls);
	add_failures(&self);
	add_io(&self);
	add_timings(&self,
		    (struct report_table){ .id = "probes",
					   .title = "Probes and function calls",
					   .heads = { "name", "count", TIMING_HEADS } },
		    &report->probes);
	add_processes(&self);
	add_locks(&self);
	add_delays(&self);
	add_timings(&self,
		    (struct report_table){
			    .id = "interrupts",
			    .title = "Interrupts",
			    .heads = { "name", "count", TIMING_HEADS },
			    .absence = "the recording has none; -e irq records them",
		    },
		    &report->interrupts);
	add_timings(&self,
		    (struct report_table){ .id = "spans",
					   .title = "Other spans",
					   .heads = { "event", "count", TIMING_HEADS } },
		    &report->other_spans);
	add_stacks(&self,
		   (struct report_table){
			   .id = "stacks",
			   .title = "Hottest stacks",
			   .heads = { "stack", "samples", "share" },
			   .wraps = true,
			   .absence = "the recording has no cpu samples",
		   },
		   &report->samples);
	add_stacks(&self,
		   (struct report_table){ .id = "waits",
					  .title = "Stacks that waited longest",
					  .heads = { "stack", "blocked", "share" },
					  .wraps = true },
		   &report->waits);
	add_losses(&self);
	buffer_free(&self.cell);
}

void report_tables_free(struct report_tables *tables)
{
	for (size_t i = 0; i < tables->tables.count; i++)
		free(tables->tables.items[i].rows.items);
	for (size_t i = 0; i < tables->histograms.count; i++)
		histogram_free(tables->histograms.items[i]);
	free(tables->tables.items);
	free(tables->histograms.items);
	arena_free(&tables->arena);
}

void phrase_report_totals(struct buffer *out, const struct report *report)
{
	const struct timeline *timeline = report->why->timeline;

	phrase_count(out, report->event_count);
	buffer_add_text(out, report->event_count == 1 ? " event of " : " events of ");
	phrase_count(out, report->threads.count);
	buffer_add_text(out, report->threads.count == 1 ? " thread in " : " threads in ");
	phrase_time(out, report->to_ns - report->from_ns);
	buffer_add_text(out, ", on Linux ");
	phrase_name(out, *timeline->info.kernel ? timeline->info.kernel : "of an unknown version", 0);
	if (report->losses.count)
		buffer_add_text(out, ". Events were lost, and the figures leave them out");
}

void phrase_report_cut(struct buffer *out, const struct report *report)
{
	buffer_add_text(out, "This recording is cut: it stops at ");
	phrase_time(out, report->why->timeline->end_ns);
	buffer_add_text(
		out, ", before its end, or is still being written. What came later is not known, so a wait "
		     "that was under way then may well have ended.");
}
