#include "ptrace/link.h"

#include <sys/mman.h>
#include <unistd.h>

#include "target/unprivileged.h"

#define FULL_PAUSE_US 1000

struct link *link_new(struct error *err)
{
	struct link *link = unprivileged_map_shared(sizeof(*link), err);

	if (link)
		link->reader = getpid();
	return link;
}

void link_free(struct link *link)
{
	if (link)
		munmap(link, sizeof(*link));
}

void link_receive(struct link *link, struct buffer *out)
{
	u64 taken_sz = link->taken_sz, sent_sz = link->sent_sz;

	while (taken_sz < sent_sz) {
		size_t at = taken_sz % LINK_STREAM_SZ, size = MIN(sent_sz - taken_sz, LINK_STREAM_SZ - at);

		buffer_add(out, link->stream + at, size);
		taken_sz += size;
	}
	link->taken_sz = taken_sz;
}

bool link_has_reader(const struct link *link)
{
	return getppid() == link->reader;
}

static void send_bytes(struct link *link, const char *bytes, size_t size)
{
	while (size) {
		u64 sent_sz = link->sent_sz;
		size_t at = sent_sz % LINK_STREAM_SZ, room = LINK_STREAM_SZ - (sent_sz - link->taken_sz);
		size_t piece = MIN(size, MIN(room, LINK_STREAM_SZ - at));

		if (!piece) {
			if (!link_has_reader(link))
				return;
			usleep(FULL_PAUSE_US);
			continue;
		}
		memcpy(link->stream + at, bytes, piece);
		atomic_store_explicit(&link->sent_sz, sent_sz + piece, memory_order_release);
		bytes += piece;
		size -= piece;
	}
}

void link_send(struct link *link, struct message message, const void *body)
{
	static const char padding[8];

	send_bytes(link, (const char *)&message, sizeof(message));
	send_bytes(link, body, message.size);
	send_bytes(link, padding, message_sz(&message) - sizeof(message) - message.size);
}
