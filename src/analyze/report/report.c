#include "analyze/report/report.h"

#include <stdlib.h>

#include "base/sort.h"

#define NOTES_MAX 100

/* The row named in self->scratch. Every kind of row starts with its name. */
static void *find_row(struct report *self, struct map *by_name, size_t row_sz, bool *added)
{
	u64 key = hash_bytes(0, self->scratch.data, self->scratch.size);
	const char **row = map_get(by_name, key);

	*added = !row;
	if (!row) {
		row = arena_new(&self->arena, 1, row_sz);
		*row = arena_copy(&self->arena, buffer_text(&self->scratch), self->scratch.size);
		map_put(by_name, key, row);
	}
	self->scratch.size = 0;
	return row;
}

static struct timing *find_timing(struct report *self, struct timings *timings)
{
	bool added;
	struct timing *row = find_row(self, &timings->by_name, sizeof(*row), &added);

	if (added)
		array_push(&timings->rows, row);
	return row;
}

static void count_event(struct timing *row, const struct event *event)
{
	row->count++;
	row->errors += !!event->error;
	if (event->type->shape == SHAPE_SPAN && !(event->flags & EVENT_BEGAN_EARLIER))
		histogram_add(&row->times, event->dur);
}

/* Returns the name of its row. */
static const char *count_by_type(struct report *self, struct timings *timings, const struct event *event,
				 const char *name)
{
	struct timing *row = map_get(&self->timing_by_type, (uintptr_t)event->type);

	if (!row) {
		buffer_printf(&self->scratch, event->type->abi ? "%s (%s)" : "%s", name, event->type->abi);
		map_put(&self->timing_by_type, (uintptr_t)event->type, row = find_timing(self, timings));
	}
	count_event(row, event);
	return row->name;
}

static bool is_told_by_name(const struct event_type *type)
{
	return (type->kind == KIND_PROBE || type->kind == KIND_IRQ) && tag_find(type, TAG_NAME) >= 0;
}

void report_name_event(struct buffer *out, const struct event *event)
{
	buffer_add_text(out, event->type->name);
	if (!is_told_by_name(event->type))
		return;
	const struct value *name = tag_text(event, TAG_NAME);
	const char *constant = tag_enum_name(event, TAG_NAME);

	buffer_add_char(out, ' ');
	if (name)
		buffer_add(out, name->bytes, name->size);
	else
		buffer_add_text(out, *constant ? constant : "[unknown]");
}

static void count_by_name(struct report *self, struct timings *timings, const struct event *event)
{
	if (!is_told_by_name(event->type)) {
		count_by_type(self, timings, event, event->type->name);
		return;
	}
	report_name_event(&self->scratch, event);
	count_event(find_timing(self, timings), event);
}

static void count_failure(struct report *self, const struct event *event, const char *syscall)
{
	bool added;

	/* What follows the NUL is part of the row's key, and not of its name. */
	call_object_name(&self->scratch, event);
	buffer_add_char(&self->scratch, '\0');
	buffer_add_text(&self->scratch, syscall);
	buffer_add(&self->scratch, &event->error, sizeof(event->error));
	struct failure *row = find_row(self, &self->failure_by_key, sizeof(*row), &added);

	if (added)
		array_push(&self->failures, row);
	row->syscall = syscall;
	row->error = event->error;
	row->count++;
	row->ns += event->dur;
}

static void count_transfer(struct report *self, const struct event *event, enum field_tag tag,
			   enum call_action action, u64 size)
{
	const struct value *fd = tag_value(event, tag, FIELD_FD, FIELD_FD);
	bool added;

	if (!fd)
		return;
	descriptor_name(&self->scratch, fd);
	struct io_total *row = find_row(self, &self->io_by_name, sizeof(*row), &added);

	if (added)
		array_push(&self->io, row);
	row->ns += event->dur;
	row->reads += action == CALL_READ;
	row->writes += action == CALL_WRITE;
	row->flushes += action == CALL_FLUSH;
	if (action == CALL_READ)
		row->read_sz += size;
	else
		row->written_sz += size;
}

static void count_call(struct report *self, const struct event *event)
{
	enum call_action action = event->type->action;
	u64 size = event->type->ret.tag == TAG_BYTE_COUNT ? call_result(event) : 0;
	const char *name =
		count_by_type(self, &self->calls, event, event_type_in_group(event->type, "syscall"));

	if (event->error)
		count_failure(self, event, name);
	if (action == CALL_READ || action == CALL_WRITE || action == CALL_FLUSH) {
		count_transfer(self, event, TAG_DESCRIPTOR, action, size);
	} else if (action == CALL_COPY) {
		count_transfer(self, event, TAG_COPY_FROM, CALL_READ, size);
		count_transfer(self, event, TAG_COPY_TO, CALL_WRITE, size);
	}
}

