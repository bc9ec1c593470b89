/* The layout is that of trace-cmd's trace.dat, version 6, up to its list of formats. */
#include "import/tracepoints.h"

#include <stdlib.h>

#include "base/map.h"

struct tracepoints {
	struct map by_id;
};

static const char *take_text(struct cursor *cur)
{
	const char *text = (const char *)cur->at;

	cursor_take(cur, strnlen(text, cursor_left(cur)) + 1);
	return cursor_overran(cur) ? "" : text;
}

static void take_formats(struct tracepoints *tracepoints, struct cursor *data, const char *subsystem)
{
	for (u32 left = cursor_u32(data); left && !cursor_overran(data); left--) {
		struct cursor format = cursor_take(data, cursor_u64(data));
		struct error ignored; /* its samples then come as perf:NAME */
		struct tracepoint *one =
			tracepoint_new(subsystem, (const char *)format.at, cursor_left(&format), &ignored);

		if (one && !tracepoints_find(tracepoints, tracepoint_id(one)))
			map_put(&tracepoints->by_id, tracepoint_id(one), one);
		else
			tracepoint_free(one);
	}
}

struct tracepoints *tracepoints_new(struct cursor data)
{
	struct tracepoints *tracepoints = NEW(struct tracepoints);

	take_text(&data);      /* a magic number and a version */
	cursor_take(&data, 6); /* the byte order, the size of a long and that of a page */
	for (int i = 0; i < 2; i++) {
		take_text(&data); /* header_page, then header_event */
		cursor_take(&data, cursor_u64(&data));
	}
	take_formats(tracepoints, &data, "ftrace");
	for (u32 left = cursor_u32(&data); left && !cursor_overran(&data); left--)
		take_formats(tracepoints, &data, take_text(&data));
	return tracepoints;
}

static void free_one(void *one)
{
	tracepoint_free(one);
}

void tracepoints_free(struct tracepoints *tracepoints)
{
	if (tracepoints)
		map_free(&tracepoints->by_id, free_one);
	free(tracepoints);
}

struct tracepoint *tracepoints_find(const struct tracepoints *tracepoints, u64 id)
{
	return map_get(&tracepoints->by_id, id);
}
