#include "bpf/query/totals.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"

#define BATCH_KEYS 1024
/* No program is still adding to a key this long after its epoch has ended. */
#define GRACE_NS (500 * NS_PER_MS)

/* What has been handed over for a key. */
struct known_key {
	struct query_total total;
	struct value by[COUNT_KEYS_MAX];
};

/* Keys of one epoch. Only the latest two epochs have any. */
struct epoch_keys {
	struct intern keys;
	ARRAY(struct known_key) known; /* by a key's number */
	struct arena texts;
};

struct query_totals {
	const struct kernel_query *query;
	int totals_fd, texts_fd;
	size_t key_sz, cpu_count;
	struct epoch_keys epochs[2]; /* by the epoch's last bit */
	u64 ended_ns;		     /* of the epoch before this one, if its keys are still there; else 0 */
	char *keys;
	struct query_total *values;
};

struct query_totals *query_totals_new(const struct kernel_query *query)
{
	struct query_totals *totals = NEW(struct query_totals);

	totals->query = query;
	totals->totals_fd = kernel_query_map_fd(query, "query_totals");
	totals->texts_fd = kernel_query_map_fd(query, "query_texts");
	totals->key_sz = offsetof(struct query_key, words) + query->word_count * sizeof(u64);
	totals->cpu_count = (size_t)MAX(libbpf_num_possible_cpus(), 1);
	totals->keys = memory_new(BATCH_KEYS, totals->key_sz);
	totals->values = memory_new(BATCH_KEYS * totals->cpu_count, sizeof(*totals->values));
	return totals;
}

static void forget_epoch(struct epoch_keys *epoch)
{
	intern_free(&epoch->keys);
	free(epoch->known.items);
	arena_free(&epoch->texts);
	*epoch = (struct epoch_keys){ 0 };
}

void query_totals_free(struct query_totals *totals)
{
	if (!totals)
		return;
	forget_epoch(&totals->epochs[0]);
	forget_epoch(&totals->epochs[1]);
	free(totals->keys);
	free(totals->values);
	free(totals);
}

void harvest_free(struct harvest *harvest)
{
	free(harvest->batches.items);
	arena_free(&harvest->arena);
}

static struct value keep_value(struct arena *arena, const struct event_term *term, struct value value)
{
	if (value.state == VALUE_SET && field_is_text(term->field))
		value.bytes = arena_copy(arena, value.bytes, value.size);
	return value;
}

static struct value decode_part(const struct query_totals *totals, const struct query_key *key,
				const struct key_part *part, struct arena *arena)
{
	const struct query_source *source = &totals->query->source;
	const struct event_type *type = totals->query->types.items[key->type].type;
	const char *bytes = (const char *)&key->words[part->first_word];
	struct query_text text;
	struct value value;

	if (part->term.root == TERM_EVENT)
		value = value_text(type->name);
	else if (!part->term.root || ((key->absent >> part->first_word) & 1))
		return (struct value){ 0 };
	else if (part->place.is_opaque)
		value = source->decode(source->owner, type, &part->term, bytes);
	else if (part->is_hashed)
		value = bpf_map_lookup_elem(totals->texts_fd, bytes, &text)
				? value_unreadable(0)
				: value_bytes(text.bytes, text.size);
	else if (part->place.kind == OPERAND_CHARS)
		value = value_bytes(bytes, strnlen(bytes, part->place.size));
	else
		value = value_uint(key->words[part->first_word]);
	return keep_value(arena, &part->term, value);
}

static struct known_key *know_key(struct query_totals *totals, const struct query_key *key)
{
	const struct key_part *parts = totals->query->types.items[key->type].parts;
	struct epoch_keys *epoch = &totals->epochs[key->epoch % 2];
	bool is_new;
	u32 number = intern_add(&epoch->keys, key, totals->key_sz, &is_new);

	if (is_new) {
		struct known_key known = { 0 };

		for (u32 i = 0; i < totals->query->question->count->by_count; i++)
			known.by[i] = decode_part(totals, key, &parts[i], &epoch->texts);
		array_push(&epoch->known, known);
	}
	return &epoch->known.items[number];
}

static void take_key(struct query_totals *totals, size_t index, struct harvest *harvest)
{
	const struct query_total *values = &totals->values[index * totals->cpu_count];
	struct query_key key = { 0 };
	u64 count = 0, sum = 0;

	memcpy(&key, totals->keys + index * totals->key_sz, totals->key_sz);
	for (size_t cpu = 0; cpu < totals->cpu_count; cpu++) {
		count += values[cpu].count;
		sum += (u64)values[cpu].sum;
	}
	const struct query_type *type = &totals->query->types.items[key.type];
	struct known_key *known = know_key(totals, &key);

	if (count == known->total.count)
		return;
	struct count_batch batch = {
		.type = type->type,
		.count = count - known->total.count,
		.sum = (s64)(sum - (u64)known->total.sum),
		.has_bucket = !(key.absent & KEY_LACKS_BUCKET),
		.bucket = key.bucket,
	};

	for (u32 i = 0; i < totals->query->question->count->by_count; i++)
		batch.by[i] = keep_value(&harvest->arena, &type->parts[i].term, known->by[i]);
	array_push(&harvest->batches, batch);
	known->total = (struct query_total){ .count = count, .sum = (s64)sum };
}

static void delete_texts(const struct query_totals *totals, u16 epoch)
{
	ARRAY(u64) hashes = { 0 };
	struct query_text text;

	for (u64 hash = 0; !bpf_map_get_next_key(totals->texts_fd, hashes.count ? &hash : NULL, &hash);)
		array_push(&hashes, hash);
	for (size_t i = 0; i < hashes.count; i++)
		if (!bpf_map_lookup_elem(totals->texts_fd, &hashes.items[i], &text) && text.epoch == epoch)
			bpf_map_delete_elem(totals->texts_fd, &hashes.items[i]);
	free(hashes.items);
}

/* Call it just after a reading, which has taken the last of the old epoch's counts. */
static void renew_epoch(struct query_totals *totals, u64 now_ns)
{
	struct query_control *control = totals->query->object.control;
	struct epoch_keys *old = &totals->epochs[(control->epoch + 1) % 2];

	if (totals->ended_ns && now_ns >= totals->ended_ns + GRACE_NS) {
		for (size_t i = 0; i < old->keys.entries.count; i++)
			bpf_map_delete_elem(totals->totals_fd, old->keys.entries.items[i].bytes);
		delete_texts(totals, (u16)(control->epoch - 1));
		forget_epoch(old);
		totals->ended_ns = 0;
	} else if (!totals->ended_ns &&
		   (totals->epochs[control->epoch % 2].known.count >= QUERY_ROWS_MAX / 2 ||
		    control->lacked_room)) {
		control->lacked_room = false;
		__atomic_store_n(&control->epoch, control->epoch + 1, __ATOMIC_SEQ_CST);
		totals->ended_ns = clock_ns(CLOCK_MONOTONIC);
	}
}

int query_totals_read(struct query_totals *totals, u64 now_ns, struct harvest *harvest, struct error *err)
{
	u64 position = 0;
	int result = 0;

	for (bool is_first = true; !result; is_first = false) {
		u32 count = BATCH_KEYS;

		result = bpf_map_lookup_batch(totals->totals_fd, is_first ? NULL : &position, &position,
					      totals->keys, totals->values, &count, NULL);
		if (result && result != -ENOENT)
			return error_set(err, "cannot read the kernel's counts: %s", strerror(-result));
		for (u32 i = 0; i < count; i++)
			take_key(totals, i, harvest);
	}
	renew_epoch(totals, now_ns);
	return 0;
}
