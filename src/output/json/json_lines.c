#include "output/json/json_lines.h"

#include "model/json.h"
#include "output/lines.h"

struct json_lines {
	struct lines lines;
	struct json_marks marks;
};

static int json_lines_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct json_lines *json = (struct json_lines *)sink;

	json_add_event(&json->lines.stream.buf, event, &json->marks);
	buffer_add_char(&json->lines.stream.buf, '\n');
	return stream_spill(&json->lines.stream, err);
}

static void json_lines_free(struct sink *sink)
{
	json_marks_free(&((struct json_lines *)sink)->marks);
	lines_free(sink);
}

struct sink *json_lines_new(int fd, const char *name)
{
	struct json_lines *json = NEW(struct json_lines);

	lines_init(&json->lines, fd, name, json_lines_event);
	json->lines.sink.free = json_lines_free;
	return &json->lines.sink;
}
