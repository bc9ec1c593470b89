#include "capture/queries.h"

#include <stdlib.h>

#include "base/clock.h"
#include "bpf/priority.h"
#include "bpf/query/totals.h"

/* The kernel's maps are read this often even if nothing is printed, to make room in them. */
#define READ_EVERY_NS NS_PER_S
#define NAMED_TYPES_MAX 3

struct queried_object {
	struct kernel_query *query;
	struct query_totals *totals; /* NULL unless it counts */
};

/* The merge comes to these in the order in which they were made. */
struct reading {
	struct reading *next;
	struct harvest harvest;
	u64 time_ns;
	bool ends_interval; /* just after that time */
};

struct queries {
	const struct question *question;
	struct count_sink *counts;
	ARRAY(struct queried_object) objects;
	ARRAY(const struct event_type *) types;
	struct intern outside; /* names of those that the user side must judge or count */
	const char *beyond;    /* the first name that the kernel side could not read, or NULL */
	struct feed *feed;
	struct reading *oldest, **newest;
	u64 read_ns, interval_end_ns; /* both lie ahead */
};

static void drop_oldest(struct queries *queries)
{
	struct reading *reading = queries->oldest;

	queries->oldest = reading->next;
	if (!queries->oldest)
		queries->newest = &queries->oldest;
	harvest_free(&reading->harvest);
	free(reading);
}

static int take_reading(void *owner, const void *record, size_t size, struct error *err)
{
	struct queries *queries = owner;
	const struct reading *reading = queries->oldest;
	u64 time_ns = reading->time_ns;
	bool ends_interval = reading->ends_interval;

	if (queries->counts->reach(queries->counts, time_ns, err))
		return -1;
	for (size_t i = 0; i < reading->harvest.batches.count; i++)
		queries->counts->add(queries->counts, &reading->harvest.batches.items[i]);
	drop_oldest(queries);
	return ends_interval ? queries->counts->reach(queries->counts, time_ns + 1, err) : 0;
}

struct queries *queries_new(const struct question *question, struct count_sink *counts, struct merge *merge)
{
	struct queries *queries = NEW(struct queries);

	queries->question = question;
	queries->counts = counts;
	queries->feed = counts ? merge_add_feed(merge, take_reading, queries) : NULL;
	queries->newest = &queries->oldest;
	queries->read_ns = queries->interval_end_ns = UINT64_MAX;
	return queries;
}

void queries_free(struct queries *queries)
{
	if (!queries)
		return;
	for (size_t i = 0; i < queries->objects.count; i++) {
		query_totals_free(queries->objects.items[i].totals);
		kernel_query_free(queries->objects.items[i].query);
	}
	while (queries->oldest)
		drop_oldest(queries);
	intern_free(&queries->outside);
	free(queries->objects.items);
	free(queries->types.items);
	free(queries);
}

static bool asks(const struct queries *queries)
{
	return queries->question->where || queries->question->count;
}

u32 queries_add_kernel_type(struct queries *queries, struct kernel_query *query,
			    const struct event_type *type, void *context, struct compiled_query *compiled)
{
	struct compiled_query unwanted;
	u32 handle = 0;

	array_push(&queries->types, type);
	if (!asks(queries))
		return 0;
	compiled = compiled ?: &unwanted;
	if (query)
		handle = kernel_query_add(query, type, context, compiled);
	else
		query_compile(compiled, queries->question, type, NULL, NULL, NULL);
	bool is_outside = compiled->beyond || (!query && queries->question->count);

	/* Few machines make calls of the other ABI, and a note on those would be on every trace. */
	if (is_outside && compiled->plan.start != QUERY_NO_MATCH && !type->abi) {
		intern_text(&queries->outside, type->name);
		if (query && !queries->beyond)
			queries->beyond = compiled->beyond;
	}
	return handle;
}

void queries_add_type(struct queries *queries, const struct event_type *type)
{
	queries_add_kernel_type(queries, NULL, type, NULL, NULL);
}

struct kernel_query *queries_add_object(struct queries *queries, struct query_object object,
					struct query_source source)
{
	if (!asks(queries))
		return NULL;
	struct kernel_query *query = kernel_query_new(queries->question, object, source);

	array_push(&queries->objects, (struct queried_object){ .query = query });
	return query;
}

void queries_size_object(const struct queries *queries, struct bpf_object *object)
{
	const struct kernel_query *query = NULL;

	for (size_t i = 0; i < queries->objects.count; i++)
		if (queries->objects.items[i].query->object.object == object)
			query = queries->objects.items[i].query;
	kernel_query_size(query, object);
}

static bool was_told_of(const struct queries *queries, const struct event_type *type, size_t told_count)
{
	for (size_t i = 0; i < told_count; i++)
		if (event_type_is(queries->types.items[i], type))
			return true;
	return false;
}

