/*
 * What an event type is, as data. A recording stores these descriptions, and outputs work from them alone.
 * The numbers of the enums here are part of the file format: add at the end, change none. Tags, kinds and
 * actions are not stored: a reader takes them from the catalogue and the syscall table.
 */
#pragma once

#include "base/buffer.h"

enum field_type {
	FIELD_NONE,
	FIELD_INT,
	FIELD_UINT,
	FIELD_HEX,
	FIELD_POINTER, /* hex, and NULL in text */
	FIELD_OCTAL,
	FIELD_BOOL,
	FIELD_FLOAT,
	FIELD_NAMES, /* flags or an enum */
	FIELD_SIGSET,
	FIELD_DEVICE, /* a dev_t as stat gives it */
	FIELD_STRING, /* a name, a path: text as a rule */
	FIELD_BYTES,  /* data */
	FIELD_SYMBOL, /* a string that text shows without quotes */
	FIELD_FD,     /* a structure of fd_members */
	FIELD_STRUCT,
	FIELD_ARRAY, /* members[0] describes the elements */
	FIELD_TYPE_COUNT
};

/* How text outputs lay a field out. JSON ignores them. */
enum {
	FIELD_AT_END = 1,      /* known only once the span has ended */
	FIELD_VERBOSE = 2,     /* left out unless asked for */
	FIELD_AFTER = 4,       /* a detail of the result, which strace's format puts behind it */
	FIELD_GLUED = 8,       /* strace's format puts no comma before it */
	FIELD_BARE = 16,       /* strace's format puts no braces around it */
	FIELD_IF_CHANGED = 32, /* strace's format shows it only if it differs from the field before */
	FIELD_KIB = 64,	       /* strace's format writes multiples of 1024 as N*1024 */
	FIELD_SPACED = 128,    /* strace's format parts its elements by spaces */
	FIELD_EXTRA = 256,     /* strace's format leaves it out */
	FIELD_IN_HEX = 512,    /* bytes that are never text; a number that strace's format writes in hex */
	FIELD_SHORT = 1024,    /* a string that strace's format cuts as it does data */
	FIELD_DATE = 2048,     /* seconds since 1970, or a structure of them: strace's format adds the date */
	FIELD_PID = 4096,      /* of a process or thread, whose name strace's -Y adds */
	FIELD_INSTEAD = 8192,  /* where it is set, strace's format shows it in place of the field before */
	FIELD_PADDED = 16384,  /* a word of a bit mask, which strace's format writes with its leading zeros */
	FIELD_LIST = 32768,    /* strace's format puts [] around its items, but only if there are several */
	FIELD_IFINDEX = 65536, /* of a network interface, which strace's format names */
	FIELD_ORED = 1 << 17,  /* the parts of one number, which strace's format joins by | */
	FIELD_NONZERO = 1 << 18,    /* a member that strace's format leaves out where it is zero */
	FIELD_IN_DECIMAL = 1 << 19, /* as strace's format writes this number */
	FIELD_TERMINATED = 1 << 20, /* bytes whose last strace's format leaves out if it is a NUL */
};

/* A name applies where (number & mask) == value. An enum's names have every bit in their mask. */
struct name {
	const char *text;
	u64 value, mask;
};

/* How the bits that no name claims are written. */
enum names_rest {
	REST_HEX,
	REST_DECIMAL,
	REST_OCTAL,
};

struct names {
	const char *prefix; /* that perf trace's format drops; may be NULL */
	enum names_rest rest;
	u32 count;
	const struct name *items;
	/* strace's format marks a number with no name as UNKNOWN???. It may be NULL, and is not stored. */
	const char *unknown;
};

/* What a field means, whatever its event calls it. model/tags.h finds fields by this. */
enum field_tag {
	TAG_NONE,
	TAG_PATH,
	TAG_NAME, /* of what the event is about, where that is no path: a function, an interrupt, a queue */
	TAG_TEXT, /* for people to read */
	TAG_DESCRIPTOR,
	TAG_DIRECTORY, /* a descriptor from which a path counts */
	TAG_COPY_FROM, /* a descriptor */
	TAG_COPY_TO,
	TAG_WATCHED, /* an array of descriptors, or of structures that start with one */
	TAG_READY,   /* those of them that became ready */
	TAG_ARGV,
	TAG_FUTEX,
	TAG_FUTEX_OP,
	TAG_MUTEX_OWNER, /* a structure whose last member is a tid */
	TAG_TIMEOUT_MS,
	TAG_GOROUTINE,
	TAG_BYTE_COUNT,
	TAG_COUNT,    /* of events */
	TAG_PEER_PID, /* the task that the event names beside its own */
	TAG_PEER_TID,
	TAG_PEER_COMM,
	TAG_STATE, /* of a task */
	TAG_RUNNING,
	TAG_CONTEXT,
	TAG_IN_INTERRUPT,
	TAG_EXIT_CODE,
	TAG_CORE_DUMPED,
	TAG_SIGNAL,
	TAG_SIGINFO,
	TAG_OUTCOME, /* of sending a signal */
	TAG_DEPTH,   /* of a call */
	TAG_LABELS,
};

