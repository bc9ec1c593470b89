/* Calls on a descriptor that is already open. */
#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

static struct value decode_dirents(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	u64 address = load_number(bytes, size);
	const struct call_item_head *count = call_find(call, ITEM_COUNT, address);
	struct value *members = call_values(call, 2);

	members[0] = value_uint(address);
	members[1] =
		count || !call->record->result ? value_int(count ? count->number : 0) : value_unreadable(0);
	return value_items(members, 2);
}

/* clang-format off */
/* `native` and `compat` say where an entry keeps its length. */
#define DIRENTS(native, compat) .form = FORM_WALKED, .type = FIELD_STRUCT, .step = STEP_DIRENTS, .when = WHEN_SUCCESS, \
	.count = RESULT, .length = INT32_MAX, .size = { (native), (compat) }, .decode = decode_dirents, .flags = FIELD_BARE, \
	.members = SLOTS({ "address", ADDRESS, .strace = "%" }, \
			 { "entries", INT, .flags = FIELD_GLUED, .strace = " /* % entries */" })
#define LOCK(offset, compat_sz) TYPE(.size = { 32, (compat_sz) }, STRUCT_OF({ "l_type", NAMED(2, lock_type) }, \
	{ "l_whence", NAMED(2, whence) }, { "l_start", offset }, { "l_len", offset }))
#define HELD_LOCK(offset) TYPE(STRUCT_OF({ "l_type", NAMED(2, lock_type) }, { "l_whence", NAMED(2, whence) }, \
	{ "l_start", offset }, { "l_len", offset }, { "l_pid", PID }))
#define POINTS_TO(name, ...) SLOTS({ "arg", XLONG, EXTRA }, { name, __VA_ARGS__, .from = ARG(2) })

static const struct slot owner = { "owner", STRUCT_OF({ "type", ENUM(owner) }, { "pid", PID }) };
static const struct slot delegation = { "delegation", STRUCT_OF({ "d_flags", HEX(4) }, { "d_type", NAMED(2, lock_type) },
	{ "__pad", HEX(2) }) };

