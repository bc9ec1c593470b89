/* The name of any ioctl request, for those that have no place in the table of decoded ones. */
#pragma once

#include "syscall/decode/slot.h"

/* Absent where ioctl_names has the request. One that no header names is taken apart, as _IOC(...). */
decode_fn decode_ioctl_request;
