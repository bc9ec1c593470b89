/* pprof's profile.proto, gzipped. Each frame is a location, and an inlined one is too. */
#include <zlib.h>

#include "base/clock.h"
#include "base/protobuf.h"
#include "output/profile/profile_export.h"
#include "output/profile/profile_text.h"
#include "output/values.h"

#define PACK_SZ ((size_t)64 << 10)
#define GZIP_WINDOW_BITS (15 + 16)

enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE,
	PPROF_MAPPING,
	PPROF_LOCATION,
	PPROF_FUNCTION,
	PPROF_STRING,
	PPROF_TIME = 9,
	PPROF_DURATION,
	PPROF_PERIOD_TYPE,
	PPROF_PERIOD,
	PPROF_COMMENT,
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT
};
enum {
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES,
	SAMPLE_LABEL
};
enum {
	LABEL_KEY = 1,
	LABEL_TEXT
};
enum {
	MAPPING_ID = 1,
	MAPPING_LIMIT = 3,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_SOURCE = 4
};

struct pprof {
	const struct profile *profile;
	struct stream *stream;
	z_stream packer;
	struct buffer out, text;
	struct intern strings;
	struct map mappings, functions; /* two strings' numbers to an id */
};

static int pack(struct pprof *pprof, int flush, struct error *err)
{
	struct buffer *packed = &pprof->stream->buf;

	if (flush == Z_NO_FLUSH && pprof->out.size < PACK_SZ)
		return 0;
	pprof->packer.next_in = (Bytef *)pprof->out.data;
	pprof->packer.avail_in = (uInt)pprof->out.size;
	do {
		pprof->packer.next_out = (Bytef *)buffer_room(packed, PACK_SZ);
		pprof->packer.avail_out = PACK_SZ;
		deflate(&pprof->packer, flush);
		packed->size += PACK_SZ - pprof->packer.avail_out;
	} while (!pprof->packer.avail_out);
	pprof->out.size = 0;
	return stream_spill(pprof->stream, err);
}

/* Writes the string if it is new, so ask before beginning a message. */
static u32 string_of(struct pprof *pprof, const char *text)
{
	bool added;

	pprof->text.size = 0;
	name_format(&pprof->text, text ? text : "");
	u32 number = intern_add(&pprof->strings, buffer_text(&pprof->text), pprof->text.size, &added);

	if (added)
		protobuf_bytes(&pprof->out, PPROF_STRING, pprof->text.data, pprof->text.size);
	return number;
}

static void add_pair(struct buffer *out, u32 field, u32 first_field, u64 first, u32 second_field, u64 second)
{
	size_t message = protobuf_begin(out, field);

	protobuf_number(out, first_field, first);
	protobuf_number(out, second_field, second);
	protobuf_end(out, message);
}

static void add_type(struct pprof *pprof, u32 field, const char *name, const char *unit)
{
	u32 name_number = string_of(pprof, name), unit_number = string_of(pprof, unit);

	add_pair(&pprof->out, field, TYPE_NAME, name_number, TYPE_UNIT, unit_number);
}

/* Addresses are offsets in the file, so each mapping starts at 0. */
static u64 mapping_of(struct pprof *pprof, const struct frame *frame)
{
	u32 file = string_of(pprof, frame->file), build_id = string_of(pprof, frame->build_id);
	u64 key = ((u64)file << 32) | build_id, id = map_get_number(&pprof->mappings, key);

	if (id || !file)
		return id;
	size_t message = protobuf_begin(&pprof->out, PPROF_MAPPING);

	id = pprof->mappings.count + 1;
	map_put_number(&pprof->mappings, key, id);
	protobuf_number(&pprof->out, MAPPING_ID, id);
	protobuf_number(&pprof->out, MAPPING_LIMIT, UINT64_MAX);
	protobuf_number(&pprof->out, MAPPING_FILE, file);
	protobuf_number(&pprof->out, MAPPING_BUILD_ID, build_id);
	protobuf_number(&pprof->out, MAPPING_HAS_FUNCTIONS, true);
	protobuf_end(&pprof->out, message);
	return id;
}

static u64 function_of(struct pprof *pprof, const struct profile_frame *frame)
{
	u32 name = string_of(pprof, pprof->profile->functions.items[frame->function].label);
	u32 source = string_of(pprof, frame->frame.source);
	u64 key = ((u64)name << 32) | source, id = map_get_number(&pprof->functions, key);

	if (id)
		return id;
	size_t message = protobuf_begin(&pprof->out, PPROF_FUNCTION);

	id = pprof->functions.count + 1;
	map_put_number(&pprof->functions, key, id);
	protobuf_number(&pprof->out, FUNCTION_ID, id);
	protobuf_number(&pprof->out, FUNCTION_NAME, name);
	protobuf_number(&pprof->out, FUNCTION_SOURCE, source);
	protobuf_end(&pprof->out, message);
	return id;
}

