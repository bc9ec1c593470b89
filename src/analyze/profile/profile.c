#include "analyze/profile/profile.h"

#include <stdlib.h>

#include "analyze/filter.h"
#include "base/clock.h"
#include "model/plumbing.h"
#include "model/query/term.h"
#include "model/tags.h"

void profile_start(struct profile *profile, const struct trace_info *info)
{
	profile->sample_hz = info->sample_hz;
	profile->start_ns = profile->end_ns = info->start_ns;
	profile->start_wall_ns = info->wall_ns ? info->wall_ns - (info->pair_ns - info->start_ns) : 0;
}

static u32 function_for(struct profile *profile, const struct frame *frame, enum function_kind kind)
{
	profile->label.size = 0;
	frame_label(&profile->label, frame);
	const char *label = buffer_text(&profile->label);
	u64 key = hash_text(hash_text(hash_mix(kind, kind == FUNCTION_GROUP ? frame->offset : 0), label),
			    profile->ignores_files ? NULL : frame->file);

	if (!map_get_number(&profile->function_by_key, key)) {
		array_push(&profile->functions,
			   (struct profile_function){
				   .label = intern_text(&profile->texts, label),
				   .file = intern_text(&profile->texts, frame->file),
				   .runtime = intern_text(&profile->texts, frame->runtime),
				   .kind = kind,
				   .is_plumbing = frame_is_plumbing(frame),
			   });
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
		u32 function = function_for(profile, frame, kind);

		if (by_frame)
			keep_frame(profile, frame, function);
		number = by_frame ? profile->frames.count : function + 1;
		map_put_number(&profile->by_frame_id, key, number);
	}
	u32 index = (u32)number - 1;

	return (struct profile_node){ .function = by_frame ? profile->frames.items[index].function : index,
				      .frame = index };
}

/* The node for a call of `frame` from `parent`. */
static u32 descend(struct profile *profile, u32 parent, const struct frame *frame, enum function_kind kind)
{
	struct profile_node call = identify(profile, frame, kind);
	u64 edge = ((u64)parent << 32) | call.frame;
	u32 node = (u32)map_get_number(&profile->node_by_edge, edge);

	if (!node) {
		call.parent = parent;
		node = (u32)profile->nodes.count;
		array_push(&profile->nodes, call);
		map_put_number(&profile->node_by_edge, edge, node);
	}
	return node;
}

/* `id` tells apart groups of one name. */
static u32 descend_named(struct profile *profile, u32 parent, const char *name, u32 id,
			 enum function_kind kind)
{
	struct frame frame = { .function = name, .offset = id };

	frame_seal(&frame);
	return descend(profile, parent, &frame, kind);
}

/* A thread has its latest name, and a process that of its main thread if that was seen. */
static u32 group_node(struct profile *profile, const struct event *event)
{
	enum profile_grouping grouping = profile->request.grouping;
	s32 id = grouping == GROUP_BY_THREAD ? event->tid : event->pid;
	char comm[COMM_SZ + 1] = "";

	memcpy(comm, event->comm, COMM_SZ);
	if (grouping == GROUP_BY_NAME)
		return descend_named(profile, 0, *comm ? comm : "[unknown]", 0, FUNCTION_GROUP);
	u32 node = (u32)map_get_number(&profile->groups, (u32)id);

	if (node && event->tid != id)
		return node;
	if (!node) {
		node = descend_named(profile, 0, "", (u32)id, FUNCTION_GROUP);
		map_put_number(&profile->groups, (u32)id, node);
	}
	profile->label.size = 0;
	if (id == ID_UNKNOWN)
		buffer_add_text(&profile->label, "[in another PID namespace]");
	else
		buffer_printf(&profile->label, "%s (%d)", comm, id);
	profile->functions.items[profile->nodes.items[node].function].label =
		intern_text(&profile->texts, buffer_text(&profile->label));
	return node;
}

u32 profile_node_of(struct profile *profile, const struct event *event)
{
	const struct stack *stack = event->stack;

	if (!profile->nodes.count)
		array_push(&profile->nodes, (struct profile_node){ 0 });
	u32 node = group_node(profile, event);

	if (!stack || stack->cut)
		node = descend_named(profile, node, "[cut]", 0, FUNCTION_CUT);
	if (!stack)
		return node;
	u64 key = hash_mix(hash_mix(0, node), stack->id);
	u32 known = (u32)map_get_number(&profile->node_by_stack, key);

	if (known)
		return known;
	for (u32 i = stack->depth; i--;)
		node = descend(profile, node, stack->frames[i],
			       stack->frames[i]->flags & FRAME_KERNEL ? FUNCTION_KERNEL : FUNCTION_USER);
	map_put_number(&profile->node_by_stack, key, node);
	return node;
}

/* False if the event has no such number. A call that failed moved nothing, and so weighs nothing. */
static bool read_field(struct profile *profile, const struct event *event, u64 *weight)
{
	struct event_term term = term_bind(event->type, profile->request.field);

	if (term.root == TERM_NONE || !term_is_integer(&term))
		return false;
	struct value value = term_value(&term, event);

	profile->weighs_bytes |= term.field && term.field->tag == TAG_BYTE_COUNT;
	if (term.root == TERM_RET && event->error)
		return true;
	if (value.state != VALUE_SET || (term_is_signed(&term) && value.i < 0))
		return false;
	*weight = value.u;
	return true;
}

