#include "output/lines.h"

#include <stdlib.h>

static int lines_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	((struct lines *)sink)->info = info;
	return 0;
}

int lines_flush(struct sink *sink, struct error *err)
{
	return stream_flush(&((struct lines *)sink)->stream, err);
}

void lines_free(struct sink *sink)
{
	buffer_free(&((struct lines *)sink)->stream.buf);
	free(sink);
}

void lines_init(struct lines *lines, int fd, const char *name,
		int (*event)(struct sink *, const struct event *, struct error *))
{
	lines->sink = (struct sink){
		.start = lines_start,
		.event = event,
		.tick = lines_flush,
		.finish = lines_flush,
		.free = lines_free,
	};
	lines->stream = (struct stream){ .fd = fd, .name = name };
}
