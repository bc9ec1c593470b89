/* One event. All that it points to, but its type, is valid only during the call that hands it over. */
#pragma once

#include "model/catalogue.h"
#include "model/stack.h"

/* The numbers of the enums here are part of the file format. */
enum value_state {
	VALUE_ABSENT, /* does not apply to this event */
	VALUE_SET,
	VALUE_UNREADABLE, /* .u is the address that failed, ADDRESS_OPTIMIZED_OUT, or 0 */
	VALUE_POINTER,	  /* .u was not followed: it is NULL, or nothing was written there */
};

/* Of a variable that the compiler has not kept. No processor has such an address. */
#define ADDRESS_OPTIMIZED_OUT ((u64)0xa5a5a5a5a5a50001)

struct value {
	u8 state;
	bool cut; /* text or an array that went on */
	u32 size; /* of .bytes, or the count of .items */
	union {
		u64 u;
		s64 i;
		double f;
		const char *bytes; /* not NUL-terminated */
		const struct value *items;
	};
};

enum {
	EVENT_HAS_STACK = 1,	 /* the store's own; test event->stack */
	EVENT_LATE = 2,		 /* missed the merge window, so it is out of order */
	EVENT_UNFINISHED = 4,	 /* a span seen before its end; it counts as no call */
	EVENT_BEGAN_EARLIER = 8, /* its start was not seen: ts is a bound and dur too short */
	EVENT_NO_TASK = 16,	 /* not about any task, as a loss is */
	EVENT_INJECTED = 32,	 /* the call was not made, and its result is the user's; never stored */
	EVENT_DELAYED = 64,	 /* likewise, the call was held up */
	EVENT_POKED = 128,	 /* likewise, memory that it points to was overwritten */
};

/* A pid or tid outside ktape's PID namespace, or a thread or CPU that is not known. */
#define ID_UNKNOWN (-1)
#define COMM_SZ 16

struct event {
	const struct event_type *type;
	u64 ts, dur; /* nanoseconds; the stream is in order of their sum */
	s32 cpu, pid, tid;
	u32 flags;
	char comm[COMM_SZ];	   /* NUL-padded, perhaps not terminated */
	const struct value *args;  /* one for each of the type's fields */
	struct value ret;	   /* absent if the call never returned */
	u32 error;		   /* an errno, or 0 */
	const struct stack *stack; /* or NULL */
	u64 stack_id;		   /* within capture: names the stack that was taken for it, or is 0 */
	u64 ip;			   /* where a syscall was made, if that was asked for, or 0; never stored */
};

static inline u64 event_end(const struct event *event)
{
	return event->ts + event->dur;
}

static inline struct value value_uint(u64 number)
{
	return (struct value){ .state = VALUE_SET, .u = number };
}

static inline struct value value_int(s64 number)
{
	return (struct value){ .state = VALUE_SET, .i = number };
}

/* A pid or tid that may be ID_UNKNOWN. */
static inline struct value value_id(s32 id)
{
	return id == ID_UNKNOWN ? (struct value){ .state = VALUE_POINTER } : value_int(id);
}

static inline struct value value_bytes(const void *bytes, size_t size)
{
	return (struct value){ .state = VALUE_SET, .size = (u32)size, .bytes = bytes };
}

static inline struct value value_text(const char *text)
{
	return value_bytes(text, strlen(text));
}

static inline struct value value_comm(const char *comm)
{
	return value_bytes(comm, strnlen(comm, COMM_SZ));
}

static inline struct value value_items(const struct value *items, size_t count)
{
	return (struct value){ .state = VALUE_SET, .size = (u32)count, .items = items };
}

static inline struct value value_unreadable(u64 address)
{
	return (struct value){ .state = VALUE_UNREADABLE, .u = address };
}

static inline struct value value_optimized_out(void)
{
	return value_unreadable(ADDRESS_OPTIMIZED_OUT);
}

static inline bool value_is_optimized_out(const struct value *value)
{
	return value->state == VALUE_UNREADABLE && value->u == ADDRESS_OPTIMIZED_OUT;
}

static inline struct value value_pointer(u64 address)
{
	return (struct value){ .state = VALUE_POINTER, .u = address };
}

/* For a text that is set. */
static inline bool value_equals(const struct value *value, const char *text)
{
	return value->size == strlen(text) && (!value->size || !memcmp(value->bytes, text, value->size));
}