static u64 weigh(struct profile *profile, const struct event *event)
{
	enum event_shape shape = event->type->shape;
	u64 weight = 0;

	if (profile->request.weight == WEIGHT_COUNT)
		return 1;
	if (profile->request.weight == WEIGHT_FIELD) {
		profile->unweighed_count += !read_field(profile, event, &weight);
		return weight;
	}
	if (shape == SHAPE_SAMPLE)
		return profile->sample_hz ? NS_PER_S / profile->sample_hz : NS_PER_MS;
	profile->unweighed_count += shape != SHAPE_SPAN;
	return event->dur;
}

/* A wait may be seen unfinished several times before its end. Each time only what is new is added. */
static void add_stack(struct profile *profile, const struct event *event, u64 *count)
{
	u64 weight = weigh(profile, event), seen = 0;
	bool is_wait = event->type->kind == KIND_WAIT;

	if (is_wait) {
		u64 key = hash_mix(hash_mix(0, (u32)event->tid), event->ts);

		seen = (uintptr_t)map_remove(&profile->unfinished, key);
		if (event->flags & EVENT_UNFINISHED)
			map_put_number(&profile->unfinished, key, MIN(weight, UINT64_MAX - 1) + 1);
		weight -= MIN(seen ? seen - 1 : 0, weight);
	}
	u32 at = profile_node_of(profile, event);
	struct profile_node *node = &profile->nodes.items[at];

	weight = MIN(weight, UINT64_MAX - profile->total_weight);
	node->self_weight += weight;
	node->ends_in_call |= event->type->shape != SHAPE_SAMPLE;
	profile->total_weight += weight;
	if (seen)
		return;
	node->self_count++;
	(*count)++;
	profile->cut_count += !event->stack || event->stack->cut;
	profile->stackless_count += !event->stack || !event->stack->depth;
}

/* Loss is counted by group, so for chosen events any loss may be of theirs. */
static void add_loss(struct profile *profile, const struct event *event)
{
	const struct value *source = tag_text(event, TAG_NAME), *count = tag_number(event, TAG_COUNT);
	enum profile_kind kind = profile->request.kind;

	if (!source)
		return;
	bool of_samples = (kind & PROFILE_CPU) && value_equals(source, "cpu");
	bool of_waits = (kind & PROFILE_OFF_CPU) && value_equals(source, "wait");

	if (of_samples || of_waits || kind == PROFILE_EVENTS) {
		profile->lost_count += count ? count->u : 0;
		profile->lost_uncounted |= !count;
	}
}

static bool is_chosen(struct profile *profile, const struct event *event)
{
	bool counts = !(event->flags & EVENT_NO_TASK) &&
		      (!(event->flags & EVENT_UNFINISHED) || event->type->kind == KIND_WAIT);

	return counts && filter_selects(profile->request.events, &profile->verdicts, event->type);
}

void profile_add(struct profile *profile, const struct event *event)
{
	const struct event_type *type = event->type;
	enum profile_kind kind = profile->request.kind;

	profile->end_ns = MAX(profile->end_ns, event_end(event));
	if (type->shape == SHAPE_LOSS)
		add_loss(profile, event);
	else if ((kind & PROFILE_CPU) && type->shape == SHAPE_SAMPLE)
		add_stack(profile, event, &profile->sample_count);
	else if ((kind & PROFILE_OFF_CPU) && type->kind == KIND_WAIT)
		add_stack(profile, event, &profile->wait_count);
	else if (kind == PROFILE_EVENTS && is_chosen(profile, event))
		add_stack(profile, event, &profile->event_count);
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
	map_free(&profile->node_by_stack, NULL);
	map_free(&profile->groups, NULL);
	map_free(&profile->unfinished, NULL);
	map_free(&profile->verdicts, NULL);
	buffer_free(&profile->label);
}

int profile_check_filled(const struct profile *profile, struct error *err)
{
	static const char *const texts[] = {
		[PROFILE_CPU] =
			"no CPU samples; record with -e cpu and for longer, or for waits give --off-cpu",
		[PROFILE_OFF_CPU] = "no waits; record with -e wait, or with a shorter --min-wait",
		[PROFILE_WALL] = "no CPU samples and no waits; record with -e cpu,wait",
		[PROFILE_EVENTS] = "no such events; ktape report shows those of a recording",
	};
	const struct profile_request *request = &profile->request;
	u64 count = profile->sample_count + profile->wait_count + profile->event_count;

	if (!count)
		return error_set(err, "there are %s", texts[request->kind]);
	if (profile->event_count && profile->stackless_count == count)
		return error_set(err, "none of those events has a stack; -k gives one to syscalls, probes, "
				      "tp: events and memory:fault");
	if (profile->unweighed_count < count)
		return 0;
	if (request->weight == WEIGHT_FIELD)
		return error_set(
			err, "none of those events has a number named '%s'; ktape show prints their fields",
			request->field);
	return error_set(err, "none of those events has a length; give --weight count, or a field");
}
