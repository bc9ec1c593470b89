#include "capture/spool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/scratch.h"

#define USUAL_BUFFER_SZ ((u64)32 << 20)

struct spool_entry {
	struct spool_entry *newer;
	struct batch *batch; /* or NULL: it is in the file */
	size_t size;	     /* with its header */
};

/* The file is a ring of `file_sz` bytes, from the position `begin` to `end`. */
struct spool {
	u64 memory_sz, burst_memory_sz;

	pthread_mutex_t lock; /* over the rest; it is not held while the file is read */
	struct spool_entry *oldest, *newest;
	u64 used_sz;

	u64 file_sz, begin, end;
	int fd;
	bool file_failed;
	struct error trouble;
};

struct spool *spool_new(u64 buffer_sz)
{
	struct spool *spool = NEW(struct spool);

	buffer_sz = buffer_sz ?: USUAL_BUFFER_SZ;
	spool->memory_sz = buffer_sz / 2;

	spool->burst_memory_sz = 8 * buffer_sz;
	spool->file_sz = 64 * buffer_sz;
	lock_init_inheriting(&spool->lock);
	spool->fd = -1;
	return spool;
}

void spool_free(struct spool *spool)
{
	if (!spool)
		return;
	while (spool->oldest) {
		struct spool_entry *entry = spool->oldest;

		spool->oldest = entry->newer;
		free(entry->batch);
		free(entry);
	}
	if (spool->fd >= 0)
		close(spool->fd);
	free(spool);
}

static bool fits_memory(const struct spool *spool, size_t size)
{
	bool may_use_more = size >= BURST_SZ || spool->file_failed;

	return !spool->oldest ||
	       spool->used_sz + size <= (may_use_more ? spool->burst_memory_sz : spool->memory_sz);
}

static bool fits_file(const struct spool *spool, size_t size)
{
	return !spool->file_failed && spool->end - spool->begin + size <= spool->file_sz;
}

bool spool_is_full(struct spool *spool, size_t size)
{
	pthread_mutex_lock(&spool->lock);
	bool fits = fits_memory(spool, sizeof(struct batch) + size) ||
		    fits_file(spool, sizeof(struct batch) + size);

	pthread_mutex_unlock(&spool->lock);
	return !fits;
}

/* The disk is the machine's, so half of what is free stays free. */
static void open_file(struct spool *spool)
{
	struct statvfs disk;

	spool->fd = scratch_open(&spool->trouble);
	spool->file_failed = spool->fd < 0;
	if (spool->fd >= 0 && !fstatvfs(spool->fd, &disk))
		spool->file_sz = MIN(spool->file_sz, (u64)disk.f_bavail * disk.f_frsize / 2);
}

/* Returns -1 and sets errno, or 0. */
static int transfer(const struct spool *spool, bool writes, char *bytes, size_t size, u64 position)
{
	while (size) {
		u64 at = position % spool->file_sz;
		size_t wanted_sz = MIN(size, spool->file_sz - at);
		ssize_t done = writes ? pwrite(spool->fd, bytes, wanted_sz, (off_t)at)
				      : pread(spool->fd, bytes, wanted_sz, (off_t)at);

		if (done <= 0) {
			errno = done ? errno : EIO;
			return -1;
		}
		bytes += done;
		size -= (size_t)done;
		position += (u64)done;
	}
	return 0;
}

static bool move_to_file(struct spool *spool, struct batch *batch, size_t size)
{
	if (spool->fd < 0 && !spool->file_failed)
		open_file(spool);
	if (!fits_file(spool, size))
		return false;
	if (transfer(spool, true, (char *)batch, size, spool->end)) {
		error_fill(&spool->trouble, ERROR_FAILURE, "cannot write " SCRATCH_NAME ": %s",
			   strerror(errno));
		spool->file_failed = true;
		return false;
	}
	spool->end += size;
	free(batch);
	return true;
}

void spool_push(struct spool *spool, struct batch *batch)
{
	struct spool_entry *entry = NEW(struct spool_entry);

	entry->size = sizeof(*batch) + batch->size;
	pthread_mutex_lock(&spool->lock);
	if (fits_memory(spool, entry->size) || !move_to_file(spool, batch, entry->size)) {
		entry->batch = batch;
		spool->used_sz += entry->size;
	}
	*(spool->oldest ? &spool->newest->newer : &spool->oldest) = entry;
	spool->newest = entry;
	pthread_mutex_unlock(&spool->lock);
}

static struct batch *read_back(const struct spool *spool, size_t size, struct error *err)
{
	struct batch *batch = memory_resize(NULL, size, 1);

	if (!transfer(spool, false, (char *)batch, size, spool->begin))
		return batch;
	error_fill(err, ERROR_FAILURE, "cannot read " SCRATCH_NAME ": %s", strerror(errno));
	free(batch);
	return NULL;
}

int spool_pop(struct spool *spool, struct batch **batch, struct error *err)
{
	pthread_mutex_lock(&spool->lock);
	struct spool_entry *entry = spool->oldest;

	pthread_mutex_unlock(&spool->lock);
	*batch = NULL;
	if (!entry)
		return 0;
	*batch = entry->batch ?: read_back(spool, entry->size, err);
	if (!*batch)
		return -1;
	pthread_mutex_lock(&spool->lock);
	if (entry->batch)
		spool->used_sz -= entry->size;
	else
		spool->begin += entry->size;
	/* So that the file grows no larger than the largest backlog. */
	if (spool->begin == spool->end)
		spool->begin = spool->end = 0;
	spool->oldest = entry->newer;
	pthread_mutex_unlock(&spool->lock);
	free(entry);
	return 0;
}

u64 spool_size(struct spool *spool)
{
	pthread_mutex_lock(&spool->lock);
	u64 size = spool->used_sz + (spool->end - spool->begin);

	pthread_mutex_unlock(&spool->lock);
	return size;
}

const char *spool_trouble(struct spool *spool)
{
	pthread_mutex_lock(&spool->lock);
	bool failed = spool->file_failed;

	pthread_mutex_unlock(&spool->lock);
	return failed ? spool->trouble.text : NULL;
}
