/* The parts of a record whose layout its event's sample_type decides. */
#pragma once

#include "import/perf_file.h"
#include "model/event.h"

/* Where and when a record was made. What the file does not say is ID_UNKNOWN, or a time of 0. */
struct origin {
	const struct recorded_event *event; /* NULL for perf's own records */
	u64 time_ns;
	s32 pid, tid, cpu;
};

/* What the event did not ask for is 0 or empty. */
struct perf_sample {
	u64 ip, address, period;
	struct cursor chain; /* of 64-bit words */
	struct cursor raw;
	u64 registers_abi;
	struct cursor registers; /* one word for each bit of attr.sample_regs_user */
	struct cursor stack;
};

/*
 * Takes the origin out of the record's body: from the front of a sample, and from the end of any other.
 * False if the record is malformed.
 */
bool origin_take(const struct perf_file *file, struct record *record, struct origin *origin,
		 struct perf_sample *sample);
/* Reads on in a sample, after origin_take(). */
bool sample_take(const struct perf_event_attr *attr, struct cursor body, struct perf_sample *sample);
