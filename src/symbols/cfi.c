#include "symbols/cfi.h"

#include <dwarf.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/ranges.h"

#define OPS_MAX 64

struct cfi {
	const struct image *image;
	Dwarf_CFI *table;
	bool is_eh;
	bool has_functions;
	struct ranges functions;
	Elf *own; /* or NULL */
	/* For .debug_frame. */
	struct image *narrowed;
	Dwarf *dwarf;
};

static struct cfi *wrap(const struct image *image, Dwarf_CFI *table, bool is_eh)
{
	struct cfi *cfi = table ? NEW(struct cfi) : NULL;

	if (cfi)
		*cfi = (struct cfi){ .image = image, .table = table, .is_eh = is_eh };
	return cfi;
}

struct cfi *cfi_new(const struct image *image)
{
	if (image_section(image, ".eh_frame", NULL))
		return wrap(image, dwarf_getcfi_elf(image->elf), true);
	if ((u64)image->st.st_size > SECTION_SZ_MAX)
		return NULL;
	/*
	 * Without the section libdw reads the whole file, and libelf then forgets to free what it read
	 * before.
	 */
	Elf *own = elf_begin(image->fd, ELF_C_READ, NULL);
	struct cfi *cfi = wrap(image, elf_rawfile(own, NULL) ? dwarf_getcfi_elf(own) : NULL, true);

	if (cfi)
		cfi->own = own;
	else
		elf_end(own);
	return cfi;
}

/* libdw reads every section that it sees, and follows links, so it gets a view of the file with just this. */
struct cfi *cfi_from_dwarf(const struct image *image)
{
	struct cursor bytes = image_section_bytes(image, ".debug_frame");
	struct image *narrowed = cursor_left(&bytes) ? image_new(fcntl(image->fd, F_DUPFD_CLOEXEC, 0)) : NULL;

	if (!narrowed)
		return NULL;
	image_hide_dwarf(narrowed, ".debug_frame");
	/* Only `image` knows where a module's sections are. */
	struct cursor copy = image_section_bytes(narrowed, ".debug_frame");

	if (cursor_left(&copy) == cursor_left(&bytes))
		memcpy((void *)copy.at, bytes.at, cursor_left(&bytes));
	Dwarf *dwarf = dwarf_begin_elf(narrowed->elf, DWARF_C_READ, NULL);
	struct cfi *cfi = wrap(image, dwarf_getcfi(dwarf), false);

	if (cfi) {
		cfi->narrowed = narrowed;
		cfi->dwarf = dwarf;
	} else {
		dwarf_end(dwarf);
		image_free(narrowed);
	}
	return cfi;
}

void cfi_free(struct cfi *cfi)
{
	if (!cfi)
		return;
	if (cfi->is_eh)
		dwarf_cfi_end(cfi->table);
	elf_end(cfi->own);
	dwarf_end(cfi->dwarf);
	image_free(cfi->narrowed);
	free(cfi->functions.list.items);
	free(cfi);
}

static bool fits(Dwarf_Word number)
{
	return (s64)number == (s32)number;
}

static void keep_ops(struct recovery *recovery, const Dwarf_Op *ops, size_t count, struct arena *arena)
{
	recovery->op_count = (u16)count;
	recovery->ops = memcpy(arena_alloc(arena, count * sizeof(*ops)), ops, count * sizeof(*ops));
}

static bool read_frame_address(Dwarf_Frame *frame, struct recovery *recovery, struct arena *arena)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || !count || count > OPS_MAX)
		return false;
	if (count == 1 && ops->atom == DW_OP_bregx && ops->number < ARCH_DWARF_REGISTERS &&
	    fits(ops->number2))
		*recovery = (struct recovery){ .number = (u8)ops->number, .offset = (s32)ops->number2 };
	else
		keep_ops(recovery, ops, count, arena);
	return true;
}

static struct recovery read_recovery(u8 number, const Dwarf_Op *ops, size_t count, struct arena *arena)
{
	struct recovery recovery = { .number = number, .kind = RECOVER_AT };
	u8 last = ops[count - 1].atom;

	if (ops->atom == DW_OP_call_frame_cfa &&
	    (count == 1 || (count == 2 && last == DW_OP_plus_uconst && fits(ops[1].number))))
		return recovery_at(number, count == 2 ? (s32)ops[1].number : 0);
	if (last == DW_OP_stack_value || last == DW_OP_regx)
		recovery.kind = RECOVER_VALUE;
	keep_ops(&recovery, ops, count - (last == DW_OP_stack_value), arena);
	return recovery;
}

static const struct unwind_rule *read_rule(Dwarf_Frame *frame, struct arena *arena)
{
	struct unwind_rule head = { 0 };
	struct recovery saved[ARCH_DWARF_REGISTERS];
	int return_register = dwarf_frame_info(frame, NULL, NULL, &head.is_signal);

	if (return_register < 0 || return_register >= ARCH_DWARF_REGISTERS ||
	    !read_frame_address(frame, &head.frame, arena))
		return NULL;
	head.return_register = (u8)return_register;
	for (int number = 0; number <= MAX(return_register, ARCH_DWARF_SP); number++) {
		Dwarf_Op room[3], *ops;
		size_t count;

		if (dwarf_frame_register(frame, number, room, &ops, &count) || count > OPS_MAX)
			return NULL;
		/* "Undefined" counts only for the return address: libdw 0.188 says it of an untouched rbx. */
		if (count)
			saved[head.count++] = read_recovery((u8)number, ops, count, arena);
		else if (number == return_register)
			head.is_root = ops;
	}
	struct unwind_rule *rule = arena_alloc(arena, sizeof(head) + head.count * sizeof(*saved));

	*rule = head;
	memcpy(rule->saved, saved, head.count * sizeof(*saved));
	return rule;
}

const struct unwind_rule *cfi_rule(struct cfi *cfi, u64 address, struct arena *arena)
{
	Dwarf_Frame *frame;

	if (!cfi || dwarf_cfi_addrframe(cfi->table, address, &frame))
		return NULL;
	const struct unwind_rule *rule = read_rule(frame, arena);

	free(frame);
	return rule;
}

/* libdw tells only the bounds of a rule. Assemblers write those of a function in one way for each section. */
static void list_functions(struct cfi *cfi)
{
	const char *name = cfi->is_eh ? ".eh_frame" : ".debug_frame";
	struct cursor all = image_section_bytes(cfi->image, name);
	const u8 *base = all.at;
	size_t word_sz = cfi->is_eh ? 4 : image_word_sz(cfi->image);
	GElf_Shdr header;

	cfi->has_functions = true;
	if (!image_section(cfi->image, name, &header))
		return;
	while (cursor_left(&all)) {
		struct cursor entry = cursor_take(&all, cursor_u32(&all));
		bool is_common = cursor_u32(&entry) == (cfi->is_eh ? 0 : UINT32_MAX);
		u64 here = header.sh_addr + (u64)(entry.at - base);
		u64 start = cursor_number(&entry, word_sz), size = cursor_number(&entry, word_sz);

		if (cfi->is_eh)
			start = here + (u64)(s32)start;
		if (!is_common && !cursor_overran(&entry) && size <= INT32_MAX)
			ranges_add(&cfi->functions, start, start + size, 0);
	}
	ranges_sort(&cfi->functions);
}

bool cfi_function(struct cfi *cfi, u64 address, u64 *start, u64 *end)
{
	if (!cfi)
		return false;
	if (!cfi->has_functions)
		list_functions(cfi);
	const struct range *range = ranges_find(&cfi->functions, address);

	if (range) {
		*start = range->start;
		*end = range->end;
	}
	return range;
}
