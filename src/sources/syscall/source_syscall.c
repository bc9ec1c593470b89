/* The group syscall: hands the table's plans to syscall.bpf.c, and its records to the decoder. */
#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "capture/source.h"
#include "sources/syscall/call_query.h"
#include "sources/syscall/remote_memory.h"
#include "sources/syscall/tally.h"
#include "sources/syscall/tally_records.h"
#include "syscall/calls.h"
#include "syscall/choice.h"
#include "syscall/decode/file_records.h"

#include "sources/stack/collector.h"
#include "syscall.skel.h"

#define RING_SZ ((size_t)4 << 20)
#define SEARCH_EVERY_NS (100 * NS_PER_MS)

struct syscalls {
	struct source source;
	struct capture *capture;
	struct syscall_table *table;
	struct call_decoder *calls;
	struct syscall_bpf *bpf;
	u64 next_search_ns;
	struct tally_reader tallies;
};

static int take_call(void *owner, const void *record, size_t size, struct error *err)
{
	struct syscalls *self = owner;
	struct event event;

	return calls_take(self->calls, record, size, &event) ? capture_emit(self->capture, &event, err) : 0;
}

static int search(struct syscalls *self, struct blocked_search what, struct error *err)
{
	if (!self->bpf->links.find_blocked)
		return 0;
	self->bpf->bss->search = what;
	return loader_iterate(self->bpf->links.find_blocked, err);
}

static int hand_over_variants(const struct syscall_table *table, struct syscall_bpf *bpf, struct error *err)
{
	for (size_t i = 0; i < table->variants.count; i++) {
		const struct variant *variant = &table->variants.items[i];

		if (bpf_map_update_elem(bpf_map__fd(bpf->maps.variants), &variant->key, &variant->form,
					BPF_ANY))
			return error_set(err, "cannot hand the syscall table to the kernel: %s",
					 strerror(errno));
	}
	return 0;
}

static int syscalls_start(struct source *source, struct error *err)
{
	struct syscalls *self = (struct syscalls *)source;

	if (hand_over_variants(self->table, self->bpf, err) ||
	    loader_attach(self->bpf->skeleton, "syscalls", err))
		return -1;
	self->tallies.map_fd = bpf_map__fd(self->bpf->maps.tallies);
	__atomic_store_n(&self->bpf->bss->recording, true, __ATOMIC_SEQ_CST);
	__atomic_store_n(&self->bpf->bss->started_ns, clock_ns(CLOCK_MONOTONIC), __ATOMIC_RELEASE);
	return search(self, (struct blocked_search){ .with_earlier = true, .is_first = true }, err);
}

static void explain_misses(struct syscalls *self)
{
	if (self->bpf->rodata->config.classic || !loader_misses(self->bpf->progs.on_exit))
		return;
	note_add(self->capture->notes, "this kernel skips calls while it has preempted ktape's programs; to "
				       "prevent that, run ktape as root with KTAPE_PREEMPT=1");
}

static int syscalls_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct syscalls *self = (struct syscalls *)source;

	if (self->capture->stopped_ns)
		explain_misses(self);
	if (!self->capture->config->live || self->capture->stopped_ns || now_ns < self->next_search_ns)
		return 0;
	int failed =
		search(self, (struct blocked_search){ .begun_before_ns = now_ns - LIVE_BLOCKED_NS }, err);

	/*
	 * A search visits every task of the machine. Where those are many, it gets a twentieth of the time.
	 */
	self->next_search_ns = now_ns + MAX(SEARCH_EVERY_NS, 20 * (clock_ns(CLOCK_MONOTONIC) - now_ns));
	return failed;
}

static int syscalls_dump(struct source *source, struct error *err)
{
	struct syscalls *self = (struct syscalls *)source;

	if (self->tallies.sink && tally_reader_read(&self->tallies, err))
		return -1;
	return search(self,
		      (struct blocked_search){ .begun_before_ns = UINT64_MAX,
					       .stopped_ns = clock_ns(CLOCK_MONOTONIC),
					       .with_earlier = true },
		      err);
}

static void syscalls_stop(struct source *source)
{
	struct syscalls *self = (struct syscalls *)source;
	struct error err;

	__atomic_store_n(&self->bpf->bss->recording, false, __ATOMIC_SEQ_CST);
	if (syscalls_dump(source, &err))
		note_add(self->capture->notes, "calls that were under way at the end are missing: %s",
			 err.text);
	loader_detach(self->bpf->skeleton);
}

static void syscalls_free(struct source *source)
{
	struct syscalls *self = (struct syscalls *)source;

	syscall_bpf__destroy(self->bpf);
	tally_reader_free(&self->tallies);
	calls_free(self->calls);
	table_free(self->table);
	free(self);
}

