/* The arguments of an execve. Where the caller's memory could not be read, the kernel's copies stand in. */
#pragma once

#include "syscall/decode/slot.h"

decode_fn decode_exec_path, decode_exec_argv, decode_exec_environment;
