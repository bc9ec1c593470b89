#include "pt/splitter.h"

#include <stdlib.h>

/* What the next FUP belongs to. */
enum fup_use {
	FUP_INTERRUPT,
	FUP_RESUME,
	FUP_OTHER,
};

struct splitter {
	struct pt_batch batch;
	struct packets packets;
	struct pt_timing timing;
	u64 now_ns, first_ns;
	u64 last_ip;
	u64 interrupted_at; /* from a FUP that awaits its TIP or TIP.PGD */
	enum fup_use fup_use;
	enum pt_exec_mode mode;
	size_t unbounded; /* the first run whose started_by_ns awaits a timing packet */
	bool in_run, in_guest, aborted, ended;
	bool in_header, stale_header;
	u64 header_ip; /* where the next batch starts */
	enum gap_reason missing;
	u64 missing_since_ns;
	u64 sure_ns;	 /* the time before the last packet, which may be the start of some damage */
	bool after_loss; /* until a PSB+ that has not been seen before */
};

static bool is_user(const struct splitter *splitter, u64 ip)
{
	return (s64)ip > 0 && !splitter->in_guest;
}

static void end_run(struct splitter *splitter, enum run_end end, u64 at)
{
	if (splitter->in_run)
		pt_batch_end_run(&splitter->batch, splitter->now_ns, end, at);
	splitter->interrupted_at = 0;
	splitter->in_run = false;
}

static void begin_missing(struct splitter *splitter, enum gap_reason reason)
{
	end_run(splitter, RUN_BROKEN, 0);
	if (!splitter->missing) {
		splitter->missing = reason;
		splitter->missing_since_ns = splitter->now_ns;
	}
}

static void end_missing(struct splitter *splitter, u64 ns)
{
	if (splitter->missing)
		array_push(&splitter->batch.runs, (struct pt_run){ .missing = splitter->missing,
								   .start_ns = splitter->missing_since_ns,
								   .end_ns = ns });
	splitter->missing = GAP_NONE;
}

/* Execution is at `ip`, and was not in a run. */
static void resume(struct splitter *splitter, u64 ip)
{
	end_missing(splitter, splitter->now_ns);
	if (!is_user(splitter, ip))
		return;
	pt_batch_begin_run(&splitter->batch, splitter->now_ns, ip, splitter->mode);
	splitter->in_run = true;
}

/* 0 if the packet has none. */
static u64 take_ip(struct splitter *splitter, const struct pt_packet_ip *packet)
{
	static const u64 kept[8] = { [pt_ipc_update_16] = ~0xffffULL,
				     [pt_ipc_update_32] = ~0xffffffffULL,
				     [pt_ipc_update_48] = ~0xffffffffffffULL };

	if (packet->ipc == pt_ipc_suppressed)
		return 0;
	if (packet->ipc == pt_ipc_sext_48)
		splitter->last_ip = (u64)((s64)(packet->ip << 16) >> 16);
	else
		splitter->last_ip = (splitter->last_ip & kept[packet->ipc & 7]) | packet->ip;
	return splitter->last_ip;
}

static void take_tip(struct splitter *splitter, u64 ip)
{
	if (splitter->in_run && !is_user(splitter, ip)) {
		end_run(splitter, RUN_TO_KERNEL, splitter->interrupted_at);
	} else if (splitter->in_run && (splitter->interrupted_at ||
					splitter->mode != pt_batch_last_run(&splitter->batch)->mode)) {
		/* The others are a user interrupt, and a jump between 32 and 64 bits. */
		begin_missing(splitter, splitter->aborted ? GAP_ABORTED : GAP_NOT_TRACED);
	}
	splitter->interrupted_at = 0;
	splitter->aborted = false;
	if (splitter->in_run)
		pt_batch_add_tip(&splitter->batch, splitter->now_ns, ip);
	else
		resume(splitter, ip);
}