static void add_location(struct pprof *pprof, u32 index)
{
	const struct profile_frame *frame = &pprof->profile->frames.items[index];
	u64 mapping = mapping_of(pprof, &frame->frame), function = function_of(pprof, frame);
	size_t message = protobuf_begin(&pprof->out, PPROF_LOCATION);

	protobuf_number(&pprof->out, LOCATION_ID, index + 1);
	protobuf_number(&pprof->out, LOCATION_MAPPING, mapping);
	protobuf_number(&pprof->out, LOCATION_ADDRESS, frame->frame.offset);
	add_pair(&pprof->out, LOCATION_LINE, LINE_FUNCTION, function, LINE_NUMBER, frame->frame.line);
	protobuf_end(&pprof->out, message);
}

/* Beside its count. */
static bool has_weight(const struct profile *profile)
{
	return profile->request.weight != WEIGHT_COUNT &&
	       (profile->sample_hz || profile->request.kind != PROFILE_CPU);
}

static void add_sample(struct pprof *pprof, u32 leaf)
{
	const struct profile_node *nodes = pprof->profile->nodes.items;
	struct buffer *out = &pprof->out;
	u32 thread = leaf;

	while (nodes[thread].parent)
		thread = nodes[thread].parent;
	u32 key =
		string_of(pprof, pprof->profile->request.grouping == GROUP_BY_PROCESS ? "process" : "thread");
	u32 name = string_of(pprof, pprof->profile->functions.items[nodes[thread].function].label);
	size_t message = protobuf_begin(out, PPROF_SAMPLE), list = protobuf_begin(out, SAMPLE_LOCATIONS);

	for (u32 node = leaf; node != thread; node = nodes[node].parent)
		buffer_add_varint(out, nodes[node].frame + 1);
	protobuf_end(out, list);
	protobuf_number(out, SAMPLE_VALUES, nodes[leaf].self_count);
	if (has_weight(pprof->profile))
		protobuf_number(out, SAMPLE_VALUES, nodes[leaf].self_weight);
	add_pair(out, SAMPLE_LABEL, LABEL_KEY, key, LABEL_TEXT, name);
	protobuf_end(out, message);
}

static void add_head(struct pprof *pprof)
{
	static const char *const counted[] = {
		[PROFILE_CPU] = "samples",
		[PROFILE_OFF_CPU] = "waits",
		[PROFILE_WALL] = "events",
		[PROFILE_EVENTS] = "events",
	};
	static const char *const timed[] = {
		[PROFILE_CPU] = "cpu",
		[PROFILE_OFF_CPU] = "off_cpu",
		[PROFILE_WALL] = "wall",
		[PROFILE_EVENTS] = "duration",
	};
	const struct profile *profile = pprof->profile;
	struct buffer comment = { 0 };

	string_of(pprof, "");
	add_type(pprof, PPROF_SAMPLE_TYPE, counted[profile->request.kind], "count");
	if (profile->request.weight == WEIGHT_FIELD)
		add_type(pprof, PPROF_SAMPLE_TYPE, profile->request.field,
			 profile->weighs_bytes ? "bytes" : "count");
	else if (has_weight(profile))
		add_type(pprof, PPROF_SAMPLE_TYPE, timed[profile->request.kind], "nanoseconds");
	if ((profile->request.kind & PROFILE_CPU) && profile->sample_hz) {
		add_type(pprof, PPROF_PERIOD_TYPE, "cpu", "nanoseconds");
		protobuf_number(&pprof->out, PPROF_PERIOD, NS_PER_S / profile->sample_hz);
	}
	protobuf_number(&pprof->out, PPROF_TIME, profile->start_wall_ns);
	protobuf_number(&pprof->out, PPROF_DURATION, profile->end_ns - profile->start_ns);
	profile_describe(&comment, profile);
	protobuf_number(&pprof->out, PPROF_COMMENT, string_of(pprof, buffer_text(&comment)));
	buffer_free(&comment);
}

static int write_pprof(struct stream *stream, const struct profile *profile, struct error *err)
{
	struct pprof pprof = { .profile = profile, .stream = stream };
	int failed = 0;

	if (deflateInit2(&pprof.packer, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, 8, Z_DEFAULT_STRATEGY))
		return error_set(err, "cannot compress %s: out of memory", stream->name);
	add_head(&pprof);
	for (u32 i = 0; i < profile->frames.count && !failed; i++) {
		if (profile->functions.items[profile->frames.items[i].function].kind != FUNCTION_GROUP)
			add_location(&pprof, i);
		failed = pack(&pprof, Z_NO_FLUSH, err);
	}
	for (u32 i = 1; i < profile->nodes.count && !failed; i++) {
		if (profile->nodes.items[i].self_count || profile->nodes.items[i].self_weight)
			add_sample(&pprof, i);
		failed = pack(&pprof, Z_NO_FLUSH, err);
	}
	failed = failed ? -1 : pack(&pprof, Z_FINISH, err);
	deflateEnd(&pprof.packer);
	buffer_free(&pprof.out);
	buffer_free(&pprof.text);
	intern_free(&pprof.strings);
	map_free(&pprof.mappings, NULL);
	map_free(&pprof.functions, NULL);
	return failed;
}

static struct sink *pprof_open(const struct export_request *request, struct error *err)
{
	return profile_export_open(request, TREE_OF_FRAMES, write_pprof);
}

const struct exporter pprof_exporter = {
	.name = "pprof",
	.binary = true,
	.open = pprof_open,
	.check = profile_export_check,
};
