/* The packets of one buffer, read piece by piece from a file. */
#pragma once

#include <intel-pt.h>

#include "base/buffer.h"

/* Some of a buffer's bytes. A packet may span two pieces. */
struct pt_piece {
	int fd;
	bool after_loss; /* it does not follow on from the piece before. It may be empty, to say just that. */
	u64 start, size;
	u64 reference; /* a TSC from about then, or 0 */
};

struct packets {
	const struct pt_piece *pieces;
	size_t piece_count, next_piece;
	struct pt_piece unread;
	u8 *window;
	size_t window_sz, at, end;
	struct pt_packet_decoder *decoder;
	bool synced;
};

enum packets_result {
	PACKETS_ONE,
	PACKETS_END,
	PACKETS_LOST,
	PACKETS_DAMAGED,
};

/* The pieces have `trace_sz` bytes in all. */
void packets_init(struct packets *packets, const struct pt_piece *pieces, size_t piece_count, u64 trace_sz);
/* The first packet is a PSB, as is the first after loss or damage. */
enum packets_result packets_next(struct packets *packets, struct pt_packet *packet);
void packets_free(struct packets *packets);