static void take_fup(struct splitter *splitter, u64 ip)
{
	if (splitter->in_header)
		splitter->header_ip = ip;
	else if (splitter->fup_use == FUP_RESUME)
		resume(splitter, ip);
	else if (splitter->fup_use == FUP_INTERRUPT)
		splitter->interrupted_at = ip;
	splitter->fup_use = FUP_INTERRUPT;
}

static void bound_runs(struct splitter *splitter, u64 ns)
{
	for (; splitter->unbounded < splitter->batch.runs.count; splitter->unbounded++)
		splitter->batch.runs.items[splitter->unbounded].started_by_ns = ns;
}

static void take_time(struct splitter *splitter)
{
	u64 ns = timing_to_ns(splitter->timing.setup, splitter->timing.tsc);

	if (ns > INT64_MAX)
		return;
	/* Snapshots overlap: what is no later than the last packet has been seen. */
	if (splitter->in_header && splitter->after_loss) {
		splitter->stale_header = splitter->first_ns && ns <= splitter->now_ns;
		splitter->after_loss = splitter->stale_header;
	}
	if (ns > splitter->now_ns || splitter->in_header)
		bound_runs(splitter, MAX(ns, splitter->now_ns + 1));
	splitter->now_ns = MAX(splitter->now_ns, ns);
	if (!splitter->first_ns)
		splitter->first_ns = splitter->missing_since_ns = splitter->now_ns;
}

static void take_header_end(struct splitter *splitter)
{
	splitter->in_header = false;
	if (splitter->stale_header)
		return;
	if (splitter->in_run && !is_user(splitter, splitter->header_ip))
		begin_missing(splitter, GAP_LOST);
	end_run(splitter, RUN_TO_PSB, splitter->header_ip);
	end_missing(splitter, splitter->now_ns);
}

static void take_mode(struct splitter *splitter, const struct pt_packet_mode *mode)
{
	if (mode->leaf == pt_mol_exec)
		splitter->mode = pt_get_exec_mode(&mode->bits.exec);
	else if (mode->bits.tsx.abrt)
		splitter->aborted = true;
	else if (!splitter->in_header)
		splitter->fup_use = FUP_OTHER;
}

static void take_flow(struct splitter *splitter, const struct pt_packet *packet)
{
	u64 ip;

	switch (packet->type) {
	case ppt_tnt_8:
	case ppt_tnt_64:
		if (splitter->in_run && packet->payload.tnt.bit_size)
			pt_batch_add_tnt(&splitter->batch, splitter->now_ns, &packet->payload.tnt);
		break;
	case ppt_tip:
		take_tip(splitter, take_ip(splitter, &packet->payload.ip));
		break;
	case ppt_tip_pge:
		if (splitter->in_run)
			begin_missing(splitter, GAP_LOST);
		splitter->fup_use = FUP_INTERRUPT;
		resume(splitter, take_ip(splitter, &packet->payload.ip));
		break;
	case ppt_tip_pgd:
		ip = take_ip(splitter, &packet->payload.ip);
		/* It has left the range of an address filter. */
		if (splitter->in_run && is_user(splitter, ip))
			begin_missing(splitter, GAP_NOT_TRACED);
		end_run(splitter, RUN_TO_KERNEL, splitter->interrupted_at);
		break;
	case ppt_fup:
		take_fup(splitter, take_ip(splitter, &packet->payload.ip));
		break;
	case ppt_ovf:
		begin_missing(splitter, GAP_OVERFLOW);
		splitter->fup_use = FUP_RESUME;
		splitter->in_header = false;
		break;
	case ppt_mode:
		take_mode(splitter, &packet->payload.mode);
		break;
	case ppt_pip:
		splitter->in_guest = packet->payload.pip.nr;
		break;
	case ppt_ptw:
	case ppt_exstop:
		if (packet->type == ppt_ptw ? packet->payload.ptw.ip : packet->payload.exstop.ip)
			splitter->fup_use = FUP_OTHER;
		break;
	default:
		break;
	}
}

