#include "store/description.h"

#include "store/format.h"

#define NAME_SZ_MAX 16384
#define SIGSET_NAMES_SZ 1024

static void put_text(struct buffer *out, const char *text)
{
	buffer_add_sized(out, text, text ? strnlen(text, NAME_SZ_MAX) : 0);
}

static void put_names(struct buffer *out, const struct names *names)
{
	buffer_add_varint(out, names ? 1 + names->count : 0);
	if (!names)
		return;
	put_text(out, names->prefix);
	buffer_add_varint(out, names->rest);
	for (u32 i = 0; i < names->count; i++) {
		put_text(out, names->items[i].text);
		buffer_add_varint(out, names->items[i].value);
		buffer_add_varint(out, zigzag((s64)names->items[i].mask));
	}
}

static void put_field(struct buffer *out, const struct field *field)
{
	put_text(out, field->name);
	buffer_add_varint(out, field->type);
	buffer_add_varint(out, field->flags);
	put_text(out, field->strace);
	put_names(out, field->names);
	buffer_add_varint(out, field->member_count);
	for (u32 i = 0; i < field->member_count; i++)
		put_field(out, &field->members[i]);
}

void description_put_type(struct buffer *out, const struct event_type *type)
{
	put_text(out, type->name);
	put_text(out, type->abi);
	buffer_add_varint(out, type->shape);
	put_field(out, &type->ret);
	buffer_add_varint(out, type->field_count);
	for (u32 i = 0; i < type->field_count; i++)
		put_field(out, &type->fields[i]);
}

void description_put_info(struct buffer *out, const struct trace_info *info)
{
	const u64 numbers[] = { info->start_ns,
				info->pair_ns,
				info->wall_ns,
				(u32)info->command_pid,
				MIN(info->cpu_count, CPU_COUNT_MAX),
				info->sample_hz };
	const char *texts[] = { info->clock, info->host, info->kernel, info->machine, info->target };

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		buffer_add_varint(out, numbers[i]);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		put_text(out, texts[i]);
	if (info->filter && *info->filter)
		put_text(out, info->filter);
}

static const char *take_text(struct cursor *cur, struct arena *arena)
{
	struct cursor text = cursor_take(cur, cursor_below(cur, NAME_SZ_MAX + 1));

	return arena_copy(arena, text.at, cursor_left(&text));
}

/* Outputs write the names of fields and flags without escaping them, so those must need none. */
static const char *take_plain(struct cursor *cur, struct arena *arena, const char *forbidden)
{
	const char *text = take_text(cur, arena);

	for (const char *at = text; *at; at++)
		if ((u8)*at < ' ' || (u8)*at > '~' || strchr(forbidden, *at))
			cursor_fail(cur);
	return text;
}

static const char *take_name(struct cursor *cur, struct arena *arena)
{
	return take_plain(cur, arena, "\"\\");
}

static const char *or_null(const char *text)
{
	return *text ? text : NULL;
}

/* A count of things that take a byte or more each, in the file and `item_sz` each in memory. */
static u32 take_count(struct cursor *cur, const struct arena *arena, u64 limit, size_t item_sz)
{
	u64 count = cursor_below(cur, limit + 1);

	if (count > cursor_left(cur) || arena->total_sz + count * item_sz > TYPES_SZ_MAX) {
		cursor_fail(cur);
		return 0;
	}
	return (u32)count;
}

static const struct names *take_names(struct cursor *cur, struct arena *arena)
{
	u32 count = take_count(cur, arena, UINT16_MAX, sizeof(struct name));

	if (!count--)
		return NULL;
	struct names *names = arena_new(arena, 1, sizeof(*names));
	struct name *items = arena_new(arena, count, sizeof(*items));

	names->prefix = or_null(take_name(cur, arena));
	names->rest = cursor_below(cur, REST_OCTAL + 1);
	names->count = count;
	names->items = items;
	for (u32 i = 0; i < count; i++) {
		items[i].text = take_name(cur, arena);
		items[i].value = cursor_varint(cur);
		items[i].mask = (u64)unzigzag(cursor_varint(cur));
	}
	return names;
}

