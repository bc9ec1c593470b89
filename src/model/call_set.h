/* A choice among the syscalls, by name. */
#pragma once

#include "base/buffer.h"
#include "model/schema.h"

#define CALL_NAMES_MAX 2048 /* in all ABIs together */

/* Starts out zeroed, which is empty. */
struct call_set {
	/* In the order of call_set_name(). The one behind those stands for the numbers that have no name. */
	bool chosen[CALL_NAMES_MAX + 1];
};

/* Where calls are decoded less than in full, or more. */
struct call_depths {
	struct call_set raw;   /* every argument is a number in hex */
	struct call_set terse; /* the address of a structure or array is not followed */
	bool with_ip;	       /* each says where it was made */
};

/* The calls of every ABI, the native ones first. */
size_t call_set_size(void);
const struct name *call_set_name(size_t index);
bool call_set_has(const struct call_set *set, const char *name);
void call_set_invert(struct call_set *set);
/* -1 if the ABI has no call of that name. */
int call_number(const char *name, bool is_compat);
