/*
 * The syscall table, by subject, and the types that several subjects share. Each list ends with a row
 * that has no names. Of two rows for one call, the later counts. Arguments bear the kernel's names; where
 * a variant gives one another type, it gives it another name too.
 */
#pragma once

#include "arch/arch.h"
#include "model/codes.h"
#include "model/uapi_names.h"
#include "syscall/decode/call.h"
#include "syscall/decode/slot.h"

extern const struct row bpf_rows[], perf_rows[], key_rows[], quota_rows[], fd_rows[], file_rows[],
	ioctl_rows[], ipc_rows[], memory_rows[], mount_rows[], net_rows[], poll_rows[], process_rows[],
	ring_rows[], sched_rows[], signal_rows[], stat_rows[], system_rows[], time_rows[], user_rows[];

/* Those with 64 in their name are what a 32-bit program passes to the calls that end in _time64. */
extern const struct slot timespec_type, timespec64_type, timeval_type, sigset_type, sigevent_type,
	sized_mask_type, child_rusage_type, siginfo_type, iovec_type, iovec_range_type, rusage_type,
	sockaddr_type, message_type, received_message_type, sent_messages_type, received_messages_type;
extern const struct names no_id_names, no_id16_names;
/* For a number that has names in other variants, and so is a string in JSON. */
extern const struct names plain_names;
/* Likewise, in hex. */
extern const struct names unnamed_names;

/* What the i386 calls take that have a twin ending in 32. */
#define UID16 UNSIGNED(2), .names = &no_id16_names
#define SIGSET .type = FIELD_SIGSET, .width = 8
/* The kernel refuses a set of signals of any size but its own. */
#define MASK_SIZED(index) SIZED(ARG(index)), .exact = true
#define IN_IOVEC(from) VECTOR(WHEN_ENTRY, &iovec_type, from)
#define OUT_IOVEC(from) VECTOR(WHEN_SUCCESS, &iovec_type, from)
/* For a member that processors put in different places. Only the native ABI may use the structure. */
#define NATIVE_AT(type, member) AT(offsetof(struct type, member), 0)
#define NATIVE_SZ(type, member) sizeof(((struct type *)0)->member)
/* The part of some flags that has the logarithm of a huge page's size. */
#define HUGE_PAGE_BITS 0xfc000000U
#define HUGE_PAGES(prefix) \
	{ \
		"huge_shift", UINT, PART(HUGE_PAGE_BITS), .shift = 26, .flags = FIELD_NONZERO, \
							  .strace = "%<<" prefix "_HUGE_SHIFT" \
	}
/* A number behind a pointer, which the call may change. */
#define CHANGED(...) \
	TYPE(STRUCT_OF({ "before", __VA_ARGS__, .before = true, .strace = "%" }, \
		       { "after", __VA_ARGS__, AT(0, 0), .flags = FIELD_GLUED | FIELD_IF_CHANGED, \
			 .strace = " => %" }), \
	     .flags = FIELD_BARE, .strace = "[%]")

/* The bytes of a structure beyond those that ktape knows, unless they are all zero. */
decode_fn decode_extension;
#define EXTENSION \
	{ \
		"extension", CUSTOM(FIELD_STRUCT, 0, decode_extension), \
			.flags = FIELD_BARE, .strace = "%", \
			.members = SLOTS({ "from", UINT, .strace = "/* bytes %" }, \
					 { "to", UINT, .flags = FIELD_GLUED, .strace = "..% */ " }, \
					 { "data", .form = FORM_CUSTOM, .type = FIELD_BYTES, \
					   .flags = FIELD_GLUED | FIELD_IN_HEX, .strace = "%" }, \
					 { "unreadable", .type = FIELD_BOOL, .width = 1, .strace = "???" }) \
	}

/* For a structure that starts with its own size, as an int. Its last member is EXTENSION. */
decode_fn decode_self_sized;
#define SELF_SIZED(index) EXTENSIBLE(POINTED(index)), .decode = decode_self_sized

/* For a call whose result may be more than was written: the argument behind this one is the room. */
decode_fn decode_received;
#define RECEIVED OUT_BYTES(RESULT), .decode = decode_received

/* An IPv4 or IPv6 address, by its size. */
decode_fn decode_host;
#define HOST(bytes) CUSTOM(FIELD_STRING, bytes, decode_host)
/* "aa:bb:cc", of all the bytes that are left. */
decode_fn decode_hardware_address;
#define HARDWARE_ADDRESS CUSTOM(FIELD_SYMBOL, 0, decode_hardware_address)
/* All the bytes that are left, up to the slot's length if it has one. */
decode_fn decode_rest;
#define REST(field_type) CUSTOM(field_type, 0, decode_rest)
/* Likewise, as an array. */
decode_fn decode_rest_as_array;
#define REST_OF(type) CUSTOM(FIELD_ARRAY, 0, decode_rest_as_array), .target = (type)
/* Absent if the number is no errno. */
decode_fn decode_errno;
#define ERRNO_NAME CUSTOM(FIELD_SYMBOL, 4, decode_errno)
decode_fn decode_negative_errno;
#define NEGATIVE_ERRNO CUSTOM(FIELD_SYMBOL, 4, decode_negative_errno)

/* The bits of a mask of CPUs or nodes, as their numbers. */
decode_fn decode_bit_list;
#define BIT_LIST(bytes) \
	TYPE(CUSTOM(FIELD_ARRAY, bytes, decode_bit_list), .target = TYPE(UINT), .flags = FIELD_SPACED)
