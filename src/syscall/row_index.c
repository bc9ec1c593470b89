#include "syscall/row_index.h"

#include "base/hash.h"
#include "syscall/rows/rows.h"

static const struct row *const row_lists[] = {
	bpf_rows,   perf_rows,	 key_rows,   quota_rows,  fd_rows,   file_rows,	   ioctl_rows,
	ipc_rows,   memory_rows, mount_rows, net_rows,	  poll_rows, process_rows, ring_rows,
	sched_rows, signal_rows, stat_rows,  system_rows, time_rows, user_rows
};

bool row_next_name(const char **at, size_t *size)
{
	*at += *size;
	*at += strspn(*at, " ");
	*size = strcspn(*at, " ");
	return *size;
}

bool row_serves(const struct row *row, u32 abi)
{
	return !row->abis || row->abis == (abi ? ONLY_COMPAT : ONLY_NATIVE);
}

static void fill(struct map *by_name, u32 abi)
{
	for (size_t i = 0; i < COUNT_OF(row_lists); i++) {
		for (const struct row *row = row_lists[i]; row->names; row++) {
			const char *name = row->names;

			for (size_t size = 0; row_serves(row, abi) && row_next_name(&name, &size);)
				map_put(by_name, hash_bytes(0, name, size), (void *)row);
		}
	}
}

const struct row *row_index_find(struct row_index *index, const char *name, u32 abi)
{
	if (!index->by_name[abi].count)
		fill(&index->by_name[abi], abi);
	return map_get(&index->by_name[abi], hash_text(0, name));
}

/*
 * Within one call, arguments of one name have one meaning, so it does not matter which variant the type is.
 */
static void copy_tags(const struct event_type *type, struct field *fields, const struct row *row)
{
	for (const struct slot *slot = row->args; slot && slot->name; slot++) {
		int at = slot->tag ? event_type_find(type, slot->name) : -1;

		if (at >= 0)
			fields[at].tag = slot->tag;
	}
	for (const struct row *variant = row->variants; variant && variant->names; variant++)
		copy_tags(type, fields, variant);
}

void row_index_tag(struct row_index *index, struct event_type *type, struct field *fields)
{
	const char *name = event_type_in_group(type, "syscall");
	const struct row *row = name ? row_index_find(index, name, type->abi != NULL) : NULL;

	if (!row)
		return;
	type->action = row->action;
	type->ret.tag = row->ret.tag;
	copy_tags(type, fields, row);
}

void row_index_free(struct row_index *index)
{
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++)
		map_free(&index->by_name[abi], NULL);
}
