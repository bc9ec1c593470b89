#include "symbols/binary.h"

#include <errno.h>
#include <stdlib.h>

#include "symbols/debug_file.h"
#include "symbols/demangle.h"
#include "symbols/dwarf/debuginfo.h"
#include "symbols/go_table.h"
#include "symbols/safe_open.h"

enum binary_part {
	PART_DEBUG_FILE = 1,
	PART_SYMBOLS = 2,
	PART_DWARF = 4,
	PART_DOWNLOAD = 8,
	PART_EH_FRAME = 16,
	PART_DEBUG_FRAME = 32,
	PART_GO_TABLE = 64,
};

struct binary {
	char *root, *path;
	unsigned tried; /* parts */
	bool skips_lines;
	struct image *image, *debug, *mini, *shared;
	struct image *downloaded; /* it counts once its shared file is settled too */
	bool has_download;
	struct symbols symbols;
	struct debuginfo *debuginfo;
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
	debuginfo_free(binary->debuginfo);
	symbols_free(&binary->symbols);
	image_free(binary->image);
	image_free(binary->debug);
	image_free(binary->downloaded);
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
	binary->skips_lines = true;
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
	if (must_read(binary, PART_DEBUG_FILE) && !image_has_dwarf(binary->image))
		binary->debug = debug_file_find(binary->image, binary->root, binary->path);
	return binary->has_download ? binary->downloaded : binary->debug ? binary->debug : binary->image;
}

/* Returns whether that is settled. */
static bool download_shared(struct binary *binary, const struct image *described, enum patience patience)
{
	char id[BUILD_ID_TEXT_SZ];
	bool is_pending = false;

	if (!binary->shared && !(binary->shared = debug_file_find_shared(described, binary->root)) &&
	    debug_file_shared_id(described, id))
		binary->shared = downloads_get(id, binary->path, patience, &is_pending);
	return !is_pending;
}

bool binary_download(struct binary *binary, enum patience patience)
{
	bool is_pending = false;

	if (binary->tried & PART_DOWNLOAD)
		return false;
	if (!binary->downloaded && downloads_are_on() && !image_has_dwarf(described_by(binary)))
		binary->downloaded =
			downloads_get(binary->image->build_id, binary->path, patience, &is_pending);
	if (is_pending || (binary->downloaded && !download_shared(binary, binary->downloaded, patience)))
		return false;
	binary->tried |= PART_DOWNLOAD;
	if (!binary->downloaded)
		return false;
	binary->has_download = true;
	binary->tried &= ~(PART_SYMBOLS | PART_DWARF | (binary->debug_frame ? 0 : PART_DEBUG_FRAME));
	return true;
}

const struct symbols *binary_symbols(struct binary *binary)
{
	if (!must_read(binary, PART_SYMBOLS))
		return &binary->symbols;
	symbols_add_tables(&binary->symbols, binary->image);
	symbols_add_stubs(&binary->symbols, binary->image);
	if (described_by(binary) != binary->image)
		symbols_add_tables(&binary->symbols, described_by(binary));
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

struct debuginfo *binary_debuginfo(struct binary *binary)
{
	if (!must_read(binary, PART_DWARF))
		return binary->debuginfo;
	struct image *image = described_by(binary);

	if (!binary->shared)
		binary->shared = debug_file_find_shared(image, binary->root);
	binary->debuginfo = debuginfo_new(image, binary->shared, binary->root, binary->path);
	return binary->debuginfo;
}

static struct cfi *eh_frame_of(struct binary *binary)
{
	if (must_read(binary, PART_EH_FRAME))
		binary->eh_frame = cfi_new(binary->image);
	return binary->eh_frame;
}

static struct cfi *debug_frame_of(struct binary *binary)
{
	if (must_read(binary, PART_DEBUG_FRAME))
		binary->debug_frame = cfi_from_dwarf(described_by(binary));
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

size_t binary_lines_at(struct binary *binary, u64 address, struct source_place places[INLINED_DEPTH_MAX])
{
	size_t count = go_table_lines(go_table_of(binary), address, places);

	if (count || binary->skips_lines || !binary_debuginfo(binary))
		return count;
	return source_lines_at(binary->debuginfo, address, places);
}

const struct unwind_rule *binary_rule_at(struct binary *binary, u64 address, struct arena *arena)
{
	const struct unwind_rule *rule = go_table_rule(go_table_of(binary), address, arena);
	u64 start, end;

	/* Go's DWARF is made from its table, and knows no better. */
	if (rule || go_table_function(binary->go_table, address, &start, &end))
		return rule;
	rule = cfi_rule(eh_frame_of(binary), address, arena);
	return rule ? rule : cfi_rule(debug_frame_of(binary), address, arena);
}
