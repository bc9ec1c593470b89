#include "pt/packets.h"

#include <stdlib.h>
#include <unistd.h>

#define WINDOW_SZ_MAX ((u64)64 << 10)
#define PSB_SZ 16

static const char psb[PSB_SZ] = "\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82\x02\x82";

void packets_init(struct packets *packets, const struct pt_piece *pieces, size_t piece_count, u64 trace_sz)
{
	size_t size = MIN(trace_sz, WINDOW_SZ_MAX);

	*packets = (struct packets){
		.pieces = pieces,
		.piece_count = piece_count,
		.window = memory_resize(NULL, size, 1),
		.window_sz = size,
	};
}

static void drop_decoder(struct packets *packets)
{
	pt_pkt_free_decoder(packets->decoder);
	packets->decoder = NULL;
}

void packets_free(struct packets *packets)
{
	drop_decoder(packets);
	free(packets->window);
}

static enum packets_result lose(struct packets *packets)
{
	packets->at = packets->end = 0;
	packets->synced = false;
	return PACKETS_LOST;
}

/*
 * perf pads a piece with zeros. If its last packet was cut, they would make another address or time of it. So
 * before a loss, a packet that ends in a zero is a part of that loss.
 */
static void drop_padding(struct packets *packets)
{
	if (packets->unread.size || packets->next_piece == packets->piece_count ||
	    !packets->pieces[packets->next_piece].after_loss)
		return;
	while (packets->end && !packets->window[packets->end - 1])
		packets->end--;
}

/* Returns PACKETS_ONE if it has read on. */
static enum packets_result read_more(struct packets *packets)
{
	struct pt_piece *unread = &packets->unread;

	drop_decoder(packets);
	while (!unread->size) {
		if (packets->next_piece == packets->piece_count)
			return PACKETS_END;
		*unread = packets->pieces[packets->next_piece++];
		if (unread->after_loss)
			return lose(packets);
	}
	memmove(packets->window, packets->window + packets->at, packets->end - packets->at);
	packets->end -= packets->at;
	packets->at = 0;
	ssize_t got = pread(unread->fd, packets->window + packets->end,
			    MIN(unread->size, packets->window_sz - packets->end), (off_t)unread->start);

	if (got <= 0) {
		unread->size = 0;
		return lose(packets);
	}
	packets->end += (size_t)got;
	unread->start += (u64)got;
	unread->size -= (u64)got;
	drop_padding(packets);
	return PACKETS_ONE;
}

static bool find_psb(struct packets *packets)
{
	size_t left = packets->end - packets->at;
	const u8 *found = memmem(packets->window + packets->at, left, psb, PSB_SZ);

	packets->at = found ? (size_t)(found - packets->window) : packets->end - MIN(left, PSB_SZ - 1);
	return found;
}

static int decode(struct packets *packets, struct pt_packet *packet)
{
	if (packets->at == packets->end)
		return -pte_eos;
	if (!packets->decoder) {
		struct pt_config config = { .size = sizeof(config),
					    .begin = packets->window,
					    .end = packets->window + packets->end };

		if (!(packets->decoder = pt_pkt_alloc_decoder(&config)))
			abort();
		pt_pkt_sync_set(packets->decoder, packets->at);
	}
	return pt_pkt_next(packets->decoder, packet, sizeof(*packet));
}

enum packets_result packets_next(struct packets *packets, struct pt_packet *packet)
{
	enum packets_result result = PACKETS_ONE;

	for (; result == PACKETS_ONE; result = read_more(packets)) {
		packets->synced = packets->synced || find_psb(packets);
		int size = packets->synced ? decode(packets, packet) : -pte_eos;

		if (size > 0) {
			packets->at += (size_t)size;
			return PACKETS_ONE;
		}
		if (size != -pte_eos) {
			drop_decoder(packets);
			packets->at++;
			packets->synced = false;
			return PACKETS_DAMAGED;
		}
	}
	return result;
}
