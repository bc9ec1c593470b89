#include "sources/stack/collector.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/hash.h"
#include "base/map.h"
#include "bpf/hooks.h"
#include "capture/kernel_info.h"
#include "runtimes/tracker.h"
#include "syscall/table.h"

#include "bpf/chains.h"
#include "runtimes/common/records.h"
#include "stack.skel.h"

#define RING_SZ ((size_t)16 << 20)
#define LARGE_RING_SZ ((size_t)32 << 20)
#define LARGE_RING_FROM_HZ 500
#define RECORD_SZ_MAX (sizeof(struct blocked_record) + (size_t)2 * STACK_COPY_SZ_MAX)

struct stack_subscriber {
	take_fn *take;
	void *owner;
};

struct stack_collector {
	struct capture *capture;
	struct stack_bpf *bpf;
	struct stack_subscriber subscribers[STACK_KIND_COUNT];
	const struct stack_drops *drops;
	struct map tracepoints; /* hashes of the names of those that are followed */
	ARRAY(struct bpf_link *) links;
};

struct stack_collector *stack_collector_open(struct capture *capture, struct error *err)
{
	struct stack_bpf *bpf = stack_bpf__open();

	if (!bpf) {
		error_fill(err, ERROR_FAILURE, "cannot open the programs for stacks: %s", strerror(errno));
		return NULL;
	}
	struct stack_collector *self = NEW(struct stack_collector);

	self->capture = capture;
	self->bpf = bpf;
	return self;
}

void stack_collector_stop(struct stack_collector *self)
{
	chains_leave(self->bpf->obj);
	while (self->links.count)
		hooks_detach(self->links.items[--self->links.count]);
}

void stack_collector_free(struct stack_collector *self)
{
	if (!self)
		return;
	stack_collector_stop(self);
	if (self->drops)
		munmap((void *)self->drops, sizeof(*self->drops));
	stack_bpf__destroy(self->bpf);
	map_free(&self->tracepoints, NULL);
	free(self->links.items);
	free(self);
}

struct stack_bpf *stack_collector_bpf(const struct stack_collector *self)
{
	return self->bpf;
}

void stack_collector_subscribe(struct stack_collector *self, enum stack_kind kind, take_fn *take, void *owner)
{
	self->subscribers[kind] = (struct stack_subscriber){ .take = take, .owner = owner };
}

u64 stack_collector_last_drop(const struct stack_collector *self, s32 tid)
{
	return __atomic_load_n(&self->drops->last_ns[stack_drop_slot(tid)], __ATOMIC_RELAXED);
}

static int take_record(void *owner, const void *record, size_t size, struct error *err)
{
	const struct stack_collector *self = owner;
	const struct stack_subscriber *subscriber =
		&self->subscribers[((const struct record_head *)record)->kind];

	return subscriber->take ? subscriber->take(subscriber->owner, record, size, err) : 0;
}

/* Returns whether any call is wanted. */
static bool choose_calls(struct selection *selection, struct stack_bpf *bpf)
{
	struct syscall_table *table = table_new(&(struct table_options){ 0 });
	bool wanted[PLAN_COUNT_MAX] = { 0 }, any = false;

	for (size_t i = 1; i < table->forms.count; i++)
		any |= wanted[i] = selection_wants(selection, table->forms.items[i]->type.name);
	for (size_t i = 0; i < table->variants.count; i++)
		wanted[table->variants.items[i].key.plan] |= wanted[table->variants.items[i].form];
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++) {
		for (size_t number = 0; number < CALL_NUMBER_LIMIT; number++)
			bpf->rodata->call_wanted[abi][number] = wanted[table->form_of_number[abi][number]];
		bpf->rodata->call_wanted[abi][CALL_NUMBER_LIMIT] = wanted[table->unknown[abi]];
	}
	table_free(table);
	return any;
}

int stack_collector_load(struct stack_collector *self, struct stack_needs needs, struct error *err)
{
	struct capture *capture = self->capture;
	const struct capture_config *config = capture->config;
	struct stack_bpf *bpf = self->bpf;
	bool samples = needs.samples, waits = needs.waits;
	bool calls = config->event_stacks && choose_calls(config->selection, bpf);
	bool tracepoints = config->event_stacks && selection_names_group(config->selection, "tp");
	bool faults = config->event_stacks && selection_wants(config->selection, memory_fault_type.name);
	bool classic = target_config(capture->target)->classic;
	bool busy = config->event_stacks || (samples && config->sample_hz >= LARGE_RING_FROM_HZ);
	struct bpf_program *program;

	bpf_object__for_each_program(program, bpf->obj)
	{
		if (!strncmp(bpf_program__name(program), "wait_", 5))
			bpf_program__set_autoload(program, waits);
	}
	bpf_program__set_autoload(bpf->progs.on_sample, samples);
	bpf_program__set_autoload(bpf->progs.after_sample, samples);
	bpf_program__set_autoload(bpf->progs.on_call, calls);
	bpf_program__set_autoload(bpf->progs.on_tracepoint, tracepoints);
	bpf_program__set_autoload(bpf->progs.on_user_fault, faults && ARCH_TRACES_FAULTS);
	bpf_program__set_autoload(bpf->progs.on_kernel_fault, faults && ARCH_TRACES_FAULTS);
	bpf_program__set_autoload(bpf->progs.on_counted_fault, faults && !ARCH_TRACES_FAULTS);
	bpf_program__set_autoload(bpf->progs.on_call_tracepoint, tracepoints && !classic);
	bpf_program__set_autoload(bpf->progs.on_classic_call_tracepoint, tracepoints && classic);
	bpf_program__set_autoload(bpf->progs.find_blocked, calls || waits);
	bpf_map__set_autocreate(bpf->maps.waiters, calls || waits);
	bpf->rodata->min_wait_ns = config->min_wait_ns;
	runtime_tracker_size_pool(bpf->maps.walks);
	capture_add_ring(capture, &(struct ring_request){
					  .map = bpf->maps.stack_ring,
					  .shape = &bpf->rodata->stack_ring_shape,
					  .needs = { .cpu_sz = busy ? LARGE_RING_SZ : RING_SZ,
						     .record_sz = RECORD_SZ_MAX,
						     .slice_sz = WALK_TEXTS_SZ + WALK_LINES_SZ_MAX },
					  .take = take_record,
					  .owner = self,
				  });
	if (waits && kernel_info_share_interrupts(capture->kernel, bpf->obj, err))
		return -1;
	return capture_load(capture, bpf->skeleton, &bpf->rodata->config, "stacks", err);
}

