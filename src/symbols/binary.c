#include "symbols/binary.h"

#include <errno.h>
#include <stdlib.h>

#include "symbols/debug_file.h"
#include "symbols/demangle.h"
#include "symbols/go_table.h"
#include "symbols/safe_open.h"

enum binary_part {
	PART_DEBUG_FILE = 1,
	PART_SYMBOLS = 2,
	PART_DWARF = 4,
	PART_LINES = 8,
	PART_EH_FRAME = 16,
	PART_DEBUG_FRAME = 32,
	PART_GO_TABLE = 64,
};

struct binary {
	char *root, *path;
	unsigned tried; /* parts */
	struct image *image, *debug, *mini, *shared;
	struct symbols symbols;
	Dwarf *dwarf, *shared_dwarf;
	struct source_lines *lines;
	struct cfi *eh_frame, *debug_frame;
	struct go_table *go_table;
};

struct binary *binary_new(struct image *image, const char *root, const char *path)
{
	struct binary *binary = image ? NEW(struct binary) : NULL;

	if (binary)
		*binary = (struct binary){ .root = root ? memory_format("%s", root) : NULL,
					   .path = memory_format("%s", path),
					   .image = image };
	return binary;
}

struct binary *binary_open(const char *root, const char *path, struct error *err)
{
	int fd = safe_open(root, path), error = fd < 0 ? errno : ENOEXEC;
	struct binary *binary = binary_new(image_new(fd), root, path);

	if (!binary && error == ENOEXEC)
		error_fill(err, ERROR_FAILURE, "%s is no ELF file; name a program or a library", path);
	else if (!binary)
		error_fill(err, ERROR_FAILURE, "cannot read %s: %s; check the path", path, strerror(error));
	return binary;
}

void binary_free(struct binary *binary)
{
	if (!binary)
		return;
	go_table_free(binary->go_table);
	cfi_free(binary->eh_frame);
	cfi_free(binary->debug_frame);
	source_lines_free(binary->lines);
	dwarf_end(binary->dwarf);
	dwarf_end(binary->shared_dwarf);
	symbols_free(&binary->symbols);
	image_free(binary->image);
	image_free(binary->debug);
	image_free(binary->mini);
	image_free(binary->shared);
	free(binary->root);
	free(binary->path);
	free(binary);
}

const struct image *binary_image(const struct binary *binary)
{
	return binary->image;
}

void binary_skip_lines(struct binary *binary)
{
	binary->tried |= PART_LINES;
}

/* True once for each part, unless the file has been overwritten meanwhile. */
static bool must_read(struct binary *binary, enum binary_part part)
{
	bool first = !(binary->tried & part);

	binary->tried |= part;
	return first && !image_has_changed(binary->image);
}

/* The file that has the DWARF, if any has. */
static struct image *described_by(struct binary *binary)
{
	if (must_read(binary, PART_DEBUG_FILE) && !image_section(binary->image, ".debug_info", NULL))
		binary->debug = debug_file_find(binary->image, binary->root, binary->path);
	return binary->debug ? binary->debug : binary->image;
}

const struct symbols *binary_symbols(struct binary *binary)
{
	if (!must_read(binary, PART_SYMBOLS))
		return &binary->symbols;
	symbols_add_tables(&binary->symbols, binary->image);
	symbols_add_stubs(&binary->symbols, binary->image);
	if (described_by(binary) != binary->image)
		symbols_add_tables(&binary->symbols, binary->debug);
	else if ((binary->mini = debug_file_unpack(binary->image)))
		symbols_add_tables(&binary->symbols, binary->mini);
	symbols_sort(&binary->symbols);
	return &binary->symbols;
}

const struct symbol *binary_next_named(struct binary *binary, const char *name, size_t *at)
{
	const struct symbols *symbols = binary_symbols(binary);
	const struct symbol *found = NULL;
	struct buffer plain = { 0 };

	for (; *at < symbols->list.count; ++*at) {
		const struct symbol *symbol = &symbols->list.items[*at];

		if (found && symbol->address != found->address)
			break;
		plain.size = 0;
		demangle(&plain, symbol->name);
		if (symbol->kind != SYMBOL_STUB &&
		    (!strcmp(symbol->name, name) || !strcmp(buffer_text(&plain), name)))
			found = symbol;
	}
	buffer_free(&plain);
	return found;
}

