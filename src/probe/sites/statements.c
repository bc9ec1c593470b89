/*
 * A row is an entry into its line if control can reach it from the function's entry without passing another
 * row of that line. gcc marks where each statement begins in optimized code, so there a row also counts if it
 * can be reached from another statement of its function: that finds the copies in an unrolled loop.
 */
#include "probe/sites/statements.h"

#include "base/sort.h"
#include "probe/flow.h"
#include "symbols/dwarf/debuginfo.h"

#define UNROLLED_ROWS_MAX 1024

/* A function or inlined call that is declared in the line's file. */
struct instance {
	struct die die;
	u32 line;
	u64 entry;
};

struct candidate {
	const struct line_row *row;
	struct die function; /* not inlined */
	const struct instance *owner;
	bool is_done;
};

/* The work on one function. */
struct function_lines {
	const struct line_rows *rows;
	struct places *places;
	struct binary *binary;
	struct die function;
	bool marks_statements;
	struct candidate *candidates;
	size_t count;
	ARRAY(struct instance) instances;
	struct flow flow;
};

enum {
	HAS_ROW = 1,	  /* the line has a row at this instruction */
	ENTERED_HERE = 2, /* another line's statement comes just before that row */
	LEAVES_LINE = 4,  /* another line's statement is the last one here */
	REACHED = 8,	  /* from outside the line */
};

static bool is_statement_of_file(const struct line_rows *rows, const struct line_row *row)
{
	return row->is_statement && !row->ends_sequence && row->file < rows->table->file_count &&
	       rows->is_wanted[row->file];
}

static bool is_declared_here(const struct function_lines *lines, const struct die *die)
{
	const struct line_row *row = lines->candidates->row;
	const char *path = die_path(die, DW_AT_decl_file),
		   *wanted = lines->rows->table->files[row->file].name;

	return path && !strcmp(basename(path), basename(wanted));
}

static void list_instances(struct function_lines *lines)
{
	struct die die = lines->function;
	int depth = 0;

	do {
		struct instance instance = { .die = die };

		if ((!depth || die.tag == DW_TAG_inlined_subroutine) && is_declared_here(lines, &die) &&
		    die_entry_address(&die, &instance.entry)) {
			instance.line = (u32)die_number(&die, DW_AT_decl_line, 0);
			array_push(&lines->instances, instance);
		}
	} while (die_walk(&die, &depth));
}

/* A statement without code of its own lies at the very end of its instance's addresses, or has none. */
static int closeness(const struct instance *instance, u64 address)
{
	int best = 0;

	for (struct address_list list = die_ranges(&instance->die); address_list_next(&list);)
		if (address >= list.start && address <= list.end)
			best = MAX(best, address < list.end ? 2 : 1);
	return instance->entry == address ? 3 : best;
}

/* Of those around the address, the one whose source begins last before the line. */
static const struct instance *find_owner(const struct function_lines *lines, u64 address)
{
	const struct instance *best = NULL;
	int best_closeness = 0;

	for (size_t i = 0; i < lines->instances.count; i++) {
		const struct instance *instance = &lines->instances.items[i];

		if (instance->line > lines->rows->line || (best && instance->line < best->line))
			continue;
		int its_closeness = closeness(instance, address);

		if (its_closeness &&
		    (!best || instance->line > best->line || its_closeness >= best_closeness)) {
			best = instance;
			best_closeness = its_closeness;
		}
	}
	return best;
}

static void read_flow(struct function_lines *lines)
{
	if (lines->flow.steps.count)
		return;
	for (struct address_list list = die_ranges(&lines->function); address_list_next(&list);)
		if (dwarf_cache_spend(lines->function.unit->file->cache,
				      MIN(list.end - list.start, UINT16_MAX)))
			flow_add(&lines->flow, binary_image(lines->binary), list.start, list.end);
	flow_finish(&lines->flow);
}

/* Whether a line is of the same source function as the one that is wanted, as far as the instances tell. */
static bool is_same_function(const struct function_lines *lines, u32 line)
{
	u32 low = MIN(line, lines->rows->line), high = MAX(line, lines->rows->line);

	for (size_t i = 0; i < lines->instances.count; i++)
		if (lines->instances.items[i].line > low && lines->instances.items[i].line <= high)
			return false;
	return true;
}

