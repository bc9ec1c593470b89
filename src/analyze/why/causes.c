#include "analyze/why/causes.h"

#include <stdlib.h>

#include "base/sort.h"

struct cause_place {
	struct cause cause;
	u64 waiter_ns, any_other_ns;
};

struct sampled_stack {
	struct chain_step *step;
	const struct stack *stack;
	u64 weight;
};

struct causes {
	struct explanation *out;
	ARRAY(struct cause_place *) places;
	ARRAY(struct sampled_stack) sampled;
	struct map place_by_key, link_by_key;
	struct map weights; /* of each pair of a step and one of its stacks, chains or other tasks */
};

struct causes *causes_new(struct explanation *out)
{
	struct causes *causes = NEW(struct causes);

	causes->out = out;
	return causes;
}

static u64 hash_pair(u64 hash, const void *first, const void *second)
{
	return hash_mix(hash_mix(hash, (uintptr_t)first), (uintptr_t)second);
}

/* Adds to the weight that `choice` has for `owner`. True if no other choice has more. */
static bool weigh(struct causes *causes, const void *owner, const void *choice, u64 weight, u64 *max)
{
	u64 key = hash_pair(0, owner, choice);

	weight += map_get_number(&causes->weights, key);
	map_put_number(&causes->weights, key, weight);
	if (weight <= *max)
		return false;
	*max = weight;
	return true;
}

struct link *causes_link(struct causes *causes, struct link *waiter, const struct actor *actor,
			 const struct call_name *call, bool unborn)
{
	u64 key = hash_pair(hash_mix(unborn, (uintptr_t)waiter), actor, call);
	struct link *link = map_get(&causes->link_by_key, key);

	if (!link) {
		link = arena_alloc(&causes->out->arena, sizeof(*link));
		*link = (struct link){
			.step = { .actor = actor, .call = call },
			.waiter = waiter,
			.unborn = unborn,
			.depth = waiter ? waiter->depth + 1 : 1,
		};
		map_put(&causes->link_by_key, key, link);
	}
	return link;
}

struct chain_step *causes_add(struct causes *causes, const struct path_piece *piece)
{
	u64 key = hash_pair(hash_mix(0, piece->kind), piece->actor, piece->call);
	struct cause_place *place = map_get(&causes->place_by_key, key);

	if (!place) {
		place = arena_alloc(&causes->out->arena, sizeof(*place));
		*place = (struct cause_place){ .cause = { .kind = piece->kind,
							  .places = 1,
							  .step = { .actor = piece->actor,
								    .call = piece->call }, }, };
		map_put(&causes->place_by_key, key, place);
		array_push(&causes->places, place);
	}
	struct cause *cause = &place->cause;

	causes->out->kind_ns[piece->kind] += piece->ns;
	cause->ns += piece->ns;
	cause->step.ns += piece->ns;
	cause->crosses_loss |= piece->crosses_loss;
	if (piece->running && piece->kind != CAUSE_RUNNING)
		cause->running_ns += piece->ns;
	cause->step.count += piece->waiting;
	if (weigh(causes, place, piece->waiter, piece->ns, &place->waiter_ns))
		cause->waiter = piece->waiter;
	place->any_other_ns += piece->other ? piece->ns : 0;
	if (piece->other && weigh(causes, place, piece->other, piece->ns, &cause->other_ns))
		cause->other = piece->other;
	return &cause->step;
}

void causes_add_stack(struct causes *causes, struct chain_step *step, const struct stack *stack, u64 weight)
{
	step->total_weight += weight;
	if (step->sampled && stack && !stack->cut &&
	    !map_get_number(&causes->weights, hash_pair(0, step, stack)))
		array_push(&causes->sampled, (struct sampled_stack){ .step = step, .stack = stack });
	if (stack && weight && weigh(causes, step, stack, weight, &step->stack_weight))
		step->stack = stack;
}

