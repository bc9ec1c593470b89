#include "runtimes/common/remote_memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/uio.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/map.h"

#define PAGE_SZ ARCH_PAGE_SZ_MIN
#define PAGES_MAX 1024

struct page {
	u64 key, read_ns;
	bool is_used; /* since the hand last passed it */
	u8 bytes[PAGE_SZ];
};

struct page_cache {
	struct map by_key;
	struct page *pages[PAGES_MAX];
	size_t hand;
	u64 owner_count;
};

struct page_cache *page_cache_new(void)
{
	return NEW(struct page_cache);
}

void page_cache_free(struct page_cache *cache)
{
	if (cache)
		map_free(&cache->by_key, free);
	free(cache);
}

struct remote_memory remote_memory_of(struct page_cache *cache, s32 pid)
{
	return (struct remote_memory){ .cache = cache, .owner = ++cache->owner_count, .pid = pid };
}

void remote_refresh(struct remote_memory *memory)
{
	memory->refreshed_ns = clock_ns(CLOCK_MONOTONIC);
}

/* By the clock algorithm. */
static struct page *add_page(struct page_cache *cache, u64 key)
{
	struct page **slot;

	while (*(slot = &cache->pages[cache->hand++ % PAGES_MAX]) && (*slot)->is_used)
		(*slot)->is_used = false;
	if (*slot)
		map_remove(&cache->by_key, (*slot)->key);
	else
		*slot = NEW(struct page);
	(*slot)->key = key;
	map_put(&cache->by_key, key, *slot);
	return *slot;
}

static struct page *fetch_page(struct remote_memory *memory, u64 address, u64 key, struct page *page)
{
	u8 bytes[PAGE_SZ];
	struct iovec to = { .iov_base = bytes, .iov_len = PAGE_SZ };
	struct iovec from = { .iov_base = (void *)address, .iov_len = PAGE_SZ };
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	if (process_vm_readv(memory->pid, &to, 1, &from, 1, 0) != PAGE_SZ) {
		memory->is_refused = errno == EPERM;
		memory->is_gone = errno != EFAULT;
		return memory->is_gone ? page : NULL;
	}
	page = page ? page : add_page(memory->cache, key);
	page->read_ns = now_ns;
	memcpy(page->bytes, bytes, PAGE_SZ);
	memory->was_read = true;
	return page;
}

static const u8 *page_at(struct remote_memory *memory, u64 address)
{
	u64 key = hash_mix(hash_mix(0, memory->owner), address);
	struct page *page = map_get(&memory->cache->by_key, key);

	if (address && !memory->is_gone &&
	    (!page || page->read_ns < MAX(memory->time_ns, memory->refreshed_ns)))
		page = fetch_page(memory, address, key, page);
	if (!page)
		return NULL;
	page->is_used = true;
	return page->bytes;
}

bool remote_read(struct remote_memory *memory, u64 address, void *bytes, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		u64 within = (address + done) % PAGE_SZ;
		const u8 *page = page_at(memory, address + done - within);

		if (!page)
			return false;
		part = MIN(size - done, PAGE_SZ - within);
		memcpy((u8 *)bytes + done, page + within, part);
	}
	return true;
}

u64 remote_number(struct remote_memory *memory, u64 address, size_t size)
{
	u64 number = 0;

	return remote_read(memory, address, &number, size) ? number : 0;
}

char *remote_copy(struct remote_memory *memory, u64 address, size_t size, struct arena *arena)
{
	char *copy = arena_alloc(arena, size + 1);

	copy[size] = '\0';
	return remote_read(memory, address, copy, size) ? copy : NULL;
}

bool remote_string(struct remote_memory *memory, u64 address, char *text, size_t size)
{
	for (size_t done = 0, part; done < size; done += part) {
		part = MIN(size - done, PAGE_SZ - (address + done) % PAGE_SZ);
		if (!remote_read(memory, address + done, text + done, part))
			break;
		if (memchr(text + done, '\0', part))
			return true;
	}
	*text = '\0';
	return false;
}
