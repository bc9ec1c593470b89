#include "symbols/dwarf/line_table.h"

#include "base/sort.h"

#define FORMATS_MAX 16
#define FILES_MAX ((size_t)1 << 18)
#define ROWS_MAX ((size_t)8 << 20)
#define PATH_SZ_MAX 4096

struct file_entry {
	const char *name;
	u64 directory;
};

struct file_entries {
	ARRAY(struct file_entry) list;
};

/* As DWARF 5 has directories and files: a description of the fields, and then the entries. */
static void take_described(struct unit *unit, struct cursor *cur, struct file_entries *entries)
{
	u64 contents[FORMATS_MAX], forms[FORMATS_MAX];
	u8 count = cursor_u8(cur);

	if (count > FORMATS_MAX)
		cursor_fail(cur);
	for (u8 i = 0; i < count && i < FORMATS_MAX; i++) {
		contents[i] = cursor_varint(cur);
		forms[i] = cursor_below(cur, UINT16_MAX);
	}
	for (u64 left = cursor_below(cur, MIN(cursor_left(cur), FILES_MAX));
	     left-- && !cursor_overran(cur);) {
		struct file_entry entry = { 0 };
		struct attribute attribute;

		for (u8 i = 0; i < count && attribute_take(unit, cur, (u16)forms[i], &attribute); i++) {
			if (contents[i] == DW_LNCT_path)
				entry.name = attribute_text(&attribute);
			else if (contents[i] == DW_LNCT_directory_index)
				entry.directory = attribute.number;
		}
		array_push(&entries->list, entry);
	}
}

/* Before DWARF 5 both count from 1. */
static void take_listed(struct cursor *cur, const char *zeroth, bool are_files, struct file_entries *entries)
{
	struct file_entry entry = { .name = zeroth };

	array_push(&entries->list, entry);
	while (entries->list.count < FILES_MAX && (entry.name = cursor_text(cur)) && *entry.name) {
		if (are_files) {
			entry.directory = cursor_varint(cur);
			cursor_varint(cur);
			cursor_varint(cur);
		}
		array_push(&entries->list, entry);
	}
}

static void take_files(struct line_table *table, struct cursor *cur, u16 version)
{
	struct dwarf_cache *cache = table->unit->file->cache;
	struct file_entries directories = { 0 }, files = { 0 };

	if (version >= 5) {
		take_described(table->unit, cur, &directories);
		take_described(table->unit, cur, &files);
	} else {
		take_listed(cur, table->directory, false, &directories);
		take_listed(cur, NULL, true, &files);
	}
	if (!dwarf_cache_spend(cache, directories.list.count + files.list.count))
		files.list.count = 0;
	table->file_count = files.list.count;
	table->files = arena_new(&cache->arena, table->file_count, sizeof(*table->files));
	for (size_t i = 0; i < files.list.count; i++) {
		const struct file_entry *file = &files.list.items[i];

		table->files[i].name = file->name;
		if (file->name && *file->name != '/' && file->directory < directories.list.count)
			table->files[i].directory = directories.list.items[file->directory].name;
	}
	free(directories.list.items);
	free(files.list.items);
}

static void read_header(struct line_table *table)
{
	u8 offset_sz;
	struct cursor cur = dwarf_file_line_program(table->unit->file, table->unit->line_offset, &offset_sz);
	u16 version = cursor_u16(&cur);

	cursor_take(&cur, version >= 5 ? 2 : 0);
	struct cursor header = cursor_take(&cur, cursor_number(&cur, offset_sz));

	table->instruction_sz = cursor_u8(&header);
	cursor_take(&header, version >= 4);
	table->starts_as_statement = cursor_u8(&header);
	table->line_base = (s8)cursor_u8(&header);
	table->line_range = cursor_u8(&header);
	table->opcode_base = cursor_u8(&header);
	table->operand_counts = cursor_take(&header, table->opcode_base - 1U);
	if (cursor_overran(&header) || version < 2 || version > 5 || !table->line_range)
		return;
	table->program = cur;
	take_files(table, &header, version);
}

struct line_table *line_table_of(struct unit *unit)
{
	struct dwarf_cache *cache = unit->file->cache;
	struct die root;

	unit = unit_home(unit);
	if (unit->lines_generation == cache->generation)
		return unit->lines;
	unit->lines = arena_new(&cache->arena, 1, sizeof(*unit->lines));
	unit->lines->unit = unit;
	unit->lines->program = cursor_over(NULL, 0);
	if (die_root(unit, &root) && unit->has_lines) {
		unit->lines->directory = die_text(&root, DW_AT_comp_dir);
		read_header(unit->lines);
	}
	unit->lines_generation = cache->generation;
	return unit->lines;
}

struct sequence {
	u64 address;
	size_t first, count;
};

struct line_machine {
	const struct line_table *table;
	struct line_row row;
	ARRAY(struct line_row) rows;
	ARRAY(struct sequence) sequences;
	size_t first; /* row of the present sequence */
};

static void begin_sequence(struct line_machine *machine)
{
	machine->first = machine->rows.count;
	machine->row = (struct line_row){ .file = 1,
					  .line = 1,
					  .is_statement = machine->table->starts_as_statement };
}

