#include "probe/exits.h"

#include <stdlib.h>

#include "probe/convention.h"
#include "probe/sweep.h"

#define PART_SZ_MAX ((u64)16 << 20)
#define TAIL_CALLS_MAX 16 /* parts, beyond which only cold code is followed */
#define PARTS_MAX 64
#define ENTRY_SLIDE_MAX 64
#define STEPS_MAX 20000

struct exit_finder {
	struct binary *binary;
	struct function_code *code;
	long steps_left; /* parts that fail are tried again by each jump to them */
	struct arena rules;
};

static size_t read_code(const struct exit_finder *finder, u64 address, u8 *bytes, size_t size)
{
	const struct image *image = binary_image(finder->binary);
	u64 offset;

	return image_offset_of(image, address, &offset) ? image_read(image, offset, bytes, size) : 0;
}

/* Whether the unwind table says that the function has a frame here. */
static bool has_frame(struct exit_finder *finder, u64 address)
{
	const struct unwind_rule *rule = binary_rule_at(finder->binary, address, &finder->rules);

	return rule && !rule->frame.op_count &&
	       (operand_register_from_dwarf(rule->frame.number) != convention.sp_register ||
		rule->frame.offset != convention.entry_sp_sz);
}

static bool may_be_tail_call(struct exit_finder *finder, const struct sweep_jump *jump)
{
	return jump->is_frameless || !has_frame(finder, jump->exit.address);
}

static bool holds(const struct function *part, u64 address)
{
	return address >= part->start && address < part->end;
}

static const char *add_part(struct exit_finder *finder, struct function part);

static bool is_stub(const struct exit_finder *finder, u64 address)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		if (image_is_in_section(binary_image(finder->binary), sections[i], address, UINT64_MAX))
			return true;
	return false;
}

static const char *add_jump(struct function_code *code, struct code_exit exit)
{
	array_push(&code->exits, exit);
	return exit.taken ? NULL : SWEEP_EXIT_REFUSED;
}

static const char *follow(struct exit_finder *finder, struct sweep_jump jump)
{
	struct function_code *code = finder->code;
	u64 start = code->parts.items->start;
	struct function part;

	if (jump.is_indirect)
		return may_be_tail_call(finder, &jump) ? add_jump(code, jump.exit) : NULL;
	if (jump.target >= start && jump.target <= code->entry) {
		/* From another function it is a new call. */
		jump.exit.kind = jump.exit.part_start == start ? EXIT_AGAIN : EXIT_LEAVE;
		return add_jump(code, jump.exit);
	}
	for (size_t i = 0; i < code->parts.count; i++)
		if (holds(&code->parts.items[i], jump.target))
			return NULL;
	bool is_cold = !may_be_tail_call(finder, &jump);

	if (code->parts.count < (is_cold ? PARTS_MAX : TAIL_CALLS_MAX) && !is_stub(finder, jump.target) &&
	    binary_function_at(finder->binary, jump.target, &part) && !add_part(finder, part))
		return NULL;
	return is_cold ? "it jumps to code that cannot be followed" : add_jump(code, jump.exit);
}

static const char *add_swept(struct exit_finder *finder, struct sweep *sweep)
{
	struct function_code *code = finder->code;
	const char *problem = NULL;

	for (size_t i = 0; i < sweep->returns.count; i++) {
		struct code_exit *exit = &sweep->returns.items[i];

		exit->kind = EXIT_RETURN;
		exit->taken = UINT32_MAX;
		exit->part_start = sweep->part.start;
		array_push(&code->exits, *exit);
	}
	for (size_t i = 0; !problem && i < sweep->jumps.count; i++) {
		struct sweep_jump *jump = &sweep->jumps.items[i];

		jump->exit.kind = EXIT_LEAVE;
		jump->exit.part_start = sweep->part.start;
		jump->exit.part_end = sweep->part.end;
		problem = --finder->steps_left > 0 ? follow(finder, *jump)
						   : "it has too many jumps to other functions";
	}
	return problem;
}

/* Returns a problem, and then leaves the code as it was. */
static const char *add_part(struct exit_finder *finder, struct function part)
{
	struct function_code *code = finder->code;
	size_t size = part.end - part.start, exit_count = code->exits.count, part_count = code->parts.count;

	if (size > PART_SZ_MAX)
		return "it is too large";
	u8 *bytes = memory_new(size + 1, 1);
	struct sweep sweep = {
		.image = binary_image(finder->binary),
		.part = part,
		.inner_start = part_count ? part.start : code->entry + 1,
		.is_first = !part_count,
	};
	const char *problem = "its code is not in the file";

	array_push(&code->parts, part);
	if (read_code(finder, part.start, bytes, size) == size)
		problem = sweep_part(&sweep, cursor_over(bytes, size));
	free(bytes);
	problem = problem ?: add_swept(finder, &sweep);
	if (problem) {
		code->exits.count = exit_count;
		code->parts.count = part_count;
	}
	free(sweep.returns.items);
	free(sweep.jumps.items);
	return problem;
}

bool exits_find(struct binary *binary, u64 address, struct function_code *code)
{
	struct exit_finder finder = { .binary = binary, .code = code, .steps_left = STEPS_MAX };
	u8 first[ENTRY_SLIDE_MAX];
	struct function whole;

	*code = (struct function_code){ .entry = address };
	if (!sweep_find_entry(cursor_over(first, read_code(&finder, address, first, sizeof(first))),
			      &code->entry))
		return false;
	bool is_bounded = binary_function_at(binary, address, &whole) && whole.start == address;

	code->problem = is_bounded ? add_part(&finder, whole) : NULL;
	/* A symbol with no size is given one byte. */
	if (!is_bounded || (code->problem && whole.end == address + 1))
		code->problem = "its size is not known";
	arena_free(&finder.rules);
	return true;
}

void exits_free(struct function_code *code)
{
	free(code->exits.items);
	free(code->parts.items);
}
