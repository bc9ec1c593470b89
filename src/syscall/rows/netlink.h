/* The messages in a buffer that goes through a netlink socket, as far as its bytes were kept. */
#pragma once

#include "syscall/decode/slot.h"

extern const struct slot netlink_message_type;
/* Absent unless the call's first argument is such a socket. */
decode_fn decode_netlink;

/* It follows the field that has the buffer's bytes, and copies nothing more. */
#define NETLINK(from) \
	.form = FORM_BUFFER, .count = (from), .target = &netlink_message_type, .decode = decode_netlink, \
	.flags = FIELD_INSTEAD | FIELD_LIST