static void add_row(struct line_machine *machine)
{
	array_push(&machine->rows, machine->row);
	machine->row.ends_prologue = false;
}

static void end_sequence(struct line_machine *machine)
{
	machine->row.ends_sequence = true;
	add_row(machine);
	struct sequence sequence = {
		.address = machine->rows.items[machine->first].address,
		.first = machine->first,
		.count = machine->rows.count - machine->first,
	};

	/* Linkers leave the code that they drop at 0, or at the very top. */
	if (sequence.address && sequence.address < machine->row.address)
		array_push(&machine->sequences, sequence);
	else
		machine->rows.count = machine->first;
	begin_sequence(machine);
}

static void run_extended(struct line_machine *machine, struct cursor body)
{
	u8 opcode = cursor_u8(&body);

	if (opcode == DW_LNE_end_sequence)
		end_sequence(machine);
	else if (opcode == DW_LNE_set_address)
		machine->row.address = cursor_number(&body, MIN(cursor_left(&body), 8));
}

static void run_standard(struct line_machine *machine, u8 opcode, struct cursor *cur)
{
	const struct line_table *table = machine->table;
	struct line_row *row = &machine->row;

	switch (opcode) {
	case 0:
		run_extended(machine, cursor_sized(cur));
		break;
	case DW_LNS_copy:
		add_row(machine);
		break;
	case DW_LNS_advance_pc:
		row->address += cursor_varint(cur) * table->instruction_sz;
		break;
	case DW_LNS_advance_line:
		row->line += (u32)cursor_sleb128(cur);
		break;
	case DW_LNS_set_file:
		row->file = (u32)cursor_varint(cur);
		break;
	case DW_LNS_set_column:
		row->column = (u16)cursor_varint(cur);
		break;
	case DW_LNS_negate_stmt:
		row->is_statement = !row->is_statement;
		break;
	case DW_LNS_const_add_pc:
		row->address += (u64)((255 - table->opcode_base) / table->line_range) * table->instruction_sz;
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += cursor_u16(cur);
		break;
	case DW_LNS_set_prologue_end:
		row->ends_prologue = true;
		break;
	default:
		for (u8 left = table->operand_counts.at[opcode - 1]; left; left--)
			cursor_varint(cur);
	}
}

static int compare_sequences(const void *first, const void *second)
{
	const struct sequence *a = first, *b = second;

	return ascending(a->address, b->address) ?: ascending(a->first, b->first);
}

static void keep_rows(struct line_table *table, struct line_machine *machine)
{
	struct line_row *rows =
		arena_alloc(&table->unit->file->cache->arena, machine->rows.count * sizeof(*rows));
	size_t count = 0;

	array_sort(&machine->sequences, compare_sequences);
	for (size_t i = 0; i < machine->sequences.count; i++) {
		const struct sequence *sequence = &machine->sequences.items[i];

		/* Functions that the linker has folded into one overlap. */
		if (count && sequence->address < rows[count - 1].address)
			continue;
		memcpy(rows + count, machine->rows.items + sequence->first, sequence->count * sizeof(*rows));
		count += sequence->count;
	}
	table->rows.items = rows;
	table->rows.count = count;
}

struct line_table *line_table_with_rows(struct unit *unit)
{
	struct line_table *table = line_table_of(unit);
	struct line_machine machine = { .table = table };
	struct cursor cur = table->program;

	if (table->has_rows || !table->line_range || !dwarf_cache_spend(unit->file->cache, cursor_left(&cur)))
		return table;
	table->has_rows = true;
	for (begin_sequence(&machine); cursor_left(&cur) && machine.rows.count < ROWS_MAX;) {
		u8 opcode = cursor_u8(&cur);

		if (opcode < table->opcode_base) {
			run_standard(&machine, opcode, &cur);
			continue;
		}
		opcode -= table->opcode_base;
		machine.row.address += (u64)(opcode / table->line_range) * table->instruction_sz;
		machine.row.line += (u32)(table->line_base + opcode % table->line_range);
		add_row(&machine);
	}
	keep_rows(table, &machine);
	free(machine.rows.items);
	free(machine.sequences.items);
	return table;
}

const char *line_table_path(struct line_table *table, u64 file)
{
	struct source_file *found = file < table->file_count ? &table->files[file] : NULL;

	if (!found || !found->name || !found->directory)
		return found ? found->name : NULL;
	if (!found->path) {
		char *path =
			memory_format("%.*s/%.*s", PATH_SZ_MAX, found->directory, PATH_SZ_MAX, found->name);

		found->path = arena_copy(&table->unit->file->cache->arena, path, strlen(path));
		free(path);
	}
	return found->path;
}

const char *die_path(const struct die *die, u16 name)
{
	struct attribute attribute;

	return die_attribute(die, name, &attribute)
		       ? line_table_path(line_table_of(attribute.unit), attribute.number)
		       : NULL;
}

const struct line_row *line_table_row_at(const struct line_table *table, u64 address)
{
	size_t count = array_count_up_to(&table->rows, address, address);

	return count && !table->rows.items[count - 1].ends_sequence ? &table->rows.items[count - 1] : NULL;
}

size_t line_table_first_from(const struct line_table *table, u64 address)
{
	return address ? array_count_up_to(&table->rows, address, address - 1) : 0;
}
