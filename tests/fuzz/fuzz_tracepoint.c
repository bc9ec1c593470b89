/* A tracepoint's format, a NUL, and a record of it. What is decoded must come back from the store. */
#include "fuzz.h"
#include "model/json.h"
#include "model/tracepoint.h"
#include "store/reader.h"
#include "store/writer.h"

static void add_args(struct buffer *out, const struct event *event)
{
	struct json_marks marks = { 0 };

	json_add_args(out, event, &marks);
	json_marks_free(&marks);
}

static void store_and_compare(const struct event *event)
{
	static const struct trace_info info = {
		.clock = "",
		.host = "",
		.kernel = "",
		.machine = "",
		.target = "",
	};
	int fd = fuzz_file("", 0);
	struct sink *writer = writer_new(fd, "file");
	struct reader *reader = reader_new(fd, "file");
	struct buffer put = { 0 }, got = { 0 };
	struct event again;
	struct error err;

	fuzz_require(!sink_start(writer, &info, &err) && !writer->event(writer, event, &err) &&
		     !sink_finish(writer, &err));
	fuzz_require(reader_begin(reader, &err) && reader_next(reader, &again, &err) == 1);
	add_args(&put, event);
	add_args(&got, &again);
	fuzz_require(!strcmp(buffer_text(&put), buffer_text(&got)));
	buffer_free(&put);
	buffer_free(&got);
	reader_free(reader);
	sink_free(writer);
	close(fd);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	size_t format_sz = strnlen((const char *)data, size);
	struct error err;
	struct tracepoint *tracepoint = tracepoint_new("fuzz", (const char *)data, format_sz, &err);

	if (tracepoint)
		store_and_compare(&(struct event){
			.type = tracepoint_type(tracepoint),
			.args = tracepoint_decode(tracepoint, data + format_sz, size - format_sz) });
	tracepoint_free(tracepoint);
	return 0;
}
