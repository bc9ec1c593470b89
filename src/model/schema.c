#include "model/schema.h"

const struct field fd_members[FD_MEMBER_COUNT] = {
	[FD_NUMBER] = { "number", FIELD_INT },	  [FD_PATH] = { "path", FIELD_STRING },
	[FD_DELETED] = { "deleted", FIELD_BOOL }, [FD_SOCKET] = { "socket", FIELD_STRING },
	[FD_DEVICE] = { "device", FIELD_STRING },
};

int event_type_find(const struct event_type *type, const char *field_name)
{
	for (u32 i = 0; i < type->field_count; i++)
		if (!strcmp(type->fields[i].name, field_name))
			return (int)i;
	return -1;
}

const char *event_name_in_group(const char *name, const char *group)
{
	size_t size = strlen(group);

	return !strncmp(name, group, size) && name[size] == ':' ? name + size + 1 : NULL;
}

const char *event_type_in_group(const struct event_type *type, const char *group)
{
	return event_name_in_group(type->name, group);
}

static void add_octal(struct buffer *out, u64 number)
{
	char digits[24], *end = digits + sizeof(digits), *at = end;

	for (; number || end - at < 2; number >>= 3)
		*--at = (char)('0' + (number & 7));
	*--at = '0';
	buffer_add(out, at, (size_t)(end - at));
}

void names_format(struct buffer *out, const struct names *names, u64 number, bool drop_prefix)
{
	size_t start = out->size, prefix_sz = drop_prefix && names->prefix ? strlen(names->prefix) : 0;
	u64 claimed = 0;

	for (u32 i = 0; i < names->count; i++) {
		const struct name *name = &names->items[i];

		if ((number & name->mask) != name->value || (claimed & name->mask))
			continue;
		if (claimed)
			buffer_add_char(out, '|');
		bool prefixed = prefix_sz && !strncmp(name->text, names->prefix, prefix_sz);

		buffer_add_text(out, name->text + (prefixed ? prefix_sz : 0));
		claimed |= name->mask;
		if (!(number & ~claimed))
			break;
	}
	u64 rest = number & ~claimed;

	if (out->size > start) {
		if (!rest && (names->rest != REST_OCTAL || claimed == UINT64_MAX))
			return;
		buffer_add_char(out, '|');
	}
	if (names->rest == REST_OCTAL)
		add_octal(out, rest);
	else if (names->rest == REST_DECIMAL || !rest)
		buffer_add_signed(out, (s64)rest);
	else
		buffer_add_hex(out, rest);
}

const char *names_find(const struct names *names, u64 number)
{
	for (u32 i = 0; names && i < names->count; i++)
		if (names->items[i].value == number)
			return names->items[i].text;
	return NULL;
}