/* Counts from the root. Returns 0 past the leaf. */
static u64 caller_at(const struct stack *stack, u32 level)
{
	return level < stack->depth ? stack->frames[stack->depth - 1 - level]->id : 0;
}

/* Goes down from the root, keeping the stacks that agree with the majority. `rows` are all of one step. */
static void find_common_callers(struct sampled_stack *rows, size_t count)
{
	struct chain_step *step = rows->step;

	for (u32 level = 0; step->stack_weight <= step->total_weight / 2; level++) {
		u64 leader = 0, lead = 0, weight = 0;
		size_t kept = 0;

		/* Boyer and Moore's vote, with weights. */
		for (size_t i = 0; i < count; i++) {
			u64 caller = caller_at(rows[i].stack, level);

			if (caller != leader && rows[i].weight > lead) {
				leader = caller;
				lead = rows[i].weight - lead;
			} else {
				lead = caller == leader ? lead + rows[i].weight : lead - rows[i].weight;
			}
		}
		for (size_t i = 0; i < count; i++) {
			if (leader && caller_at(rows[i].stack, level) == leader) {
				weight += rows[i].weight;
				rows[kept++] = rows[i];
			}
		}
		if (weight <= step->total_weight / 2)
			return;
		count = kept;
		step->common = (struct stack){ .frames = rows->stack->frames + rows->stack->depth - 1 - level,
					       .depth = level + 1 };
		step->common_weight = weight;
	}
}

static int by_step(const void *first, const void *second)
{
	const struct sampled_stack *a = first, *b = second;

	return ascending((uintptr_t)a->step, (uintptr_t)b->step);
}

static void sum_up_samples(struct causes *causes)
{
	struct sampled_stack *rows = causes->sampled.items;
	size_t count = causes->sampled.count;

	array_sort(&causes->sampled, by_step);
	for (size_t i = 0, first = 0; i < count; i++) {
		rows[i].weight = map_get_number(&causes->weights, hash_pair(0, rows[i].step, rows[i].stack));
		if (i + 1 == count || rows[i + 1].step != rows[i].step) {
			find_common_callers(rows + first, i + 1 - first);
			first = i + 1;
		}
	}
	free(rows);
}

static int by_time(const void *first, const void *second)
{
	const struct cause *a = first, *b = second;

	return descending(a->ns, b->ns) ?: ascending(a->kind, b->kind) ?: strcmp(a->step.actor->comm, b->step.actor->comm);
}

/* A thousand runs of one compiler, or reads of a thousand files, are one cause. */
static void merge_place(struct explanation *out, struct map *index_by_key, const struct cause *place)
{
	const struct chain_step *step = &place->step;
	u64 key = hash_text(hash_text(place->kind, step->actor->comm), step->call ? step->call->name : NULL);
	u64 index = map_get_number(index_by_key, key);

	if (!index) {
		array_push(&out->causes, *place);
		map_put_number(index_by_key, key, out->causes.count);
		return;
	}
	struct cause *cause = &out->causes.items[index - 1], before = *cause;

	if (step->ns > cause->step.ns)
		*cause = *place;
	cause->ns = before.ns + place->ns;
	cause->places = before.places + 1;
	cause->crosses_loss = before.crosses_loss || place->crosses_loss;
}

void causes_finish(struct causes *causes)
{
	struct explanation *out = causes->out;
	struct map index_by_key = { 0 };

	sum_up_samples(causes);
	for (size_t i = 0; i < causes->places.count; i++) {
		struct cause_place *place = causes->places.items[i];

		if (place->any_other_ns < place->cause.ns / 4)
			place->cause.other = NULL;
		merge_place(out, &index_by_key, &place->cause);
	}
	array_sort(&out->causes, by_time);
	map_free(&index_by_key, NULL);
	map_free(&causes->place_by_key, NULL);
	map_free(&causes->link_by_key, NULL);
	map_free(&causes->weights, NULL);
	free(causes->places.items);
	free(causes);
}
