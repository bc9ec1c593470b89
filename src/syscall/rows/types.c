#include <arpa/inet.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

static const struct name no_id[] = { NAME_OF("-1", UINT32_MAX) }, no_id16[] = { NAME_OF("-1", UINT16_MAX) };
const struct names no_id_names = { NAMES_ITEMS(no_id) }, no_id16_names = { NAMES_ITEMS(no_id16) };
const struct names plain_names = { .rest = REST_DECIMAL }, unnamed_names = { .rest = REST_HEX };

struct value decode_bit_list(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return bits_decode(call, node->members, bytes, MIN(size, node->size) * 8);
}

struct value decode_extension(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	struct value *members = arena_new(&call->arena, node->member_count, sizeof(*members));
	size_t zeros = 0;

	while (zeros < size && !bytes[zeros])
		zeros++;
	if (call->tail_unreadable) {
		members[3] = value_uint(true);
	} else if (zeros < size) {
		members[0] = value_uint(node->offset);
		members[1] = value_uint(node->offset + size - 1);
		members[2] = value_bytes(bytes, MIN(size, call->string_sz));
		members[2].cut = size > call->string_sz;
	} else {
		return (struct value){ 0 };
	}
	return value_items(members, node->member_count);
}

struct value decode_self_sized(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	const struct slot_node *target = node->members;
	u64 address = load_number(bytes, size), own_sz = node_count(call, node, bytes);
	/* Of one that the kernel refuses as too small, only that size counts. */
	size_t wanted = own_sz < target->slot->least_sz ? sizeof(u32) : MIN(own_sz, EXTENSIBLE_SZ_MAX);
	struct value memory = call_memory(call, address, wanted);

	if (memory.state != VALUE_SET || memory.size < sizeof(u32))
		return value_unreadable(address);
	call->tail_unreadable = memory.cut;
	return node_decode(call, target, (const u8 *)memory.bytes, memory.size);
}

struct value decode_received(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	u64 count = MIN((u64)call->record->result, call_arg(call, node->offset + 1));
	struct value data = call_memory(call, load_number(bytes, size), MIN(count, call->string_sz));

	data.cut = data.state == VALUE_SET && data.size < count;
	return data;
}

static struct value errno_value(s64 error)
{
	const char *name = error > 0 && error <= INT32_MAX ? strerrorname_np((int)error) : NULL;

	return name ? value_text(name) : (struct value){ 0 };
}

struct value decode_errno(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return errno_value(size < node->size ? 0 : (s32)load_number(bytes, 4));
}

struct value decode_negative_errno(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	return errno_value(size < node->size ? 0 : -(s64)(s32)load_number(bytes, 4));
}

struct value decode_rest(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return value_bytes(bytes, node->size ? MIN(size, node->size) : size);
}

struct value decode_hardware_address(struct call *call, const struct slot_node *node, const u8 *bytes,
				     size_t size)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < size; i++)
		buffer_printf(&text, "%s%02x", i ? ":" : "", bytes[i]);
	return call_text(call, &text);
}

struct value decode_host(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	char *text = arena_alloc(&call->arena, INET6_ADDRSTRLEN);

	if (size < node->size)
		return (struct value){ 0 };
	return value_text(inet_ntop(node->size == 4 ? AF_INET : AF_INET6, bytes, text, INET6_ADDRSTRLEN));
}

struct value decode_rest_as_array(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	size_t element_sz = node->members->size, count = size / element_sz;
	struct value *items = call_values(call, count);

	for (size_t i = 0; i < count; i++)
		items[i] = node_decode(call, node->members, bytes + i * element_sz, element_sz);
	return value_items(items, count);
}

/* With WNOHANG and no child to report, nothing is written. */
static u64 child_present(struct call *call, const u8 *bytes)
{
	return call->record->result ? EVERY_MEMBER : 0;
}

/* clang-format off */
const struct slot timespec_type = { "timespec", STRUCT_OF({ "tv_sec", LONG }, { "tv_nsec", ULONG }) };
const struct slot timespec64_type = { "timespec", STRUCT_OF({ "tv_sec", S64 }, { "tv_nsec", ULONG }), .size = { 16, 16 } };
const struct slot timeval_type = { "timeval", STRUCT_OF({ "tv_sec", LONG }, { "tv_usec", ULONG }) };
const struct slot sigset_type = { "sigset", SIGSET };

const struct slot iovec_type = { "iovec", .step = STEP_IOVEC, STRUCT_OF(
	{ "iov_base", IN_BYTES(NEXT_WORD), .step = STEP_IOVEC }, { "iov_len", ULONG }) };
/* One whose memory is not the call's data. */
const struct slot iovec_range_type = { "iovec", STRUCT_OF({ "iov_base", ADDRESS }, { "iov_len", ULONG }) };

const struct slot sized_mask_type = { "mask", STRUCT_OF({ "sigmask", IN(&sigset_type) }, { "sigsetsize", ULONG }) };

#define USED(name) { name, ULONG, VERBOSE }
#define RUSAGE STRUCT_OF({ "ru_utime", INLINE(&timeval_type) }, { "ru_stime", INLINE(&timeval_type) }, USED("ru_maxrss"), \
	USED("ru_ixrss"), USED("ru_idrss"), USED("ru_isrss"), USED("ru_minflt"), USED("ru_majflt"), USED("ru_nswap"), \
	USED("ru_inblock"), USED("ru_oublock"), USED("ru_msgsnd"), USED("ru_msgrcv"), USED("ru_nsignals"), USED("ru_nvcsw"), \
	USED("ru_nivcsw"))
const struct slot rusage_type = { "rusage", RUSAGE }, child_rusage_type = { "rusage", RUSAGE, .present = child_present };
