#include "analyze/diff/diff.h"

#include <assert.h>
#include <math.h>

#include "analyze/diff/lasting_name.h"
#include "base/clock.h"
#include "base/sort.h"

/* With fewer requests above it, a percentile is left to chance. */
#define REQUESTS_BEYOND_MIN 5
#define FLOOR_NS (2 * NS_PER_MS)
#define FLOOR_PARTS 50 /* of the longer run */
/* Where elapsed time has changed by less than a part in the first, the floor is a part in the second. */
#define QUIET_PARTS 20
#define QUIET_FLOOR_PARTS 10

static const char *const side_names[] = { [BEFORE] = "first", [AFTER] = "second" };

static const struct timeline *timeline_of(const struct diff_run *run)
{
	return run->report->why->timeline;
}

/* Two builds of a program often have two names, so the second run's command goes by the first's. */
static const char *shared_comm(const struct diff_run *run, const char *comm)
{
	const char *first = run->diff->runs[BEFORE].comm;

	return *first && !strncmp(comm, run->comm, COMM_SZ) ? first : comm;
}

static void take_sample(struct diff_run *run, const struct event *event)
{
	struct event renamed = *event;

	memcpy(renamed.comm, shared_comm(run, event->comm), COMM_SZ);
	u32 node = profile_node_of(&run->diff->stacks, &renamed);

	while (run->samples.count <= node)
		array_push(&run->samples, 0);
	run->samples.items[node]++;
}

static int run_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct diff_run *run = (struct diff_run *)sink;

	if (event->tid > 0 && event->tid == timeline_of(run)->info.command_pid)
		memcpy(run->comm, event->comm, COMM_SZ);
	if (event->type->kind == KIND_SAMPLE && report_covers(run->report, event))
		take_sample(run, event);
	return run->report->sink.event(&run->report->sink, event, err);
}

static int run_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink_start(&((struct diff_run *)sink)->report->sink, info, err);
}

static int run_finish(struct sink *sink, struct error *err)
{
	return sink_finish(&((struct diff_run *)sink)->report->sink, err);
}

/* It lasts until the next is added. */
static struct diff_row *find_row(struct diff *self, enum diff_view view, u64 key, const char *name)
{
	struct diff_table *table = &self->tables[view];

	key = hash_text(key, name);
	if (!map_get_number(&table->row_by_key, key)) {
		array_push(&table->rows, (struct diff_row){ .name = intern_text(&self->texts, name) });
		map_put_number(&table->row_by_key, key, table->rows.count);
	}
	return &table->rows.items[map_get_number(&table->row_by_key, key) - 1];
}

static void add_causes(struct diff *self, enum diff_side side)
{
	const struct diff_run *run = &self->runs[side];
	const struct explanation *explanation = &run->report->why->subjects.items->explanation;

	for (size_t i = 0; i < explanation->causes.count; i++) {
		const struct cause *cause = &explanation->causes.items[i];
		u64 key = hash_text(cause->kind, cause->step.call ? cause->step.call->name : NULL);
		struct diff_row *row =
			find_row(self, BY_CAUSE, key, shared_comm(run, cause->step.actor->comm));

		row->ns[side] += cause->ns;
		if (!row->cause || cause->ns > row->cause->ns)
			row->cause = cause;
	}
}

/* A port is one service on any address. */
static void add_requests(struct diff *self, enum diff_side side)
{
	static const unsigned percents[] = { 50, 99 };
	const struct why *why = self->runs[side].report->why;

	for (size_t i = 0; i < why->services.count; i++) {
		const struct service *service = why->services.items[i];
		const struct endpoint *server = connection_server(service->connection);
		const char *address = server->port || !server->address ? "" : server->address;

		for (size_t at = 0; at < COUNT_OF(percents); at++) {
			if (service->answered.count * (100 - percents[at]) <
			    (size_t)100 * REQUESTS_BEYOND_MIN)
				continue;
			struct diff_row *row =
				find_row(self, BY_REQUEST, hash_mix(percents[at], server->port), address);

			row->service = service;
			row->percent = percents[at];
			row->ns[side] = service_percentile(service, percents[at]);
			row->count[side] = service->answered.count;
		}
	}
}

