/* Follows one buffer's timing packets. Its time is never later than the truth, but for CYC's estimate. */
#pragma once

#include <intel-pt.h>

#include "base/base.h"

/* How the processor was set up, and how its TSC becomes perf's clock. */
struct timing_setup {
	bool usable; /* if not, all happens at one moment */
	u16 shift;
	u32 mult;
	u64 zero;
	u8 mtc_period;
	u32 tsc_per_ctc_numerator, tsc_per_ctc_denominator; /* 0 without MTC packets */
	u8 nonturbo_ratio;
};

/* Starts out zeroed, but for `setup`. */
struct pt_timing {
	const struct timing_setup *setup;
	u64 reference;		   /* any TSC from within weeks: a TSC packet lacks the top byte */
	u64 tsc;		   /* 0 until it is known */
	u64 anchor_tsc, ctc_ticks; /* the TSC at a known CTC, and the ticks since */
	u32 ctc;
	bool has_ctc, ctc_from_tma;
	u8 core_ratio;
	u64 cycles_from_tsc, cycles;
};

/* Returns whether the packet tells the time. */
bool timing_take(struct pt_timing *timing, const struct pt_packet *packet);
/* After packets were lost: the last time stays, and only a TSC packet moves it on. */
void timing_break(struct pt_timing *timing);

static inline u64 timing_to_ns(const struct timing_setup *setup, u64 tsc)
{
	return setup->zero + (u64)(((__uint128_t)tsc * setup->mult) >> setup->shift);
}