static const struct field *take_fields(struct cursor *cur, struct arena *arena, unsigned depth, u32 *count);

static void take_field(struct cursor *cur, struct arena *arena, unsigned depth, struct field *field)
{
	field->name = take_name(cur, arena);
	field->type = cursor_below(cur, FIELD_TYPE_COUNT);
	field->flags = (u32)cursor_varint(cur);
	field->strace = or_null(take_plain(cur, arena, ""));
	field->names = take_names(cur, arena);
	field->members = take_fields(cur, arena, depth + 1, &field->member_count);
	if ((field->type == FIELD_ARRAY && field->member_count != 1) ||
	    (field->type == FIELD_NAMES && !field->names))
		cursor_fail(cur);
}

static const struct field *take_fields(struct cursor *cur, struct arena *arena, unsigned depth, u32 *count)
{
	*count = take_count(cur, arena, depth < TYPE_DEPTH_MAX ? TYPE_FIELDS_MAX : 0, sizeof(struct field));
	struct field *fields = arena_new(arena, *count, sizeof(*fields));

	for (u32 i = 0; i < *count; i++)
		take_field(cur, arena, depth, &fields[i]);
	return fields;
}

/* An enum shows one name and flags may show all. Each name counts a byte more, for the search. */
static size_t names_text_sz(const struct names *names)
{
	size_t longest = 0, sum = 0;

	for (u32 i = 0; names && i < names->count; i++) {
		size_t size = strlen(names->items[i].text);

		longest = MAX(longest, size);
		sum += 1 + (names->items[i].mask == UINT64_MAX ? 0 : size);
	}
	return longest + sum;
}

/* JSON and CTF name a value by its whole path. */
static void set_names_sz(struct field *field, size_t outer_sz)
{
	size_t path_sz = outer_sz + strlen(field->name) + 1;
	size_t size = path_sz * (field->type == FIELD_FD ? FD_MEMBER_COUNT : 1) +
		      names_text_sz(field->names) + (field->strace ? strlen(field->strace) : 0);

	field->names_sz = (u32)(size + (field->type == FIELD_SIGSET ? SIGSET_NAMES_SZ : 0));
	for (u32 i = 0; i < field->member_count; i++)
		set_names_sz((struct field *)&field->members[i], path_sz);
}

static bool is_loss_type(const struct event_type *type)
{
	return type->field_count > LOST_COUNT && field_is_text(&type->fields[LOST_SOURCE]) &&
	       type->fields[LOST_COUNT].type == FIELD_UINT;
}

struct event_type *description_take_type(struct cursor *cur, struct arena *arena)
{
	struct event_type *type = arena_new(arena, 1, sizeof(*type));

	type->name = take_text(cur, arena);
	type->abi = or_null(take_name(cur, arena));
	type->shape = cursor_below(cur, SHAPE_COUNT);
	take_field(cur, arena, 0, &type->ret);
	type->fields = take_fields(cur, arena, 0, &type->field_count);
	if (type->shape == SHAPE_LOSS && !is_loss_type(type))
		cursor_fail(cur);
	set_names_sz(&type->ret, 0);
	for (u32 i = 0; i < type->field_count; i++)
		set_names_sz((struct field *)&type->fields[i], 0);
	return type;
}

void description_take_info(struct cursor *cur, struct arena *arena, struct trace_info *info)
{
	info->start_ns = cursor_varint(cur);
	info->pair_ns = cursor_varint(cur);
	info->wall_ns = cursor_varint(cur);
	info->command_pid = (s32)cursor_below(cur, (u64)INT32_MAX + 1);
	info->cpu_count = (u32)cursor_below(cur, CPU_COUNT_MAX + 1);
	info->sample_hz = (u32)cursor_below(cur, (u64)UINT32_MAX + 1);
	info->clock = take_text(cur, arena);
	info->host = take_text(cur, arena);
	info->kernel = take_text(cur, arena);
	info->machine = take_text(cur, arena);
	info->target = take_text(cur, arena);
	info->filter = cursor_left(cur) ? take_text(cur, arena) : "";
}
