/* Finds the row of a syscall by its name. */
#pragma once

#include "base/map.h"
#include "syscall/decode/slot.h"

/* Starts out zeroed, and fills itself when it is first asked. */
struct row_index {
	struct map by_name[CALL_ABI_COUNT];
};

/* NULL if that ABI has no row of this name. */
const struct row *row_index_find(struct row_index *index, const char *name, u32 abi);
/*
 * Gives a syscall's type that was read from a recording its row's action and tags. `fields` are the type's
 * own.
 */
void row_index_tag(struct row_index *index, struct event_type *type, struct field *fields);
void row_index_free(struct row_index *index);

bool row_serves(const struct row *row, u32 abi);
/* Steps through the words of a row's `names`. `*size` starts as 0. */
bool row_next_name(const char **at, size_t *size);
