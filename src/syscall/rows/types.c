#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

static const struct name no_id[] = { NAME_OF("-1", UINT32_MAX) }, no_id16[] = { NAME_OF("-1", UINT16_MAX) };
const struct names no_id_names = { NAMES_ITEMS(no_id) }, no_id16_names = { NAMES_ITEMS(no_id16) };
const struct names plain_names = { .rest = REST_DECIMAL };

struct value decode_bit_list(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return bits_decode(call, node->members, bytes, MIN(size, node->size) * 8);
}

/* clang-format off */
const struct slot timespec_type = { "timespec", STRUCT_OF({ "tv_sec", LONG }, { "tv_nsec", LONG }) };
const struct slot timespec64_type = { "timespec", STRUCT_OF({ "tv_sec", S64 }, { "tv_nsec", LONG }), .size = { 16, 16 } };
const struct slot timeval_type = { "timeval", STRUCT_OF({ "tv_sec", LONG }, { "tv_usec", LONG }) };
const struct slot sigset_type = { "sigset", SIGSET };

const struct slot iovec_type = { "iovec", .step = STEP_IOVEC, STRUCT_OF(
	{ "iov_base", IN_BYTES(NEXT_WORD), .step = STEP_IOVEC }, { "iov_len", ULONG }) };
/* One whose memory is not the call's data. */
const struct slot iovec_range_type = { "iovec", STRUCT_OF({ "iov_base", ADDRESS }, { "iov_len", ULONG }) };

const struct slot rusage_type = { "rusage", STRUCT_OF(
	{ "ru_utime", INLINE(&timeval_type) }, { "ru_stime", INLINE(&timeval_type) },
	{ "ru_maxrss", LONG, VERBOSE }, { "ru_ixrss", LONG, VERBOSE }, { "ru_idrss", LONG, VERBOSE },
	{ "ru_isrss", LONG, VERBOSE }, { "ru_minflt", LONG, VERBOSE }, { "ru_majflt", LONG, VERBOSE },
	{ "ru_nswap", LONG, VERBOSE }, { "ru_inblock", LONG, VERBOSE }, { "ru_oublock", LONG, VERBOSE },
	{ "ru_msgsnd", LONG, VERBOSE }, { "ru_msgrcv", LONG, VERBOSE }, { "ru_nsignals", LONG, VERBOSE },
	{ "ru_nvcsw", LONG, VERBOSE }, { "ru_nivcsw", LONG, VERBOSE }) };
