/* Intel's Software Developer's Manual, volume 3, "Tracking Time". */
#include "pt/timing.h"

#define TSC_BITS 56
#define TMA_BITS 16
#define MTC_BITS 8

static void set_tsc(struct pt_timing *timing, u64 tsc)
{
	timing->tsc = timing->cycles_from_tsc = tsc;
	timing->cycles = 0;
}

static void take_tsc(struct pt_timing *timing, u64 low)
{
	s64 from_reference = (s64)((low - timing->reference) << (64 - TSC_BITS)) >> (64 - TSC_BITS);

	set_tsc(timing, timing->reference ? timing->reference + (u64)from_reference : low);
	timing->has_ctc = false;
}

static bool take_mtc(struct pt_timing *timing, u8 payload)
{
	const struct timing_setup *setup = timing->setup;
	u32 ctc = (u32)payload << setup->mtc_period, bits = MTC_BITS + setup->mtc_period;

	if (!timing->has_ctc || !setup->tsc_per_ctc_denominator)
		return false;
	if (timing->ctc_from_tma)
		bits = MIN(bits, TMA_BITS);
	timing->ctc_ticks += (ctc - timing->ctc) & ((1U << bits) - 1);
	timing->ctc = ctc;
	timing->ctc_from_tma = false;
	set_tsc(timing, timing->anchor_tsc + timing->ctc_ticks * setup->tsc_per_ctc_numerator /
						     setup->tsc_per_ctc_denominator);
	return true;
}

static bool take_cyc(struct pt_timing *timing, u64 cycles)
{
	if (!timing->cycles_from_tsc || !timing->core_ratio || !timing->setup->nonturbo_ratio)
		return false;
	timing->cycles += cycles;
	timing->tsc =
		timing->cycles_from_tsc + timing->cycles * timing->setup->nonturbo_ratio / timing->core_ratio;
	return true;
}

bool timing_take(struct pt_timing *timing, const struct pt_packet *packet)
{
	switch (timing->setup->usable ? packet->type : ppt_pad) {
	case ppt_tsc:
		take_tsc(timing, packet->payload.tsc.tsc);
		return true;
	case ppt_tma:
		timing->anchor_tsc = timing->cycles_from_tsc - packet->payload.tma.fc;
		timing->ctc = packet->payload.tma.ctc;
		timing->ctc_ticks = 0;
		timing->has_ctc = timing->ctc_from_tma = timing->cycles_from_tsc;
		return false;
	case ppt_mtc:
		return take_mtc(timing, packet->payload.mtc.ctc);
	case ppt_cyc:
		return take_cyc(timing, packet->payload.cyc.value);
	case ppt_cbr:
		if (timing->cycles)
			set_tsc(timing, timing->tsc);
		timing->core_ratio = packet->payload.cbr.ratio;
		return false;
	default:
		return false;
	}
}

void timing_break(struct pt_timing *timing)
{
	timing->has_ctc = false;
	timing->cycles_from_tsc = timing->cycles = 0;
}
