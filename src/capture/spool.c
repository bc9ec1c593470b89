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

struct spool {
	u64 usual_memory_sz, memory_sz;
	pthread_t spiller; /* it alone opens and writes the file, which can take any time */
	bool has_spiller;
	int fd;
	struct error trouble;

	pthread_mutex_t lock; /* over the rest; it is never held while the file is used */
	pthread_cond_t changed;
	struct spool_entry *oldest, *newest;
	/* The next to go to the file, or NULL. Entries go there in their order. */
	struct spool_entry *to_spill;
	bool is_spilling;	 /* that one */
	u64 used_sz;		 /* of memory */
	u64 file_sz, begin, end; /* the file is a ring, and these are positions in it */
	bool file_failed, is_closing;
};

struct spool *spool_new(u64 buffer_sz)
{
	struct spool *spool = NEW(struct spool);

	buffer_sz = buffer_sz ?: USUAL_BUFFER_SZ;
	spool->usual_memory_sz = buffer_sz / 2;
	spool->memory_sz = 8 * buffer_sz;
	spool->file_sz = 64 * buffer_sz;
	spool->fd = -1;
	lock_init_inheriting(&spool->lock);
	pthread_cond_init(&spool->changed, NULL);
	return spool;
}

void spool_free(struct spool *spool)
{
	if (!spool)
		return;
	pthread_mutex_lock(&spool->lock);
	spool->is_closing = true;
	pthread_cond_broadcast(&spool->changed);
	pthread_mutex_unlock(&spool->lock);
	if (spool->has_spiller)
		pthread_join(spool->spiller, NULL);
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

bool spool_is_full(struct spool *spool, size_t size)
{
	pthread_mutex_lock(&spool->lock);
	bool is_full = spool->used_sz && spool->used_sz + sizeof(struct batch) + size > spool->memory_sz;

	pthread_mutex_unlock(&spool->lock);
	return is_full;
}

/* Returns how large it may grow, or 0. The disk is the machine's, so half of what is free stays free. */
static u64 open_file(struct spool *spool)
{
	struct statvfs disk;

	spool->fd = scratch_open(&spool->trouble);
	if (spool->fd < 0)
		return 0;
	u64 room_sz = fstatvfs(spool->fd, &disk) ? spool->file_sz : (u64)disk.f_bavail * disk.f_frsize / 2;

	if (!room_sz)
		error_fill(&spool->trouble, ERROR_FAILURE, "there is no room for " SCRATCH_NAME);
	return MIN(spool->file_sz, room_sz);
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

/* With the lock, once `to_spill` has left memory or the queue. */
static void choose_next_to_spill(struct spool *spool)
{
	spool->to_spill = spool->used_sz > spool->usual_memory_sz ? spool->to_spill->newer : NULL;
}

/* With the lock, which it lets go of while it writes. */
static void spill_one(struct spool *spool)
{
	struct spool_entry *entry = spool->to_spill;
	struct batch *batch = entry->batch;
	u64 position = spool->end;

	spool->is_spilling = true;
	pthread_mutex_unlock(&spool->lock);
	int failed = transfer(spool, true, (char *)batch, entry->size, position);

	if (failed)
		error_fill(&spool->trouble, ERROR_FAILURE, "cannot write " SCRATCH_NAME ": %s",
			   strerror(errno));
	else
		free(batch);
	pthread_mutex_lock(&spool->lock);
	spool->is_spilling = false;
	spool->file_failed = failed;
	if (!failed) {
		entry->batch = NULL;
		spool->used_sz -= entry->size;
		spool->end += entry->size;
		choose_next_to_spill(spool);
	}
	pthread_cond_broadcast(&spool->changed);
}

static void *spill(void *context)
{
	struct spool *spool = context;
	u64 file_sz = open_file(spool);

	pthread_mutex_lock(&spool->lock);
	spool->file_sz = file_sz;
	spool->file_failed = !file_sz;
	while (!spool->file_failed && !spool->is_closing) {
		/* So that the file grows no larger than the largest backlog. */
		if (spool->begin == spool->end)
			spool->begin = spool->end = 0;
		if (spool->to_spill && spool->end - spool->begin + spool->to_spill->size <= spool->file_sz)
			spill_one(spool);
		else
			pthread_cond_wait(&spool->changed, &spool->lock);
	}
	pthread_mutex_unlock(&spool->lock);
	return NULL;
}

/* It does not inherit the real-time priority of the thread that pushes. */
static void start_spiller(struct spool *spool)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
	pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
	pthread_attr_setschedparam(&attributes, &(struct sched_param){ .sched_priority = 0 });
	int error = pthread_create(&spool->spiller, &attributes, spill, spool);

	pthread_attr_destroy(&attributes);
	spool->has_spiller = !error;
	if (!error)
		return;
	error_fill(&spool->trouble, ERROR_FAILURE, "cannot start a thread: %s", strerror(error));
	pthread_mutex_lock(&spool->lock);
	spool->file_failed = true;
	pthread_mutex_unlock(&spool->lock);
}

void spool_push(struct spool *spool, struct batch *batch)
{
	struct spool_entry *entry = NEW(struct spool_entry);

	*entry = (struct spool_entry){ .batch = batch, .size = sizeof(*batch) + batch->size };
	pthread_mutex_lock(&spool->lock);
	spool->used_sz += entry->size;
	bool spills = !spool->file_failed && spool->oldest && !spool->to_spill &&
		      spool->used_sz > spool->usual_memory_sz;

	if (spool->oldest)
		spool->newest->newer = entry;
	else
		spool->oldest = entry;
	spool->newest = entry;
	if (spills) {
		spool->to_spill = entry;
		pthread_cond_broadcast(&spool->changed);
	}
	pthread_mutex_unlock(&spool->lock);
	if (spills && !spool->has_spiller)
		start_spiller(spool);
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

/* Takes the oldest entry out of the queue, but leaves it its room. */
static struct spool_entry *take_oldest(struct spool *spool)
{
	pthread_mutex_lock(&spool->lock);
	while (spool->is_spilling && spool->to_spill == spool->oldest)
		pthread_cond_wait(&spool->changed, &spool->lock);
	struct spool_entry *entry = spool->oldest;

	if (entry) {
		spool->oldest = entry->newer;
		if (spool->to_spill == entry)
			choose_next_to_spill(spool);
	}
	pthread_mutex_unlock(&spool->lock);
	return entry;
}

int spool_pop(struct spool *spool, struct batch **batch, struct error *err)
{
	struct spool_entry *entry = take_oldest(spool);

	*batch = NULL;
	if (!entry)
		return 0;
	*batch = entry->batch ?: read_back(spool, entry->size, err);
	pthread_mutex_lock(&spool->lock);
	if (entry->batch) {
		spool->used_sz -= entry->size;
	} else {
		spool->begin += entry->size;
		pthread_cond_broadcast(&spool->changed);
	}
	pthread_mutex_unlock(&spool->lock);
	free(entry);
	return *batch ? 0 : -1;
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
