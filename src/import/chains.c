#include "import/chains.h"

#include <stdlib.h>

#include "base/intern.h"
#include "import/binaries.h"
#include "import/kernel_names.h"
#include "unwind/unwinder.h"

#define ANY_STACK_POINTER 0x10000

struct chains {
	struct importer *importer;
	struct unwinder *unwinder;
	bool can_unwind, passed_copies;
	struct intern deferred;
	struct map deferred_by_cookie; /* its index plus 1 */
};

struct chains *chains_new(struct importer *importer)
{
	const char *machine = importer->file.machine;
	struct chains *chains = NEW(struct chains);

	chains->importer = importer;
	chains->unwinder = unwinder_new(importer->spaces);
	chains->can_unwind = !machine || strstr(machine, ARCH_UNAME_PART);
	return chains;
}

void chains_free(struct chains *chains)
{
	if (!chains)
		return;
	unwinder_free(chains->unwinder);
	intern_free(&chains->deferred);
	map_free(&chains->deferred_by_cookie, NULL);
	free(chains);
}

bool chains_survey_deferred(struct chains *chains, const struct perf_item *item)
{
	struct cursor body = item->record.body;
	u64 key = hash_mix(cursor_u64(&body), (u32)item->origin.tid), count = cursor_u64(&body);

	if (cursor_overran(&body) || count > cursor_left(&body) / sizeof(u64))
		return false;
	map_put_number(&chains->deferred_by_cookie, key,
		       intern_add(&chains->deferred, body.at, count * sizeof(u64), NULL) + 1);
	return true;
}

/* Empty if its record is missing. */
static struct cursor deferred_chain(const struct chains *chains, u64 cookie, s32 tid)
{
	u64 number = map_get_number(&chains->deferred_by_cookie, hash_mix(cookie, (u32)tid));

	if (!number)
		return cursor_over(NULL, 0);
	return cursor_over(chains->deferred.entries.items[number - 1].bytes,
			   chains->deferred.entries.items[number - 1].size);
}

static const struct mapping *find_mapping(struct chains *chains, s32 pid, u64 address)
{
	const struct mapping *mapping =
		address_space_find(address_spaces_get(chains->importer->spaces, pid), address);

	binaries_check(chains->importer->binaries, mapping);
	return mapping;
}

static bool is_root(const struct mapping *mapping, u64 address)
{
	const struct unwind_rule *rule =
		mapping && mapping->file ? mapped_file_rule(mapping->file, mapping_offset(mapping, address))
					 : NULL;

	return rule && rule->is_root;
}

static struct raw_stack raw_stack_of(const struct perf_item *item, const struct perf_sample *sample)
{
	struct raw_stack raw = { 0 };

	registers_from_perf(&raw.registers, item->origin.event->attr.sample_regs_user, sample->registers,
			    sample->registers_abi == PERF_SAMPLE_REGS_ABI_32);
	return raw;
}

/*
 * Frame pointers leave out the caller of a function that has not saved its link register, so perf records
 * that too. Returns false if a caller is missing here.
 */
static bool add_linked_caller(struct chains *chains, const struct perf_item *item,
			      const struct perf_sample *sample, u64 pc)
{
	const struct address_space *space = address_spaces_get(chains->importer->spaces, item->origin.pid);
	struct raw_stack raw = raw_stack_of(item, sample);
	bool has_link = registers_have(&raw.registers, ARCH_LINK_REGISTER), whole;
	u64 addresses[2];

	/*
	 * With no bytes of the stack, only the link register can lead to a caller. Any code will do for it.
	 */
	registers_set(&raw.registers, raw.registers.pc, pc);
	registers_set(&raw.registers, raw.registers.sp, ANY_STACK_POINTER);
	if (!has_link)
		registers_set(&raw.registers, ARCH_LINK_REGISTER, pc + 1);
	if (unwind(space, &raw, addresses, COUNT_OF(addresses), &whole) < COUNT_OF(addresses))
		return true;
	if (has_link) {
		find_mapping(chains, item->origin.pid, addresses[1]);
		unwinder_add_address(chains->unwinder, item->origin.pid, addresses[1]);
	}
	return has_link;
}

