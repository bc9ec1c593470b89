#include "symbols/go_table.h"

#include <stdlib.h>

#include "symbols/go_frame.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define WORD_SZ 8
/* Words of runtime.moduledata. Coverage counters, in 1.20, came before the base of the functions' data. */
#define MODULE_TEXT_AT 22
#define MODULE_FUNCTION_DATA_AT(table) ((table)->since_1_20 ? 40 : 38)
#define INLINE_INDEX_TABLE 2
#define INLINE_TREE_DATA 3
#define FLAG_TOP_FRAME 1
#define FLAG_WRITES_SP 2
#define NONE (-1)

struct go_table {
	const struct image *image;
	bool since_1_20;
	u64 function_count, text;
	u64 function_data; /* 0 if it was not found */
	struct cursor names, units, files, values, functions;
};

struct go_function {
	const char *name;
	u64 start, end;
	u32 frame_sizes, files, lines, unit;
	u32 inline_indexes, inline_tree;
	u8 flags;
};

static struct cursor skip(struct cursor bytes, u64 size)
{
	cursor_take(&bytes, size);
	return bytes;
}

static u64 number_at(struct cursor bytes, u64 index, size_t size)
{
	cursor_take(&bytes, index * size);
	return cursor_number(&bytes, size);
}

/* NULL unless a whole string starts there. */
static const char *text_at(struct cursor texts, u32 offset)
{
	struct cursor rest = skip(texts, offset);

	return memchr(rest.at, 0, cursor_left(&rest)) && *rest.at && (!offset || !rest.at[-1])
		       ? (const char *)rest.at
		       : NULL;
}

/* The module's record starts with the addresses of the table and of its names. */
static void read_module(struct go_table *table, u64 address, u64 names_offset)
{
	struct cursor data = image_section_bytes(table->image, ".go.module");
	u64 lead[] = { address, address + names_offset };

	if (!cursor_left(&data))
		data = image_section_bytes(table->image, ".noptrdata");
	const u8 *found = memmem(data.at, cursor_left(&data), lead, sizeof(lead));

	if (!found)
		return;
	data.at = found;
	table->text = number_at(data, MODULE_TEXT_AT, WORD_SZ);
	table->function_data = number_at(data, MODULE_FUNCTION_DATA_AT(table), WORD_SZ);
}

static bool read_head(struct go_table *table, struct cursor bytes, u64 address)
{
	struct cursor head = bytes;
	u32 magic = cursor_u32(&head);

	cursor_u32(&head);
	table->since_1_20 = magic == MAGIC_1_20;
	table->function_count = cursor_u64(&head);
	cursor_u64(&head); /* how many files */
	table->text = cursor_u64(&head);
	u64 names_offset = cursor_u64(&head);

	table->names = skip(bytes, names_offset);
	table->units = skip(bytes, cursor_u64(&head));
	table->files = skip(bytes, cursor_u64(&head));
	table->values = skip(bytes, cursor_u64(&head));
	table->functions = skip(bytes, cursor_u64(&head));
	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || cursor_overran(&head) ||
	    table->function_count >= cursor_left(&table->functions) / (2 * sizeof(u32)))
		return false;
	read_module(table, address, names_offset);
	return table->text;
}

struct go_table *go_table_new(const struct image *image)
{
	/* A C linker merges the second into the third. */
	static const char *const sections[] = { ".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro" };
	/* The rest of the magic, and the sizes of the least instruction and of a word. */
	static const u8 head_lead[] = { 0xff, 0xff, 0xff, 0, 0, ARCH_INSTRUCTION_ALIGNMENT, WORD_SZ };
	struct go_table table = { .image = image };
	GElf_Shdr header;

	if (image->header.e_machine != ARCH_ELF_MACHINE || !image_section(image, ".noptrdata", NULL))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		if (!image_section(image, sections[i], &header))
			continue;
		struct cursor bytes = image_section_bytes(image, sections[i]), rest = skip(bytes, 1);
		const u8 *lead = memmem(rest.at, cursor_left(&rest), head_lead, sizeof(head_lead));
		u64 offset = lead ? (u64)(lead - rest.at) : 0;

		if (lead && read_head(&table, skip(bytes, offset), header.sh_addr + offset))
			return memcpy(NEW(struct go_table), &table, sizeof(table));
	}
	return NULL;
}

void go_table_free(struct go_table *table)
{
	free(table);
}

static u64 start_of(const struct go_table *table, u64 index)
{
	return table->text + number_at(table->functions, 2 * index, sizeof(u32));
}

