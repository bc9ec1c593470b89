#include "pt/runs.h"

#include <stdlib.h>

#define PSB_SZ 16
#define TSC_SZ 8
#define IP_SZ 9
#define OPENING_SZ (PSB_SZ + 2 + 2 + TSC_SZ + IP_SZ)
/* More than one packet, and the end of the batch, can add. */
#define SCRIPT_SPARE_SZ 256
/* PSBs come at least every 64 KiB, so only damaged input reaches it. */
#define BATCH_RUNS_MAX 65536

/* With the bits that say that all 64 of an address follow. */
enum {
	OP_TIP = 0xcd,
	OP_PGE = 0xd1,
	OP_FUP = 0xdd,
	OP_PGD = 0xc1,
	OP_PGD_NO_IP = 0x01,
	OP_TSC = 0x19,
};

/* What the next FUP belongs to. */
enum fup_use {
	FUP_INTERRUPT,
	FUP_RESUME,
	FUP_OTHER,
};

struct cutter {
	struct batch batch;
	struct packets packets;
	struct timing timing;
	u8 *out;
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
};

static u8 *put(u8 *out, const void *bytes, size_t size)
{
	return mempcpy(out, bytes, size);
}

static u8 *put_ip(u8 *out, u8 opcode, u64 ip)
{
	*out = opcode;
	return put(out + 1, &ip, sizeof(ip));
}

static u8 *put_index(u8 *out, u64 index)
{
	return put(out, &(u64){ index << 8 | OP_TSC }, TSC_SZ);
}

static u8 *put_cbr(u8 *out)
{
	return put(out, "\x02\x03\x01", 4);
}

u64 batch_open_at(const struct batch *batch, u32 mark, enum pt_exec_mode mode)
{
	u32 start = batch->marks.items[mark].end - OPENING_SZ;
	u8 *out = batch->script + start;

	for (int i = 0; i < PSB_SZ / 2; i++)
		out = put(out, "\x02\x82", 2);
	out = put(out, mode == ptem_32bit ? "\x99\x02" : mode == ptem_16bit ? "\x99\x00" : "\x99\x01", 2);
	out = put(put_index(out, mark), "\x02\x23", 2);
	put_ip(out, OP_PGE, batch->marks.items[mark].ip);
	return start;
}

static struct run *last_run(struct cutter *cutter)
{
	return &cutter->batch.runs.items[cutter->batch.runs.count - 1];
}

static void add_mark(struct cutter *cutter, u8 opcode, u64 ip)
{
	struct batch *batch = &cutter->batch;

	cutter->out = put_index(cutter->out, batch->marks.count);
	if (opcode)
		cutter->out = put_ip(cutter->out, opcode, ip);
	array_push(&batch->marks, (struct mark){ cutter->now_ns, ip, (u32)(cutter->out - batch->script) });
}

static bool is_user(const struct cutter *cutter, u64 ip)
{
	return (s64)ip > 0 && !cutter->in_guest;
}

/* `at` is where it was interrupted, or 0 if an instruction of its own ended it. */
static void end_run(struct cutter *cutter, enum run_end end, u64 at)
{
	cutter->interrupted_at = 0;
	if (!cutter->in_run)
		return;
	struct run *run = last_run(cutter);

	run->end = end;
	run->end_ns = cutter->now_ns;
	run->end_mark = (u32)cutter->batch.marks.count;
	cutter->in_run = false;
	cutter->out = put_cbr(cutter->out);
	if (at)
		cutter->out = put_ip(cutter->out, OP_FUP, at);
	if (end != RUN_BROKEN)
		*cutter->out++ = OP_PGD_NO_IP;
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
	struct batch *batch = &cutter->batch;

	end_missing(cutter, cutter->now_ns);
	if (!is_user(cutter, ip))
		return;
	array_push(&batch->runs, (struct run){ GAP_NONE, cutter->now_ns, cutter->now_ns, UINT64_MAX,
					       (u32)batch->marks.count, .mode = cutter->mode });
	add_mark(cutter, OP_PGE, ip);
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
	} else if (cutter->in_run && (cutter->interrupted_at || cutter->mode != last_run(cutter)->mode)) {
		/* The others are a user interrupt, and a jump between 32 and 64 bits. */
		begin_missing(cutter, cutter->aborted ? GAP_ABORTED : GAP_NOT_TRACED);
	}
	cutter->interrupted_at = 0;
	cutter->aborted = false;
	if (cutter->in_run)
		add_mark(cutter, OP_TIP, ip);
	else
		resume(cutter, ip);
}

static void take_tnt(struct cutter *cutter, const struct pt_packet_tnt *tnt)
{
	const struct mark *last = &cutter->batch.marks.items[cutter->batch.marks.count - 1];
	u64 bits = tnt->payload | 1ULL << tnt->bit_size;

	if (last->ip || last->ns != cutter->now_ns)
		add_mark(cutter, 0, 0);
	if (tnt->bit_size <= 6)
		*cutter->out++ = (u8)(bits << 1);
	else
		cutter->out = put(cutter->out, &(u64){ bits << 16 | 0xa302 }, sizeof(u64));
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
	/* Snapshots overlap: what is older than the last packet has been seen. */
	cutter->stale_header |=
		cutter->in_header && cutter->missing == GAP_LOST && cutter->first_ns && ns < cutter->now_ns;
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
			take_tnt(cutter, &packet->payload.tnt);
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

static bool is_full(const struct cutter *cutter)
{
	return cutter->out > cutter->batch.script + SCRIPT_SZ - SCRIPT_SPARE_SZ ||
	       cutter->batch.runs.count >= BATCH_RUNS_MAX;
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
	while (!is_full(cutter)) {
		enum packets_result result = packets_next(&cutter->packets, &packet);

		if (result == PACKETS_ONE && take_packet(cutter, &packet))
			return;
		if (result == PACKETS_ONE)
			continue;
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

const struct batch *cutter_next(struct cutter *cutter)
{
	struct batch *batch = &cutter->batch;

	for (batch->runs.count = 0; !batch->runs.count; fill(cutter)) {
		if (cutter->ended)
			return NULL;
		batch->marks.count = cutter->unbounded = 0;
		cutter->out = batch->script + OPENING_SZ;
	}
	/* The decoder reads two events ahead. */
	put_cbr(put_cbr(put_cbr(cutter->out)));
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

	cutter->batch.script = memory_resize(NULL, SCRIPT_SZ, 1);
	cutter->packets = (struct packets){ pieces, piece_count };
	cutter->timing.setup = setup;
	cutter->now_ns = start_ns;
	return cutter;
}

void cutter_free(struct cutter *cutter)
{
	if (!cutter)
		return;
	packets_free(&cutter->packets);
	free(cutter->batch.script);
	free(cutter->batch.marks.items);
	free(cutter->batch.runs.items);
	free(cutter);
}
