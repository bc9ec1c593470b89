#include "sources/pt/config.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sources/pt/pmu.h"

/* An MTC packet every 8 ticks of the crystal, about a third of a microsecond, and a PSB every 16 KiB. */
#define MTC_PERIOD 3
#define PSB_PERIOD 3

/* 0 if there is no such file. */
static u64 read_number(const char *name, int base)
{
	char text[PMU_TEXT_SZ];

	return pmu_read(name, text) ? strtoull(text, NULL, base) : 0;
}

/* From "config:10" or "config:14-17"; 0 if the kernel has no such term. */
static u64 read_bits(const char *name)
{
	char text[PMU_TEXT_SZ], *rest = text + strlen("config:");

	if (!pmu_read(name, text) || !text_starts_with(text, "config:"))
		return 0;
	u64 low = strtoull(rest, &rest, 10), high = *rest == '-' ? strtoull(rest + 1, NULL, 10) : low;

	return low <= high && high < 64 ? (UINT64_MAX >> (63 - high)) >> low << low : 0;
}

static u64 put_in(u64 bits, u64 value)
{
	return (value * (bits & -bits)) & bits;
}

/* The highest of the allowed values that is not above `wanted`, or else the lowest. */
static u64 nearest_allowed(u64 allowed, unsigned wanted)
{
	u64 low = allowed & ((2U << wanted) - 1);

	return low ? 63 - __builtin_clzll(low) : allowed ? __builtin_ctzll(allowed) : 0;
}

int pt_choose(struct pt_choice *choice, struct error *err)
{
	u64 *info = choice->info, mtc_periods = read_number("caps/mtc_periods", 16);
	char ratio[PMU_TEXT_SZ], *rest;

	*choice =
		(struct pt_choice){ .info = {
					    [PT_INFO_PMU_TYPE] = read_number("type", 10),
					    [PT_INFO_TSC_BIT] = read_bits("format/tsc"),
					    [PT_INFO_NORETCOMP_BIT] = read_bits("format/noretcomp"),
					    [PT_INFO_PER_CPU] = true,
					    [PT_INFO_MTC_BIT] = read_bits("format/mtc"),
					    [PT_INFO_MTC_PERIOD_BITS] = read_bits("format/mtc_period"),
					    [PT_INFO_NONTURBO_RATIO] = read_number("max_nonturbo_ratio", 10),
				    }, };
	if (!info[PT_INFO_PMU_TYPE])
		return error_set(
			err,
			"this machine has no Intel PT, which takes an Intel processor and is hidden from "
			"most virtual machines; ktape profile samples stacks on any machine");
	if (pmu_read("tsc_art_ratio", ratio)) {
		info[PT_INFO_TSC_PER_CTC_NUMERATOR] = strtoull(ratio, &rest, 10);
		info[PT_INFO_TSC_PER_CTC_DENOMINATOR] = *rest == ':' ? strtoull(rest + 1, NULL, 10) : 0;
	}
	/* With every return spelt out, decoding depends on no stack that the processor keeps. */
	choice->config = read_bits("format/pt") | read_bits("format/branch") | info[PT_INFO_TSC_BIT] |
			 info[PT_INFO_NORETCOMP_BIT];
	if (read_number("caps/mtc", 16) && mtc_periods && info[PT_INFO_TSC_PER_CTC_DENOMINATOR])
		choice->config |= info[PT_INFO_MTC_BIT] | put_in(info[PT_INFO_MTC_PERIOD_BITS],
								 nearest_allowed(mtc_periods, MTC_PERIOD));
	if (read_number("caps/psb_cyc", 16))
		choice->config |=
			put_in(read_bits("format/psb_period"),
			       nearest_allowed(read_number("caps/psb_periods", 16) | 1, PSB_PERIOD));
	return 0;
}
