#include "bpf/query/kernel_query.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#define MAP_PREFIX "query_"

struct kernel_query *kernel_query_new(const struct question *question, struct query_object object,
				      struct query_source source)
{
	static const struct query_plan sends_all = { .start = QUERY_EITHER };
	struct kernel_query *query = NEW(struct kernel_query);

	*query = (struct kernel_query){ .question = question, .object = object, .source = source };
	intern_add(&query->plans, &sends_all, sizeof(sends_all), NULL);
	array_push(&query->types, (struct query_type){ 0 });
	return query;
}

void kernel_query_free(struct kernel_query *query)
{
	intern_free(&query->plans);
	intern_free(&query->patterns);
	intern_free(&query->part_lists);
	free(query->types.items);
	free(query);
}

u32 kernel_query_add(struct kernel_query *query, const struct event_type *type, void *context,
		     struct compiled_query *compiled)
{
	volatile struct query_config *config = query->object.config;
	const struct query_plan *plan = &compiled->plan;
	u32 by_count = query->question->count ? query->question->count->by_count : 0;

	query_compile(compiled, query->question, type, &query->source, context, &query->patterns);
	if (query->types.count == QUERY_TYPES_MAX || (plan->start == QUERY_MATCH && !plan->counts))
		return 0;
	u32 list = intern_add(&query->part_lists, compiled->parts, by_count * sizeof(*compiled->parts), NULL);

	array_push(&query->types,
		   (struct query_type){
			   .type = type,
			   .parts = (const struct key_part *)query->part_lists.entries.items[list].bytes,
		   });
	for (u32 i = 0; i < by_count; i++)
		query->hashes_texts |= compiled->parts[i].is_hashed;
	query->word_count = MAX(query->word_count, plan->word_count);
	config->is_on = true;
	config->has_tests |= plan->start != QUERY_MATCH;
	config->has_texts |= compiled->reads_text;
	config->has_paths |= compiled->reads_path;
	config->counts |= plan->counts;
	return QUERY_HANDLE((u32)query->types.count - 1,
			    intern_add(&query->plans, plan, sizeof(*plan), NULL));
}

static struct bpf_map *find_map(const struct kernel_query *query, const char *name)
{
	return bpf_object__find_map_by_name(query->object.object, name);
}

int kernel_query_map_fd(const struct kernel_query *query, const char *name)
{
	return bpf_map__fd(find_map(query, name));
}

void kernel_query_size(const struct kernel_query *query, struct bpf_object *object)
{
	struct bpf_map *map;

	if (!query || !query->object.config->is_on) {
		bpf_object__for_each_map(map, object)
		{
			if (!strncmp(bpf_map__name(map), MAP_PREFIX, strlen(MAP_PREFIX)))
				bpf_map__set_autocreate(map, false);
		}
		return;
	}
	bpf_map__set_max_entries(find_map(query, "query_plans"), (u32)query->plans.entries.count);
	bpf_map__set_max_entries(find_map(query, "query_patterns"),
				 (u32)MAX(query->patterns.entries.count, 1));
	bpf_map__set_max_entries(find_map(query, "query_texts"), query->hashes_texts ? QUERY_ROWS_MAX : 1);
	map = find_map(query, "query_totals");
	bpf_map__set_max_entries(map, query->object.config->counts ? QUERY_ROWS_MAX : 1);
	bpf_map__set_key_size(map, offsetof(struct query_key, words) + query->word_count * sizeof(u64));
}

static int fill(int fd, const struct intern *items, struct error *err)
{
	for (u32 i = 0; i < items->entries.count; i++)
		if (bpf_map_update_elem(fd, &i, items->entries.items[i].bytes, BPF_ANY))
			return error_set(err, "cannot hand the filter to the kernel: %s", strerror(errno));
	return 0;
}

int kernel_query_fill(const struct kernel_query *query, struct error *err)
{
	if (!query->object.config->is_on)
		return 0;
	if (fill(kernel_query_map_fd(query, "query_plans"), &query->plans, err))
		return -1;
	return fill(kernel_query_map_fd(query, "query_patterns"), &query->patterns, err);
}
