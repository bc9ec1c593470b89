/* Sets up the taking of stacks for the groups cpu and wait, and with -k puts one on other events. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "bpf/hooks.h"
#include "capture/kernel_info.h"
#include "runtimes/tracker.h"
#include "sources/stack/stacker.h"
#include "syscall/table.h"

#include "stack.skel.h"

#define SAMPLE_HZ_USUAL 99
#define SAMPLE_HZ_MOST 20000
#define RING_SZ ((size_t)32 << 20)
#define LARGE_RING_SZ ((size_t)64 << 20)
#define LARGE_RING_FROM_HZ 500
#define RECORD_SZ_MAX (sizeof(struct blocked_record) + (size_t)2 * STACK_COPY_SZ_MAX)
#define SWEEP_EVERY_NS (5 * NS_PER_S)

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct stack_record *record = bytes;
	struct stacker *self = owner;

	self->taking = record;
	if (self->takers[record->head.kind].take)
		return self->takers[record->head.kind].take(self->takers[record->head.kind].owner, bytes,
							    size, err);
	kept_add(&self->kept, record, stacker_unwind(self, record));
	return 0;
}

static bool find_kind(const struct event_type *type, enum stack_kind *kind)
{
	static const struct {
		const char *group;
		enum stack_kind kind;
	} groups[] = {
		{ "syscall", STACK_OF_CALL },
		{ "tp:syscalls", STACK_OF_CALL_TRACEPOINT },
		{ "tp:raw_syscalls", STACK_OF_CALL_TRACEPOINT },
		{ "tp", STACK_OF_TRACEPOINT },
		{ "usdt", STACK_OF_PROBE },
		{ "uprobe", STACK_OF_PROBE },
		{ "kprobe", STACK_OF_PROBE },
	};

	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		*kind = groups[i].kind;
		if (event_type_in_group(type, groups[i].group))
			return true;
	}
	return false;
}

/*
 * A tracepoint calls its users in the order in which they came. If another tool had it open for perf before
 * we did, each event would get the stack of the one before. Its first event in a traced process tells.
 */
static bool comes_in_order(struct stacker *self, const struct event *event, bool has_stack)
{
	enum {
		UNTRIED,
		IN_ORDER,
		REVERSED
	};
	u64 order = map_get_number(&self->orders, (uintptr_t)event->type);

	if (order != UNTRIED || *self->drops || !spaces_get(self->spaces, event->pid)->mappings.count)
		return order != REVERSED;
	map_put_number(&self->orders, (uintptr_t)event->type, has_stack ? IN_ORDER : REVERSED);
	if (!has_stack)
		capture_note(self->capture,
			     "%s has no stacks: stop other tools that trace it, and start again",
			     event->type->name);
	return has_stack;
}

/* An event's stack is taken just before it begins. If any has been dropped since, this may be an older one.
 */
static bool stacker_decorate(struct source *source, struct event *event)
{
	static const struct stack unknown = { .cut = true, .id = 1 };
	struct stacker *self = (struct stacker *)source;
	enum stack_kind kind;

	if (!find_kind(event->type, &kind))
		return true;
	const struct kept_stack *kept = kept_take(
		&self->kept, event, kind, event->flags & EVENT_BEGAN_EARLIER ? UINT64_MAX : event->ts);

	if ((kind == STACK_OF_TRACEPOINT || kind == STACK_OF_CALL_TRACEPOINT) &&
	    !comes_in_order(self, event, kept))
		kept = NULL;
	event->stack = kept && kept->drops == __atomic_load_n(self->drops, __ATOMIC_RELAXED) ? &kept->stack
											     : &unknown;
	return true;
}

static int stacker_start(struct source *source, struct error *err)
{
	struct stacker *self = (struct stacker *)source;

	if (mappings_start(self->mappings, err))
		return -1;
	self->bpf->bss->following = true;
	if (!bpf_program__autoload(self->bpf->progs.on_call))
		return 0;
	return stacker_attach(self, self->bpf->progs.on_call, "stacks", err)
		       ? -1
		       : stacker_find_blocked(self, BLOCKED_IN_CALL, 0, err);
}

static int stacker_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct stacker *self = (struct stacker *)source;

	mappings_poll(self->mappings, now_ns);
	if (now_ns - self->swept_ns >= SWEEP_EVERY_NS) {
		kept_sweep(&self->kept);
		stacks_forget_kernel(self->stacks);
		self->swept_ns = now_ns;
	}
	return 0;
}

static void stacker_stop(struct source *source)
{
	struct stacker *self = (struct stacker *)source;

	while (self->links.count)
		hooks_detach(self->links.items[--self->links.count]);
}