const struct row fd_rows[] = {
	{ "read", SLOTS({ "fd", FD }, { "buf", OUT_BYTES(RESULT) }, { "count", ULONG }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_DESC },
	{ "write", SLOTS({ "fd", FD }, { "buf", IN_BYTES(ARG(2)) }, { "count", ULONG }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_DESC },
	{ "pread64", SLOTS({ "fd", FD }, { "buf", OUT_BYTES(RESULT) }, { "count", ULONG }, { "pos", S64 }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_DESC },
	{ "pwrite64", SLOTS({ "fd", FD }, { "buf", IN_BYTES(ARG(2)) }, { "count", ULONG }, { "pos", S64 }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_DESC },
	{ "readv", SLOTS({ "fd", FD }, { "vec", OUT_IOVEC(ARG(2)) }, { "vlen", ULONG }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_DESC },
	{ "writev", SLOTS({ "fd", FD }, { "vec", IN_IOVEC(ARG(2)) }, { "vlen", ULONG }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_DESC },
	{ "preadv", SLOTS({ "fd", FD }, { "vec", OUT_IOVEC(ARG(2)) }, { "vlen", ULONG }, { "pos_l", S64, .from = ARG(3) }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_DESC },
	{ "pwritev", SLOTS({ "fd", FD }, { "vec", IN_IOVEC(ARG(2)) }, { "vlen", ULONG }, { "pos_l", S64, .from = ARG(3) }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_DESC },
	{ "preadv2", SLOTS({ "fd", FD }, { "vec", OUT_IOVEC(ARG(2)) }, { "vlen", ULONG }, { "pos_l", S64, .from = ARG(3) },
		{ "flags", FLAGS(rw), .from = ARG(5) }), MOVES_BYTES(CALL_READ), .classes = CLASS_DESC },
	{ "pwritev2", SLOTS({ "fd", FD }, { "vec", IN_IOVEC(ARG(2)) }, { "vlen", ULONG }, { "pos_l", S64, .from = ARG(3) },
		{ "flags", FLAGS(rw), .from = ARG(5) }), MOVES_BYTES(CALL_WRITE), .classes = CLASS_DESC },
	{ "close", SLOTS({ "fd", FD }), .action = CALL_CLOSE, .classes = CLASS_DESC },
	{ "fchdir", SLOTS({ "fd", FD }), .classes = CLASS_DESC },
	{ "fsync fdatasync syncfs", SLOTS({ "fd", FD }), .action = CALL_FLUSH, .classes = CLASS_DESC },
	{ "close_range", SLOTS({ "fd", FD }, { "max_fd", UINT }, { "flags", FLAGS(close_range) }) },
	{ "dup", SLOTS({ "fildes", FD }), GIVES(FD), .classes = CLASS_DESC },
	{ "dup2", SLOTS({ "oldfd", FD }, { "newfd", FD }), GIVES(FD), .classes = CLASS_DESC },
	{ "dup3", SLOTS({ "oldfd", FD }, { "newfd", FD }, { "flags", FLAGS(open_bits) }), GIVES(FD), .classes = CLASS_DESC },
	{ "pipe", SLOTS({ "fildes", OUT(TYPE(ARRAY_OF(2, TYPE(FD)))) }), .classes = CLASS_DESC },
	{ "pipe2", SLOTS({ "fildes", OUT(TYPE(ARRAY_OF(2, TYPE(FD)))) }, { "flags", FLAGS(open_bits) }), .classes = CLASS_DESC },
	{ "lseek", SLOTS({ "fd", FD }, { "offset", LONG }, { "whence", ENUM(whence) }), .classes = CLASS_DESC },
	{ "_llseek", SLOTS({ "fd", FD }, { "offset", S64, .from = ARG(1) }, { "result", OUT(BOXED(S64)) }, { "whence", ENUM(whence) }),
		MOVED(0, 2, 1, 3, 4), .classes = CLASS_DESC },
	{ "ftruncate", SLOTS({ "fd", FD }, { "length", LONG }), .classes = CLASS_DESC },
	{ "ftruncate64", SLOTS({ "fd", FD }, { "length", S64 }), .classes = CLASS_DESC },
	{ "fallocate", SLOTS({ "fd", FD }, { "mode", FLAGS(fallocate) }, { "offset", S64 }, { "len", S64 }),
		.classes = CLASS_DESC },
	{ "fadvise64", SLOTS({ "fd", FD }, { "offset", S64 }, { "len", ULONG }, { "advice", ENUM(fadvise) }),
		.classes = CLASS_DESC },
	{ "fadvise64_64", SLOTS({ "fd", FD }, { "offset", S64 }, { "len", S64 }, { "advice", ENUM(fadvise) }),
		.classes = CLASS_DESC },
	{ "arm_fadvise64_64", SLOTS({ "fd", FD }, { "advice", ENUM(fadvise) }, { "offset", S64 }, { "len", S64 }),
		.classes = CLASS_DESC },
	{ "arm_sync_file_range", SLOTS({ "fd", FD }, { "flags", FLAGS(sync_range) }, { "offset", S64 }, { "nbytes", S64 }),
		.classes = CLASS_DESC },
	{ "readahead", SLOTS({ "fd", FD }, { "offset", S64 }, { "count", ULONG }), .classes = CLASS_DESC },
	{ "sync_file_range", SLOTS({ "fd", FD }, { "offset", S64 }, { "nbytes", S64 }, { "flags", FLAGS(sync_range) }),
		.action = CALL_FLUSH, .classes = CLASS_DESC },
	{ "flock", SLOTS({ "fd", FD }, { "cmd", FLAGS(flock) }), .classes = CLASS_DESC },
	{ "getdents", SLOTS({ "fd", FD }, { "dirent", DIRENTS(16, 8) }, { "count", UINT }), .classes = CLASS_DESC },
	{ "getdents64", SLOTS({ "fd", FD }, { "dirent", DIRENTS(16, 16) }, { "count", UINT }), .classes = CLASS_DESC },
	{ "readdir", SLOTS({ "fd", FD }, { "dirent", ADDRESS }, { "count", UINT }), .classes = CLASS_DESC },
	{ "sendfile", SLOTS({ "out_fd", FD_AS(TAG_COPY_TO) }, { "in_fd", FD_AS(TAG_COPY_FROM) }, { "offset", POINTER(WHEN_BOTH, CHANGED(ULONG)) }, { "count", ULONG }),
		MOVES_BYTES(CALL_COPY), .classes = CLASS_DESC | CLASS_NETWORK },
	{ "sendfile64", SLOTS({ "out_fd", FD_AS(TAG_COPY_TO) }, { "in_fd", FD_AS(TAG_COPY_FROM) }, { "offset", POINTER(WHEN_BOTH, CHANGED(U64)) }, { "count", ULONG }),
		MOVES_BYTES(CALL_COPY), .classes = CLASS_DESC | CLASS_NETWORK },
	{ "splice", SLOTS({ "fd_in", FD_AS(TAG_COPY_FROM) }, { "off_in", POINTER(WHEN_BEFORE, BOXED(S64)) }, { "fd_out", FD_AS(TAG_COPY_TO) },
		{ "off_out", POINTER(WHEN_BEFORE, BOXED(S64)) }, { "len", ULONG }, { "flags", FLAGS(splice) }),
		MOVES_BYTES(CALL_COPY), .classes = CLASS_DESC },
	{ "copy_file_range", SLOTS({ "fd_in", FD_AS(TAG_COPY_FROM) }, { "off_in", POINTER(WHEN_BEFORE, BOXED(S64)) }, { "fd_out", FD_AS(TAG_COPY_TO) },
		{ "off_out", POINTER(WHEN_BEFORE, BOXED(S64)) }, { "len", ULONG }, { "flags", UINT }),
		MOVES_BYTES(CALL_COPY), .classes = CLASS_DESC },
	{ "tee", SLOTS({ "fdin", FD_AS(TAG_COPY_FROM) }, { "fdout", FD_AS(TAG_COPY_TO) }, { "len", ULONG }, { "flags", FLAGS(splice) }),
		MOVES_BYTES(CALL_COPY), .classes = CLASS_DESC },
	{ "vmsplice", SLOTS({ "fd", FD }, { "uiov", IN_IOVEC(ARG(2)) }, { "nr_segs", ULONG }, { "flags", FLAGS(splice) }),
		.classes = CLASS_DESC },
	{ "cachestat", SLOTS({ "fd", FD }, { "cstat_range", IN(TYPE(STRUCT_OF({ "off", HEX(8) }, { "len", U64 }))) },
		{ "cstat", OUT(TYPE(STRUCT_OF({ "nr_cache", U64 }, { "nr_dirty", U64 }, { "nr_writeback", U64 },
			{ "nr_evicted", U64 }, { "nr_recently_evicted", U64 }))) }, { "flags", HEX(4) }), .classes = CLASS_DESC },
	{ "eventfd", SLOTS({ "count", UINT }), GIVES(FD), .classes = CLASS_DESC },
	{ "eventfd2", SLOTS({ "count", UINT }, { "flags", FLAGS(eventfd) }), GIVES(FD), .classes = CLASS_DESC },

	{ "fcntl fcntl64", SLOTS({ "fd", FD }, { "cmd", ENUM(fcntl) }, { "arg", XLONG }), VARIANTS(ARG(1),
		{ "F_DUPFD F_DUPFD_CLOEXEC", SLOTS({ "min_fd", INT }), GIVES(FD) },
		{ "F_GETFD", NO_ARGS, GIVES(FLAGS(fd), .strace = "flags %") },
		{ "F_GETFL", NO_ARGS, GIVES(FLAGS(open), .strace = "flags %") },
		{ "F_GET_SEALS", NO_ARGS, GIVES(FLAGS(seal), .strace = "seals %") },
		{ "F_GETLEASE", NO_ARGS, GIVES(ENUM(lock_type), .flags = FIELD_IN_HEX, .strace = "%") },
		{ "F_GETOWN F_GETPIPE_SZ", NO_ARGS },
		{ "F_GETSIG", NO_ARGS, GIVES(LONG, .names = &signal_names) },
		{ "F_SET_RW_HINT F_SET_FILE_RW_HINT", POINTS_TO("hint", IN(BOXED(NAMED(8, write_life)))) },
		{ "F_GET_RW_HINT F_GET_FILE_RW_HINT", POINTS_TO("hint", OUT(BOXED(NAMED(8, write_life)))) },
		{ "F_SETDELEG", POINTS_TO("delegation", IN(&delegation)) },
		{ "F_GETDELEG", POINTS_TO("delegation", OUT(&delegation)) },
		{ "F_SETFD", SLOTS({ "flags", FLAGS(fd) }) },
		{ "F_SETFL", SLOTS({ "flags", FLAGS(open) }) },
		{ "F_ADD_SEALS", SLOTS({ "flags", FLAGS(seal) }) },
		{ "F_NOTIFY", SLOTS({ "flags", FLAGS(dnotify) }) },
		{ "F_SETLEASE", SLOTS({ "lease", ENUM(lock_type) }) },
		{ "F_SETSIG", SLOTS({ "sig", SIGNAL }) },
		{ "F_SETOWN F_SETPIPE_SZ", SLOTS({ "value", INT }) },
		{ "F_DUPFD_QUERY", SLOTS({ "other_fd", FD }) },
		{ "F_SETOWN_EX", SLOTS({ "owner", IN(&owner) }) },
		{ "F_GETOWN_EX", SLOTS({ "owner", OUT(&owner) }) },
		{ "F_SETLK F_SETLKW", SLOTS({ "lock", IN(LOCK(LONG, 16)) }) },
		{ "F_GETLK", SLOTS({ "lock", OUT(HELD_LOCK(LONG)) }) },
		{ "F_SETLK64 F_SETLKW64 F_OFD_SETLK F_OFD_SETLKW", SLOTS({ "lock", IN(LOCK(S64, 24)) }) },
		{ "F_GETLK64 F_OFD_GETLK", SLOTS({ "lock", OUT(HELD_LOCK(S64)) }) }), .classes = CLASS_DESC },
	{ 0 },
};
