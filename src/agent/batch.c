/* Names of types and attributes are those of opentelemetry-ebpf-profiler, which back ends know. */
#include "agent/batch.h"

#include <stdlib.h>
#include <sys/random.h>

#include "agent/dictionary.h"
#include "base/clock.h"
#include "base/protobuf.h"
#include "base/sort.h"
#include "model/loss.h"
#include "model/tags.h"
#include "registry.h"

#define LOST_FUNCTION "[lost]"
#define LABEL_PREFIX "process.context.label."
/* Upper bounds of what surrounds each, once encoded. */
#define POINT_SZ 18
#define SAMPLE_HEAD_SZ 16
#define RESOURCE_HEAD_SZ 320

enum point_kind {
	POINT_CPU,
	POINT_WAIT,
	POINT_LOSS
};

/* What was lost counts among the CPU's samples, since some back ends take no other type. */
static const struct {
	const char *type, *unit, *period_type;
} kinds[] = {
	[POINT_CPU] = { "samples", "count", "cpu" },
	[POINT_WAIT] = { "off_cpu", "nanoseconds", "off_cpu" },
	[POINT_LOSS] = { "samples", "count", "cpu" },
};

/* One event. CPU samples that are equal up to `identity` make one Sample. */
struct point {
	u32 resource, kind, identity;
	u64 time_ns, value;
};

struct batch {
	const struct trace_info *info;
	const struct buffer *host;
	struct dictionary dict;
	struct intern resources;  /* the encoded attributes of each process */
	struct intern identities; /* the encoded stack and attributes of each Sample */
	ARRAY(struct point) points;
	size_t size;
	struct buffer entry, key;
	struct map label_keys; /* of the sample being added */
};

struct batch *batch_new(const struct trace_info *info, const struct buffer *host, struct origins *origins)
{
	struct batch *batch = NEW(struct batch);

	*batch = (struct batch){ .info = info, .host = host, .dict = { .origins = origins } };
	dictionary_clear(&batch->dict);
	return batch;
}

void batch_free(struct batch *batch)
{
	if (!batch)
		return;
	dictionary_free(&batch->dict);
	intern_free(&batch->resources);
	intern_free(&batch->identities);
	free(batch->points.items);
	buffer_free(&batch->entry);
	buffer_free(&batch->key);
	map_free(&batch->label_keys, NULL);
	free(batch);
}

static u32 resource_of(struct batch *batch, const struct event *event, enum point_kind kind)
{
	struct origins *origins = batch->dict.origins;
	struct task_origin origin =
		kind == POINT_LOSS ? (struct task_origin){ 0 } : origins->of_task(origins, event);
	struct buffer *out = &batch->entry;
	bool added;

	out->size = 0;
	if (kind != POINT_LOSS && event->pid != ID_UNKNOWN)
		otlp_add_attribute(out, "process.pid", FIELD_INT, value_int(event->pid));
	if (origin.executable) {
		otlp_add_attribute(out, "process.executable.path", FIELD_STRING,
				   value_text(origin.executable));
		otlp_add_attribute(out, "process.executable.name", FIELD_STRING,
				   value_text(basename(origin.executable)));
	}
	if (origin.container_id)
		otlp_add_attribute(out, "container.id", FIELD_STRING, value_text(origin.container_id));
	u32 index = intern_add(&batch->resources, buffer_text(out), out->size, &added);

	batch->size += added ? RESOURCE_HEAD_SZ + batch->host->size + out->size : 0;
	return index;
}

static void add_attribute(struct batch *batch, const char *key, enum field_type type, struct value value)
{
	buffer_add_varint(&batch->entry, dictionary_attribute(&batch->dict, key, type, value));
}

/*
 * `pair` is a key and a value. False if either is unread, or if the key was cut to one that the sample has.
 */
static bool add_label(struct batch *batch, const struct value pair[2])
{
	if (pair[0].state != VALUE_SET || pair[1].state != VALUE_SET)
		return false;
	batch->key.size = 0;
	buffer_printf(&batch->key, LABEL_PREFIX "%.*s%s", (int)pair[0].size, pair[0].bytes,
		      pair[0].cut ? "..." : "");
	u64 hash = hash_text(0, buffer_text(&batch->key));

	if (map_get_number(&batch->label_keys, hash))
		return false;
	map_put_number(&batch->label_keys, hash, true);
	add_attribute(batch, buffer_text(&batch->key), FIELD_STRING, pair[1]);
	return true;
}

static void add_labels(struct batch *batch, const struct value *labels)
{
	bool whole = !labels->cut;

	map_clear(&batch->label_keys);
	for (u32 i = 0; i < labels->size; i++)
		whole &= add_label(batch, labels->items[i].items);
	if (!whole)
		add_attribute(batch, "ktape.labels.cut", FIELD_BOOL, value_uint(true));
}

