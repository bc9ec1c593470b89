/* How to set Intel PT up on this processor, from what the kernel says of it. */
#pragma once

#include "base/error.h"
#include "import/format.h"

struct pt_choice {
	u64 config;		 /* of the perf event */
	u64 info[PT_INFO_COUNT]; /* as far as sysfs tells */
};

int pt_choose(struct pt_choice *choice, struct error *err);