int stack_collector_start(struct stack_collector *self, struct error *err)
{
	void *drops = mmap(NULL, sizeof(*self->drops), PROT_READ, MAP_SHARED,
			   bpf_map__fd(self->bpf->maps.stack_drops), 0);

	if (drops == MAP_FAILED)
		return error_set(err, "cannot map the counters for stacks: %s", strerror(errno));
	self->drops = drops;
	return 0;
}

int stack_collector_share(struct stack_collector *self, struct bpf_object *object,
			  volatile struct ring_shape *shape, struct error *err)
{
	const struct stack_bpf *bpf = self->bpf;
	const struct bpf_map *maps[] = { bpf->maps.stack_ring, bpf->maps.stack_drops, bpf->maps.call_stack_id,
					 bpf->maps.walked, bpf->maps.walks };

	if (capture_await_loads(self->capture, err))
		return -1;
	if (shape)
		*shape = bpf->rodata->stack_ring_shape;
	for (size_t i = 0; i < COUNT_OF(maps); i++)
		if (loader_share_map(object, bpf_map__name(maps[i]), bpf_map__fd(maps[i]), err))
			return -1;
	return 0;
}

int stack_collector_attach(struct stack_collector *self, const struct bpf_program *program, const char *what,
			   struct error *err)
{
	bool is_chained = chains_take(self->bpf->obj, program);
	struct bpf_link *link = is_chained ? NULL : hooks_attach(program);

	if (is_chained ? chains_join(self->bpf->obj, program) : !link)
		return error_set(err,
				 "the kernel would not attach the programs for %s (%s): KTAPE_DEBUG=1 shows "
				 "its reason",
				 what, strerror(errno));
	if (link)
		array_push(&self->links, link);
	return 0;
}

static struct bpf_link *attach_to_tracepoint(struct stack_bpf *bpf, const char *name)
{
	bool enters = !strcmp(name, "sys_enter");

	if (!enters && strcmp(name, "sys_exit") != 0)
		return bpf_program__attach_raw_tracepoint(bpf->progs.on_tracepoint, name);
	if (!bpf->rodata->config.classic)
		return bpf_program__attach_raw_tracepoint(bpf->progs.on_call_tracepoint, name);
	return hooks_attach_classic(bpf->progs.on_classic_call_tracepoint,
				    enters ? "raw_syscalls/sys_enter" : "raw_syscalls/sys_exit");
}

void stack_collector_follow(struct stack_collector *self, const char *event_name)
{
	const char *name = strrchr(event_name, ':') + 1;

	/* These are made from two tracepoints. */
	if (!strncmp(event_name, "tp:syscalls:", strlen("tp:syscalls:")))
		name = strncmp(name, "sys_exit", strlen("sys_exit")) ? "sys_enter" : "sys_exit";
	if (map_get_number(&self->tracepoints, hash_text(0, name)))
		return;
	struct bpf_link *link = attach_to_tracepoint(self->bpf, name);

	map_put_number(&self->tracepoints, hash_text(0, name), true);
	if (link)
		array_push(&self->links, link);
	else
		note_add(self->capture->notes, "%s has no stacks: the kernel takes no program there (%s)",
			 event_name, strerror(errno));
}

static void sweep_rings(void *drain)
{
	drain_sweep(drain);
}

int stack_collector_find_blocked(struct stack_collector *self, enum blocked_question question, u64 since_ns,
				 struct error *err)
{
	struct stack_bpf *bpf = self->bpf;

	if (!bpf->links.find_blocked &&
	    !(bpf->links.find_blocked = bpf_program__attach(bpf->progs.find_blocked)))
		return error_set(err, "the kernel would not list blocked threads: %s", strerror(errno));
	bpf->bss->question = question;
	bpf->bss->since_ns = since_ns;
	return loader_iterate_pausing(bpf->links.find_blocked, sweep_rings, self->capture->drain, err);
}
