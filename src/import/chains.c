#include "import/chains.h"

#include <stdio.h>
#include <stdlib.h>

#include "import/binaries.h"
#include "process/stacks.h"
#include "symbols/kallsyms.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define KERNEL_NOTES "/sys/kernel/notes"

struct chains {
	struct importer *importer;
	struct stacks *stacks;
	bool can_unwind, passed_copies;
	/* perf notes where one symbol was, since each boot puts the kernel somewhere else. */
	const char *anchor_name;
	u64 anchor, text_start, text_sz;
	struct kallsyms *kallsyms;
	bool kernel_wanted;
	u64 moved_by;
};

/* 0 if it is not there. */
static u64 find_symbol(const struct kallsyms *kallsyms, const char *name)
{
	size_t count;
	const struct kernel_symbol *symbols = kallsyms_list(kallsyms, &count);

	for (size_t i = 0; i < count; i++)
		if (!strcmp(symbols[i].name, name))
			return symbols[i].start;
	return 0;
}

static bool runs_same_kernel(const struct importer *importer)
{
	const struct perf_build_id *id = map_get(&importer->file.build_ids, hash_text(0, KERNEL_NAME));
	FILE *file = id ? fopen(KERNEL_NOTES, "re") : NULL;
	char notes[4096];

	if (!file)
		return importer_is_local(importer);
	size_t size = fread(notes, 1, sizeof(notes), file);

	(void)fclose(file);
	return memmem(notes, size, id->bytes, id->size);
}

static void read_kernel(struct chains *chains)
{
	struct error ignored;

	chains->kernel_wanted = true;
	if (!chains->anchor)
		return;
	if (!chains->kallsyms && runs_same_kernel(chains->importer))
		chains->kallsyms = kallsyms_read(KALLSYMS_PATH, &ignored);
	u64 now_at = chains->kallsyms ? find_symbol(chains->kallsyms, chains->anchor_name) : 0;

	chains->moved_by = now_at ? now_at - chains->anchor : 0;
	if (!now_at && !chains->importer->request->kallsyms) {
		kallsyms_free(chains->kallsyms);
		chains->kallsyms = NULL;
	}
}

static void name_kernel(void *context, u64 address, struct kernel_name *name)
{
	struct chains *chains = context;

	if (!chains->kernel_wanted)
		read_kernel(chains);
	/* Modules do not move along with the kernel. */
	if (!chains->moved_by || address - chains->text_start < chains->text_sz)
		name_by_kallsyms(chains->kallsyms, address + chains->moved_by, name);
}

struct chains *chains_new(struct importer *importer, struct error *err)
{
	const char *machine = importer->file.machine, *path = importer->request->kallsyms;
	struct kallsyms *kallsyms = path ? kallsyms_read(path, err) : NULL;

	if (path && !kallsyms)
		return NULL;
	struct chains *chains = NEW(struct chains);

	chains->importer = importer;
	chains->kallsyms = kallsyms;
	chains->stacks = stacks_new(importer->spaces, name_kernel, chains);
	chains->can_unwind = !machine || strstr(machine, "86");
	return chains;
}

void chains_free(struct chains *chains)
{
	if (!chains)
		return;
	stacks_free(chains->stacks);
	kallsyms_free(chains->kallsyms);
	free(chains);
}

void chains_take_kernel_mapping(struct chains *chains, const char *name, u64 start, u64 size, u64 offset)
{
	if (strncmp(name, KERNEL_NAME, strlen(KERNEL_NAME)) != 0)
		return;
	chains->anchor_name = name + strlen(KERNEL_NAME);
	chains->anchor = offset;
	chains->text_start = start;
	chains->text_sz = size;
}

static const struct mapping *find_mapping(struct chains *chains, s32 pid, u64 address)
{
	const struct mapping *mapping = space_find(spaces_get(chains->importer->spaces, pid), address);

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

/* Returns whether it is known to reach the root. */
static bool add_chain(struct chains *chains, const struct item *item, struct cursor chain, u64 context,
		      bool *any)
{
	const struct mapping *mapping = NULL;
	u64 last = 0;

	for (bool first = true; cursor_left(&chain);) {
		u64 word = cursor_u64(&chain), address = word - !first;

		if (word >= (u64)PERF_CONTEXT_MAX) {
			context = word;
			first = true;
			continue;
		}
		if (context == (u64)PERF_CONTEXT_KERNEL) {
			stacks_add_frame(chains->stacks, stacks_kernel_frame(chains->stacks, address));
		} else {
			s32 pid = context == (u64)PERF_CONTEXT_USER ? item->origin.pid : ID_UNKNOWN;
			const struct mapping *next = find_mapping(chains, pid, address);

			/* In code without frame pointers the kernel follows any word. */
			if (!next && !first)
				break;
			stacks_add_address(chains->stacks, pid, address);
			mapping = next;
			last = address;
		}
		first = false;
		*any = true;
	}
	if (last)
		return is_root(mapping, last);
	/* A thread of the kernel's has no mappings. */
	return *any && !spaces_get(chains->importer->spaces, item->origin.pid)->mappings.count;
}

static bool add_copy(struct chains *chains, const struct item *item, const struct sample *sample)
{
	struct raw_stack raw = { 0 };
	struct registers *registers = &raw.registers;

	registers_from_perf(registers, item->origin.event->attr.sample_regs_user, sample->registers,
			    sample->registers_abi == PERF_SAMPLE_REGS_ABI_32);
	raw.parts[0] = (struct stack_part){ registers->values[registers->sp], sample->stack };
	find_mapping(chains, item->origin.pid, registers->values[registers->pc]);
	return stacks_add_raw(chains->stacks, item->origin.pid, &raw);
}

const struct stack *chains_stack(struct chains *chains, const struct item *item, const struct sample *sample)
{
	const struct perf_event_attr *attr = &item->origin.event->attr;
	u16 mode = item->record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	u64 context = mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL
		      : mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER
						      : PERF_CONTEXT_GUEST;
	bool any = false, has_copy = attr->exclude_callchain_user && sample->registers_abi;

	stacks_begin(chains->stacks);
	bool whole = add_chain(chains, item, sample->chain, context, &any);

	chains->passed_copies |= has_copy && !chains->can_unwind;
	has_copy &= chains->can_unwind;
	if (!any && sample->ip && !(has_copy && mode == PERF_RECORD_MISC_USER))
		add_chain(chains, item, cursor_over(&sample->ip, sizeof(sample->ip)), context, &any);
	if (has_copy)
		whole = add_copy(chains, item, sample);
	return stacks_finish(chains->stacks, !whole);
}

int chains_finish(struct chains *chains, struct error *err)
{
	if (chains->passed_copies &&
	    importer_note(chains->importer, err,
			  "stack copies from %s are not unwound; record with perf record -g",
			  chains->importer->file.machine))
		return -1;
	if (!chains->kernel_wanted || chains->kallsyms)
		return 0;
	return importer_note(
		chains->importer, err,
		"the kernel's frames have no names, since this is another kernel or its addresses are "
		"hidden; give --kallsyms a copy of " KALLSYMS_PATH " that root made there");
}
