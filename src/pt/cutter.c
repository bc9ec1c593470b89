#include "pt/cutter.h"

#include <stdlib.h>

/* What the next FUP belongs to. */
enum fup_use {
	FUP_INTERRUPT,
	FUP_RESUME,
	FUP_OTHER,
};

struct cutter {
	struct pt_batch batch;
	struct packets packets;
	struct timing timing;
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

static bool is_user(const struct cutter *cutter, u64 ip)
{
	return (s64)ip > 0 && !cutter->in_guest;
}

static void end_run(struct cutter *cutter, enum run_end end, u64 at)
{
	if (cutter->in_run)
		pt_batch_end_run(&cutter->batch, cutter->now_ns, end, at);
	cutter->interrupted_at = 0;
	cutter->in_run = false;
}

static void begin_missing(struct cutter *cutter, enum gap_reason reason)
{
	end_run(cutter, RUN_BROKEN, 0);
	if (!cutter->missing) {
		cutter->missing = reason;
		cutter->missing_since_ns = cutter->now_ns;
	}
}

static void end_missing(struct cutter *cutter, u64 ns)
{
	if (cutter->missing)
		array_push(&cutter->batch.runs,
			   (struct run){ cutter->missing, cutter->missing_since_ns, ns });
	cutter->missing = GAP_NONE;
}

/* Execution is at `ip`, and was not in a run. */
static void resume(struct cutter *cutter, u64 ip)
{
	end_missing(cutter, cutter->now_ns);
	if (!is_user(cutter, ip))
		return;
	pt_batch_begin_run(&cutter->batch, cutter->now_ns, ip, cutter->mode);
	cutter->in_run = true;
}

/* 0 if the packet has none. */
static u64 take_ip(struct cutter *cutter, const struct pt_packet_ip *packet)
{
	static const u64 kept[8] = { [pt_ipc_update_16] = ~0xffffULL,
				     [pt_ipc_update_32] = ~0xffffffffULL,
				     [pt_ipc_update_48] = ~0xffffffffffffULL };

	if (packet->ipc == pt_ipc_suppressed)
		return 0;
	if (packet->ipc == pt_ipc_sext_48)
		cutter->last_ip = (u64)((s64)(packet->ip << 16) >> 16);
	else
		cutter->last_ip = (cutter->last_ip & kept[packet->ipc & 7]) | packet->ip;
	return cutter->last_ip;
}

static void take_tip(struct cutter *cutter, u64 ip)
{
	if (cutter->in_run && !is_user(cutter, ip)) {
		end_run(cutter, RUN_TO_KERNEL, cutter->interrupted_at);
	} else if (cutter->in_run &&
		   (cutter->interrupted_at || cutter->mode != pt_batch_last_run(&cutter->batch)->mode)) {
		/* The others are a user interrupt, and a jump between 32 and 64 bits. */
		begin_missing(cutter, cutter->aborted ? GAP_ABORTED : GAP_NOT_TRACED);
	}
	cutter->interrupted_at = 0;
	cutter->aborted = false;
	if (cutter->in_run)
		pt_batch_add_tip(&cutter->batch, cutter->now_ns, ip);
	else
		resume(cutter, ip);
}

static void take_fup(struct cutter *cutter, u64 ip)
{
	if (cutter->in_header)
		cutter->header_ip = ip;
	else if (cutter->fup_use == FUP_RESUME)
		resume(cutter, ip);
	else if (cutter->fup_use == FUP_INTERRUPT)
		cutter->interrupted_at = ip;
	cutter->fup_use = FUP_INTERRUPT;
}

static void bound_runs(struct cutter *cutter, u64 ns)
{
	for (; cutter->unbounded < cutter->batch.runs.count; cutter->unbounded++)
		cutter->batch.runs.items[cutter->unbounded].started_by_ns = ns;
}

static void take_time(struct cutter *cutter)
{
	u64 ns = timing_to_ns(cutter->timing.setup, cutter->timing.tsc);

	if (ns > INT64_MAX)
		return;
	/* Snapshots overlap: what is no later than the last packet has been seen. */
	if (cutter->in_header && cutter->after_loss) {
		cutter->stale_header = cutter->first_ns && ns <= cutter->now_ns;
		cutter->after_loss = cutter->stale_header;
	}
	if (ns > cutter->now_ns || cutter->in_header)
		bound_runs(cutter, MAX(ns, cutter->now_ns + 1));
	cutter->now_ns = MAX(cutter->now_ns, ns);
	if (!cutter->first_ns)
		cutter->first_ns = cutter->missing_since_ns = cutter->now_ns;
}

static void take_header_end(struct cutter *cutter)
{
	cutter->in_header = false;
	if (cutter->stale_header)
		return;
	if (cutter->in_run && !is_user(cutter, cutter->header_ip))
		begin_missing(cutter, GAP_LOST);
	end_run(cutter, RUN_TO_PSB, cutter->header_ip);
	end_missing(cutter, cutter->now_ns);
}

static void take_mode(struct cutter *cutter, const struct pt_packet_mode *mode)
{
	if (mode->leaf == pt_mol_exec)
		cutter->mode = pt_get_exec_mode(&mode->bits.exec);
	else if (mode->bits.tsx.abrt)
		cutter->aborted = true;
	else if (!cutter->in_header)
		cutter->fup_use = FUP_OTHER;
}

static void take_flow(struct cutter *cutter, const struct pt_packet *packet)
{
	u64 ip;

	switch (packet->type) {
	case ppt_tnt_8:
	case ppt_tnt_64:
		if (cutter->in_run && packet->payload.tnt.bit_size)
			pt_batch_add_tnt(&cutter->batch, cutter->now_ns, &packet->payload.tnt);
		break;
	case ppt_tip:
		take_tip(cutter, take_ip(cutter, &packet->payload.ip));
		break;
	case ppt_tip_pge:
		if (cutter->in_run)
			begin_missing(cutter, GAP_LOST);
		cutter->fup_use = FUP_INTERRUPT;
		resume(cutter, take_ip(cutter, &packet->payload.ip));
		break;
	case ppt_tip_pgd:
		ip = take_ip(cutter, &packet->payload.ip);
		/* It has left the range of an address filter. */
		if (cutter->in_run && is_user(cutter, ip))
			begin_missing(cutter, GAP_NOT_TRACED);
		end_run(cutter, RUN_TO_KERNEL, cutter->interrupted_at);
		break;
	case ppt_fup:
		take_fup(cutter, take_ip(cutter, &packet->payload.ip));
		break;
	case ppt_ovf:
		begin_missing(cutter, GAP_OVERFLOW);
		cutter->fup_use = FUP_RESUME;
		cutter->in_header = false;
		break;
	case ppt_mode:
		take_mode(cutter, &packet->payload.mode);
		break;
	case ppt_pip:
		cutter->in_guest = packet->payload.pip.nr;
		break;
	case ppt_ptw:
	case ppt_exstop:
		if (packet->type == ppt_ptw ? packet->payload.ptw.ip : packet->payload.exstop.ip)
			cutter->fup_use = FUP_OTHER;
		break;
	default:
		break;
	}
}

/* Returns whether the batch is complete. */
static bool take_packet(struct cutter *cutter, const struct pt_packet *packet)
{
	if (packet->type != ppt_pad)
		cutter->sure_ns = cutter->now_ns;
	if (packet->type == ppt_psb) {
		cutter->in_header = true;
		cutter->stale_header = cutter->in_guest = false;
		cutter->header_ip = cutter->last_ip = 0;
		cutter->fup_use = FUP_INTERRUPT;
		cutter->timing.reference = cutter->packets.unread.reference;
	} else if (packet->type == ppt_psbend && cutter->in_header) {
		take_header_end(cutter);
		return !cutter->stale_header;
	} else if (!cutter->stale_header && timing_take(&cutter->timing, packet)) {
		take_time(cutter);
	} else if (!cutter->stale_header) {
		take_flow(cutter, packet);
	}
	return false;
}

/* No timing packet follows the last runs, but one would have within a period. */
static void take_end(struct cutter *cutter)
{
	const struct timing_setup *setup = cutter->timing.setup;

	if (cutter->timing.has_ctc && setup->tsc_per_ctc_denominator)
		bound_runs(cutter,
			   timing_to_ns(setup, cutter->timing.tsc + ((u64)setup->tsc_per_ctc_numerator
								     << setup->mtc_period) /
									    setup->tsc_per_ctc_denominator));
	end_run(cutter, RUN_BROKEN, 0);
}

static void fill(struct cutter *cutter)
{
	struct pt_packet packet;

	if (cutter->header_ip && !cutter->in_header && !cutter->stale_header)
		resume(cutter, cutter->header_ip);
	cutter->header_ip = 0;
	while (!pt_batch_is_full(&cutter->batch)) {
		enum packets_result result = packets_next(&cutter->packets, &packet);

		if (result == PACKETS_ONE && take_packet(cutter, &packet))
			return;
		if (result == PACKETS_ONE)
			continue;
		cutter->after_loss |= result == PACKETS_LOST;
		if (result == PACKETS_DAMAGED)
			cutter->now_ns = MAX(cutter->sure_ns, cutter->first_ns);
		take_end(cutter);
		timing_break(&cutter->timing);
		cutter->header_ip = 0;
		if (result != PACKETS_END) {
			begin_missing(cutter, result == PACKETS_LOST ? GAP_LOST : GAP_DAMAGED);
			continue;
		}
		/* Bytes with no PSB in them. */
		if (!cutter->mode && !cutter->first_ns)
			begin_missing(cutter, GAP_DAMAGED);
		end_missing(cutter, UINT64_MAX);
		cutter->ended = true;
		return;
	}
	begin_missing(cutter, GAP_DAMAGED);
}

const struct pt_batch *cutter_next(struct cutter *cutter)
{
	struct pt_batch *batch = &cutter->batch;

	do {
		if (cutter->ended)
			return NULL;
		pt_batch_clear(batch);
		cutter->unbounded = 0;
		fill(cutter);
	} while (!batch->runs.count);
	pt_batch_seal(batch);
	return batch;
}

u64 cutter_first_ns(const struct cutter *cutter)
{
	return cutter->first_ns;
}

struct cutter *cutter_new(const struct timing_setup *setup, const struct piece *pieces, size_t piece_count,
			  u64 start_ns)
{
	struct cutter *cutter = NEW(struct cutter);
	u64 trace_sz = 0;

	for (size_t i = 0; i < piece_count; i++)
		trace_sz += pieces[i].size;
	pt_batch_init(&cutter->batch, trace_sz);
	packets_init(&cutter->packets, pieces, piece_count, trace_sz);
	cutter->timing.setup = setup;
	cutter->now_ns = start_ns;
	return cutter;
}

void cutter_free(struct cutter *cutter)
{
	if (!cutter)
		return;
	packets_free(&cutter->packets);
	pt_batch_free(&cutter->batch);
	free(cutter);
}
