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

extern const struct row fd_rows[], file_rows[], ioctl_rows[], ipc_rows[], memory_rows[], mount_rows[],
	net_rows[], poll_rows[], process_rows[], ring_rows[], sched_rows[], signal_rows[], stat_rows[],
	system_rows[], time_rows[], user_rows[];

/* Those with 64 in their name are what a 32-bit program passes to the calls that end in _time64. */
extern const struct slot timespec_type, timespec64_type, timeval_type, sigset_type, sigevent_type,
	siginfo_type, iovec_type, iovec_range_type, rusage_type, sockaddr_type, message_type,
	received_message_type, sent_messages_type, received_messages_type;
extern const struct names no_id_names, no_id16_names;
/* For a number that has names in other variants, and so is a string in JSON. */
extern const struct names plain_names;

/* What the i386 calls take that have a twin ending in 32. */
#define UID16 UNSIGNED(2), .names = &no_id16_names
#define SIGSET .type = FIELD_SIGSET, .width = 8
#define IN_IOVEC(from) VECTOR(WHEN_ENTRY, &iovec_type, from)
#define OUT_IOVEC(from) VECTOR(WHEN_SUCCESS, &iovec_type, from)
/* A number behind a pointer, which the call may change. */
#define CHANGED(...) \
	TYPE(STRUCT_OF({ "before", __VA_ARGS__, .before = true, .strace = "%" }, \
		       { "after", __VA_ARGS__, AT(0, 0), .flags = FIELD_GLUED | FIELD_IF_CHANGED, \
			 .strace = " => %" }), \
	     .flags = FIELD_BARE, .strace = "[%]")

/* The bits of a mask of CPUs or nodes, as their numbers. */
decode_fn decode_bit_list;
#define BIT_LIST(bytes) \
	TYPE(CUSTOM(FIELD_ARRAY, bytes, decode_bit_list), .target = TYPE(UINT), .flags = FIELD_SPACED)
