#include "sources/probe/probe_source.h"

#include <bpf/bpf.h>
#include <errno.h>

#include "base/clock.h"
#include "probe/decode.h"
#include "probe/pairs.h"
#include "sources/probe/probe_query.h"
#include "sources/stack/collector.h"

#define RING_SZ ((size_t)8 << 20)
#define STRING_SZ_MAX 65536

static int emit(void *owner, struct event *event, struct error *err)
{
	return capture_emit(owner, event, err);
}

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct probe_record *record = bytes;
	struct probe_source *self = owner;

	if (record->head.kind == PROBE_TRAPPED) {
		moved_code_explain(&self->moved, record);
		return 0;
	}
	if (record->head.kind >= PROBE_THREAD_GONE)
		return spans_take(&self->spans, record, size, err)
			       ?: pairs_take_gone(&self->spans, record, err);
	const struct probe *probe = self->plan.points.items[record->site].probe;

	if (record->head.kind >= SITE_ENTRY)
		return (probe->pair ? pairs_take : spans_take)(&self->spans, record, size, err);
	struct value args[PROBE_FIELDS_MAX];
	struct event event;

	event_from_head(&event, probe->type, &record->head, args);
	event.stack_id = record->stack_id;
	/* A function whose exits are not known has no result. */
	memset(args, 0, probe->column_count * sizeof(*args));
	probe_decode(probe, record, false, args);
	return capture_emit(self->capture, &event, err);
}

static int take_moment(void *owner, const void *moment, size_t size, struct error *err)
{
	struct spans *spans = &((struct probe_source *)owner)->spans;
	struct spans_moment now = *(const struct spans_moment *)moment;

	return spans_report_open(spans, now, err) ?: pairs_report_open(spans, now, err);
}

/* Which calls are open is known only once the merge has come as far. */
static void ask_for_open_calls(struct probe_source *self, struct spans_moment moment)
{
	feed_push(self->moments, moment.time_ns, &moment, sizeof(moment));
}

static int probe_source_dump(struct source *source, struct error *err)
{
	ask_for_open_calls((struct probe_source *)source,
			   (struct spans_moment){ .time_ns = clock_ns(CLOCK_MONOTONIC) });
	return 0;
}

static void probe_source_stop(struct source *source)
{
	struct probe_source *self = (struct probe_source *)source;

	/* Taking probes out can be slow, so they fall silent first. */
	__atomic_store_n(&self->bpf->bss->running, false, __ATOMIC_SEQ_CST);
	links_close(&self->links);
	loader_detach(self->bpf->skeleton);
}

/* A hit that was under way may be later than the stop, and must come before the calls are closed. */
int probe_source_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct probe_source *self = (struct probe_source *)source;

	if (self->capture->stopped_ns)
		ask_for_open_calls(self, (struct spans_moment){ .time_ns = now_ns, .is_last = true });
	return 0;
}

void probe_source_init(struct probe_source *probes, struct capture *capture)
{
	const struct capture_config *config = capture->config;

	probes->source.stop = probe_source_stop;
	probes->source.poll = probe_source_poll;
	probes->source.dump = probe_source_dump;
	probes->capture = capture;
	probes->moved = (struct moved_code){ .capture = capture, .plan = &probes->plan };
	probes->trace = (struct probe_trace){ .selection = config->selection,
					      .awaited = config->awaited_probes,
					      .notes = capture->notes };
	probes->plan.string_sz = MIN(config->probe_string_sz, STRING_SZ_MAX);
}

static bool reads_thread_locals(const struct probe_plan *plan)
{
	for (size_t i = 0; i < plan->steps.count; i++)
		if (plan->steps.items[i].op == STEP_THREAD_POINTER)
			return true;
	return false;
}

