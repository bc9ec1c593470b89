#include "analyze/why/causes.h"

#include <ctype.h>
#include <stdlib.h>

#include "analyze/timeline/timeline_futex.h"
#include "base/sort.h"

/* A cause with one thread, one object and one site. */
struct cause_place {
	struct cause cause;
	size_t index;
	u64 site; /* or 0 while none is known */
	u64 waiter_ns, any_other_ns, inferred_ns;
	u64 queue_ns[REQUEST_QUEUE_COUNT];
};

struct sampled_stack {
	struct chain_step *step;
	const struct stack *stack;
	u64 weight;
};

struct causes {
	struct explanation *out;
	bool keeps_path;
	ARRAY(struct link *) links;
	ARRAY(struct cause_place *) places;
	ARRAY(struct sampled_stack) sampled;
	struct map place_by_key, link_by_key;
	struct map weights; /* of each pair of a step and one of its stacks, chains or other tasks */
};

struct causes *causes_new(struct explanation *out, bool keeps_path)
{
	struct causes *causes = NEW(struct causes);

	causes->out = out;
	causes->keeps_path = keeps_path;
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

/* The two futexes of a condition variable are one object. */
static u64 hash_place(u64 hash, const struct actor *actor, const struct call_name *call)
{
	return hash_mix(hash_mix(hash, (uintptr_t)actor),
			call && call->futex ? futex_group(call->futex) : (uintptr_t)call);
}

struct link *causes_link(struct causes *causes, struct link *waiter, const struct actor *actor,
			 const struct call_name *call, bool unborn)
{
	u64 key = hash_place(hash_mix(unborn, (uintptr_t)waiter), actor, call);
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
		array_push(&causes->links, link);
	}
	return link;
}

/* What is done, and whether by the subject itself or by a thread that it waits for. */
static u64 hash_role(const struct path_piece *piece)
{
	return hash_mix(hash_mix(hash_mix(piece->kind, piece->doing), piece->label), piece->waiter != NULL);
}

/* The threads of a pool have one name, but for a number at its end. */
static size_t name_without_number(const char *comm)
{
	size_t whole = strlen(comm), size = whole;

	while (size && isdigit((unsigned char)comm[size - 1]))
		size--;
	return size && size < whole && !isalpha((unsigned char)comm[size - 1]) ? size : whole;
}

/* A collection is one cause, whichever threads share it. */
static u64 key_of(const struct path_piece *piece)
{
	const char *comm = piece->actor->comm;

	if (piece->label == LABEL_GC)
		return hash_mix(piece->kind, LABEL_GC);
	return hash_text(hash_bytes(hash_role(piece), comm, name_without_number(comm)),
			 piece->call ? piece->call->name : NULL);
}

static struct cause_place *add_place(struct causes *causes, const struct path_piece *piece)
{
	struct cause_place *place = arena_new(&causes->out->arena, 1, sizeof(*place));

	place->index = causes->places.count;
	place->cause = (struct cause){
		.kind = piece->kind,
		.doing = piece->doing,
		.key = key_of(piece),
		.step = { .actor = piece->actor, .call = piece->call, .label = piece->label },
	};
	array_push(&causes->places, place);
	return place;
}

/* A short wait has no stack, and goes with its neighbour. */
static struct cause_place *place_of(struct causes *causes, const struct path_piece *piece)
{
	u64 key = hash_place(hash_role(piece), piece->actor, piece->call),
	    site = stack_kept(piece->stack)->site;
	struct cause_place *place = map_get(&causes->place_by_key, key);

	if (place && (!site || site == place->site))
		return place;
	if (place && place->site)
		place = map_get(&causes->place_by_key, hash_mix(key, site));
	if (!place)
		place = add_place(causes, piece);
	place->site = site;
	map_put(&causes->place_by_key, key, place);
	map_put(&causes->place_by_key, hash_mix(key, site), place);
	return place;
}

static void add_to_path(struct explanation *out, const struct path_piece *piece, size_t place)
{
	if (out->path.count && out->path.items[out->path.count - 1].cause == place)
		out->path.items[out->path.count - 1].from_ns = piece->from_ns;
	else
		array_push(&out->path, (struct path_stretch){ .thread = piece->actor->thread,
							      .from_ns = piece->from_ns,
							      .to_ns = piece->from_ns + piece->ns,
							      .cause = place });
}

struct chain_step *causes_add(struct causes *causes, const struct path_piece *piece)
{
	struct cause_place *place = place_of(causes, piece);
	struct cause *cause = &place->cause;

