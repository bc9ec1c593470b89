/* A sock_fprog: a program in classic BPF, for seccomp or for a socket. */
#pragma once

#include "syscall/decode/slot.h"

extern const struct slot seccomp_filter_type, socket_filter_type;
