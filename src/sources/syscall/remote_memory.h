/* Reads the memory and descriptors of a thread that was found blocked, without stopping it. */
#pragma once

#include "syscall/call.h"

extern const struct peeker live_peeker;