	if (causes->keeps_path)
		add_to_path(causes->out, piece, place->index);
	place->inferred_ns += piece->inferred ? piece->ns : 0;
	place->queue_ns[piece->queue] += piece->ns;
	causes->out->kind_ns[piece->kind] += piece->ns;
	cause->ns += piece->ns;
	cause->step.ns += piece->ns;
	cause->crosses_loss |= piece->crosses_loss;
	if (piece->running && piece->doing != CAUSE_RUNNING)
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

static void label_step(struct chain_step *step)
{
	/* One sample in a lock's code does not say that the time went there. */
	if (!step->label && !step->sampled)
		step->label = stack_kept(step->stack)->label;
}

static void finish_place(struct cause_place *place)
{
	struct cause *cause = &place->cause;
	const struct timeline_thread *thread = cause->step.actor->thread;

	if (place->any_other_ns < cause->ns / 4)
		cause->other = NULL;
	cause->inferred = place->inferred_ns > cause->ns / 2;
	for (enum request_queue queue = QUEUE_SOCKET; queue < REQUEST_QUEUE_COUNT; queue++)
		if (place->queue_ns[queue] > cause->ns / 2)
			cause->queue = queue;
	label_step(&cause->step);
	/* Threads of one name that began in different functions have different jobs. */
	if (cause->step.sampled && thread != thread->leader && cause->step.label != LABEL_GC)
		place->site = stack_kept(cause->step.stack)->entry;
}

static int by_time(const void *first, const void *second)
{
	const struct cause_place *a = *(struct cause_place *const *)first,
				 *b = *(struct cause_place *const *)second;
	int order = descending(a->site != 0, b->site != 0) ?: descending(a->cause.ns, b->cause.ns);

	return order ?: ascending(a->index, b->index);
}

/* Counts `member` once for each cause. */
static bool is_new(struct map *seen, size_t index, const void *member)
{
	u64 key = hash_mix(hash_mix(0, index), (uintptr_t)member);
	bool known = map_get_number(seen, key);

	map_put_number(seen, key, true);
	return !known;
}

/*
 * A thousand runs of one compiler, or reads of a thousand files, are one cause if they have one site. Places
 * with no site come last, and join the heaviest of their like. Returns the cause's index.
 */
static size_t merge_place(struct explanation *out, struct map *index_by_key, struct map *seen,
			  const struct cause_place *place)
{
	const struct cause *part = &place->cause;
	u64 key = place->site ? hash_mix(part->key, place->site) : part->key;
	u64 index = map_get_number(index_by_key, key);

	if (!index) {
		array_push(&out->causes, (struct cause){ 0 });
		map_put_number(index_by_key, key, index = out->causes.count);
		if (!map_get_number(index_by_key, part->key))
			map_put_number(index_by_key, part->key, index);
	}
	struct cause *cause = &out->causes.items[index - 1], before = *cause;

	if (part->step.ns >= cause->step.ns)
		*cause = *part;
	cause->ns = before.ns + part->ns;
	cause->threads = before.threads + is_new(seen, index, part->step.actor->thread);
	cause->objects = before.objects + (part->step.call && is_new(seen, index, part->step.call));
	cause->crosses_loss = before.crosses_loss || part->crosses_loss;
	return index - 1;
}

void causes_finish(struct causes *causes)
{
	struct explanation *out = causes->out;
	struct map index_by_key = { 0 }, seen = { 0 };
	size_t *cause_of_place = memory_new(causes->places.count + 1, sizeof(*cause_of_place));

	sum_up_samples(causes);
	for (size_t i = 0; i < causes->links.count; i++)
		label_step(&causes->links.items[i]->step);
	for (size_t i = 0; i < causes->places.count; i++)
		finish_place(causes->places.items[i]);
	array_sort(&causes->places, by_time);
	for (size_t i = 0; i < causes->places.count; i++)
		cause_of_place[causes->places.items[i]->index] =
			merge_place(out, &index_by_key, &seen, causes->places.items[i]);
	for (size_t i = 0; i < out->path.count; i++)
		out->path.items[i].cause = cause_of_place[out->path.items[i].cause];
	explanation_sort(out);
	free(cause_of_place);
	map_free(&index_by_key, NULL);
	map_free(&seen, NULL);
	map_free(&causes->place_by_key, NULL);
	map_free(&causes->link_by_key, NULL);
	map_free(&causes->weights, NULL);
	free(causes->links.items);
	free(causes->places.items);
	free(causes);
}
