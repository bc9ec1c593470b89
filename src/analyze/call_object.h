/* What a syscall acts on, by name: a file, pipe, socket, futex or child. */
#pragma once

#include "model/event.h"

enum call_class {
	CALL_OTHER,
	CALL_READ,
	CALL_WRITE,
	CALL_COPY, /* from one descriptor to another */
	CALL_FLUSH,
	CALL_SLEEP,
	CALL_REAP,
	CALL_EXEC,
	CALL_EXIT, /* of the whole process */
	CALL_FUTEX,
	CALL_POLL, /* waits for any of some descriptors */
};

/* What holds for every call of one type. Each index is -1 where there is no such field. */
struct call_layout {
	const char *name; /* without its group; it lasts as long as the type */
	enum call_class class;
	int object_at;
	int second_at;	   /* a copy's other descriptor; the descriptors that were ready; argv */
	bool counts_bytes; /* its result does */
};

void call_layout_init(struct call_layout *layout, const struct event_type *type);
/* Adds the name of a FIELD_FD's file or socket; "fd 3" if it has none. */
void descriptor_name(struct buffer *out, const struct value *fd);
/* Adds nothing if the call has no object. The bytes are the target's, and not escaped. */
void call_object_name(struct buffer *out, const struct call_layout *layout, const struct event *call);
/* Adds an execve's arguments, parted by spaces. */
void call_command_line(struct buffer *out, const struct call_layout *layout, const struct event *call);
/* The count or pid that it returned; 0 if it failed. */
u64 call_result(const struct event *call);
/* Whether its descriptor is a socket whose peer is at a loopback address. */
bool call_is_loopback(const struct call_layout *layout, const struct event *call);
/* Whether it writes to a descriptor other than the standard streams, where a progress meter goes. */
bool call_sends(const struct call_layout *layout, const struct event *call);
