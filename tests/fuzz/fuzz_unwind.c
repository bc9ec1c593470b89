/* An ELF file as a target maps it: stacks are unwound by its rules and named by its symbols and DWARF. */
#include "fuzz.h"
#include "probe/exits.h"
#include "unwind/frame_walk.h"

#define PID 1
#define CODE_AT 0x400000
#define STACK_AT 0x700000
#define STACK_WORDS 256
#define DEPTH_MAX 16
#define PLACES 24

/* Each word is an address in the code or, as a saved frame pointer is, further up the stack. */
static void walk_from(const struct address_space *space, const struct image *image, const u64 places[PLACES],
		      size_t first)
{
	u64 words[STACK_WORDS], saved[ARCH_DWARF_REGISTERS], addresses[DEPTH_MAX];
	struct raw_stack raw = { .parts = { { STACK_AT, cursor_over(words, sizeof(words)) } } };
	bool whole;

	for (size_t i = 0; i < STACK_WORDS; i++)
		words[i] = i % 3 ? CODE_AT + places[(first + i) % PLACES] : STACK_AT + 8 * (i + 3);
	for (size_t i = 0; i < COUNT_OF(saved); i++)
		saved[i] = STACK_AT + 8 * (first + COUNT_OF(saved) - i);
	registers_from_perf(&raw.registers, ARCH_PERF_REGS, cursor_over(saved, sizeof(saved)),
			    image_word_sz(image) == 4);
	registers_set(&raw.registers, raw.registers.pc, CODE_AT + places[first]);
	size_t count = unwind(space, &raw, addresses, DEPTH_MAX, &whole), frame_count;

	fuzz_require(count <= DEPTH_MAX);
	for (size_t i = 0; i < count; i++) {
		const struct mapping *mapping = address_space_find(space, addresses[i]);

		if (mapping)
			fuzz_require(mapped_file_frames(mapping->file, mapping_offset(mapping, addresses[i]),
							&frame_count) &&
				     frame_count);
	}
}

/* What a uprobe asks of a function. */
static void plan_probe(struct binary *binary, u64 offset)
{
	struct function_code code = { 0 };
	struct function function;
	u64 address;

	if (image_address_of(binary_image(binary), offset, &address) &&
	    binary_function_at(binary, address, &function))
		exits_find(binary, function.start, &code);
	exits_free(&code);
}

static void examine(const struct address_space *space, struct binary *binary)
{
	const struct image *image = binary_image(binary);
	u64 places[PLACES];

	for (size_t i = 0; i < PLACES; i++) {
		GElf_Shdr code;

		if (!image_section(image, i < 4 ? ".plt" : ".text", &code))
			code = (GElf_Shdr){ .sh_size = (u64)image->st.st_size };
		places[i] = code.sh_offset + code.sh_size / PLACES * i;
	}
	for (size_t i = 0; i < PLACES; i++)
		walk_from(space, image, places, i);
	for (size_t i = 0; i < PLACES; i += 6)
		plan_probe(binary, places[i]);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = fuzz_file(data, size);
	char *path = memory_format("/proc/self/fd/%d", fd);
	struct address_spaces *spaces = address_spaces_new(NULL);

	address_spaces_map(spaces, PID, CODE_AT, size + 1, 0, &(struct file_request){ .path = path });
	const struct address_space *space = address_spaces_get(spaces, PID);
	struct binary *binary = mapped_file_binary(address_space_find(space, CODE_AT)->file);

	if (binary)
		examine(space, binary);
	address_spaces_free(spaces);
	free(path);
	close(fd);
	return 0;
}
