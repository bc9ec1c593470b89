/*
 * V8 makes its constants by searching its own source, and each release loses some. Those follow from others.
 */
#include "runtimes/v8/layout.h"

#include <stddef.h>

#include "symbols/exports.h"

#define PREFIX "v8dbg_"
#define OLDEST_MAJOR 10
#define WORD_SZ 8

struct constants {
	struct v8_layout layout;
	s32 type_trusted_bytes, shared_flags;
	s32 tagged_sz, code_wrapper, bytecode_wrapper;
};

#define ROW(member, start) \
	{ \
		offsetof(struct constants, member), start \
	}

/* By how a name starts: the rest is a type, which changes often. */
static const struct {
	size_t member;
	const char *start;
} rows[] = {
	ROW(tagged_sz, "TaggedSize"),
	ROW(code_wrapper, "class_Code__wrapper__"),
	ROW(bytecode_wrapper, "class_BytecodeArray__wrapper__"),
	ROW(type_trusted_bytes, "type_TrustedByteArray__"),
	ROW(layout.type_positions, "type_ByteArray__"),
	ROW(layout.type_code, "type_Code__"),
	ROW(layout.type_stream, "type_InstructionStream__"),
	ROW(layout.type_shared, "type_SharedFunctionInfo__"),
	ROW(layout.type_scope, "type_ScopeInfo__"),
	ROW(layout.type_script, "type_Script__"),
	ROW(layout.type_interpreter_data, "type_InterpreterData__"),
	ROW(layout.function_shared, "class_JSFunction__shared__"),
	ROW(shared_flags, "class_SharedFunctionInfo__flags__"),
	ROW(layout.shared_name, "class_SharedFunctionInfo__name_or_scope_info__"),
	ROW(layout.shared_script, "class_SharedFunctionInfo__script_"),
	ROW(layout.script_source, "class_Script__source__"),
	ROW(layout.script_name, "class_Script__name__"),
	ROW(layout.scope_variables, "scopeinfo_idx_first_vars"),
	ROW(layout.bytecode_data, "class_BytecodeArray__data__"),
	ROW(layout.code_positions, "class_Code__source_position_table__"),
	ROW(layout.code_stream, "class_Code__instruction_stream__"),
	ROW(layout.code_start, "class_Code__instruction_start__"),
	ROW(layout.code_size, "class_Code__instruction_size__"),
	ROW(layout.code_flags, "class_Code__flags__"),
	ROW(layout.kind_baseline, "CodeKindBaseline"),
	ROW(layout.deopt_literals, "DeoptimizationDataLiteralArrayIndex"),
	ROW(layout.deopt_shared, "DeoptimizationDataSharedFunctionInfoIndex"),
	ROW(layout.deopt_wrapped_shared, "DeoptimizationDataWrappedSharedFunctionInfoIndex"),
	ROW(layout.deopt_wrapped_shared, "DeoptimizationDataSharedFunctionInfoWrapperIndex"),
	ROW(layout.deopt_inlinings, "DeoptimizationDataInliningPositionsIndex"),
};

static void take_constant(struct constants *found, const struct image *image, const char *name, u64 address)
{
	u64 offset;

	if (!strcmp(name, "TaggedSizeLog2") || !image_offset_of(image, address, &offset))
		return;
	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!strncmp(name, rows[i].start, strlen(rows[i].start)))
			image_read(image, offset, (char *)found + rows[i].member, sizeof(s32));
}

/* In one pass: Node exports some 100,000 symbols. */
static void read_constants(struct constants *found, const struct image *image)
{
	GElf_Shdr header;
	Elf_Scn *section = image_section(image, ".dynsym", &header);
	Elf_Data *table = section ? elf_getdata(section, NULL) : NULL;
	GElf_Sym symbol;

	for (int i = 0; table && gelf_getsym(table, i, &symbol); i++) {
		const char *name = symbol.st_size == sizeof(s32)
					   ? image_text(image, header.sh_link, symbol.st_name)
					   : NULL;

		if (name && !strncmp(name, PREFIX, strlen(PREFIX)))
			take_constant(found, image, name + strlen(PREFIX), symbol.st_value);
	}
	export_read(image, "_ZN2v88internal7Version6major_E", 0, &found->layout.major, sizeof(s32));
}

static void derive_code(struct v8_layout *layout, s32 wrapper)
{
	if (!layout->code_positions)
		layout->code_positions = wrapper ? wrapper - WORD_SZ : layout->code_size - 2 * WORD_SZ;
	if (layout->code_size)
		return;
	/* 11.3, of Node 20 */
	layout->code_stream = layout->code_positions + WORD_SZ;
	layout->code_start = layout->code_stream + WORD_SZ;
	layout->code_flags = layout->code_start + WORD_SZ;
	layout->code_size = layout->code_flags + WORD_SZ;
}

bool v8_layout_read(struct v8_layout *layout, const struct image *image)
{
	/* The indexes are those of 10.2, which has no constants for them. */
	struct constants found = { .layout = {
					   .deopt_literals = 2, .deopt_shared = 6, .deopt_inlinings = 7 } };

	read_constants(&found, image);
	*layout = found.layout;
	layout->shared_number = found.shared_flags + (s32)sizeof(s32);
	derive_code(layout, found.code_wrapper);
	layout->bytecode_positions = found.bytecode_wrapper ? found.bytecode_wrapper + WORD_SZ : 4 * WORD_SZ;
	if (found.type_trusted_bytes)
		layout->type_positions = found.type_trusted_bytes;
	/* Its constant is rounded up to a word. */
	if (layout->major == OLDEST_MAJOR)
		layout->bytecode_data -= 2;
	return layout->major >= OLDEST_MAJOR && found.tagged_sz == WORD_SZ && layout->type_code &&
	       layout->type_shared && layout->type_scope && layout->type_script && layout->function_shared &&
	       layout->shared_name && layout->shared_script && found.shared_flags &&
	       layout->code_positions > 0 && layout->code_flags;
}