int probe_source_open(struct probe_source *probes, bool in_kernel, struct error *err)
{
	struct probe_bpf *bpf = probes->bpf = probe_bpf__open();
	const struct probe_plan *plan = &probes->plan;

	if (!bpf)
		return error_set(err, "cannot open the programs for probes: %s", strerror(errno));
	if (!plan->sites.count)
		return error_usage(err, "-e leaves no probe to trace");
	bpf->rodata->in_kernel = in_kernel;
	bpf_program__set_autoload(bpf->progs.on_uprobe, !in_kernel);
	bpf_program__set_autoload(bpf->progs.on_signal, !in_kernel);
	bpf_program__set_autoload(bpf->progs.on_kprobe, in_kernel);
	bpf_program__set_autoload(bpf->progs.on_fexit, false);
	bpf_program__set_autoload(bpf->progs.on_exit, plan->has_spans);
	/* The kernel's own functions do return from an exec. */
	bpf_program__set_autoload(bpf->progs.on_exec,
				  (plan->has_spans || reads_thread_locals(plan)) && !in_kernel);
	bpf_map__set_max_entries(bpf->maps.sites, (u32)plan->sites.count);
	bpf_map__set_max_entries(bpf->maps.fetches, (u32)MAX(plan->fetches.count, 1));
	bpf_map__set_max_entries(bpf->maps.steps, (u32)MAX(plan->steps.count, 1));
	capture_add_ring(probes->capture,
			 &(struct ring_request){
				 .map = bpf->maps.ring,
				 .shape = &bpf->rodata->ring_shape,
				 .needs = { .cpu_sz = RING_SZ, .record_sz = plan->record_sz },
				 .take = take_record,
				 .owner = probes,
			 });

	bpf->rodata->with_stacks = probes->capture->config->event_stacks;
	return bpf->rodata->with_stacks ? stack_collector_share(probes->capture->stack_collector, bpf->obj,
								&bpf->rodata->stack_ring_shape, err)
					: 0;
}

static int fill(const struct bpf_map *map, const void *items, size_t count, struct error *err)
{
	for (u32 i = 0; i < count; i++)
		if (bpf_map_update_elem(bpf_map__fd(map), &i,
					(const char *)items + (size_t)i * bpf_map__value_size(map), 0))
			return error_set(err, "cannot hand the probes to the kernel: %s", strerror(errno));
	return 0;
}

int probe_source_load(struct probe_source *probes, struct error *err)
{
	struct capture *capture = probes->capture;
	const struct probe_plan *plan = &probes->plan;
	struct probe_bpf *bpf = probes->bpf;
	bool in_kernel = bpf->rodata->in_kernel;

	probe_query_plan(capture->queries, &probes->plan, QUERY_OBJECT(bpf),
			 !bpf_program__autoload(bpf->progs.on_fexit));
	if (capture_load(capture, bpf->skeleton, &bpf->rodata->config, "probes", err) ||
	    capture_await_loads(capture, err) ||
	    fill(bpf->maps.sites, plan->sites.items, plan->sites.count, err) ||
	    fill(bpf->maps.fetches, plan->fetches.items, plan->fetches.count, err) ||
	    fill(bpf->maps.steps, plan->steps.items, plan->steps.count, err))
		return -1;
	losses_watch(capture->losses, "usdt", &bpf->bss->lost_hits);
	losses_watch(capture->losses, in_kernel ? "kprobe" : "uprobe", &bpf->bss->lost_calls);
	probes->spans =
		(struct spans){ .plan = plan, .emit = emit, .owner = capture, .drops = bpf->bss->drops };
	probes->moments = merge_add_feed(capture->merge, take_moment, probes);
	return 0;
}

int probe_source_start(struct probe_source *probes, struct error *err)
{
	if (loader_attach(probes->bpf->skeleton, "probes", err))
		return -1;
	__atomic_store_n(&probes->bpf->bss->running, true, __ATOMIC_SEQ_CST);
	return 0;
}

void probe_source_release(struct probe_source *probes)
{
	links_close(&probes->links);
	probe_bpf__destroy(probes->bpf);
	spans_free(&probes->spans);
	pairs_free(&probes->spans);
	moved_code_release(&probes->moved);
	plan_free(&probes->plan);
}
