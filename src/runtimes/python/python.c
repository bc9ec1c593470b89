#include <stdio.h>

#include "runtimes/common/runtime.h"
#include "runtimes/python/layout.h"
#include "symbols/exports.h"

#define LOOP "_PyEval_EvalFrameDefault"
#define TYPE_BASIC_SIZE_AT 32

/* The forms of an entry in co_linetable. Those below FORM_SAME_LINE stay on the line too. */
enum {
	FORM_SAME_LINE = 10, /* 11 and 12 go on by one line and by two */
	FORM_NO_COLUMNS = 13,
	FORM_LONG,
	FORM_NO_PLACE,
};

static bool python_recognise(const struct image *image, struct runtime_build *build)
{
	GElf_Sym loop, state, type;
	u64 code_sz = 0;
	u32 version;

	if (!export_find(image, LOOP, &loop) && !export_find(image, "PyEval_EvalFrameEx", &loop))
		return false;
	if (!export_read(image, "Py_Version", 0, &version, sizeof(version))) {
		(void)snprintf(build->version, sizeof(build->version), "before 3.11");
		return true;
	}
	const struct versioned_layout *layout =
		layout_find(python_layouts, version >> 24, (version >> 16) & 0xff);

	/* The size of a code object tells builds without the GIL, or with traced references, from others. */
	export_read(image, "PyCode_Type", TYPE_BASIC_SIZE_AT, &code_sz, sizeof(code_sz));
	const struct python_layout *offsets = layout ? layout->offsets : NULL;
	bool is_standard = !offsets || code_sz == (u64)offsets->code_instructions;

	(void)snprintf(build->version, sizeof(build->version), "%u.%u.%u%s", version >> 24,
		       (version >> 16) & 0xff, (version >> 8) & 0xff,
		       is_standard ? "" : " with unusual objects");
	if (is_standard && export_find(image, "_PyRuntime", &state) &&
	    export_find(image, "PyCode_Type", &type)) {
		build->layout = layout;
		build->root = state.st_value;
		build->check = type.st_value;
	}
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

/* Only the first byte of an entry has its top bit set. It holds the form, and how many instructions it
 * covers. */
static u32 python_find_line(struct cursor table, u32 line, u32 instruction)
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

const struct runtime python_runtime = {
	.kind = RUNTIME_PYTHON,
	.walker = WALKER_PYTHON,
	.title = "CPython",
	.name = "cpython",
	.layouts = python_layouts,
	.recognise = python_recognise,
	.loops = { LOOP },
	.find_line = python_find_line,
};
