/* A hit as a query's subject. */
#pragma once

#include "probe/records.h"

/* A field's bit among the query's operands is that of its slot. */
struct hit_subject {
	struct record_head head;
	struct {
		__u64 number, length; /* the second only of FORM_SIZED */
	} values[PROBE_FIELDS_MAX];
};