static void hand_over_plans(const struct syscall_table *table, struct syscall_bpf *bpf)
{
	bool needed[PLAN_COUNT_MAX] = { 0 };

	table_find_needed(table, needed);
	for (size_t i = 1; i < table->forms.count; i++)
		bpf->bss->plans[i] = table->forms.items[i]->plan;
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++) {
		for (size_t number = 0; number < CALL_NUMBER_LIMIT; number++)
			if (needed[table->form_of_number[abi][number]])
				bpf->rodata->plan_of_number[abi][number] = table->form_of_number[abi][number];
		bpf->rodata->plan_of_others[abi] = needed[table->unknown[abi]] ? table->unknown[abi] : 0;
	}
	bpf->rodata->string_sz = table->options.string_sz;
	bpf->rodata->keep_environment = table->options.environment;
	bpf->rodata->vector_limit = table->options.vector_limit;
}

/* Verifying is most of ktape's start, and what these rule out is not verified. */
static void spare_verifier(const struct syscall_table *table, struct syscall_bpf *bpf)
{
	bool all_bare = true, follows_arrays = false;

	for (size_t i = 1; i < table->forms.count; i++) {
		const struct call_plan *plan = &table->forms.items[i]->plan;

		if (!(plan->flags & PLAN_WANTED))
			continue;
		all_bare &= !!(plan->query_flags & QUERY_CALL_BARE);
		for (size_t step = 0; step < plan->step_count; step++)
			follows_arrays |= plan->steps[step].op > STEP_TYPED_BYTES;
	}
	bpf->rodata->all_bare = all_bare;
	bpf->rodata->follows_arrays = follows_arrays;
}

/* No entry is seen, so a search finds each call that is under way by its thread's registers. */
static void keep_only_tallies(struct syscalls *self)
{
	const struct syscall_table *table = self->table;
	struct syscall_bpf *bpf = self->bpf;

	self->tallies.sink = self->capture->config->tallies;
	bpf->rodata->only_tallies = bpf->rodata->meets_running_tasks = true;
	bpf_program__set_autoload(bpf->progs.on_enter, false);
	bpf_map__set_max_entries(bpf->maps.tallies, TALLIED_THREADS_MAX);
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++) {
		for (size_t number = 0; number < CALL_NUMBER_LIMIT; number++) {
			u32 form = table->form_of_number[abi][number];

			bpf->rodata->tally_of_number[abi][number] =
				tally_flags_of(&table->forms.items[form]->type);
		}
	}
}

static int syscalls_open(struct capture *capture, struct source **source, struct error *err)
{
	const struct capture_config *config = capture->config;
	struct syscall_table *table = table_new(&(struct table_options){ .string_sz = config->data_sz,
									 .environment = config->environment,
									 .depths = config->call_depths });

	if (!table_choose(table, config->selection)) {
		table_free(table);
		return 0;
	}
	struct syscalls *self = NEW(struct syscalls);
	struct syscall_bpf *bpf = syscall_bpf__open();

	*self = (struct syscalls){ .source = { .start = syscalls_start,
					       .poll = syscalls_poll,
					       .stop = syscalls_stop,
					       .free = syscalls_free,
					       .dump = syscalls_dump, },
				   .capture = capture,
				   .table = table,
				   .calls = calls_new(table, &live_remote_memory),
				   .bpf = bpf, };
	*source = &self->source;
	if (!bpf)
		return error_set(err, "cannot open the programs for syscalls: %s", strerror(errno));
	bool at_entry = bpf->rodata->counts_at_entry = call_query_plan(capture, table, QUERY_OBJECT(bpf));

	bpf_program__set_autoload(bpf->progs.on_exit, !at_entry);
	bpf_program__set_autoload(bpf->progs.find_blocked, !config->counts);
	hand_over_plans(table, bpf);
	spare_verifier(table, bpf);
	bpf->rodata->meets_running_tasks = !target_command_pid(capture->target) ||
					   config->target->ids.count ||
					   target_config(capture->target)->scope != SCOPE_TASKS;
	if (config->tallies)
		keep_only_tallies(self);
	bpf->rodata->with_stacks = config->event_stacks;
	bpf->rodata->with_ip = config->call_depths && config->call_depths->with_ip;
	capture_add_ring(capture, &(struct ring_request){
					  .map = bpf->maps.ring,
					  .shape = &bpf->rodata->ring_shape,
					  .needs = { .cpu_sz = RING_SZ },
					  .take = take_call,
					  .owner = self,
				  });
	losses_watch(capture->losses, "syscall", &bpf->bss->lost);
	losses_watch(capture->losses, "unfinished", &bpf->bss->lost_unfinished);
	/* A skipped entry is made up for at the exit. */
	losses_watch_program(capture->losses, "syscall", at_entry ? bpf->progs.on_enter : bpf->progs.on_exit);
	if (config->event_stacks && stack_collector_share(capture->stack_collector, bpf->obj, NULL, err))
		return -1;
	return capture_load(capture, bpf->skeleton, &bpf->rodata->config, "syscalls", err);
}

static int syscalls_list(const struct target_request *target, const char *selector, type_fn *found,
			 void *context, struct error *err)
{
	struct syscall_table *table = table_new(&(struct table_options){ 0 });

	for (size_t i = 1; i < table->forms.count; i++)
		found(context, &table->forms.items[i]->type);
	table_free(table);
	return 0;
}

const struct source_type syscall_source = {
	.stage = STAGE_EVENTS,
	.open = syscalls_open,
	.list = syscalls_list,
	.trials = "syscall",
};
