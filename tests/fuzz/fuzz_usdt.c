/* An ELF file's USDT notes and their operands; other input is taken as the notes alone, and as operands. */
#include "fuzz.h"
#include "probe/usdt.h"

/* The kernel side indexes registers and sizes its reads by these. */
static void check(const struct operand *operands, size_t count)
{
	for (const struct operand *operand = operands; operand < operands + count; operand++) {
		fuzz_require(operand->size <= 8 && __builtin_popcount(operand->size) == 1);
		fuzz_require(!operand->base || operand_register_word(operand->base) < ARCH_REGS_WORDS);
		fuzz_require(!operand->index || operand_register_word(operand->index) < ARCH_REGS_WORDS);
		fuzz_require(!operand->readable ||
			     (operand->scale <= 8 && __builtin_popcount(operand->scale) == 1));
	}
}

static bool find_symbol(void *context, const char *name, bool thread_local, s64 *value)
{
	*value = thread_local ? INT64_MIN : INT64_MAX;
	return strlen(name) > 1;
}

static void read_operands(const char *text)
{
	struct operand operands[USDT_ARGS_MAX];
	size_t count =
		operands_parse(text, &(struct operand_place){ .address = 4096, .find_symbol = find_symbol },
			       operands, USDT_ARGS_MAX);

	check(operands, MIN(count, USDT_ARGS_MAX));
}

static void read_notes(struct cursor notes, u64 base, struct binary *binary)
{
	const char *start = (const char *)notes.at, *end = (const char *)notes.end;
	struct operand operands[USDT_ARGS_MAX];
	struct usdt_site site;

	while (usdt_next(&notes, base, &site)) {
		fuzz_require(start < site.provider && site.operands + strlen(site.operands) < end);
		if (binary)
			check(operands, usdt_operands(binary, &site, operands));
		else
			read_operands(site.operands);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct binary *binary = binary_new(image_from_bytes(data, size), NULL, "input");
	char *text = fuzz_text(data, size);
	u64 base = 0;
	struct cursor notes = binary ? usdt_notes(binary_image(binary), &base) : cursor_over(data, size);

	read_notes(notes, base, binary);
	read_operands(text);
	free(text);
	binary_free(binary);
	return 0;
}