static void stacker_free(struct source *source)
{
	struct stacker *self = (struct stacker *)source;

	stacker_stop(source);
	if (self->drops)
		munmap((void *)self->drops, sizeof(*self->drops));
	stack_bpf__destroy(self->bpf);
	mappings_free(self->mappings);
	languages_free(self->languages);
	kept_free(&self->kept);
	stacks_free(self->stacks);
	spaces_free(self->spaces);
	map_free(&self->tracepoints, NULL);
	map_free(&self->orders, NULL);
	free(self->links.items);
	free(self);
}

/* Returns whether any call is wanted. */
static bool choose_calls(struct selection *selection, struct stack_bpf *bpf)
{
	struct table *table = table_new(&(struct table_options){ 0 });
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

static int load(struct stacker *self, bool samples, bool waits, struct error *err)
{
	struct capture *capture = self->capture;
	struct stack_bpf *bpf = self->bpf;
	bool calls = self->on_events && choose_calls(capture->selection, bpf);
	bool tracepoints = self->on_events && selection_names_group(capture->selection, "tp");
	bool classic = target_config(capture->target)->classic;
	bool busy = self->on_events || (samples && self->sample_hz >= LARGE_RING_FROM_HZ);
	struct bpf_program *program;

	bpf_object__for_each_program(program, bpf->obj) if (!strncmp(bpf_program__name(program), "wait_", 5))
		bpf_program__set_autoload(program, waits);
	bpf_program__set_autoload(bpf->progs.on_sample, samples);
	bpf_program__set_autoload(bpf->progs.after_sample, samples);
	bpf_program__set_autoload(bpf->progs.on_call, calls);
	bpf_program__set_autoload(bpf->progs.on_tracepoint, tracepoints);
	bpf_program__set_autoload(bpf->progs.on_call_tracepoint, tracepoints && !classic);
	bpf_program__set_autoload(bpf->progs.on_classic_call_tracepoint, tracepoints && classic);
	bpf_program__set_autoload(bpf->progs.find_blocked, calls || waits);
	bpf_map__set_autocreate(bpf->maps.waiters, calls || waits);
	bpf->rodata->least_wait_ns = self->least_wait_ns;
	languages_size_pool(bpf->maps.walks);
	capture_size_ring(capture, bpf->maps.stack_ring, busy ? LARGE_RING_SZ : RING_SZ);
	if ((waits && groundwork_share_interrupts(capture, bpf->obj, err)) ||
	    capture_load(capture, bpf->skeleton, &bpf->rodata->config, "stacks", err))
		return -1;
	void *drops = mmap(NULL, sizeof(u64), PROT_READ, MAP_SHARED, bpf_map__fd(bpf->maps.stack_drops), 0);

	if (drops == MAP_FAILED)
		return error_set(err, "cannot map the counters for stacks: %s", strerror(errno));
	self->drops = drops;
	return capture_read_ring(capture, bpf->maps.stack_ring, RECORD_SZ_MAX, take_record, self, err);
}

static int stacker_open(struct capture *capture, struct source **source, struct error *err)
{
	bool samples = selection_wants(capture->selection, SAMPLE_EVENT);
	bool waits = selection_wants(capture->selection, WAIT_EVENT);
	bool on_events = options_count(capture->options, "stacks");
	u64 sample_hz = SAMPLE_HZ_USUAL, least_wait_ns = NS_PER_MS;

	if (options_number(capture->options, "frequency", 1, SAMPLE_HZ_MOST, &sample_hz, err) ||
	    options_time(capture->options, "min-wait", NS_PER_MS, &least_wait_ns, err))
		return -1;
	if (!samples && options_count(capture->options, "frequency"))
		return error_usage(err,
				   "-F sets the rate of " SAMPLE_EVENT ", which is not chosen; add -e cpu");
	if (!samples && !waits && !on_events)
		return 0;
	struct stacker *self = capture->stacker = NEW(struct stacker);

	*self = (struct stacker){ { stacker_start, stacker_poll, on_events ? stacker_decorate : NULL,
				    stacker_stop, stacker_free },
				  capture,
				  stack_bpf__open(),
				  on_events,
				  sample_hz,
				  least_wait_ns,
				  .spaces = spaces_new(NULL) };
	self->mappings = mappings_new(capture, self->spaces);
	self->stacks = stacks_new(self->spaces, stacker_name_kernel, self);
	*source = &self->source;
	if (!self->bpf)
		return error_set(err, "cannot open the programs for stacks: %s", strerror(errno));
	return load(self, samples, waits, err);
}

const struct source_type stack_source = {
	.stage = STAGE_CONTEXT,
	.options =
		(const struct option_spec[]){
			{ "stacks", 'k', NULL, "put a stack on each syscall, probe and tracepoint" },
			{ "frequency", 'F', "HZ", "CPU samples a second (99)" },
			{ "min-wait", 0, "TIME", "the shortest wait that is recorded (1ms)" },
			{ 0 } },
	.open = stacker_open,
};
