#include "pt/batch.h"

#include <stdlib.h>

#define PSB_SZ 16
#define TSC_SZ 8
#define IP_SZ 9
#define OPENING_SZ (PSB_SZ + 2 + 2 + TSC_SZ + IP_SZ)
#define SCRIPT_SZ_MAX ((u64)2 << 20)
/* No byte of a trace adds more to a script. */
#define GROWTH_MAX 16
/* More than one packet, and the end of the batch, can add. */
#define SCRIPT_SPARE_SZ 256
/* PSBs come at least every 64 KiB, so only damaged input reaches it. */
#define BATCH_RUNS_MAX 65536

/* With the bits that say that all 64 of an address follow. */
enum {
	OP_TIP = 0xcd,
	OP_PGE = 0xd1,
	OP_FUP = 0xdd,
	OP_PGD_NO_IP = 0x01,
	OP_TSC = 0x19,
};

void pt_batch_init(struct pt_batch *batch, u64 trace_sz)
{
	size_t size = MIN(trace_sz, SCRIPT_SZ_MAX / GROWTH_MAX) * GROWTH_MAX + OPENING_SZ + SCRIPT_SPARE_SZ;
	u8 *script = memory_resize(NULL, size, 1);

	*batch = (struct pt_batch){ .script = script, .script_end = script + size };
}

void pt_batch_free(struct pt_batch *batch)
{
	free(batch->script);
	free(batch->marks.items);
	free(batch->runs.items);
}

void pt_batch_clear(struct pt_batch *batch)
{
	batch->marks.count = batch->runs.count = 0;
	batch->out = batch->script + OPENING_SZ;
}

bool pt_batch_is_full(const struct pt_batch *batch)
{
	return batch->out > batch->script_end - SCRIPT_SPARE_SZ || batch->runs.count >= BATCH_RUNS_MAX;
}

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
	return put(out, &(u64){ (index << 8) | OP_TSC }, TSC_SZ);
}

static u8 *put_cbr(u8 *out)
{
	return put(out, "\x02\x03\x01", 4);
}

u64 pt_batch_open_at(const struct pt_batch *batch, u32 mark, enum pt_exec_mode mode)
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

static void add_mark(struct pt_batch *batch, u64 ns, u8 opcode, u64 ip)
{
	batch->out = put_index(batch->out, batch->marks.count);
	if (opcode)
		batch->out = put_ip(batch->out, opcode, ip);
	array_push(&batch->marks,
		   (struct pt_mark){ .ns = ns, .ip = ip, .end = (u32)(batch->out - batch->script) });
}

void pt_batch_begin_run(struct pt_batch *batch, u64 ns, u64 ip, enum pt_exec_mode mode)
{
	array_push(&batch->runs, (struct pt_run){
					 .missing = GAP_NONE,
					 .start_ns = ns,
					 .end_ns = ns,
					 .started_by_ns = UINT64_MAX,
					 .first_mark = (u32)batch->marks.count,
					 .mode = mode,
				 });
	add_mark(batch, ns, OP_PGE, ip);
}

void pt_batch_add_tip(struct pt_batch *batch, u64 ns, u64 ip)
{
	add_mark(batch, ns, OP_TIP, ip);
}

void pt_batch_add_tnt(struct pt_batch *batch, u64 ns, const struct pt_packet_tnt *tnt)
{
	const struct pt_mark *last = &batch->marks.items[batch->marks.count - 1];
	u64 bits = tnt->payload | (1ULL << tnt->bit_size);

	if (last->ip || last->ns != ns)
		add_mark(batch, ns, 0, 0);
	if (tnt->bit_size <= 6)
		*batch->out++ = (u8)(bits << 1);
	else
		batch->out = put(batch->out, &(u64){ (bits << 16) | 0xa302 }, sizeof(u64));
}

void pt_batch_end_run(struct pt_batch *batch, u64 ns, enum run_end end, u64 at)
{
	struct pt_run *run = pt_batch_last_run(batch);

	run->end = end;
	run->end_ns = ns;
	run->end_mark = (u32)batch->marks.count;
	batch->out = put_cbr(batch->out);
	if (at)
		batch->out = put_ip(batch->out, OP_FUP, at);
	if (end != RUN_BROKEN)
		*batch->out++ = OP_PGD_NO_IP;
}

/* The decoder reads two events ahead. */
void pt_batch_seal(struct pt_batch *batch)
{
	put_cbr(put_cbr(put_cbr(batch->out)));
}