static void add_calls(struct diff *self, enum diff_side side)
{
	const struct report *report = self->runs[side].report;

	for (size_t i = 0; i < report->calls.rows.count; i++) {
		const struct timing *timing = report->calls.rows.items[i];
		struct diff_row *row = find_row(self, BY_SYSCALL, 0, timing->name);

		row->ns[side] += timing->times.total_ns;
		row->count[side] += timing->count;
	}
	for (size_t i = 0; i < report->io.count; i++) {
		const struct io_total *io = report->io.items[i];

		self->scratch.size = 0;
		lasting_name(&self->scratch, io->name);
		struct diff_row *row = find_row(self, BY_FILE, 0, buffer_text(&self->scratch));

		row->ns[side] += io->ns;
		row->count[side] += io->reads + io->writes + io->flushes;
	}
}

static double change_at(const struct diff *self, u32 node)
{
	const struct diff_run *before = &self->runs[BEFORE], *after = &self->runs[AFTER];

	return (double)diff_samples_at(after, node) * (double)after->sample_ns -
	       (double)diff_samples_at(before, node) * (double)before->sample_ns;
}

static struct diff_row *function_row(struct diff *self, u32 function)
{
	return find_row(self, BY_FUNCTION, function, self->stacks.functions.items[function].label);
}

/* A function's caller is named if calls from there make up most of its change. */
static void name_callers(struct diff *self)
{
	struct call {
		u32 function, caller;
		double change_ns;
	};
	const struct profile_node *nodes = self->stacks.nodes.items;
	ARRAY(struct call) calls = { 0 };
	struct map call_by_edge = { 0 };

	for (u32 node = 1; node < self->stacks.nodes.count; node++) {
		struct call call = { .function = nodes[node].function,
				     .caller = nodes[nodes[node].parent].function };
		u64 edge = ((u64)call.function << 32) | call.caller;

		if (change_at(self, node) == 0 ||
		    self->stacks.functions.items[call.caller].kind > FUNCTION_KERNEL)
			continue;
		if (!map_get_number(&call_by_edge, edge)) {
			array_push(&calls, call);
			map_put_number(&call_by_edge, edge, calls.count);
		}
		assert(calls.items);
		calls.items[map_get_number(&call_by_edge, edge) - 1].change_ns += change_at(self, node);
	}
	for (size_t i = 0; i < calls.count; i++) {
		struct diff_row *row = function_row(self, calls.items[i].function);
		double change_ns = (double)row->ns[AFTER] - (double)row->ns[BEFORE];

		if (change_ns != 0 && calls.items[i].change_ns / change_ns > 2.0 / 3)
			row->caller = self->stacks.functions.items[calls.items[i].caller].label;
	}
	free(calls.items);
	map_free(&call_by_edge, NULL);
}

static void add_functions(struct diff *self, enum diff_side side)
{
	const struct diff_run *run = &self->runs[side];

	for (u32 node = 1; node < run->samples.count; node++) {
		if (!run->samples.items[node])
			continue;
		struct diff_row *row = function_row(self, self->stacks.nodes.items[node].function);

		row->count[side] += run->samples.items[node];
		row->ns[side] += run->samples.items[node] * run->sample_ns;
	}
}

/* Counts of samples are taken to be Poisson's, whose variance is the count. */
static u64 sampling_noise(const struct diff *self, const struct diff_row *row)
{
	unsigned __int128 variance = 0;

	for (size_t side = 0; side < SIDE_COUNT; side++)
		variance += (unsigned __int128)row->ns[side] * self->runs[side].sample_ns;
	return (u64)(NOISE_DEVIATIONS * sqrt((double)variance));
}