/* Returns whether it is known to reach the root. */
static bool add_chain(struct chains *chains, const struct perf_item *item, const struct perf_sample *sample,
		      struct cursor chain, u64 context, bool *any)
{
	const struct mapping *mapping = NULL;
	u64 last = 0;
	bool is_deferred = false, has_gap = false;

	for (bool first = true; cursor_left(&chain);) {
		u64 word = cursor_u64(&chain), address = word - !first;

		if (word == CONTEXT_USER_DEFERRED && !is_deferred) {
			chain = deferred_chain(chains, cursor_u64(&chain), item->origin.tid);
			is_deferred = true;
			word = (u64)PERF_CONTEXT_USER;
		}
		if (word >= (u64)PERF_CONTEXT_MAX) {
			context = word;
			first = true;
			continue;
		}
		if (context == (u64)PERF_CONTEXT_KERNEL) {
			unwinder_add_frame(chains->unwinder,
					   kernel_names_frame(chains->importer->kernel_names, address));
		} else {
			s32 pid = context == (u64)PERF_CONTEXT_USER ? item->origin.pid : ID_UNKNOWN;
			const struct mapping *next = find_mapping(chains, pid, address);

			/* In code without frame pointers the kernel follows any word. */
			if (!next && !first)
				break;
			unwinder_add_address(chains->unwinder, pid, address);
			if (ARCH_HAS_LINK_REGISTER && first && chains->can_unwind && cursor_left(&chain))
				has_gap = !add_linked_caller(chains, item, sample, address);
			mapping = next;
			last = address;
		}
		first = false;
		*any = true;
	}
	if (last)
		return !has_gap && is_root(mapping, last);
	/* A thread of the kernel's has no mappings. */
	return *any && !is_deferred &&
	       !address_spaces_get(chains->importer->spaces, item->origin.pid)->mappings.count;
}

static bool add_copy(struct chains *chains, const struct perf_item *item, const struct perf_sample *sample)
{
	struct raw_stack raw = raw_stack_of(item, sample);
	const struct registers *registers = &raw.registers;

	raw.parts[0] =
		(struct stack_part){ .address = registers->values[registers->sp], .bytes = sample->stack };
	find_mapping(chains, item->origin.pid, registers->values[registers->pc]);
	return unwinder_add_raw(chains->unwinder, item->origin.pid, &raw);
}

const struct stack *chains_stack(struct chains *chains, const struct perf_item *item,
				 const struct perf_sample *sample)
{
	const struct perf_event_attr *attr = &item->origin.event->attr;
	u16 mode = item->record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	u64 context = mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL
		      : mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER
						      : PERF_CONTEXT_GUEST;
	bool any = false, has_copy = attr->exclude_callchain_user && sample->registers_abi;

	unwinder_begin(chains->unwinder);
	bool whole = add_chain(chains, item, sample, sample->chain, context, &any);

	/* A file need not name its machine. */
	if (has_copy && !(chains->can_unwind && registers_suit_perf(attr->sample_regs_user))) {
		chains->passed_copies = true;
		has_copy = whole = false;
	}
	if (!any && sample->ip && !(has_copy && mode == PERF_RECORD_MISC_USER))
		add_chain(chains, item, sample, cursor_over(&sample->ip, sizeof(sample->ip)), context, &any);
	if (has_copy)
		whole = add_copy(chains, item, sample);
	return unwinder_finish(chains->unwinder, !whole);
}

int chains_finish(struct chains *chains, struct error *err)
{
	if (!chains->passed_copies)
		return 0;
	return importer_note(chains->importer, err,
			     "stack copies from %s are not unwound; record with perf record -g",
			     chains->importer->file.machine ?: "another processor");
}
