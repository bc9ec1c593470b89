/*
 * Compares a layout of ktape's with a runtime's headers, and prints each member as it should be. Each
 * check_NAME.h becomes a program only with the flags that offline/test_layouts.py finds for it.
 */
#pragma once

#ifndef HAS_SYSTEM_HEADERS
#include <stddef.h>
#include <stdio.h>
#endif

#include "runtimes/common/layout.h"

static size_t checked_sz, wrong_count;

static void compare(const char *name, long ours, long theirs)
{
	printf(".%s = %ld,%s\n", name, theirs, ours == theirs ? "" : " /* differs */");
	wrong_count += ours != theirs;
	checked_sz += sizeof(__s32);
}

#define IS(member, value) compare(#member, layout->member, (long)(value))
#define AT(member, type, field) IS(member, offsetof(type, field))
/* The exit status: every member must have been checked. */
#define VERDICT (wrong_count || checked_sz != sizeof(*layout))
