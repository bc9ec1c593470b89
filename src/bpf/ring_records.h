/*
 * A ring between the kernel and ktape is an array map that ktape maps into its memory. Each value is a shard:
 * a struct ring_control, the data, and spare room that only the verifier needs.
 *
 * Positions count bytes from the start of the trace. No record wraps: one that would becomes padding. All
 * that is free is zero, so a header that has not been written yet reads as RING_OPEN.
 */
#pragma once

#include "bpf/records.h"

/* How much a program can reach behind one pointer into a ring, unless its source asks for more. */
#define RING_SLICE_SZ (12 << 10)
/* The room that a record of `size` bytes takes. */
#define RING_ROOM_SZ(size) (((size) + sizeof(struct ring_header) + 7) & ~7ULL)

/* In the read-only data of the programs. */
struct ring_shape {
	__u32 shard_mask; /* a CPU writes to the shard of these bits of its number */
	__u32 size;	  /* of a shard's data: a power of two */
};

struct ring_control {
	__u64 promised; /* `head`, and the room that writers have asked for and may yet be refused */
	__u64 head;
	__u64 rest_of_writers_line[6];
	__u64 tail; /* only ktape writes it */
	__u64 rest_of_readers_line[7];
};

enum ring_state {
	RING_OPEN, /* it is being written, and hides all behind it */
	RING_COMMITTED,
	RING_PADDING,
	RING_STAGED, /* only of a record that lies outside the ring */
};

/* Comes before each record. A record starts with its time, as a __u64. */
struct ring_header {
	__u32 size; /* of the record */
	__u32 state;
};
