#include "capture/loads.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

/*
 * Each load reads the kernel's BTF, which takes 12 MB. Once malloc has seen such blocks freed, it would keep
 * that much in every thread's heap. Afterwards large blocks are batches, which are better reused.
 */
#define MAPPED_FROM_SZ_LOADING (1 << 20)
#define MAPPED_FROM_SZ (32 << 20)

struct load {
	sem_t *free_cpus;
	struct bpf_object_skeleton *skeleton;
	bool classic;
	const char *what;
	pthread_t thread;
	bool has_thread;
	int failed;
	struct error err;
};

static void *run_load(void *context)
{
	struct load *load = context;

	while (sem_wait(load->free_cpus))
		continue;
	load->failed = loader_load(load->skeleton, load->classic, load->what, &load->err);
	sem_post(load->free_cpus);
	return NULL;
}

void loads_begin(struct loads *loads, struct bpf_object_skeleton *skeleton, bool classic, const char *what)
{
	struct load *load = NEW(struct load);

	if (!loads->running.count) {
		sem_init(&loads->free_cpus, false, (unsigned)get_nprocs());
		mallopt(M_MMAP_THRESHOLD, MAPPED_FROM_SZ_LOADING);
	}
	*load = (struct load){
		.free_cpus = &loads->free_cpus, .skeleton = skeleton, .classic = classic, .what = what
	};
	load->has_thread = !pthread_create(&load->thread, NULL, run_load, load);
	if (!load->has_thread)
		run_load(load);
	array_push(&loads->running, load);
}

int loads_finish(struct loads *loads, struct error *err)
{
	int failed = 0;

	for (size_t i = 0; i < loads->running.count; i++) {
		struct load *load = loads->running.items[i];

		if (load->has_thread)
			pthread_join(load->thread, NULL);
		if (load->failed && !failed)
			*err = load->err;
		failed = failed ?: load->failed;
		free(load);
	}
	mallopt(M_MMAP_THRESHOLD, MAPPED_FROM_SZ);
	mallopt(M_TRIM_THRESHOLD, MAPPED_FROM_SZ);
	free(loads->running.items);
	*loads = (struct loads){ 0 };
	return failed;
}
