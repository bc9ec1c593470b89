/*
 * Prints a layout from a runtime's headers, a member on each line. Each NAME.h here becomes a program only
 * with the flags that layout_rows.py finds for it.
 */
#pragma once

#include <stddef.h>
#include <stdio.h>

#define IS(member, value) printf(#member " %ld\n", (long)(value))
#define AT(member, type, field) IS(member, offsetof(type, field))
