#include "sources/syscall/call_query.h"

#include "sources/syscall/task_records.h"

#define IN_TASK(kind, member) QUERY_PLACE_OF(kind, struct syscall_task, member)

/* `place` is that of the descriptor's number. */
static struct query_place place_in_descriptor(struct query_place place, const struct slot_node *node,
					      u32 member)
{
	place.size = sizeof(int);
	place.flags = OPERAND_SIGNED;
	if (member == FD_NUMBER)
		return place;
	place.kind = member == FD_PATH ? OPERAND_PATH : OPERAND_UNKNOWN;
	place.flags |= node->slot->names ? OPERAND_CWD : 0;
	place.bit = place.bit ?: KNOWN_AT_ENTRY;
	return place;
}

static struct query_place place_of_arg(const struct call_form *form, const struct event_term *term)
{
	const struct slot_node *node = &form->args[term->steps[0]];
	const struct slot *slot = node->slot;
	struct query_place place = {
		.kind = OPERAND_NUMBER,
		.offset = offsetof(struct syscall_task, operands) + node->offset * sizeof(u64),
		.size = node->width,
	};

	if (term->steps[0] >= form->always_present || node->width > abi_word_sz(!!form->type.abi) ||
	    slot->big_endian || slot->of_result || (node->form == FORM_STRING && slot->length))
		return (struct query_place){ 0 };
	if (node->form == FORM_FD)
		return place_in_descriptor(place, node, term->steps[1]);
	if ((node->form == FORM_STRING || slot->step == STEP_STRING) && slot->when == WHEN_ENTRY) {
		place.kind = OPERAND_USER_STRING;
		place.bit = KNOWN_AT_ENTRY;
		return place;
	}
	if (node->form != FORM_NUMBER || (slot->is_signed && !term_is_signed(term)))
		return (struct query_place){ 0 };
	place.flags =
		(node->width == sizeof(u64) ? term_is_signed(term) : slot->is_signed) ? OPERAND_SIGNED : 0;
	return place;
}

/* A failure's -1 needs a signed number, which a word can always be read as: no call gives 2^63 or more. */
static struct query_place place_of_result(const struct call_form *form, const struct event_term *term)
{
	struct query_place place = { IN_TASK(OPERAND_NUMBER, facts.ret), .flags = OPERAND_SIGNED,
				     .bit = KNOWN_AT_EXIT };

	place.bit |= term->only_on_success ? ABSENT_ON_FAILURE : 0;
	if (form->ret.form == FORM_FD)
		return place_in_descriptor(place, &form->ret, term->steps[0]);
	if (form->ret.form != FORM_NUMBER || (form->type.abi && !form->ret.slot->is_signed))
		return (struct query_place){ 0 };
	if (form->ret.slot->is_signed)
		place.size = form->ret.width;
	return place;
}

static struct query_place place_of(void *context, const struct event_term *term)
{
	static const struct query_place places[TERM_ANY_PATH + 1] = {
		[TERM_PID] = { IN_TASK(OPERAND_NUMBER, name.pid), .flags = OPERAND_SIGNED | OPERAND_ID },
		[TERM_TID] = { IN_TASK(OPERAND_NUMBER, name.tid), .flags = OPERAND_SIGNED | OPERAND_ID },
		[TERM_COMM] = { IN_TASK(OPERAND_CHARS, facts.comm), .bit = KNOWN_AS_NAMED },
		[TERM_CPU] = { IN_TASK(OPERAND_NUMBER, facts.cpu), .bit = KNOWN_AT_EXIT },
		[TERM_DUR] = { .kind = OPERAND_DUR, .bit = KNOWN_AT_EXIT },
		[TERM_ERRNO] = { IN_TASK(OPERAND_NUMBER, facts.error), .flags = OPERAND_NOT_ZERO,
				 .bit = KNOWN_AT_EXIT },
	};

	if (term->root == TERM_ARGS)
		return place_of_arg(context, term);
	return term->root == TERM_RET ? place_of_result(context, term) : places[term->root];
}

static bool renames_task(const struct event_type *type)
{
	return type->action == CALL_EXEC || !strcmp(type->name, "syscall:prctl");
}

/* Returns whether the call can be counted at its entry. */
static bool plan_call(struct capture *capture, struct kernel_query *query, struct call_form *form)
{
	struct call_plan *plan = &form->plan;
	struct compiled_query compiled;

	plan->query = queries_add_kernel_type(capture->queries, query, &form->type, form, &compiled);
	if (!query)
		return false;
	if (compiled.plan.start == QUERY_NO_MATCH) {
		plan->flags &= ~PLAN_WANTED;
		return true;
	}
	plan->query_flags = renames_task(&form->type) ? QUERY_CALL_RENAMES : 0;
	/* One that the kernel side fails to count is sent, and must then hold all that the question needs. */
	if (!compiled.plan.counts || compiled.beyond || compiled.reads_pointed_text)
		return false;
	plan->query_flags |= QUERY_CALL_BARE | (compiled.reads_dur ? 0 : QUERY_CALL_UNTIMED);
	return !(compiled.bits & (KNOWN_AT_EXIT | (renames_task(&form->type) ? KNOWN_AS_NAMED : 0)));
}

bool call_query_plan(struct capture *capture, struct syscall_table *table, struct query_object object)
{
	struct kernel_query *query =
		queries_add_object(capture->queries, object, (struct query_source){ .place = place_of });
	bool at_entry = capture->config->question.count;

	for (size_t i = 1; i < table->forms.count; i++)
		if (table->forms.items[i]->plan.flags & PLAN_WANTED)
			at_entry &= plan_call(capture, query, table->forms.items[i]);
	for (size_t i = 1; at_entry && i < table->forms.count; i++)
		table->forms.items[i]->plan.query_flags |= QUERY_CALL_AT_ENTRY;
	return at_entry;
}