/* Returns whether the batch is complete. */
static bool take_packet(struct splitter *splitter, const struct pt_packet *packet)
{
	if (packet->type != ppt_pad)
		splitter->sure_ns = splitter->now_ns;
	if (packet->type == ppt_psb) {
		splitter->in_header = true;
		splitter->stale_header = splitter->in_guest = false;
		splitter->header_ip = splitter->last_ip = 0;
		splitter->fup_use = FUP_INTERRUPT;
		splitter->timing.reference = splitter->packets.unread.reference;
	} else if (packet->type == ppt_psbend && splitter->in_header) {
		take_header_end(splitter);
		return !splitter->stale_header;
	} else if (!splitter->stale_header && timing_take(&splitter->timing, packet)) {
		take_time(splitter);
	} else if (!splitter->stale_header) {
		take_flow(splitter, packet);
	}
	return false;
}

/* No timing packet follows the last runs, but one would have within a period. */
static void take_end(struct splitter *splitter)
{
	const struct timing_setup *setup = splitter->timing.setup;

	if (splitter->timing.has_ctc && setup->tsc_per_ctc_denominator) {
		u64 period = ((u64)setup->tsc_per_ctc_numerator << setup->mtc_period) /
			     setup->tsc_per_ctc_denominator;

		bound_runs(splitter, timing_to_ns(setup, splitter->timing.tsc + period));
	}
	end_run(splitter, RUN_BROKEN, 0);
}

static void fill(struct splitter *splitter)
{
	struct pt_packet packet;

	if (splitter->header_ip && !splitter->in_header && !splitter->stale_header)
		resume(splitter, splitter->header_ip);
	splitter->header_ip = 0;
	while (!pt_batch_is_full(&splitter->batch)) {
		enum packets_result result = packets_next(&splitter->packets, &packet);

		if (result == PACKETS_ONE && take_packet(splitter, &packet))
			return;
		if (result == PACKETS_ONE)
			continue;
		splitter->after_loss |= result == PACKETS_LOST;
		if (result == PACKETS_DAMAGED)
			splitter->now_ns = MAX(splitter->sure_ns, splitter->first_ns);
		take_end(splitter);
		timing_break(&splitter->timing);
		splitter->header_ip = 0;
		if (result != PACKETS_END) {
			begin_missing(splitter, result == PACKETS_LOST ? GAP_LOST : GAP_DAMAGED);
			continue;
		}
		/* Bytes with no PSB in them. */
		if (!splitter->mode && !splitter->first_ns)
			begin_missing(splitter, GAP_DAMAGED);
		end_missing(splitter, UINT64_MAX);
		splitter->ended = true;
		return;
	}
	begin_missing(splitter, GAP_DAMAGED);
}

const struct pt_batch *splitter_next(struct splitter *splitter)
{
	struct pt_batch *batch = &splitter->batch;

	do {
		if (splitter->ended)
			return NULL;
		pt_batch_clear(batch);
		splitter->unbounded = 0;
		fill(splitter);
	} while (!batch->runs.count);
	pt_batch_seal(batch);
	return batch;
}

u64 splitter_first_ns(const struct splitter *splitter)
{
	return splitter->first_ns;
}

struct splitter *splitter_new(const struct timing_setup *setup, const struct pt_piece *pieces,
			      size_t piece_count, u64 start_ns)
{
	struct splitter *splitter = NEW(struct splitter);
	u64 trace_sz = 0;

	for (size_t i = 0; i < piece_count; i++)
		trace_sz += pieces[i].size;
	pt_batch_init(&splitter->batch, trace_sz);
	packets_init(&splitter->packets, pieces, piece_count, trace_sz);
	splitter->timing.setup = setup;
	splitter->now_ns = start_ns;
	return splitter;
}

void splitter_free(struct splitter *splitter)
{
	if (!splitter)
		return;
	packets_free(&splitter->packets);
	pt_batch_free(&splitter->batch);
	free(splitter);
}