static void mark_rows(const struct function_lines *lines, const struct candidate *first, u8 *marks)
{
	const struct line_table *table = lines->rows->table;
	const struct candidate *next = first, *end = lines->candidates + lines->count;

	for (size_t i = 0; i < lines->flow.steps.count; i++) {
		u64 address = lines->flow.steps.items[i].address;

		for (const struct line_row *row = table->rows.items + line_table_first_from(table, address);
		     row < table->rows.items + table->rows.count && row->address == address; row++) {
			while (next < end &&
			       (next->row < row || next->owner != first->owner || next->is_done))
				next++;
			if (next < end && next->row == row)
				marks[i] = (marks[i] & ENTERED_HERE) |
					   (marks[i] & LEAVES_LINE ? ENTERED_HERE : 0) | HAS_ROW;
			else if (lines->marks_statements && is_statement_of_file(lines->rows, row) &&
				 row->line != lines->rows->line && is_same_function(lines, row->line))
				marks[i] |= LEAVES_LINE;
		}
	}
}

struct spread {
	const struct flow *flow;
	u8 *marks;
	ARRAY(size_t) pending;
	bool took_indirect;
};

static void reach(struct spread *spread, const struct flow_step *step)
{
	size_t index = step ? (size_t)(step - spread->flow->steps.items) : 0;

	if (!step || (spread->marks[index] & REACHED))
		return;
	spread->marks[index] |= REACHED;
	if (!(spread->marks[index] & HAS_ROW))
		array_push(&spread->pending, index);
}

/* The cases of a switch are the instructions that nothing else leads to. */
static void reach_cases(struct spread *spread)
{
	bool is_led_to = true;

	spread->took_indirect = true;
	for (size_t i = 0; i < spread->flow->steps.count; i++) {
		const struct flow_step *step = &spread->flow->steps.items[i];

		is_led_to |= step->is_target;
		if (!is_led_to && step->is_padding)
			continue;
		if (!is_led_to)
			reach(spread, step);
		is_led_to = step->falls_through;
	}
}

static void mark_reached(const struct function_lines *lines, u8 *marks)
{
	struct spread spread = { .flow = &lines->flow, .marks = marks };
	u64 entry;

	if (die_entry_address(&lines->function, &entry))
		reach(&spread, flow_at(&lines->flow, entry));
	for (size_t i = 0; i < lines->flow.steps.count; i++)
		if (marks[i] & LEAVES_LINE)
			array_push(&spread.pending, i);
	while (spread.pending.count) {
		const struct flow_step *step =
			&lines->flow.steps.items[spread.pending.items[--spread.pending.count]];

		if (step->falls_through)
			reach(&spread, flow_at(&lines->flow, step->address + step->size));
		reach(&spread, flow_at(&lines->flow, step->target));
		if (step->jumps_indirectly && !spread.took_indirect)
			reach_cases(&spread);
	}
	free(spread.pending.items);
}

static void add_place(const struct function_lines *lines, const struct candidate *candidate)
{
	struct place place = { .address = candidate->row->address };

	if (candidate->owner)
		place.instance = candidate->owner->die;
	array_push(&lines->places->list, place);
}

/* Where statements are marked, a line stands for its first: a for loop's line for its start. */
static size_t keep_first_statement(struct function_lines *lines, struct candidate *first)
{
	struct candidate *end = lines->candidates + lines->count;
	u16 column = UINT16_MAX;
	size_t count = 0;

	for (const struct candidate *other = first; other < end; other++)
		if (other->owner == first->owner)
			column = MIN(column, other->row->column);
	for (struct candidate *other = first; other < end; other++) {
		if (other->owner != first->owner)
			continue;
		other->is_done = lines->marks_statements && other->row->column != column;
		count += !other->is_done;
	}
	return count;
}

/* Where statements are not marked, an unrolled loop shows only as one column that comes again and again. */
static bool may_be_unrolled(const struct function_lines *lines, const struct candidate *first)
{
	const struct line_row *end = lines->rows->table->rows.items + lines->rows->table->rows.count;
	const struct die *owner = first->owner ? &first->owner->die : &lines->function;
	unsigned count = 0;

	for (const struct line_row *row = first->row; row < MIN(end, first->row + UNROLLED_ROWS_MAX); row++)
		count += row->line == first->row->line && row->file == first->row->file &&
			 row->column == first->row->column && die_covers(owner, row->address);
	return count > 2;
}