static Dwarf *begin_dwarf(struct image *image)
{
	/* libdw would read and unpack the first four for nothing, and open any path that the last names. */
	static const char *const unwanted[] = { ".debug_loc", ".debug_loclists", ".debug_macro",
						".debug_macinfo", ".gnu_debugaltlink" };

	for (size_t i = 0; i < COUNT_OF(unwanted); i++)
		image_hide_section(image, unwanted[i]);
	return dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
}

static Dwarf *dwarf_of(struct binary *binary)
{
	if (!must_read(binary, PART_DWARF))
		return binary->dwarf;
	struct image *image = described_by(binary);

	binary->shared = debug_file_find_shared(image, binary->root);
	binary->dwarf = begin_dwarf(image);
	if (binary->dwarf && binary->shared && (binary->shared_dwarf = begin_dwarf(binary->shared)))
		dwarf_setalt(binary->dwarf, binary->shared_dwarf);
	return binary->dwarf;
}

static struct cfi *eh_frame_of(struct binary *binary)
{
	if (must_read(binary, PART_EH_FRAME))
		binary->eh_frame = cfi_new(binary->image);
	return binary->eh_frame;
}

static struct cfi *debug_frame_of(struct binary *binary)
{
	if (must_read(binary, PART_DEBUG_FRAME) &&
	    image_section(described_by(binary), ".debug_frame", NULL) && dwarf_of(binary))
		binary->debug_frame = cfi_from_dwarf(described_by(binary), binary->dwarf);
	return binary->debug_frame;
}

static struct go_table *go_table_of(struct binary *binary)
{
	if (must_read(binary, PART_GO_TABLE))
		binary->go_table = go_table_new(binary->image);
	return binary->go_table;
}

bool binary_function_at(struct binary *binary, u64 address, struct function *function)
{
	function->name = go_table_function(go_table_of(binary), address, &function->start, &function->end);
	function->runtime = "go";
	if (function->name)
		return true;
	const struct symbols *symbols = binary_symbols(binary);
	const struct symbol *symbol = symbols_at(symbols, address);

	if (symbol && symbol->size) {
		*function = (struct function){ .name = symbol->name,
					       .start = symbol->address,
					       .end = symbol->address + symbol->size };
		return true;
	}
	*function = (struct function){ .name = NULL, .start = address, .end = address + 1 };
	bool bounded = cfi_function(eh_frame_of(binary), address, &function->start, &function->end) ||
		       cfi_function(debug_frame_of(binary), address, &function->start, &function->end);

	symbol = symbols_at(symbols, function->start);
	if (symbol && !symbol->size)
		function->name = symbol->name;
	return bounded || function->name;
}

static struct source_lines *lines_of(struct binary *binary)
{
	if (must_read(binary, PART_LINES) && dwarf_of(binary))
		binary->lines = source_lines_new(binary->dwarf);
	return binary->lines;
}

size_t binary_lines_at(struct binary *binary, u64 address, struct source_place places[INLINED_DEPTH_MAX])
{
	size_t count = go_table_lines(go_table_of(binary), address, places);

	return !count && lines_of(binary) ? source_lines_at(binary->lines, address, places) : count;
}

bool binary_describe_function(struct binary *binary, u64 address, Dwarf_Die *function)
{
	return lines_of(binary) && source_lines_function(binary->lines, address, function);
}

const struct unwind_rule *binary_rule_at(struct binary *binary, u64 address, struct arena *arena)
{
	const struct unwind_rule *rule = go_table_rule(go_table_of(binary), address, arena);

	rule = rule ? rule : cfi_rule(eh_frame_of(binary), address, arena);
	return rule ? rule : cfi_rule(debug_frame_of(binary), address, arena);
}
