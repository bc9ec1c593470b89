/* How the program that takes a syscall's stack tells the next one on that tracepoint its id. */
#pragma once

#include "bpf/common.bpf.h"

/* 0 if the stack found no room. One map for both objects. */
PER_CPU(__u64, call_stack_id)
