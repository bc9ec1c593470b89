/* What a syscall acts on, by name: a file, pipe, socket, futex or child. */
#pragma once

#include "model/event.h"

/* Adds the name of a FIELD_FD's file or socket; "fd 3" if it has none. */
void descriptor_name(struct buffer *out, const struct value *fd);
/* Adds nothing if the call has no object. The bytes are the target's, and not escaped. */
void call_object_name(struct buffer *out, const struct event *call);
/* Adds an execve's arguments, parted by spaces. */
void call_command_line(struct buffer *out, const struct event *call);
/* The count or pid that it returned; 0 if it failed. */
u64 call_result(const struct event *call);
/* Whether its descriptor is a socket whose peer is at a loopback address. */
bool call_is_loopback(const struct event *call);
/* Whether it writes to a descriptor other than the standard streams, where a progress meter goes. */
bool call_sends(const struct event *call);
