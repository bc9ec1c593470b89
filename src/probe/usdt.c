#include "probe/usdt.h"

#include "probe/convention.h"
#include "probe/thread_locals.h"

#define NOTE_OWNER "stapsdt"
#define NOTE_TYPE 3

static struct cursor take_padded(struct cursor *cur, u32 size)
{
	struct cursor bytes = cursor_take(cur, size);

	cursor_take(cur, MIN(-size % 4, cursor_left(cur)));
	return bytes;
}

static const char *take_text(struct cursor *cur)
{
	return (const char *)cursor_take(cur, strnlen((const char *)cur->at, cursor_left(cur)) + 1).at;
}

bool usdt_next(struct cursor *notes, u64 base, struct usdt_site *site)
{
	while (cursor_left(notes)) {
		u32 owner_sz = cursor_u32(notes), body_sz = cursor_u32(notes), type = cursor_u32(notes);
		struct cursor owner = take_padded(notes, owner_sz), body = take_padded(notes, body_sz);

		if (type != NOTE_TYPE || cursor_left(&owner) != sizeof(NOTE_OWNER) ||
		    memcmp(owner.at, NOTE_OWNER, sizeof(NOTE_OWNER)) != 0)
			continue;
		u64 address = cursor_u64(&body), noted_base = cursor_u64(&body),
		    semaphore = cursor_u64(&body);
		/* prelink moves a file's code, and leaves its notes as they were. */
		u64 moved = base && noted_base ? base - noted_base : 0;

		site->address = address + moved;
		site->semaphore = semaphore ? semaphore + moved : 0;
		site->provider = take_text(&body);
		site->name = take_text(&body);
		site->operands = take_text(&body);
		/* The linker leaves 0 in the note of code that it has dropped. */
		if (!cursor_overran(&body) && address)
			return true;
	}
	return false;
}

struct cursor usdt_notes(const struct image *image, u64 *base)
{
	GElf_Shdr header;

	*base = image_section(image, ".stapsdt.base", &header) ? header.sh_addr : 0;
	return image_section_bytes(image, ".note.stapsdt");
}

static bool find_thread_local(const struct image *image, const char *name, s64 *value)
{
	GElf_Sym symbol;
	s64 start;

	if (!convention_thread_locals(image, &start) || !thread_locals_find(image, name, &symbol))
		return false;
	*value = (s64)((u64)start + symbol.st_value);
	return true;
}

/* Static variables of two source files may share a name, and a note does not say which it means. */
static bool find_symbol(void *context, const char *name, bool thread_local, s64 *value)
{
	const struct symbols *symbols = binary_symbols(context);
	size_t size = strlen(name);
	bool found = false;

	if (thread_local)
		return find_thread_local(binary_image(context), name, value);
	for (size_t i = 0; i < symbols->list.count; i++) {
		const struct symbol *symbol = &symbols->list.items[i];

		if (symbol->kind == SYMBOL_STUB || strncmp(symbol->name, name, size) != 0 ||
		    (symbol->name[size] && symbol->name[size] != '@'))
			continue;
		if (found && *value != (s64)symbol->address)
			return false;
		*value = (s64)symbol->address;
		found = true;
	}
	return found;
}

size_t usdt_operands(struct binary *binary, const struct usdt_site *site,
		     struct operand operands[USDT_ARGS_MAX])
{
	struct operand_place place = { .address = site->address,
				       .find_symbol = find_symbol,
				       .context = binary };
	size_t count = operands_parse(site->operands, &place, operands, USDT_ARGS_MAX);

	return MIN(count, USDT_ARGS_MAX);
}