static void add_wait_state(struct batch *batch, const struct event *event)
{
	const char *name = tag_enum_name(event, TAG_STATE);

	if (*name)
		add_attribute(batch, "ktape.wait.state", FIELD_STRING, value_text(name));
	if (event->flags & EVENT_BEGAN_EARLIER)
		add_attribute(batch, "ktape.wait.began_earlier", FIELD_BOOL, value_uint(true));
}

static void add_task_attributes(struct batch *batch, const struct event *event, enum point_kind kind)
{
	const struct value *labels = tag_value(event, TAG_LABELS, FIELD_ARRAY, FIELD_ARRAY);

	if (event->tid != ID_UNKNOWN)
		add_attribute(batch, "thread.id", FIELD_INT, value_int(event->tid));
	add_attribute(batch, "thread.name", FIELD_STRING, value_comm(event->comm));
	if (event->cpu != ID_UNKNOWN)
		add_attribute(batch, "cpu.logical_number", FIELD_INT, value_int(event->cpu));
	if (event->stack->cut)
		add_attribute(batch, "ktape.stack.cut", FIELD_BOOL, value_uint(true));
	if (labels)
		add_labels(batch, labels);
	if (kind == POINT_WAIT)
		add_wait_state(batch, event);
}

static u32 loss_stack(struct batch *batch, const struct event *loss, u32 resource)
{
	struct frame frame = { .function = LOST_FUNCTION };
	struct stack stack = { .frames = (const struct frame *[]){ &frame }, .depth = 1 };
	struct event event = *loss;

	frame_seal(&frame);
	stack_seal(&stack);
	event.stack = &stack;
	return dictionary_stack(&batch->dict, &event, resource);
}

/* Only lost samples stand for time on a CPU. */
static u64 lost_samples(const struct event *loss)
{
	const struct value *source = &loss->args[LOST_SOURCE], *count = &loss->args[LOST_COUNT];
	bool is_cpu = source->size == strlen("cpu") && !memcmp(source->bytes, "cpu", source->size);

	return is_cpu && count->state == VALUE_SET ? count->u : 0;
}

static u32 identity_of(struct batch *batch, const struct event *event, const struct point *point)
{
	struct buffer *out = &batch->entry;

	out->size = 0;
	protobuf_number(out, 1,
			point->kind == POINT_LOSS ? loss_stack(batch, event, point->resource)
						  : dictionary_stack(&batch->dict, event, point->resource));
	size_t list = protobuf_begin(out, 2);

	if (point->kind != POINT_LOSS) {
		add_task_attributes(batch, event, point->kind);
	} else {
		add_attribute(batch, "ktape.lost.source", FIELD_STRING, event->args[LOST_SOURCE]);
		add_attribute(batch, "ktape.lost.cause", FIELD_STRING, event->args[LOST_CAUSE]);
		if (event->args[LOST_COUNT].state == VALUE_SET)
			add_attribute(batch, "ktape.lost.count", FIELD_INT, event->args[LOST_COUNT]);
		else
			add_attribute(batch, "ktape.lost.uncounted", FIELD_BOOL, value_uint(true));
	}
	protobuf_end(out, list);
	batch->size += SAMPLE_HEAD_SZ + out->size + POINT_SZ;
	return intern_add(&batch->identities, out->data, out->size, NULL);
}

void batch_add(struct batch *batch, const struct event *event)
{
	struct point point = { .time_ns = event_end(event), .value = event->dur };

	if (event->type == &lost_event_type) {
		point.kind = POINT_LOSS;
		point.value = lost_samples(event);
	} else if (!event->stack || (event->flags & EVENT_UNFINISHED)) {
		return;
	} else if (event->type->shape != SHAPE_SAMPLE) {
		point.kind = POINT_WAIT;
	}
	point.resource = resource_of(batch, event, point.kind);
	point.identity = identity_of(batch, event, &point);
	array_push(&batch->points, point);
}

size_t batch_sample_count(const struct batch *batch)
{
	return batch->points.count;
}

size_t batch_size(const struct batch *batch)
{
	return batch->size + batch->dict.size;
}

static int compare_points(const void *first, const void *second)
{
	const struct point *a = first, *b = second;

	return ascending(a->resource, b->resource) ?: ascending(a->kind, b->kind) ?: ascending(a->identity, b->identity) ?: ascending(a->time_ns, b->time_ns);
}

/* A pass over the sorted points. Each function below takes those that belong with the next one. */
struct request_writer {
	struct batch *batch;
	struct buffer *out;
	const struct point *next, *end;
	u64 from_ns, to_ns;
	u64 to_wall_ns; /* to add to a time */
};

