#include "analyze/profile/profile.h"

#include <stdlib.h>

#include "base/clock.h"
#include "model/tags.h"

void profile_start(struct profile *profile, const struct trace_info *info)
{
	profile->sample_hz = info->sample_hz;
	profile->start_ns = profile->end_ns = info->start_ns;
	profile->start_wall_ns = info->wall_ns ? info->wall_ns - (info->pair_ns - info->start_ns) : 0;
}

static u32 function_for(struct profile *profile, const char *label, const char *file, enum function_kind kind)
{
	u64 key = hash_text(hash_text(kind, label), file);

	if (!map_get_number(&profile->function_by_key, key)) {
		array_push(&profile->functions,
			   (struct profile_function){ .label = intern_text(&profile->texts, label),
						      .file = intern_text(&profile->texts, file),
						      .kind = kind });
		map_put_number(&profile->function_by_key, key, profile->functions.count);
	}
	return (u32)map_get_number(&profile->function_by_key, key) - 1;
}

static void keep_frame(struct profile *profile, const struct frame *frame, u32 function)
{
	struct profile_frame kept = { .frame = *frame, .function = function };
	const char **texts[] = { &kept.frame.function, &kept.frame.file, &kept.frame.source,
				 &kept.frame.runtime, &kept.frame.build_id };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = intern_text(&profile->texts, *texts[i]);
	array_push(&profile->frames, kept);
}

/* A node with its function and frame filled in. */
static struct profile_node identify(struct profile *profile, const struct frame *frame,
				    enum function_kind kind)
{
	u64 key = frame->id + kind, number = map_get_number(&profile->by_frame_id, key);
	bool by_frame = profile->detail == TREE_OF_FRAMES;

	if (!number) {
		profile->label.size = 0;
		frame_label(&profile->label, frame);
		u32 function = function_for(profile, buffer_text(&profile->label), frame->file, kind);

		if (by_frame)
			keep_frame(profile, frame, function);
		number = by_frame ? profile->frames.count : function + 1;
		map_put_number(&profile->by_frame_id, key, number);
	}
	u32 index = (u32)number - 1;

	return (struct profile_node){ .function = by_frame ? profile->frames.items[index].function : index,
				      .frame = index };
}

/* Moves `*node` down to a call of `frame`. */
static struct profile_function *descend(struct profile *profile, u32 *node, const struct frame *frame,
					enum function_kind kind, u64 ns)
{
	struct profile_node call = identify(profile, frame, kind);
	struct profile_function *function = &profile->functions.items[call.function];
	u64 edge = ((u64)*node << 32) | call.frame;

	if (function->counted_in != profile->serial)
		function->total_ns += ns;
	function->counted_in = profile->serial;
	if (profile->detail == TREE_NONE)
		return function;
	call.parent = *node;
	*node = (u32)map_get_number(&profile->node_by_edge, edge);
	if (!*node) {
		*node = (u32)profile->nodes.count;
		array_push(&profile->nodes, call);
		map_put_number(&profile->node_by_edge, edge, *node);
	}
	return function;
}

static struct profile_function *descend_named(struct profile *profile, u32 *node, const char *name,
					      enum function_kind kind, u64 ns)
{
	struct frame frame = { .function = name };

	frame_seal(&frame);
	return descend(profile, node, &frame, kind, ns);
}

static void add_stack(struct profile *profile, const struct event *event, u64 ns, bool counts)
{
	const struct stack *stack = event->stack;
	char comm[COMM_SZ + 1] = "";
	u32 node = 0;

	if (!profile->nodes.count)
		array_push(&profile->nodes, (struct profile_node){ 0 });
	profile->serial++;
	memcpy(comm, event->comm, COMM_SZ);
	struct profile_function *leaf =
		descend_named(profile, &node, *comm ? comm : "[unknown]", FUNCTION_THREAD, ns);

	if (!stack || stack->cut) {
		leaf = descend_named(profile, &node, "[cut]", FUNCTION_CUT, ns);
		profile->cut_count += counts;
	}
	for (u32 i = stack ? stack->depth : 0; i--;)
		leaf = descend(profile, &node, stack->frames[i],
			       stack->frames[i]->flags & FRAME_KERNEL ? FUNCTION_KERNEL : FUNCTION_USER, ns);
	leaf->self_ns += ns;
	profile->nodes.items[node].self_ns += ns;
	profile->nodes.items[node].self_count += counts;
	profile->total_ns += ns;
}

