/* Turns the records of a group into events, by its table; and tells a query where their values lie. */
#include <arpa/inet.h>

#include "sources/group/group.h"
#include "symbols/kernel_symbolizer.h"

static inline u64 number_at(const char *at, size_t size, bool is_signed)
{
	switch (size) {
	case 1:
		return *(const u8 *)at;
	case 2:
		return *(const u16 *)at;
	case 4:
		return is_signed ? (u64) * (const s32 *)at : *(const u32 *)at;
	default:
		return *(const u64 *)at;
	}
}

static struct value function_at(const struct group *group, u64 address)
{
	const char *name = kernel_symbolizer_frame(group->symbolizer, address)->function;

	return name ? value_text(name) : value_unreadable(address);
}

static struct value name_of(const struct names *names, u64 number, struct buffer *text)
{
	text->size = 0;
	names_format(text, names, number, false);
	return value_bytes(text->data, text->size);
}

static struct value address_at(const struct in6_addr *address, struct buffer *text)
{
	bool mapped = IN6_IS_ADDR_V4MAPPED(address);

	text->size = 0;
	return value_text(inet_ntop(mapped ? AF_INET : AF_INET6, &address->s6_addr32[mapped ? 3 : 0],
				    buffer_room(text, INET6_ADDRSTRLEN), INET6_ADDRSTRLEN));
}

static inline struct value read_field(struct group *group, const struct field *described,
				      const struct group_field *field, const char *at, struct buffer *text)
{
	switch (field->reading) {
	case READ_ID:
		return value_id(*(const s32 *)at);
	case READ_FUNCTION:
		return function_at(group, *(const u64 *)at);
	case READ_NAME:
		return name_of(field->texts, number_at(at, field->size, false), text);
	case READ_ADDRESS:
		return address_at((const struct in6_addr *)at, text);
	default:
		if (field_is_text(described))
			return value_bytes(at, strnlen(at, field->size));
		return value_uint(number_at(at, field->size, described->type == FIELD_INT));
	}
}

/* Attaching and detaching patch the kernel's code, with a storm of interrupts that is ktape's own doing. */
static inline bool is_in_trace(const struct group *group, const struct record_head *head)
{
	const struct capture *capture = group->capture;

	return group->type->is_context || (head->flags & GROUP_UNFINISHED) ||
	       (head->time_ns >= capture->started_ns &&
		(!capture->stopped_ns || head->time_ns <= capture->stopped_ns));
}

int group_take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct record_head *head = bytes;
	struct group *group = owner;
	const struct group_kind *kind = &group->type->kinds[head->kind];
	const struct group_field *fields = kind->fields;
	struct value args[GROUP_FIELDS_MAX];
	struct event event;

	event_from_head(&event, kind->type, head, args);
	if (!is_in_trace(group, head))
		return 0;
	for (u32 i = 0; i < event.type->field_count; i++) {
		if (head->flags & (GROUP_ABSENT(i) | GROUP_UNREADABLE(i)))
			args[i] = head->flags & GROUP_ABSENT(i) ? (struct value){ 0 } : value_unreadable(0);
		else
			args[i] = read_field(group, &kind->type->fields[i], &fields[i],
					     (const char *)bytes + fields[i].offset, &group->texts[i]);
	}
	if (event.type->shape == SHAPE_SPAN) {
		event.ts = MIN(((const struct span_head *)bytes)->start_ns, head->time_ns);
		event.dur = head->time_ns - event.ts;
		event.flags = head->flags & GROUP_UNFINISHED ? EVENT_UNFINISHED : 0;
	}
	return capture_emit(group->capture, &event, err);
}

static struct query_place place_of(void *context, const struct event_term *term)
{
	const struct group_kind *kind = context;

	if (term->root == TERM_DUR)
		return (struct query_place){ .kind = OPERAND_DUR };
	if (term->root != TERM_ARGS)
		return query_place_in_head(term);
	const struct group_field *field = &kind->fields[term->steps[0]];
	bool is_signed = field->size == sizeof(u64)
				 ? term_is_signed(term)
				 : field->size == sizeof(s32) && term->field->type == FIELD_INT;

	return (struct query_place){
		.kind = field_is_text(term->field) ? OPERAND_CHARS : OPERAND_NUMBER,
		.flags = (is_signed ? OPERAND_SIGNED : 0) | (field->reading == READ_ID ? OPERAND_ID : 0),
		.offset = field->offset,
		.size = field->size,
		.bit = GROUP_ABSENT(term->steps[0]),
		.is_opaque = field->reading > READ_ID,
	};
}

static struct value decode_key(void *owner, const struct event_type *type, const struct event_term *term,
			       const void *bytes)
{
	struct group *group = owner;
	const struct group_kind *kind = group->type->kinds;

	while (kind->type != type)
		kind++;
	return read_field(group, term->field, &kind->fields[term->steps[0]], bytes, &group->texts[0]);
}

void group_plan_query(struct group *group)
{
	struct queries *queries = group->capture->queries;
	struct query_source source = { .place = place_of, .decode = decode_key, .owner = group };
	struct kernel_query *query = queries_add_object(queries, group->object.query, source);

	for (size_t i = 0; i < group->type->kind_count; i++) {
		const struct group_kind *kind = &group->type->kinds[i];

		if (group_wants(group, i))
			group->object.query_handles[i] =
				queries_add_kernel_type(queries, query, kind->type, (void *)kind, NULL);
	}
}