static void count_loss(struct report *self, const struct event *event)
{
	const struct value *source = tag_text(event, TAG_NAME);
	const struct value *count = tag_number(event, TAG_COUNT);
	enum loss_cause cause = loss_cause_of(event);
	bool added;

	if (source)
		buffer_add(&self->scratch, source->bytes, source->size);
	struct loss_total *row = find_row(self, &self->loss_by_source[cause], sizeof(*row), &added);

	if (added)
		array_push(&self->losses, row);
	row->cause = cause;
	row->stretches++;
	row->ns += event->dur;
	row->count += count ? count->u : 0;
	row->uncounted |= !count;
}

static void keep_note(struct report *self, const struct event *event)
{
	const struct value *text = tag_text(event, TAG_TEXT);

	if (text && self->notes.count < NOTES_MAX)
		array_push(&self->notes, arena_copy(&self->arena, text->size ? text->bytes : "", text->size));
}

static void add_to_sums(struct report *self, const struct event *event)
{
	if (event->type->kind == KIND_SYSCALL)
		count_call(self, event);
	else if (event->type->kind == KIND_PROBE)
		count_by_name(self, &self->probes, event);
	else if (event->type->kind == KIND_IRQ && event->type->shape == SHAPE_SPAN)
		count_by_name(self, &self->interrupts, event);
	else if (event->type->kind == KIND_LOSS)
		count_loss(self, event);
	else if (event->type->kind == KIND_OTHER && event->type->shape == SHAPE_SPAN)
		count_by_type(self, &self->other_spans, event, event->type->name);
	else if (event_is_note(event))
		keep_note(self, event);
}

bool report_covers(struct report *self, const struct event *event)
{
	return filter_passes(&self->scope, event);
}

bool report_covers_thread(const struct report *self, const struct timeline_thread *thread)
{
	return thread->traced && thread->first_ns <= self->to_ns && thread_end(thread) >= self->from_ns &&
	       filter_wants_task(&self->scope.filter, thread->pid, thread->tid);
}

bool report_covers_request(const struct report *self, const struct request *request)
{
	const struct timeline_thread *thread = request->last->thread;

	return request->first->connection->order == ORDER_TURNS && request->ts <= self->to_ns &&
	       request->end >= self->from_ns &&
	       filter_wants_task(&self->scope.filter, thread->pid, thread->tid);
}

/* How much of this time the report covers. */
static u64 covered_ns(const struct report *self, u64 from_ns, u64 to_ns)
{
	from_ns = MAX(from_ns, self->from_ns);
	return MAX(MIN(to_ns, self->to_ns), from_ns) - from_ns;
}

static int report_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct report *self = (struct report *)sink;

	if (report_covers(self, event)) {
		self->event_count += !(event->flags & EVENT_NO_TASK);
		if (!(event->flags & EVENT_UNFINISHED))
			add_to_sums(self, event);
	}
	return self->why->sink.event(&self->why->sink, event, err);
}

void report_delays(const struct report *self, const struct timeline_thread *thread, struct histogram *delay)
{
	for (size_t i = 0; i < thread->segments.count; i++) {
		const struct segment *segment = &thread->segments.items[i];
		u64 end_ns = segment_end(thread, segment);

		if (segment->state == THREAD_RUNNABLE && covered_ns(self, segment->ts, end_ns))
			histogram_add(delay, end_ns - segment->ts);
	}
}

static void add_up_thread(struct report *self, const struct timeline_thread *thread)
{
	struct thread_total total = { .thread = thread };

	for (size_t i = 0; i < thread->segments.count; i++) {
		const struct segment *segment = &thread->segments.items[i];
		u64 ns = covered_ns(self, segment->ts, segment_end(thread, segment));

		total.state_ns[segment->state] += ns;
		total.waits += ns && segment->state == THREAD_BLOCKED;
		total.preemptions += ns && segment->preempted;
	}
	array_push(&self->threads, total);
	report_delays(self, thread, &self->delay);
}

static void add_up_stacks(const struct report *self, struct stack_totals *totals, bool waits)
{
	const struct timeline *timeline = self->why->timeline;
	u64 *weights = memory_new(timeline->stacks.stacks.count + 1, sizeof(*weights));

	for (size_t i = 0; i < self->threads.count; i++) {
		const struct timeline_thread *thread = self->threads.items[i].thread;
		const activities *list = waits ? &thread->waits : &thread->samples;

		for (size_t at = 0; at < list->count; at++) {
			const struct activity *one = &list->items[at];

			weights[one->id] += waits ? covered_ns(self, one->ts, one->end)
						  : one->ts >= self->from_ns && one->ts <= self->to_ns;
		}
	}
	for (u32 id = 0; id <= timeline->stacks.stacks.count; id++) {
		totals->weight += weights[id];
		if (id && weights[id])
			array_push(&totals->rows,
				   (struct stack_total){ .stack = stack_table_get(&timeline->stacks, id - 1),
							 .weight = weights[id] });
	}
	free(weights);
}