static int by_change(const void *first, const void *second)
{
	const struct diff_row *a = first, *b = second;

	return descending(diff_distance(a->ns), diff_distance(b->ns)) ?: strcmp(a->name, b->name);
}

static void judge(const struct diff *self, enum diff_view view, struct diff_row *row)
{
	u64 larger_ns = MAX(row->ns[BEFORE], row->ns[AFTER]);

	if (view == BY_REQUEST) {
		bool in_both = row->count[BEFORE] && row->count[AFTER];

		/* A tail varies more than a median. */
		row->noise_ns =
			!in_both ? larger_ns : larger_ns / (row->percent > 50 ? 2 : NOISE_PARTS_OF_ROW);
		return;
	}
	row->noise_ns = MAX(self->floor_ns, larger_ns / NOISE_PARTS_OF_ROW);
	/* Even in a quiet diff, a time that has grown or shrunk fourfold is news. */
	row->noise_ns = MAX(row->noise_ns, MIN(self->quiet_floor_ns, larger_ns / 4 * 3));
	if (view == BY_FUNCTION)
		row->noise_ns = MAX(row->noise_ns, sampling_noise(self, row));
}

static void add_up(struct diff_row *sum, const struct diff_row *part)
{
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		sum->ns[side] += part->ns[side];
		sum->count[side] += part->count[side];
	}
}

/*
 * A change may be spread over many functions, too thinly to stand out in any. So the time that no row
 * explains moves up the tree, from callees to callers, until there is enough of it in one call.
 */
static void gather_callees(struct diff *self)
{
	const struct profile_node *nodes = self->stacks.nodes.items;
	struct diff_row *rests = memory_new(self->stacks.nodes.count + 1, sizeof(*rests));

	for (u32 node = (u32)self->stacks.nodes.count; node-- > 1;) {
		const struct profile_function *function = &self->stacks.functions.items[nodes[node].function];
		struct diff_row own = { 0 }, *rest = &rests[node];

		for (size_t side = 0; side < SIDE_COUNT; side++) {
			own.count[side] = diff_samples_at(&self->runs[side], node);
			own.ns[side] = own.count[side] * self->runs[side].sample_ns;
		}
		if (own.count[BEFORE] || own.count[AFTER]) {
			struct diff_row *row = function_row(self, nodes[node].function);

			judge(self, BY_FUNCTION, row);
			if (!diff_stands_out(row))
				add_up(rest, &own);
		}
		judge(self, BY_FUNCTION, rest);
		if (diff_stands_out(rest) && function->kind <= FUNCTION_KERNEL) {
			/* The key is inverted, to keep the row apart from the function's own. */
			struct diff_row *row =
				find_row(self, BY_FUNCTION, ~(u64)nodes[node].function, function->label);

			row->with_callees = true;
			add_up(row, rest);
		} else {
			add_up(&rests[nodes[node].parent], rest);
		}
	}
	free(rests);
}

/* Says so if only one of the recordings has what a view needs. */
static bool both_have(struct diff *self, const bool has[SIDE_COUNT], const char *events, const char *views)
{
	if (has[BEFORE] != has[AFTER])
		array_push(&self->notes,
			   memory_format("Only the %s recording has %s, so %s are not compared.",
					 side_names[has[AFTER]], events, views));
	else if (!has[BEFORE])
		array_push(&self->notes,
			   memory_format("Neither recording has %s, so %s are not compared.", events, views));
	return has[BEFORE] && has[AFTER];
}

/* Its elapsed time is that of the command or thread that `why` explains, and otherwise the recording's. */
static void measure(struct diff *self, enum diff_side side)
{
	struct diff_run *run = &self->runs[side];
	const struct why *why = run->report->why;
	u32 sample_hz = why->timeline->info.sample_hz;

	run->elapsed_ns = why->subjects.count && !why->services.count
				  ? subject_length(why->subjects.items)
				  : run->report->to_ns - run->report->from_ns;
	run->sample_ns = sample_hz ? NS_PER_S / sample_hz : 0;
	self->floor_ns = MAX(self->floor_ns, MAX(FLOOR_NS, run->elapsed_ns / FLOOR_PARTS));
	if (run->report->cut)
		array_push(&self->notes, memory_format("The %s recording is cut, so its times are too short.",
						       side_names[side]));
	if (run->report->losses.count)
		array_push(&self->notes,
			   memory_format("The %s recording lost events, and its figures leave them out.",
					 side_names[side]));
}

