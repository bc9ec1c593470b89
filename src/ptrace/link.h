/*
 * Memory that ktape shares with its tracer process: a stream of messages one way, and requests the other.
 * Each member has one writer. A full stream holds up the tracer, and so the target: nothing is dropped.
 */
#pragma once

#include <signal.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

#define LINK_STREAM_SZ ((size_t)4 << 20)
/* Makes the tracer look at its requests and its clock. */
#define LINK_SIGNAL SIGALRM

enum message_kind {
	MESSAGE_CALL,	 /* a record of syscall/decode/call_records.h */
	MESSAGE_PROCESS, /* a struct process_record */
	MESSAGE_STACK,	 /* for the call that comes next, as ptrace/stacks.h packs it */
	MESSAGE_NOTE,
};

/* Its body follows, padded to 8 bytes. */
struct message {
	u64 time_ns;
	u32 size; /* of the body */
	u16 kind;
	u16 event_flags; /* to add to the event's */
};

enum tracer_state {
	TRACER_STARTING,
	TRACER_FAILED,
	TRACER_RUNNING,
	TRACER_DONE, /* it will send no more */
};

struct link {
	pid_t reader;
	/* Written by ktape. */
	_Atomic u64 taken_sz;
	_Atomic u32 dumps_asked;
	_Atomic bool asked_to_stop;
	/* Written by the tracer. */
	_Atomic u64 sent_sz;
	_Atomic u32 dumps_done;
	_Atomic enum tracer_state state;
	bool stays; /* when done: it goes on serving a filter */
	struct error failure;
	char stream[LINK_STREAM_SZ];
};

/* Call it in ktape, before the fork. */
struct link *link_new(struct error *err);
void link_free(struct link *link);
/* In ktape: appends all that has been sent, which may end within a message. */
void link_receive(struct link *link, struct buffer *out);

/* In the tracer. */
bool link_has_reader(const struct link *link);
void link_send(struct link *link, struct message message, const void *body);

static inline size_t message_sz(const struct message *message)
{
	return sizeof(*message) + roundup((size_t)message->size, 8);
}
