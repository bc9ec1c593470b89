/* The numbers of the perf.data format that linux/perf_event.h does not have. */
#pragma once

#include <linux/perf_event.h>

#include "base/base.h"

#define PERF_MAGIC "PERFILE2"
#define PERF_PIPE_HEADER_SZ 16
#define PERF_FILE_HEADER_SZ 104

/* The kernel's, since Linux 6.19. */
enum {
	RECORD_CALLCHAIN_DEFERRED = 22
};

/* The records that perf writes itself. They end with no sample_id. */
enum {
	RECORD_FIRST_OWN = 64,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CLOCK_DATA = 29,
	FEATURE_LAST_READ = FEATURE_CLOCK_DATA,
	FEATURE_COUNT = 256
};

#define AUXTRACE_INTEL_PT 1

/* The words of an AUXTRACE_INFO record for Intel PT. Old files end before the last. */
enum {
	PT_INFO_PMU_TYPE,
	PT_INFO_TIME_SHIFT,
	PT_INFO_TIME_MULT,
	PT_INFO_TIME_ZERO,
	PT_INFO_HAS_TIME_ZERO,
	PT_INFO_TSC_BIT,
	PT_INFO_NORETCOMP_BIT,
	PT_INFO_SWITCHES,
	PT_INFO_SNAPSHOT,
	PT_INFO_PER_CPU,
	PT_INFO_MTC_BIT,
	PT_INFO_MTC_PERIOD_BITS,
	PT_INFO_TSC_PER_CTC_NUMERATOR,
	PT_INFO_TSC_PER_CTC_DENOMINATOR,
	PT_INFO_CYC_BIT,
	PT_INFO_NONTURBO_RATIO,
	PT_INFO_FILTER_SZ,
	PT_INFO_COUNT
};

/* The body of an AUXTRACE record. Its `size` bytes of trace follow the record. */
struct auxtrace {
	u64 size;
	u64 offset;    /* in all that this buffer has held */
	u64 reference; /* a TSC from about then */
	u32 buffer;
	s32 tid, cpu;
	u32 reserved;
};

/* In a call chain: the next word is the cookie of a RECORD_CALLCHAIN_DEFERRED. */
#define CONTEXT_USER_DEFERRED ((u64)-640)