static bool in_resource(const struct request_writer *pass, const struct point *first)
{
	return pass->next < pass->end && pass->next->resource == first->resource;
}

static bool in_profile(const struct request_writer *pass, const struct point *first)
{
	return in_resource(pass, first) && pass->next->kind == first->kind;
}

static void write_sample(struct request_writer *pass)
{
	const struct point *first = pass->next;
	const struct interned *identity = &pass->batch->identities.entries.items[first->identity];
	struct buffer *out = pass->out;
	size_t sample = protobuf_begin(out, 2), list;

	/* Pyroscope takes at most one value in a Sample. */
	do
		pass->next++;
	while (first->kind == POINT_CPU && in_profile(pass, first) &&
	       pass->next->identity == first->identity);
	buffer_add(out, identity->bytes, identity->size);
	if (first->kind != POINT_CPU) {
		list = protobuf_begin(out, 4);
		buffer_add_varint(out, first->value);
		protobuf_end(out, list);
	}
	list = protobuf_begin(out, 5);
	for (const struct point *point = first; point < pass->next; point++)
		buffer_add(out, &(u64){ point->time_ns + pass->to_wall_ns }, sizeof(u64));
	protobuf_end(out, list);
	protobuf_end(out, sample);
}

static void write_value_type(struct request_writer *pass, u32 field, const char *type, const char *unit)
{
	size_t start = protobuf_begin(pass->out, field);

	protobuf_number(pass->out, 1, dictionary_string(&pass->batch->dict, type));
	protobuf_number(pass->out, 2, dictionary_string(&pass->batch->dict, unit));
	protobuf_end(pass->out, start);
}

static void write_profile(struct request_writer *pass)
{
	const struct point *first = pass->next;
	struct buffer *out = pass->out;
	size_t profile = protobuf_begin(out, 2);
	u8 id[16];

	write_value_type(pass, 1, kinds[first->kind].type, kinds[first->kind].unit);
	while (in_profile(pass, first))
		write_sample(pass);
	protobuf_fixed64(out, 3, pass->from_ns + pass->to_wall_ns);
	protobuf_number(out, 4, pass->to_ns - pass->from_ns);
	/* Parca needs a period's type, and Pyroscope names the profile by it. */
	write_value_type(pass, 5, kinds[first->kind].period_type, "nanoseconds");
	protobuf_number(out, 6, first->kind == POINT_WAIT ? 1 : NS_PER_S / pass->batch->info->sample_hz);
	/* By this a back end can tell a request that was sent again. */
	if (getrandom(id, sizeof(id), GRND_INSECURE) == sizeof(id))
		protobuf_bytes(out, 7, id, sizeof(id));
	protobuf_end(out, profile);
}

static void write_resource(struct request_writer *pass)
{
	const struct point *first = pass->next;
	const struct interned *own = &pass->batch->resources.entries.items[first->resource];
	struct buffer *out = pass->out;
	size_t whole = protobuf_begin(out, 1), part = protobuf_begin(out, 1);

	buffer_add(out, pass->batch->host->data, pass->batch->host->size);
	buffer_add(out, own->bytes, own->size);
	protobuf_end(out, part);
	size_t profiles = protobuf_begin(out, 2);

	part = protobuf_begin(out, 1);
	protobuf_text(out, 1, "ktape");
	protobuf_text(out, 2, KTAPE_VERSION);
	protobuf_end(out, part);
	while (in_resource(pass, first))
		write_profile(pass);
	protobuf_end(out, profiles);
	protobuf_end(out, whole);
}

void batch_write(struct batch *batch, u64 from_ns, u64 to_ns, struct buffer *out)
{
	struct point *points = batch->points.items;
	struct request_writer pass = {
		.batch = batch,
		.out = out,
		.next = points,
		.end = points + batch->points.count,
		.from_ns = from_ns,
		.to_ns = to_ns,
		.to_wall_ns = batch->info->wall_ns - batch->info->pair_ns,
	};

	array_sort(&batch->points, compare_points);
	for (const struct point *point = points; point < pass.end; point++) {
		pass.from_ns = MIN(pass.from_ns, point->time_ns);
		pass.to_ns = MAX(pass.to_ns, point->time_ns + 1);
	}
	while (pass.next < pass.end)
		write_resource(&pass);
	size_t start = protobuf_begin(out, 2);

	dictionary_write(&batch->dict, out);
	protobuf_end(out, start);
	dictionary_clear(&batch->dict);
	intern_clear(&batch->resources);
	intern_clear(&batch->identities);
	batch->points.count = batch->size = 0;
}
