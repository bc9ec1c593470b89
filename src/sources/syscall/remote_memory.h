/* Reads the memory and descriptors of a thread that was found blocked, without stopping it. */
#pragma once

#include "syscall/decode/call.h"

extern const struct remote_memory live_remote_memory;
