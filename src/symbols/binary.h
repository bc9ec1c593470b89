/*
 * A program or library, with all that describes it: symbol tables, its debug file, MiniDebugInfo, unwind
 * tables and DWARF. Each is read when it is first needed. Addresses are those that the file was linked for;
 * image.h turns them into offsets and back.
 */
#pragma once

#include "base/error.h"
#include "symbols/cfi.h"
#include "symbols/downloads.h"
#include "symbols/source_lines.h"
#include "symbols/symbol.h"

/* `path` is as seen from the directory `root`, such as /proc/PID/root, or from our own if that is NULL. */
struct binary *binary_open(const char *root, const char *path, struct error *err);
/* Takes over `image`, and returns NULL if that is. `root` and `path` say where to look for debug files. */
struct binary *binary_new(struct image *image, const char *root, const char *path);
void binary_free(struct binary *binary);
const struct image *binary_image(const struct binary *binary);
/* Keeps binary_lines_at() from reading DWARF, which can take more memory than all the rest. */
void binary_skip_lines(struct binary *binary);
/*
 * Asks debuginfod for the DWARF, if none is at hand. True if that has just arrived: binary_symbols() has then
 * changed, though no name has moved. It is cheap to call again.
 */
bool binary_download(struct binary *binary, enum patience patience);

/* Every symbol, sorted by address. */
const struct symbols *binary_symbols(struct binary *binary);
/*
 * Each symbol, stubs aside, whose name is `name`, mangled or as demangle() gives it; one for each address:
 * for (size_t at = 0; (symbol = binary_next_named(binary, name, &at));)
 */
const struct symbol *binary_next_named(struct binary *binary, const char *name, size_t *at);

struct function {
	const char *name; /* as in the file, or NULL */
	u64 start, end;
	const char *runtime; /* as in struct frame */
};

/* The function that holds `address`, by its symbol or else its unwind table; never a neighbour. */
bool binary_function_at(struct binary *binary, u64 address, struct function *function);
/* As source_lines_at(). */
size_t binary_lines_at(struct binary *binary, u64 address, struct source_place places[INLINED_DEPTH_MAX]);
/* NULL if it has no DWARF. */
struct debuginfo *binary_debuginfo(struct binary *binary);
/* As cfi_rule(). */
const struct unwind_rule *binary_rule_at(struct binary *binary, u64 address, struct arena *arena);
