#include "syscall/steps.h"

#include <assert.h>

#include "syscall/decode/decode.h"

static void add_step(struct call_plan *plan, struct plan_step step, enum step_op op)
{
	step.op = op;
	if ((op == STEP_BYTES || op == STEP_STRING) && !(step.flags & STEP_THROUGH) && !step.offset &&
	    !(step.count_from & FROM_POINTED))
		step.flags |= STEP_DIRECT;
	/* Two fields may show the same memory. */
	for (u32 i = 0; i < plan->step_count; i++)
		if (!memcmp(&plan->steps[i], &step, sizeof(step)))
			return;
	u32 at = step.flags & STEP_AT_EXIT ? plan->step_count : plan->entry_step_count++;

	assert(plan->step_count < PLAN_STEPS_MAX);
	memmove(&plan->steps[at + 1], &plan->steps[at], (plan->step_count++ - at) * sizeof(step));
	plan->steps[at] = step;
}

/* `step` covers the structures that `node` is, or is at `offset` in. */
static void plan_inside(struct call_plan *plan, const struct table_options *options,
			const struct slot_node *node, u32 offset, struct plan_step step)
{
	struct plan_step one = {
		.flags = step.flags,
		.arg = step.arg,
		.count_from = FROM_LIMIT,
		.offset = (u16)offset,
	};

	step.offset = (u16)offset;
	if (node->form == FORM_FD) {
		/* In a lone structure nothing need be readable behind it. */
		if (step.limit == 1)
			step.unit_sz = sizeof(int);
		add_step(plan, step, STEP_FDS);
	} else if (node->form == FORM_ARRAY && node->members->form == FORM_FD) {
		one.unit_sz = sizeof(int);
		one.limit = node->slot->length;
		add_step(plan, one, STEP_FDS);
	} else if (node->form == FORM_STRUCT) {
		for (u32 i = 0; i < node->member_count; i++)
			plan_inside(plan, options, &node->members[i], offset + node->members[i].offset, step);
	} else if (node->form >= FORM_STRING) {
		one.flags |= STEP_THROUGH;
		one.unit_sz = 1;
		one.limit = node_limit(node, options->string_sz, options->vector_limit);
		if (node->form == FORM_VECTOR)
			one.unit_sz = (u16)node->members->size;
		add_step(plan, one, node->form == FORM_STRING ? STEP_STRING : STEP_BYTES);
		if (node->form == FORM_POINTER && node->members->form == FORM_FD) {
			one.limit = 1;
			add_step(plan, one, STEP_FDS);
		}
	}
}

static void plan_address(struct call_plan *plan, const struct table_options *options,
			 const struct slot_node *node, u8 flags)
{
	const struct slot *slot = node->slot;
	const struct slot_node *target = node->members;
	struct plan_step step = {
		.flags = flags,
		.arg = (u8)node->offset,
		.count_from = slot->count ? slot->count - 1 : FROM_LIMIT,
		.unit_sz = node->form == FORM_VECTOR ? (u16)target->size : 1,
		.limit = node_limit(node, options->string_sz, options->vector_limit),
	};

	if (node->form == FORM_STRING) {
		add_step(plan, step, STEP_STRING);
	} else if (node->form == FORM_WALKED) {
		step.unit_sz = slot->size[node->width == 4];
		add_step(plan, step,
			 slot->step == STEP_COUNT && options->environment ? STEP_STRINGS : slot->step);
	} else {
		add_step(plan, step, STEP_BYTES);
	}
	if (node->form != FORM_POINTER && node->form != FORM_VECTOR)
		return;
	if (node->form == FORM_POINTER)
		step = (struct plan_step){
			.flags = flags,
			.arg = step.arg,
			.count_from = FROM_LIMIT,
			.unit_sz = (u16)target->size,
			.limit = 1,
		};
	/* Of a structure that is shown both ways, the addresses are followed at exit only. */
	if ((slot->flags & FIELD_AFTER) || (slot->when == WHEN_BOTH && !(flags & STEP_AT_EXIT)))
		return;
	if (target->slot->step)
		add_step(plan, step, target->slot->step);
	else
		plan_inside(plan, options, target, 0, step);
}

void steps_plan(struct call_form *form, const struct table_options *options)
{
	static const u8 flags_for[] = {
		[WHEN_ENTRY] = STEP_RETRY,
		[WHEN_BEFORE] = 0,
		[WHEN_SUCCESS] = STEP_AT_EXIT | STEP_ON_SUCCESS,
		[WHEN_EXIT] = STEP_AT_EXIT,
		[WHEN_INTERRUPTED] = STEP_AT_EXIT,
		[WHEN_BOTH] = STEP_AT_EXIT | STEP_ON_SUCCESS,
	};
	struct call_plan *plan = &form->plan;

	for (const struct slot_node *node = form->args; node < form->args + form->type.field_count; node++) {
		if (node->form == FORM_FD)
			add_step(plan,
				 (struct plan_step){ .flags = node->slot->names ? STEP_CWD : 0,
						     .arg = (u8)node->offset },
				 STEP_FD);
		if (node->slot->when == WHEN_BOTH)
			plan_address(plan, options, node, 0);
		if (node->form >= FORM_STRING)
			plan_address(plan, options, node, flags_for[node->slot->when]);
	}
	if (form->ret.form == FORM_FD)
		add_step(plan, (struct plan_step){ .flags = flags_for[WHEN_SUCCESS], .arg = FROM_RESULT },
			 STEP_FD);
}
