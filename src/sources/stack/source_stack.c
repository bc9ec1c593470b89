/* Sets up the taking of stacks for the groups cpu and wait, and with -k puts one on other events. */
#include <stdlib.h>

#include "base/map.h"
#include "runtimes/registry.h"
#include "sources/stack/collector.h"
#include "sources/stack/decoder.h"

#include "stack.skel.h"

struct stack_source {
	struct source source;
	struct capture *capture;
	struct stack_collector *collector;
	struct stack_decoder *decoder;
	struct map orders; /* by the type of a tracepoint: whether its stacks come before its events */
};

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
	*kind = STACK_OF_TRACEPOINT;
	return type == &memory_fault_type;
}

/*
 * A tracepoint calls its users in the order in which they came. If another tool had it open for perf before
 * we did, each event would get the stack of the one before. Its first event in a traced process tells.
 */
static bool comes_in_order(struct stack_source *self, const struct event *event, bool has_stack)
{
	enum {
		UNTRIED,
		IN_ORDER,
		REVERSED
	};
	u64 order = map_get_number(&self->orders, (uintptr_t)event->type);

	if (order != UNTRIED || stack_collector_last_drop(self->collector, event->tid) ||
	    !stack_decoder_knows(self->decoder, event->pid))
		return order != REVERSED;
	map_put_number(&self->orders, (uintptr_t)event->type, has_stack ? IN_ORDER : REVERSED);
	if (!has_stack)
		note_add(self->capture->notes,
			 "%s has no stacks: stop other tools that trace it, and start again",
			 event->type->name);
	return has_stack;
}

/* perf's sample cannot name its stack, which is the thread's latest unless a later one has been dropped. */
static const struct pending_stack *claim_for_tracepoint(struct stack_source *self, const struct event *event,
							enum stack_kind kind)
{
	const struct pending_stack *latest = stack_decoder_claim(self->decoder, event, kind, 0, event->ts);

	if ((event->type != &memory_fault_type && !comes_in_order(self, event, latest)) || !latest)
		return NULL;
	return stack_collector_last_drop(self->collector, event->tid) < latest->time_ns ? latest : NULL;
}

static const struct pending_stack *claim(struct stack_source *self, const struct event *event,
					 enum stack_kind kind)
{
	if (kind == STACK_OF_TRACEPOINT || kind == STACK_OF_CALL_TRACEPOINT)
		return claim_for_tracepoint(self, event, kind);
	if (event->flags & EVENT_BEGAN_EARLIER)
		return stack_decoder_claim(self->decoder, event, STACK_OF_BLOCKED_CALL, 0, UINT64_MAX);
	return stack_decoder_claim(self->decoder, event, kind, event->stack_id, event->stack_id);
}

static void stack_source_decorate(struct source *source, struct event *event)
{
	static const struct stack unknown = { .cut = true, .id = 1 };
	struct stack_source *self = (struct stack_source *)source;
	enum stack_kind kind;

	if (!find_kind(event->type, &kind))
		return;
	const struct pending_stack *found = claim(self, event, kind);

	event->stack = found ? &found->stack : &unknown;
}

static int stack_source_start(struct source *source, struct error *err)
{
	struct stack_source *self = (struct stack_source *)source;
	struct stack_bpf *bpf = stack_collector_bpf(self->collector);

	if (stack_collector_start(self->collector, err) || stack_decoder_start(self->decoder, err))
		return -1;
	bpf->bss->following = true;
	if (bpf_program__autoload(bpf->progs.on_user_fault) &&
	    (stack_collector_attach(self->collector, bpf->progs.on_user_fault, "stacks", err) ||
	     stack_collector_attach(self->collector, bpf->progs.on_kernel_fault, "stacks", err)))
		return -1;
	if (!bpf_program__autoload(bpf->progs.on_call))
		return 0;
	if (stack_collector_attach(self->collector, bpf->progs.on_call, "stacks", err))
		return -1;
	return stack_collector_find_blocked(self->collector, BLOCKED_IN_CALL, 0, err);
}

static int stack_source_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct stack_source *self = (struct stack_source *)source;

	stack_decoder_poll(self->decoder, now_ns, self->capture->merged_ns);
	return 0;
}

static void stack_source_stop(struct source *source)
{
	stack_collector_stop(((struct stack_source *)source)->collector);
}

/* The decoder's thread writes to a map of the collector's. */
static void stack_source_free(struct source *source)
{
	struct stack_source *self = (struct stack_source *)source;

	stack_decoder_free(self->decoder);
	stack_collector_free(self->collector);
	map_free(&self->orders, NULL);
	free(self);
}

static int stack_source_open(struct capture *capture, struct source **source, struct error *err)
{
	const struct capture_config *config = capture->config;
	struct stack_needs needs = {
		.samples = selection_wants(config->selection, cpu_sample_type.name),
		.waits = selection_wants(config->selection, wait_blocked_type.name),
	};

	if (!needs.samples && !needs.waits && !config->event_stacks)
		return 0;
	struct stack_source *self = NEW(struct stack_source);

	self->source = (struct source){
		.start = stack_source_start,
		.poll = stack_source_poll,
		.decorate = config->event_stacks ? stack_source_decorate : NULL,
		.stop = stack_source_stop,
		.free = stack_source_free,
	};
	self->capture = capture;
	*source = &self->source;
	self->collector = stack_collector_open(capture, err);
	if (!self->collector)
		return -1;
	self->decoder = stack_decoder_new(capture, stack_collector_bpf(self->collector)->maps.walked, err);
	if (!self->decoder)
		return -1;
	for (enum stack_kind kind = 0; kind < STACK_SAMPLE; kind++)
		stack_collector_subscribe(self->collector, kind, stack_decoder_keep, self->decoder);
	capture->stack_collector = self->collector;
	capture->stack_decoder = self->decoder;
	capture->origins = stack_decoder_origins(self->decoder);
	return stack_collector_load(self->collector, needs, err);
}

/* The walkers are a part of the programs for stacks, which the trial of cpu loads. */
static void stack_source_examine(feature_fn *report, void *context)
{
	struct error err;

	if (loader_check_privilege(&err) || loader_check_btf(&err))
		return;
	for (const struct runtime *const *runtime = walked_runtimes; *runtime; runtime++) {
		struct buffer text = { 0 };

		buffer_printf(&text, "%s of %s ", (*runtime)->walker == WALKER_GO ? "labels" : "frames",
			      (*runtime)->title);
		runtime_list_versions(*runtime, &text);
		report(context, buffer_text(&text), NULL);
		buffer_free(&text);
	}
}

const struct source_type stack_source = {
	.stage = STAGE_CONTEXT,
	.open = stack_source_open,
	.examine = stack_source_examine,
};
