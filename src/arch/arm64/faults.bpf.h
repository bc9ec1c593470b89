/* What an instruction was doing when it took a page fault. arm64 tells no program, so it is decoded. */
#pragma once

#include "arch/arm64/registers.bpf.h"

#include <linux/bpf_perf_event.h>

#include "model/catalogue_numbers.h"

#define ACCESS_UNKNOWN 0xff
/* In PSTATE: the exception level, which is 0 for user code. */
#define PSTATE_LEVEL 0xc

/* By the tables of the Arm Architecture Reference Manual, under "Loads and Stores". */
static __always_inline __u8 access_of_instruction(__u32 code)
{
	bool is_vector = code & (1 << 26), loads = code & (1 << 22);

	if ((code & 0xffffffe0) == 0xd50b7420) /* dc zva */
		return ACCESS_WRITE;
	if ((code & 0x0a000000) != 0x08000000) /* such as SVE's */
		return ACCESS_UNKNOWN;
	if ((code & 0x3b000000) == 0x18000000) /* ldr of a literal */
		return ACCESS_READ;
	if ((code & 0x3b000000) == 0x19000000) /* ldapur, copies and tags */
		return ACCESS_UNKNOWN;
	if ((code & 0x3f207c00) == 0x08207c00 && (code & 0x80800000) != 0x80000000) /* cas */
		return ACCESS_WRITE;
	if ((code & 0x30000000) != 0x30000000) /* pairs, exclusives and lists of vectors */
		return loads ? ACCESS_READ : ACCESS_WRITE;
	if ((code & 0x3f200c00) == 0x38200000) /* atomics, but for ldapr */
		return (code & 0x00c0f000) == 0x0080c000 ? ACCESS_READ : ACCESS_WRITE;
	if ((code & 0xff200400) == 0xf8200400) /* ldraa */
		return ACCESS_READ;
	bool extends_sign = !is_vector && (code & (1 << 23));

	return loads || extends_sign ? ACCESS_READ : ACCESS_WRITE;
}

static __always_inline __u64 fault_ip(const struct bpf_perf_event_data *fault)
{
	return fault->regs.pc;
}

static __always_inline bool fault_came_from_user(const struct bpf_perf_event_data *fault)
{
	return !(fault->regs.pstate & PSTATE_LEVEL);
}

static __always_inline __u8 fault_access(const struct bpf_perf_event_data *fault)
{
	void *ip = (void *)fault_ip(fault);
	__u32 code;

	if (fault->addr == (__u64)ip)
		return ACCESS_EXECUTE;
	if (fault->regs.pstate & PSTATE_AARCH32)
		return ACCESS_UNKNOWN;
	long failed = fault_came_from_user(fault) ? bpf_probe_read_user(&code, sizeof(code), ip)
						  : bpf_probe_read_kernel(&code, sizeof(code), ip);

	return failed ? ACCESS_UNKNOWN : access_of_instruction(code);
}
