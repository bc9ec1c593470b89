#include "ptrace/filter.h"

#include <elf.h>
#include <linux/audit.h>
#include <linux/seccomp.h>

#include "arch/arch.h"
#include "model/uapi_names.h"
#include "syscall/choice.h"

static u8 effects_of(const char *name, bool with_mappings)
{
	static const char *const mappers[] = { "mmap", "mmap2", "mprotect", "pkey_mprotect" };

	for (size_t i = 0; with_mappings && i < COUNT_OF(mappers); i++)
		if (!strcmp(name, mappers[i]))
			return MAY_MAP;
	if (!strcmp(name, "prctl"))
		return MAY_RENAME | MAY_FILTER;
	return strcmp(name, "seccomp") ? 0 : MAY_FILTER;
}

void call_effects_init(struct call_effects *effects, bool with_mappings)
{
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++) {
		const struct names *calls = abi ? &compat_call_names : &native_call_names;

		for (const struct name *call = calls->items; call < calls->items + calls->count; call++)
			effects->of_number[abi][call->value] = effects_of(call->text, with_mappings);
	}
}

static void add(struct command_filter *filter, u16 code, u32 constant, u8 if_true, u8 if_false)
{
	filter->code[filter->length++] =
		(struct sock_filter){ .code = code, .k = constant, .jt = if_true, .jf = if_false };
}

static void add_verdict(struct command_filter *filter, bool stops)
{
	add(filter, BPF_RET | BPF_K, stops ? SECCOMP_RET_TRACE : SECCOMP_RET_ALLOW, 0, 0);
}

/* The verdict depends on the number alone, so from Linux 5.11 the kernel caches it and skips the program. */
void filter_build(struct command_filter *filter, const struct syscall_table *table,
		  const struct call_effects *effects)
{
	bool needed[PLAN_COUNT_MAX], spares_any = false;
	u16 to_compat = 2;

	table_find_needed(table, needed);
	add(filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch), 0, 0);
	add(filter, BPF_JMP | BPF_JEQ | BPF_K, ARCH_AUDIT, 1, 0);
	add(filter, BPF_JMP | BPF_JA, 0, 0, 0);
	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++) {
		bool stops = false;

		if (abi)
			filter->code[to_compat].k = filter->length - to_compat - 1U;
		add(filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0, 0);
		/* Each run of numbers with one verdict takes a test and a return. */
		for (u32 number = 0; number <= CALL_NUMBER_LIMIT; number++) {
			bool next_stops = number == CALL_NUMBER_LIMIT
						  ? needed[table->unknown[abi]]
						  : needed[table->form_of_number[abi][number]] ||
							    effects->of_number[abi][number];

			if (number && next_stops != stops) {
				add(filter, BPF_JMP | BPF_JGE | BPF_K, number, 1, 0);
				add_verdict(filter, stops);
			}
			stops = next_stops;
			spares_any |= !stops;
		}
		add_verdict(filter, stops);
	}
	if (!spares_any)
		filter->length = 0;
}
