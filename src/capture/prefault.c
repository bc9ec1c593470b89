#include "capture/prefault.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define STEP_SZ ((size_t)128 << 10)
#define THREAD_SZ_MIN ((size_t)1 << 20)
#define THREADS_MAX 8

struct prefault_job {
	char *start; /* of a page */
	size_t size, taken_sz;
};

/* In steps, since some pages take far longer than others: those that a hypervisor has yet to provide. */
static void *populate(void *context)
{
	struct prefault_job *job = context;

	for (size_t at; (at = __atomic_fetch_add(&job->taken_sz, STEP_SZ, __ATOMIC_RELAXED)) < job->size;)
		madvise(job->start + at, MIN(job->size - at, STEP_SZ), MADV_POPULATE_WRITE);
	return NULL;
}

void prefault(char *memory, size_t size)
{
	size_t into_page = (uintptr_t)memory % (size_t)getpagesize();
	struct prefault_job job = { .start = memory - into_page, .size = size + into_page };
	size_t wanted = MIN(MIN(size / THREAD_SZ_MIN, THREADS_MAX), (size_t)get_nprocs()), started = 0;
	pthread_t helpers[THREADS_MAX];

	while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, populate, &job))
		started++;
	populate(&job);
	while (started)
		pthread_join(helpers[--started], NULL);
}