/* Decides on all the candidates that have the owner of `first`. */
static void choose_entries(struct function_lines *lines, struct candidate *first)
{
	const struct candidate *lowest = NULL, *kept = NULL;
	u8 *marks = NULL;

	if (keep_first_statement(lines, first) > 1) {
		read_flow(lines);
		marks = memory_new(lines->flow.steps.count + 1, 1);
		if (dwarf_cache_spend(lines->function.unit->file->cache, lines->flow.steps.count)) {
			mark_rows(lines, first, marks);
			mark_reached(lines, marks);
		}
	}
	for (struct candidate *other = first; other < lines->candidates + lines->count; other++) {
		if (other->owner != first->owner || other->is_done)
			continue;
		const struct flow_step *step = marks ? flow_at(&lines->flow, other->row->address) : NULL;

		other->is_done = true;
		lowest = lowest ? lowest : other;
		if (kept && kept->row->address == other->row->address)
			continue;
		if (step && (marks[step - lines->flow.steps.items] & (REACHED | ENTERED_HERE)))
			add_place(lines, kept = other);
		else if (!lines->marks_statements && lowest != other &&
			 other->row->column == lowest->row->column)
			lines->places->is_partial = true;
	}
	if (lowest && (!kept || kept == lowest) && !lines->marks_statements && may_be_unrolled(lines, lowest))
		lines->places->is_partial = true;
	if (lowest && !kept)
		add_place(lines, lowest);
	free(marks);
}

static void choose_in_function(struct function_lines *lines)
{
	list_instances(lines);
	for (size_t i = 0; i < lines->count; i++)
		lines->candidates[i].owner = find_owner(lines, lines->candidates[i].row->address);
	for (size_t i = 0; i < lines->count; i++)
		if (!lines->candidates[i].is_done)
			choose_entries(lines, &lines->candidates[i]);
	free(lines->instances.items);
	free(lines->flow.steps.items);
}

static int compare_candidates(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return ascending(a->function.offset, b->function.offset)
		       ?: ascending((uintptr_t)a->row, (uintptr_t)b->row);
}

/*
 * A marker has no code of its own, so another row follows at its address. gcc leaves markers out of
 * unoptimized code, and of some that it optimizes at link time, and nothing else tells.
 */
static bool marks_statements(struct unit *unit, const struct line_table *table)
{
	const struct line_row *rows = table->rows.items;
	size_t statements = 0, markers = 0;

	for (size_t i = 0; unit->is_by_gcc && i + 1 < table->rows.count; i++) {
		statements += rows[i].is_statement && !rows[i].ends_sequence;
		markers += rows[i].is_statement && !rows[i].ends_sequence &&
			   rows[i + 1].address == rows[i].address;
	}
	return 2 * markers > statements;
}

void statements_find(struct places *places, struct binary *binary, const struct line_rows *rows)
{
	const struct line_table *table = rows->table;
	ARRAY(struct candidate) all = { 0 };

	for (size_t i = 0; i < table->rows.count; i++) {
		struct candidate candidate = { .row = &table->rows.items[i] };
		u64 address = candidate.row->address;

		if (candidate.row->line != rows->line || !is_statement_of_file(rows, candidate.row) ||
		    !line_table_row_at(table, address))
			continue;
		if (debuginfo_function_at(binary_debuginfo(binary), address, &candidate.function))
			array_push(&all, candidate);
		else if (table->unit->language == DW_LANG_Mips_Assembler)
			array_push(&places->list, (struct place){ .address = address });
	}
	array_sort(&all, compare_candidates);
	for (size_t first = 0, end = 0; first < all.count; first = end) {
		while (end < all.count && die_is(&all.items[end].function, &all.items[first].function))
			end++;
		choose_in_function(&(struct function_lines){
			.rows = rows,
			.places = places,
			.binary = binary,
			.function = all.items[first].function,
			.marks_statements = marks_statements(all.items[first].function.unit, table),
			.candidates = all.items + first,
			.count = end - first,
		});
	}
	free(all.items);
}
