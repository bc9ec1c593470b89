#include "capture/loads.h"

#include <stdlib.h>

struct load {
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

	load->failed = loader_load(load->skeleton, load->classic, load->what, &load->err);
	return NULL;
}

void loads_begin(struct loads *loads, struct bpf_object_skeleton *skeleton, bool classic, const char *what)
{
	struct load *load = NEW(struct load);

	*load = (struct load){ .skeleton = skeleton, .classic = classic, .what = what };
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
	free(loads->running.items);
	*loads = (struct loads){ 0 };
	return failed;
}