static bool find_function(const struct go_table *table, u64 address, struct go_function *function)
{
	if (!table)
		return false;
	u64 low = 0, high = table->function_count;

	while (high - low > 1) {
		u64 middle = (low + high) / 2;

		*(start_of(table, middle) <= address ? &low : &high) = middle;
	}
	*function = (struct go_function){ .start = start_of(table, low), .end = start_of(table, high) };
	if (address < function->start || address >= function->end)
		return false;
	struct cursor record = skip(table->functions, number_at(table->functions, 2 * low + 1, sizeof(u32)));

	cursor_u32(&record); /* its start again */
	function->name = text_at(table->names, cursor_u32(&record));
	cursor_u64(&record); /* about arguments and defer */
	function->frame_sizes = cursor_u32(&record);
	function->files = cursor_u32(&record);
	function->lines = cursor_u32(&record);
	u32 table_count = cursor_u32(&record);

	function->unit = cursor_u32(&record);
	cursor_take(&record, table->since_1_20 ? 5 : 1); /* its first line, and its role */
	function->flags = cursor_u8(&record);
	u32 data_count = cursor_u16(&record) >> 8;

	if (table_count > INLINE_INDEX_TABLE && data_count > INLINE_TREE_DATA) {
		function->inline_indexes = (u32)number_at(record, INLINE_INDEX_TABLE, sizeof(u32));
		function->inline_tree =
			(u32)number_at(record, (u64)table_count + INLINE_TREE_DATA, sizeof(u32));
	}
	return function->name && !cursor_overran(&record);
}

/* A table is pairs: a change of the value, and for how much code the new one holds. */
static s32 value_at(const struct go_table *table, const struct go_function *function, u32 offset, u64 address)
{
	struct cursor pairs = skip(table->values, offset);
	u32 value = (u32)NONE;

	for (u64 until = function->start; offset && cursor_left(&pairs);) {
		u64 change = cursor_varint(&pairs);

		if (!change && until != function->start)
			break;
		value += (u32)unzigzag(change);
		until += cursor_varint(&pairs) * ARCH_INSTRUCTION_ALIGNMENT;
		if (address < until)
			return (s32)value;
	}
	return NONE;
}

/* The first size other than 0, or 0. */
static s32 size_after_prologue(const struct go_table *table, const struct go_function *function)
{
	struct cursor pairs = skip(table->values, function->frame_sizes);
	u32 first = (u32)NONE + (u32)unzigzag(cursor_varint(&pairs));

	cursor_varint(&pairs);
	return (s32)(first ?: (u32)unzigzag(cursor_varint(&pairs)));
}

const char *go_table_function(const struct go_table *table, u64 address, u64 *start, u64 *end)
{
	struct go_function function;

	/* C code between two Go functions is in the range of the first, but not in its tables. */
	if (!find_function(table, address, &function) ||
	    value_at(table, &function, function.frame_sizes, address) == NONE)
		return NULL;
	*start = function.start;
	*end = function.end;
	return function.name;
}

static struct source_place place_at(const struct go_table *table, const struct go_function *function,
				    u64 address)
{
	s32 file = value_at(table, function, function->files, address);
	s32 line = value_at(table, function, function->lines, address);

	if (file < 0 || line < 0)
		return (struct source_place){ .function = function->name };
	u32 offset = (u32)number_at(table->units, (u64)function->unit + (u32)file, sizeof(u32));

	return (struct source_place){ .function = function->name,
				      .file = text_at(table->files, offset),
				      .line = (u32)line };
}

/* Names the inlined function, and gives an address that stands for its call. */
static const char *leave_inlined(const struct go_table *table, const struct go_function *function, u32 index,
				 u64 *address)
{
	u32 words[5];
	size_t size = table->since_1_20 ? 16 : 20, name_at = table->since_1_20 ? 1 : 3;
	u64 offset;

	if (!table->function_data ||
	    !image_offset_of(table->image, table->function_data + function->inline_tree + index * size,
			     &offset) ||
	    image_read(table->image, offset, words, size) != size ||
	    words[name_at + 1] >= function->end - function->start)
		return NULL;
	*address = function->start + words[name_at + 1];
	return text_at(table->names, words[name_at]);
}

size_t go_table_lines(const struct go_table *table, u64 address,
		      struct source_place places[INLINED_DEPTH_MAX])
{
	struct go_function function;

	if (!find_function(table, address, &function) ||
	    value_at(table, &function, function.frame_sizes, address) == NONE)
		return 0;
	for (size_t count = 0; count < INLINED_DEPTH_MAX; count++) {
		s32 index = value_at(table, &function, function.inline_indexes, address);

		places[count] = place_at(table, &function, address);
		if (index < 0)
			return count + 1;
		if (!(places[count].function = leave_inlined(table, &function, (u32)index, &address)))
			break;
	}
	/* The line would be another function's. */
	places[0] = (struct source_place){ .function = function.name };
	return 1;
}

const struct unwind_rule *go_table_rule(const struct go_table *table, u64 address, struct arena *arena)
{
	struct go_function function;
	s32 size = find_function(table, address, &function)
			   ? value_at(table, &function, function.frame_sizes, address)
			   : NONE;

	if (size < 0 || size > INT32_MAX - 2 * WORD_SZ)
		return NULL;
	/* The scheduler's stack starts with mcall, which never returns. A signal handler's goes on. */
	bool is_root = !strcmp(function.name, "runtime.mcall") ||
		       ((function.flags & FLAG_TOP_FRAME) && strcmp(function.name, "runtime.sigtramp") != 0);

	struct unwind_rule *rule = arena_new(arena, 1, sizeof(*rule) + GO_SAVED_MAX * sizeof(*rule->saved));

	rule->is_root = is_root;
	rule->switches_stack = (function.flags & FLAG_WRITES_SP) && !is_root;
	s32 made_sz = size_after_prologue(table, &function);

	return go_describe_frame(rule, function.name, size, made_sz > 0 ? MIN(made_sz, size) : size) ? rule
												     : NULL;
}