void diff_compare(struct diff *self)
{
	bool has_path[SIDE_COUNT], has_samples[SIDE_COUNT], has_calls[SIDE_COUNT], serves[SIDE_COUNT],
		of_commands = true;
	struct diff_table *tables = self->tables;

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const struct why *why = self->runs[side].report->why;

		measure(self, side);
		has_path[side] = why->subjects.count && timeline_has_sched(why->timeline);
		serves[side] = why->services.count;
		has_samples[side] = self->runs[side].sample_ns;
		has_calls[side] = why->timeline->seen[KIND_SYSCALL];
		of_commands &= why->timeline->info.command_pid > 0;
	}
	const u64 elapsed_ns[] = { self->runs[BEFORE].elapsed_ns, self->runs[AFTER].elapsed_ns };

	if (of_commands && diff_distance(elapsed_ns) < elapsed_ns[BEFORE] / QUIET_PARTS)
		self->quiet_floor_ns = elapsed_ns[BEFORE] / QUIET_FLOOR_PARTS;
	if (!of_commands)
		array_push(&self->notes,
			   memory_format("Without a command, elapsed time is only how long ktape recorded. "
					 "Compare recordings of one length and load; --to shortens both."));
	if (serves[BEFORE] || serves[AFTER])
		tables[BY_REQUEST].comparable =
			both_have(self, serves, "a server's requests", "they and causes");
	else
		tables[BY_CAUSE].comparable = both_have(self, has_path, "sched events", "causes");
	tables[BY_FUNCTION].comparable =
		both_have(self, has_samples, "cpu samples at a known rate", "functions");
	tables[BY_SYSCALL].comparable = both_have(self, has_calls, "syscall events", "syscalls and files");
	tables[BY_FILE].comparable = tables[BY_SYSCALL].comparable;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		if (tables[BY_CAUSE].comparable)
			add_causes(self, side);
		if (tables[BY_REQUEST].comparable)
			add_requests(self, side);
		if (tables[BY_FUNCTION].comparable)
			add_functions(self, side);
		if (tables[BY_SYSCALL].comparable)
			add_calls(self, side);
	}
	if (tables[BY_FUNCTION].comparable) {
		name_callers(self);
		gather_callees(self);
	}
	for (size_t view = 0; view < VIEW_COUNT; view++) {
		for (size_t i = 0; i < tables[view].rows.count; i++)
			judge(self, view, &tables[view].rows.items[i]);
		array_sort(&tables[view].rows, by_change);
	}
}

struct diff *diff_new(const struct filter *scope)
{
	struct diff *self = NEW(struct diff);

	self->stacks = (struct profile){ .detail = TREE_OF_FUNCTIONS, .ignores_files = true };
	for (size_t side = 0; side < SIDE_COUNT; side++)
		self->runs[side] = (struct diff_run){
			.sink = { .start = run_start, .event = run_event, .finish = run_finish },
			.diff = self,
			.report = report_new(scope),
		};
	return self;
}

void diff_free(struct diff *self)
{
	if (!self)
		return;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		sink_free(&self->runs[side].report->sink);
		free(self->runs[side].samples.items);
	}
	for (size_t view = 0; view < VIEW_COUNT; view++) {
		free(self->tables[view].rows.items);
		map_free(&self->tables[view].row_by_key, NULL);
	}
	for (size_t i = 0; i < self->notes.count; i++)
		free(self->notes.items[i]);
	free(self->notes.items);
	profile_free(&self->stacks);
	intern_free(&self->texts);
	buffer_free(&self->scratch);
	free(self);
}