/* A wait may be seen unfinished several times before its end. Each time only what is new is added. */
static void add_wait(struct profile *profile, const struct event *event)
{
	u64 key = hash_mix(hash_mix(0, (u32)event->tid), event->ts);
	u64 seen = (uintptr_t)map_remove(&profile->unfinished, key), added_ns = seen ? seen - 1 : 0;

	if (event->flags & EVENT_UNFINISHED)
		map_put_number(&profile->unfinished, key, MIN(event->dur, UINT64_MAX - 1) + 1);
	profile->wait_count += !seen;
	add_stack(profile, event, event->dur - MIN(added_ns, event->dur), !seen);
}

static void add_loss(struct profile *profile, const struct event *event)
{
	const struct value *source = tag_text(event, TAG_NAME), *count = tag_number(event, TAG_COUNT);

	if (!source)
		return;
	bool of_samples = (profile->kind & PROFILE_CPU) && value_equals(source, "cpu");
	bool of_waits = (profile->kind & PROFILE_OFF_CPU) && value_equals(source, "wait");

	if (of_samples || of_waits) {
		profile->lost_count += count ? count->u : 0;
		profile->lost_uncounted |= !count;
	}
}

void profile_add(struct profile *profile, const struct event *event)
{
	const struct event_type *type = event->type;

	profile->end_ns = MAX(profile->end_ns, event_end(event));
	if (type->shape == SHAPE_LOSS) {
		add_loss(profile, event);
	} else if (type->shape == SHAPE_SAMPLE && (profile->kind & PROFILE_CPU)) {
		profile->sample_count++;
		/* Where the rate is not known, the times only give shares. */
		add_stack(profile, event, profile->sample_hz ? NS_PER_S / profile->sample_hz : NS_PER_MS,
			  true);
	} else if ((profile->kind & PROFILE_OFF_CPU) && type->kind == KIND_WAIT) {
		add_wait(profile, event);
	}
}

struct feeder {
	struct sink sink;
	struct profile *profile;
};

static int feeder_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	profile_start(((struct feeder *)sink)->profile, info);
	return 0;
}

static int feeder_event(struct sink *sink, const struct event *event, struct error *err)
{
	profile_add(((struct feeder *)sink)->profile, event);
	return 0;
}

static void feeder_free(struct sink *sink)
{
	free(sink);
}

struct sink *profile_sink(struct profile *profile)
{
	struct feeder *feeder = NEW(struct feeder);

	*feeder = (struct feeder){
		.sink = { .start = feeder_start, .event = feeder_event, .free = feeder_free },
		.profile = profile,
	};
	return &feeder->sink;
}

void profile_free(struct profile *profile)
{
	free(profile->functions.items);
	free(profile->frames.items);
	free(profile->nodes.items);
	intern_free(&profile->texts);
	map_free(&profile->function_by_key, NULL);
	map_free(&profile->by_frame_id, NULL);
	map_free(&profile->node_by_edge, NULL);
	map_free(&profile->unfinished, NULL);
	buffer_free(&profile->label);
}

int profile_check_filled(const struct profile *profile, struct error *err)
{
	static const char *const texts[] = {
		[PROFILE_CPU] =
			"no CPU samples; record with -e cpu and for longer, or for waits give --off-cpu",
		[PROFILE_OFF_CPU] = "no waits; record with -e wait, or with a shorter --min-wait",
		[PROFILE_WALL] = "no CPU samples and no waits; record with -e cpu,wait",
	};

	return profile->sample_count || profile->wait_count
		       ? 0
		       : error_set(err, "there are %s", texts[profile->kind]);
}
