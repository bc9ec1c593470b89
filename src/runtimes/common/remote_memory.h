/*
 * Reads the memory of traced processes, a page at a time, through one cache of bounded size. A page is as it
 * was at some moment after the stack that is being unwound. Only after the process's exit does an older copy
 * serve. All that comes from here is outside input.
 */
#pragma once

#include "base/arena.h"

struct page_cache;

struct remote_memory {
	struct page_cache *cache;
	u64 owner; /* tells its pages from those of an earlier program with that pid */
	s32 pid;
	u64 time_ns; /* of the stack */
	u64 refreshed_ns;
	bool was_read, is_gone;
	bool is_refused; /* for want of CAP_SYS_PTRACE */
};

struct page_cache *page_cache_new(void);
void page_cache_free(struct page_cache *cache);

struct remote_memory remote_memory_of(struct page_cache *cache, s32 pid);
/*
 * Pages are read anew from now on. Call it before reading what will be kept, so that its parts fit together.
 */
void remote_refresh(struct remote_memory *memory);
bool remote_read(struct remote_memory *memory, u64 address, void *bytes, size_t size);
/* Of 1 to 8 bytes. 0 if it cannot be read. */
u64 remote_number(struct remote_memory *memory, u64 address, size_t size);
/* A copy with a NUL behind it, or NULL. The caller bounds `size`. */
char *remote_copy(struct remote_memory *memory, u64 address, size_t size, struct arena *arena);
/* Reads a C string. False if it does not fit. */
bool remote_string(struct remote_memory *memory, u64 address, char *text, size_t size);

static inline u64 remote_word(struct remote_memory *memory, u64 address)
{
	return remote_number(memory, address, sizeof(u64));
}

static inline u32 remote_u32(struct remote_memory *memory, u64 address)
{
	return (u32)remote_number(memory, address, sizeof(u32));
}
