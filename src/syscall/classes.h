/* The classes of syscalls that strace's -e trace=%CLASS names. */
#pragma once

#include <stdbool.h>

/* `class` is given without its first %. */
bool class_exists(const char *class);
bool class_holds(const char *class, const char *call);
