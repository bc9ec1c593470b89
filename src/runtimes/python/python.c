#include <stdio.h>

#include "runtimes/common/runtime.h"
#include "runtimes/python/debug_offsets.h"
#include "symbols/exports.h"

#define LOOP "_PyEval_EvalFrameDefault"
#define NO_LINE (-128)

_Static_assert(sizeof(struct python_layout) <= WALK_LAYOUT_WORDS * sizeof(s32), "it must fit the map");

/* The forms of an entry in co_linetable. Those below FORM_SAME_LINE stay on the line too. */
enum {
	FORM_SAME_LINE = 10, /* 11 and 12 go on by one line and by two */
	FORM_NO_COLUMNS = 13,
	FORM_LONG,
	FORM_NO_PLACE,
};

/* As in Py_Version, which came with 3.11. Earlier ones are told by what they added. */
static u32 find_version(const struct image *image, u64 root)
{
	u32 version = python_offsets_version(image, root);
	GElf_Sym symbol;

	if (version || symbol_read(image, "Py_Version", 0, &version, sizeof(version)))
		return version;
	if (symbol_find(image, "Py_NewRef", &symbol))
		return 0x030a0000;
	return symbol_find(image, "PyCMethod_New", &symbol) ? 0x03090000 : 0;
}

/* The size of a code object tells builds with traced references, and the like, from others. */
static bool is_standard(const struct image *image, const struct python_layout *offsets)
{
	u64 code_sz = 0;

	symbol_read(image, "PyCode_Type", (u64)offsets->type_size, &code_sz, sizeof(code_sz));
	return code_sz == (u64)offsets->code_sz;
}

/* A program that has the interpreter linked in need not export it, but from 3.10 on has a section for it. */
static bool python_recognise(const struct image *image, struct runtime_build *build)
{
	struct python_layout offsets;
	GElf_Shdr section = { 0 };
	GElf_Sym symbol;

	if (!image_section(image, ".PyRuntime", &section) && !export_find(image, LOOP, &symbol) &&
	    !export_find(image, "PyEval_EvalFrameEx", &symbol))
		return false;
	build->root = symbol_find(image, "_PyRuntime", &symbol) ? symbol.st_value : section.sh_addr;
	u32 version = find_version(image, build->root), major = version >> 24, minor = (u8)(version >> 16);
	const struct versioned_layout *row = layout_find(python_layouts, major, minor);

	if (row && is_standard(image, row->offsets))
		runtime_build_use(build, row);
	else if (!row && python_offsets_read(image, build->root, &offsets))
		runtime_build_use(build, &(struct versioned_layout){ .minor = minor,
								     .offsets = &offsets,
								     .size = sizeof(offsets) });
	if (version)
		(void)snprintf(build->version, sizeof(build->version), "%u.%u%s", major, minor,
			       row && !build->has_layout ? " with unusual objects" : "");
	else
		(void)snprintf(build->version, sizeof(build->version),
			       section.sh_addr ? "without its symbols" : "before 3.9");
	return true;
}

/* Six bits to a byte, the lowest first; the number's lowest bit is its sign. */
static u32 take_line_step(struct cursor *table)
{
	u32 number = 0;

	for (unsigned shift = 0, byte = 64; (byte & 64) && shift < 32; shift += 6) {
		byte = cursor_u8(table);
		number |= (byte & 63) << shift;
	}
	return number & 1 ? -(number >> 1) : number >> 1;
}

/*
 * Only the first byte of an entry has its top bit set. It holds the form, and how many instructions it
 * covers.
 */
static u32 find_location(struct cursor table, u32 line, u32 instruction)
{
	for (u64 covered = 0; cursor_left(&table);) {
		u8 byte = cursor_u8(&table), form = (byte >> 3) & 15;

		if (byte < 0x80)
			continue;
		if (form == FORM_NO_COLUMNS || form == FORM_LONG)
			line += take_line_step(&table);
		else if (form > FORM_SAME_LINE && form < FORM_NO_COLUMNS)
			line += form - FORM_SAME_LINE;
		covered += (byte & 7U) + 1;
		if (covered > instruction)
			return form == FORM_NO_PLACE || cursor_overran(&table) ? 0 : line;
	}
	return 0;
}

/*
 * Pairs of steps: in bytes of code, and in lines. 3.9 takes the second behind those bytes, and 3.10 before.
 */
static u32 find_in_pairs(struct cursor table, u32 line, s64 offset, bool is_3_9)
{
	for (s64 covered = 0; offset >= 0 && cursor_left(&table);) {
		covered += cursor_u8(&table);
		int step = (cursor_u8(&table) ^ 0x80) - 0x80; /* it has a sign */
		bool has_line = is_3_9 || step != NO_LINE;

		if (is_3_9 && covered > offset)
			break;
		line += has_line ? (u32)step : 0;
		if (covered > offset)
			return has_line ? line : 0;
	}
	return is_3_9 || offset < 0 ? line : 0;
}

static u32 python_find_line(u32 minor, struct cursor table, u32 line, u32 instruction)
{
	if (minor > 10)
		return find_location(table, line, instruction);
	return find_in_pairs(table, line, (s64)(s32)instruction * (minor == 10 ? 2 : 1), minor < 10);
}

const struct runtime python_runtime = {
	.kind = RUNTIME_PYTHON,
	.walker = WALKER_PYTHON,
	.title = "CPython",
	.name = "cpython",
	.layouts = python_layouts,
	.versions = "3.13 and later",
	.recognise = python_recognise,
	.loops = { LOOP },
	.find_line = python_find_line,
};
