#include "runtimes/common/walk_reader.h"

#define CUT_MARK "..."
#define SCOPE_MARK "::"
#define REPLACEMENT_CHARACTER 0xfffd
#define SURROGATE_MASK 0xfc00
#define HIGH_SURROGATE 0xd800
#define LOW_SURROGATE 0xdc00
/* Python keeps the bytes of a path that are not UTF-8 as the characters from here. */
#define ESCAPED_BYTES 0xdc80

bool walk_open(struct walk_reader *walk, struct cursor bytes)
{
	struct cursor head = cursor_take(&bytes, sizeof(walk->head));

	if (cursor_overran(&bytes))
		return false;
	memcpy(&walk->head, head.at, sizeof(walk->head));
	walk->frames = cursor_take(&bytes, (u64)walk->head.frame_count * sizeof(struct walk_frame));
	walk->texts = cursor_take(&bytes, walk->head.texts_sz);
	return !cursor_overran(&bytes);
}

struct walk_frame walk_frame_at(const struct walk_reader *walk, u32 index)
{
	struct walk_frame frame;

	memcpy(&frame, walk->frames.at + index * sizeof(frame), sizeof(frame));
	return frame;
}

struct cursor walk_bytes(const struct walk_reader *walk, struct walk_text text)
{
	struct cursor rest = walk->texts;

	cursor_take(&rest, text.at);
	return cursor_take(&rest, text.size);
}

static char *put_character(char *at, u32 code)
{
	if (code < 0x80 || code - ESCAPED_BYTES < 0x80) {
		*at = (char)code;
		return at + 1;
	}
	code = code > 0x10ffff ? REPLACEMENT_CHARACTER : code;
	unsigned more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;

	*at++ = (char)((0xff80 >> more) | (code >> (6 * more)));
	while (more--)
		*at++ = (char)(0x80 | ((code >> (6 * more)) & 0x3f));
	return at;
}

const char *utf16_text(const u16 *units, size_t count, bool cut, struct arena *arena)
{
	char *text = arena_alloc(arena, 3 * count + sizeof(CUT_MARK)), *at = text;

	for (size_t i = 0; i < count; i++) {
		u32 code = units[i];

		if ((code & SURROGATE_MASK) == HIGH_SURROGATE && i + 1 < count &&
		    (units[i + 1] & SURROGATE_MASK) == LOW_SURROGATE)
			code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (units[++i] - LOW_SURROGATE);
		at = put_character(at, code - HIGH_SURROGATE < 0x800 ? REPLACEMENT_CHARACTER : code);
	}
	stpcpy(at, cut ? CUT_MARK : "");
	return text;
}

static char *put_text(char *at, const struct walk_reader *walk, struct walk_text text)
{
	struct cursor bytes = walk_bytes(walk, text);

	if (text.coding == TEXT_LATIN1 || text.coding == TEXT_UCS2 || text.coding == TEXT_UCS4)
		while (cursor_left(&bytes) >= text.coding)
			at = put_character(at, (u32)cursor_number(&bytes, text.coding));
	else
		at = mempcpy(at, bytes.at, cursor_left(&bytes));
	return stpcpy(at, text.cut ? CUT_MARK : "");
}

static const char *join(const struct walk_reader *walk, struct walk_text scope, struct walk_text text,
			struct arena *arena)
{
	if (!text.coding)
		return NULL;
	/* No character more than doubles in UTF-8. */
	char *joined = arena_alloc(arena, 2 * ((size_t)scope.size + text.size) +
						  sizeof(CUT_MARK SCOPE_MARK CUT_MARK));

	put_text(scope.coding ? stpcpy(put_text(joined, walk, scope), SCOPE_MARK) : joined, walk, text);
	return joined;
}

const struct frame *walk_name(const struct walk_reader *walk, const struct walk_frame *raw,
			      const struct runtime_build *build, struct arena *arena)
{
	const struct runtime *runtime = build->runtime;
	struct frame *frame = arena_alloc(arena, sizeof(*frame));

	*frame = (struct frame){ .source = join(walk, (struct walk_text){ 0 }, raw->source, arena),
				 .runtime = runtime->name,
				 .line = raw->line };
	if (raw->kind == WALK_FUNCTION)
		frame->function = join(walk, raw->scope, raw->name, arena);
	else
		frame->function = raw->kind == WALK_EVAL ? "(eval)" : runtime->top_level;
	if (runtime->find_line)
		frame->line = runtime->find_line(build->minor, walk_bytes(walk, raw->lines), raw->line,
						 raw->instruction);
	frame_seal(frame);
	return frame;
}
