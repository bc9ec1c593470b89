#include "base/protobuf.h"

/* One byte was kept for the length, which suits most messages. A longer one moves up to make room. */
void protobuf_end_long(struct buffer *out, size_t start)
{
	char length[10];
	size_t size = out->size - start, more = (size_t)(varint_put(length, size) - length) - 1;

	buffer_room(out, more);
	memmove(out->data + start + more, out->data + start, size);
	memcpy(out->data + start - 1, length, more + 1);
	out->size += more;
}