static int timing_order(const void *first, const void *second)
{
	const struct timing *a = *(struct timing *const *)first, *b = *(struct timing *const *)second;
	int order = descending(a->times.total_ns, b->times.total_ns);

	return order ?: descending(a->count, b->count) ?: strcmp(a->name, b->name);
}

static int io_order(const void *first, const void *second)
{
	const struct io_total *a = *(struct io_total *const *)first, *b = *(struct io_total *const *)second;

	return descending(a->ns, b->ns) ?: strcmp(a->name, b->name);
}

static int failure_order(const void *first, const void *second)
{
	const struct failure *a = *(struct failure *const *)first, *b = *(struct failure *const *)second;
	int order = descending(a->count, b->count) ?: strcmp(a->object, b->object);

	return order ?: strcmp(a->syscall, b->syscall) ?: ascending(a->error, b->error);
}

static int thread_order(const void *first, const void *second)
{
	const struct thread_total *a = first, *b = second;

	return descending(a->state_ns[THREAD_RUNNING], b->state_ns[THREAD_RUNNING])
		       ?: ascending(a->thread->index, b->thread->index);
}

void report_conclude(struct report *self, bool cut)
{
	const struct timeline *timeline = self->why->timeline;
	struct error nothing_to_explain;

	self->cut = self->why->cut = cut;
	self->to_ns = MAX(MIN(self->to_ns, timeline->end_ns), self->from_ns);
	(void)why_answer(self->why, &nothing_to_explain);
	for (size_t i = 0; i < timeline->threads.count; i++)
		if (report_covers_thread(self, timeline->threads.items[i]))
			add_up_thread(self, timeline->threads.items[i]);
	add_up_stacks(self, &self->samples, false);
	add_up_stacks(self, &self->waits, true);
	array_sort(&self->threads, thread_order);
	array_sort(&self->failures, failure_order);
	array_sort(&self->io, io_order);
	array_sort(&self->calls.rows, timing_order);
	array_sort(&self->probes.rows, timing_order);
	array_sort(&self->interrupts.rows, timing_order);
	array_sort(&self->other_spans.rows, timing_order);
}

static int report_finish(struct sink *sink, struct error *err)
{
	return sink_finish(&((struct report *)sink)->why->sink, err);
}

static int report_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct report *self = (struct report *)sink;

	self->scope.start_ns = info->start_ns;
	return sink_start(&self->why->sink, info, err);
}

static void timings_free(struct timings *timings)
{
	for (size_t i = 0; i < timings->rows.count; i++)
		histogram_free(&timings->rows.items[i]->times);
	free(timings->rows.items);
	map_free(&timings->by_name, NULL);
}

static void report_free(struct sink *sink)
{
	struct report *self = (struct report *)sink;

	sink_free(&self->why->sink);
	timings_free(&self->calls);
	timings_free(&self->probes);
	timings_free(&self->interrupts);
	timings_free(&self->other_spans);
	free(self->io.items);
	free(self->losses.items);
	free(self->notes.items);
	free(self->threads.items);
	histogram_free(&self->delay);
	free(self->samples.rows.items);
	free(self->waits.rows.items);
	free(self->failures.items);
	map_free(&self->failure_by_key, NULL);
	map_free(&self->timing_by_type, NULL);
	map_free(&self->io_by_name, NULL);
	for (size_t cause = 0; cause < LOSS_CAUSE_COUNT; cause++)
		map_free(&self->loss_by_source[cause], NULL);
	filter_run_free(&self->scope);
	arena_free(&self->arena);
	buffer_free(&self->scratch);
	free(self);
}

struct report *report_new(const struct filter *scope)
{
	struct report *self = NEW(struct report);

	self->sink = (struct sink){
		.start = report_start,
		.event = report_event,
		.finish = report_finish,
		.free = report_free,
	};
	self->scope.filter = *scope;
	self->from_ns = scope->from_ns;
	self->to_ns = scope->to_ns ? scope->to_ns : UINT64_MAX;
	self->why = why_new(&(struct why_request){
		.pids = scope->pids, .tids = scope->tids, .from_ns = scope->from_ns, .to_ns = scope->to_ns });
	return self;
}