struct field {
	const char *name;
	enum field_type type;
	u32 flags;
	const struct names *names; /* of FIELD_NAMES; for other numbers, the special values that text names */
	const char *strace; /* replaces "name=value" in strace's format, with % for the value; may be NULL */
	u32 member_count;
	const struct field *members;
	u32 names_sz; /* the store's own: the most text from the description that one value can bring out */
	enum field_tag tag;
};

/* The members of every FIELD_FD. All but the number may be absent. */
enum {
	FD_NUMBER,
	FD_PATH,
	FD_DELETED,
	FD_SOCKET,
	FD_DEVICE,
	FD_MEMBER_COUNT
};
extern const struct field fd_members[FD_MEMBER_COUNT];

enum event_shape {
	SHAPE_INSTANT,
	SHAPE_SPAN,
	SHAPE_SAMPLE,
	SHAPE_LOSS,
	SHAPE_COUNT
};

/* The events that analyses treat in ways of their own. */
enum event_kind {
	KIND_OTHER,
	KIND_LOSS,
	KIND_SWITCH,
	KIND_WAKING,
	KIND_STATE,
	KIND_FORK,
	KIND_EXEC,
	KIND_EXIT,
	KIND_SYSCALL,
	KIND_WAIT,
	KIND_SAMPLE,
	KIND_IRQ,
	KIND_PROBE, /* usdt, uprobe, kprobe and pt:call */
	KIND_URING,
	KIND_UNREAD,
	KIND_GOROUTINE,
	KIND_COUNT
};

/* What a syscall does. */
enum call_action {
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
	CALL_POLL, /* waits for any of some descriptors, or for io_uring's completions */
	CALL_SOCKET,
	CALL_SOCKETPAIR,
	CALL_BIND,
	CALL_CONNECT,
	CALL_ACCEPT,
	CALL_CLOSE,
	CALL_SEMGET,
	CALL_MSGGET,
	CALL_SHMGET,
	CALL_SOCKETCALL, /* these two stand for other calls, in the compat ABI */
	CALL_IPC,
};

/* Several types may share a name, such as one for each ioctl request. Tell events apart by name. */
struct event_type {
	const char *name; /* "group:event" */
	enum event_shape shape;
	u32 field_count;
	const struct field *fields;
	struct field ret; /* FIELD_NONE where there is no result */
	const char *abi;  /* NULL for the native one */
	enum event_kind kind;
	enum call_action action;
};

typedef void type_fn(void *context, const struct event_type *type);

#define EVENT_FIELDS(array) .field_count = COUNT_OF(array), .fields = (array)
#define FIELD_MEMBERS(array) .member_count = COUNT_OF(array), .members = (array)
#define NAMES_ITEMS(array) .count = COUNT_OF(array), .items = (array)
#define NAME_OF(text, value) \
	{ \
		(text), (u64)(value), UINT64_MAX \
	}
#define NAME_BIT(text, bits) \
	{ \
		(text), (bits), (bits) \
	}

static inline bool field_is_text(const struct field *field)
{
	return field->type >= FIELD_STRING && field->type <= FIELD_SYMBOL;
}

static inline bool field_has_items(const struct field *field)
{
	return field->type >= FIELD_FD;
}

/* The fields of a structure or descriptor, or the one field of an array's elements. */
static inline const struct field *field_members(const struct field *field, u32 *count)
{
	*count = field->type == FIELD_FD ? FD_MEMBER_COUNT : field->member_count;
	return field->type == FIELD_FD ? fd_members : field->members;
}

/* Whether it has the name of a type of the catalogue. */
static inline bool event_type_is(const struct event_type *type, const struct event_type *defined)
{
	return !strcmp(type->name, defined->name);
}

/* For the fields of tracepoints, and for tables of other formats' names. -1 if there is none of that name. */
int event_type_find(const struct event_type *type, const char *field_name);
/* What follows "group:" if the event is of that group, or else NULL. */
const char *event_name_in_group(const char *name, const char *group);
const char *event_type_in_group(const struct event_type *type, const char *group);
/* Writes A|B|0x40. */
void names_format(struct buffer *out, const struct names *names, u64 number, bool drop_prefix);
/* The name of exactly this number, or NULL. */
const char *names_find(const struct names *names, u64 number);
