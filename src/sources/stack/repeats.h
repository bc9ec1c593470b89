/* Puts back the pages that repeats.bpf.h has left out of a deep sample. */
#pragma once

#include "base/buffer.h"
#include "sources/stack/records.h"
#include "unwind/raw_stack.h"

struct kept_sample {
	u64 id, address;
	struct buffer bytes;
	bool has_holes;
};

/* It starts out zeroed. */
struct repeats {
	ARRAY(struct kept_sample) by_cpu;
	struct buffer spare;
};

void repeats_free(struct repeats *repeats);
/*
 * For each record with STACK_IS_DEEP, in their order. `raw` has the record's spans, and is then good until
 * the next call. If the sample that is repeated never came, it stays as it is, with a gap.
 */
void repeats_restore(struct repeats *repeats, const struct full_record *record, struct raw_stack *raw);
