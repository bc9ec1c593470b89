/* Sorts any number of records by key in bounded memory. Those of one key keep their order. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct time_sort;

typedef int sorted_fn(void *context, u64 key, const char *bytes, size_t size, struct error *err);

/* `fd` is an empty file to work in, and stays the caller's; `name` is for messages. */
struct time_sort *time_sort_new(int fd, const char *name);
/* The caller adds the record's bytes to the buffer that this returns, then calls time_sort_end(). */
struct buffer *time_sort_begin(struct time_sort *sort, u64 key);
int time_sort_end(struct time_sort *sort, struct error *err);
/* Hands over every record, once. */
int time_sort_drain(struct time_sort *sort, sorted_fn *found, void *context, struct error *err);
void time_sort_free(struct time_sort *sort);