static void add_catalogue_types(struct queries *queries, struct selection *selection)
{
	size_t told_count = queries->types.count;

	for (const struct event_group *group = catalogue_groups; group->name; group++)
		for (const struct event_type *const *type = group->types; type && *type; type++)
			if (selection_wants(selection, (*type)->name) &&
			    !was_told_of(queries, *type, told_count))
				queries_add_type(queries, *type);
}

/* Options that stand for an expression never promised the kernel's help. */
static bool has_users_test(const struct matcher *where)
{
	const struct expression *expression = where ? matcher_expression(where) : NULL;

	for (size_t i = 0; expression && i < expression->tests.count; i++)
		if (expression->tests.items[i].option)
			return true;
	return false;
}

static void note_outside(const struct queries *queries, struct note_sink *notes)
{
	size_t count = queries->outside.entries.count,
	       named = count > NAMED_TYPES_MAX ? NAMED_TYPES_MAX - 1 : count;
	struct buffer text = { 0 };

	if (!count || !(queries->question->count || has_users_test(queries->question->where)))
		return;
	for (size_t i = 0; i < named; i++) {
		if (i)
			buffer_add_text(&text, i + 1 == count ? " and " : ", ");
		buffer_add_text(&text, queries->outside.entries.items[i].bytes);
	}
	if (named < count)
		buffer_printf(&text, " and %zu more", count - named);
	buffer_printf(&text, " %s %s in user space", count == 1 ? "is" : "are",
		      queries->question->count ? "counted" : "filtered");
	if (queries->beyond)
		buffer_printf(&text, ", for the sake of %s", queries->beyond);
	note_add(notes, "%s: the result is the same, but costs more", buffer_text(&text));
	buffer_free(&text);
}

int queries_check(struct queries *queries, struct selection *selection, struct note_sink *notes,
		  struct error *err)
{
	const struct question *question = queries->question;

	add_catalogue_types(queries, selection);
	if ((question->where && matcher_check(question->where, err)) ||
	    (question->count &&
	     count_request_check(question->count, queries->types.items, queries->types.count, err)))
		return -1;
	if (notes)
		note_outside(queries, notes);
	return 0;
}

const struct event_type *const *queries_types(const struct queries *queries, size_t *count)
{
	*count = queries->types.count;
	return queries->types.items;
}

int queries_fill(struct queries *queries, struct error *err)
{
	for (size_t i = 0; i < queries->objects.count; i++) {
		struct queried_object *object = &queries->objects.items[i];

		if (kernel_query_fill(object->query, err))
			return -1;
		if (object->query->object.config->counts)
			object->totals = query_totals_new(object->query);
	}
	return 0;
}

static void set_counting(struct queries *queries, bool is_counting)
{
	for (size_t i = 0; i < queries->objects.count; i++)
		__atomic_store_n(&queries->objects.items[i].query->object.control->is_counting, is_counting,
				 __ATOMIC_SEQ_CST);
}

void queries_start(struct queries *queries, u64 start_ns)
{
	const struct count_request *count = queries->question->count;

	if (!count)
		return;
	queries->read_ns = start_ns + READ_EVERY_NS;
	queries->interval_end_ns = count->interval_ns ? start_ns + count->interval_ns : UINT64_MAX;
	set_counting(queries, true);
}

void queries_stop(struct queries *queries)
{
	if (queries)
		set_counting(queries, false);
}

u64 queries_due_ns(const struct queries *queries)
{
	return MIN(queries->read_ns, queries->interval_end_ns);
}

static int read_totals(struct queries *queries, u64 now_ns, struct harvest *harvest, struct error *err)
{
	struct priority before = priority_raise();
	int failed = 0;

	for (size_t i = 0; !failed && i < queries->objects.count; i++)
		if (queries->objects.items[i].totals)
			failed = query_totals_read(queries->objects.items[i].totals, now_ns, harvest, err);
	priority_restore(&before);
	return failed;
}

int queries_poll(struct queries *queries, u64 now_ns, bool last, struct error *err)
{
	if (!queries->counts || (now_ns < queries_due_ns(queries) && !last))
		return 0;
	struct reading *reading = NEW(struct reading);
	u64 interval_ns = queries->question->count->interval_ns;

	*queries->newest = reading;
	queries->newest = &reading->next;
	if (read_totals(queries, now_ns, &reading->harvest, err))
		return -1;
	/* If ktape was held up for several intervals, the last gets what the kernel counted in all. */
	reading->time_ns = now_ns;
	if (now_ns >= queries->interval_end_ns) {
		u64 end_ns = now_ns - (now_ns - queries->interval_end_ns) % interval_ns;

		reading->time_ns = end_ns - 1;
		reading->ends_interval = true;
		queries->interval_end_ns = end_ns + interval_ns;
	}
	queries->read_ns = now_ns + READ_EVERY_NS;
	feed_push(queries->feed, reading->time_ns, &reading->time_ns, sizeof(reading->time_ns));
	return 0;
}
