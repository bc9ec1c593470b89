/* What the records of all the kernel's groups share. sources/group/group.h turns them into events. */
#pragma once

#include "bpf/records.h"

#include "model/catalogue_numbers.h"

/* In a head's flags. */
#define GROUP_ABSENT(field) (1U << (field)) /* the event's field of this index does not apply */
#define GROUP_UNREADABLE(field) (1U << (12 + (field)))
#define GROUP_UNFINISHED (1U << 25)
#define GROUP_FIELDS_MAX 12
#define GROUP_KINDS_MAX 16
#define GROUP_RECORD_SZ_MAX 256

struct span_head {
	struct record_head head;
	__u64 start_ns;
};

/* A kernel function that a program looks for on the stack. */
struct mark {
	__u64 start, size;
	__u64 bits;
};

#define MARKS_MAX 16

/* The `bits` of marks. */
enum {
	MARK_WAIT = 1,	   /* the wait is of the kind sought */
	MARK_PLUMBING = 2, /* part of waiting, and so not the function that waits */
	MARK_SWAP_IN = 4,
	MARK_FAULT = 8,
	MARK_FROM_USER = 16, /* an interrupt has come */
	MARK_FROM_KERNEL = 32,
};

struct wait_record {
	struct span_head span;
	__u64 function;
};

/* For sources/group/twin_hook.bpf.h. */
struct twin_state {
	__u64 on;
	__u64 marks_reused; /* each had stayed in the map, since the program that takes it out was skipped */
};
