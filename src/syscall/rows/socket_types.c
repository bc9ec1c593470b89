/* Socket addresses and messages. */
#include <arpa/inet.h>
#include <sys/socket.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define UNIX_PATH_SZ 108
#define MESSAGE_WORDS 7
#define TWO_BITS(first) (BIT(first) | BIT((first) + 1))

enum {
	SA_FAMILY,
	SUN_PATH,
	SUN_ABSTRACT,
	SIN_PORT,
	SIN6_PORT = SIN_PORT + 2,
	NL_PID = SIN6_PORT + 4,
	SLL_PROTOCOL = NL_PID + 2,
	SA_DATA = SLL_PROTOCOL + 2,
};

enum {
	CMSG_RIGHTS = 3,
	CMSG_CREDENTIALS,
	CMSG_OTHER_TYPE,
};

static u64 sockaddr_present(struct call *call, const u8 *bytes)
{
	switch (load_number(bytes, 2)) {
	case AF_UNIX:
		return BIT(SA_FAMILY) | BIT(bytes[2] ? SUN_PATH : SUN_ABSTRACT);
	case AF_INET:
		return BIT(SA_FAMILY) | TWO_BITS(SIN_PORT);
	case AF_INET6:
		return BIT(SA_FAMILY) | TWO_BITS(SIN6_PORT) | TWO_BITS(SIN6_PORT + 2);
	case AF_NETLINK:
		return BIT(SA_FAMILY) | TWO_BITS(NL_PID);
	case AF_PACKET:
		return BIT(SA_FAMILY) | TWO_BITS(SLL_PROTOCOL);
	default:
		return BIT(SA_FAMILY) | BIT(SA_DATA);
	}
}

static struct value decode_rest(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return value_bytes(bytes, MIN(size, node->size));
}

static struct value decode_host(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	char *text = arena_alloc(&call->arena, INET6_ADDRSTRLEN);

	if (size < node->size)
		return (struct value){ 0 };
	return value_text(inet_ntop(node->size == 4 ? AF_INET : AF_INET6, bytes, text, INET6_ADDRSTRLEN));
}

static u64 control_present(struct call *call, const u8 *bytes)
{
	u64 level = load_number(bytes + call->word_sz, 4), type = load_number(bytes + call->word_sz + 4, 4);

	if (level != SOL_SOCKET)
		return TWO_BITS(0) | TWO_BITS(CMSG_OTHER_TYPE);
	return TWO_BITS(0) | BIT(2) |
	       BIT(type == SCM_RIGHTS	     ? CMSG_RIGHTS
		   : type == SCM_CREDENTIALS ? CMSG_CREDENTIALS
					     : CMSG_OTHER_TYPE + 1);
}

static struct value decode_rights(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	size_t count = size / sizeof(int);
	struct value *fds = call_values(call, count);

	for (size_t i = 0; i < count; i++)
		fds[i] = node_decode(call, node->members, bytes + i * sizeof(int), sizeof(int));
	return value_items(fds, count);
}

static struct value decode_controls(struct call *call, const struct slot_node *node, const u8 *bytes,
				    size_t size)
{
	size_t word_sz = call->word_sz, header_sz = word_sz + 8, count = 0;
	u64 total = node_count(call, node, bytes);
	struct value memory = call_memory(call, load_number(bytes, word_sz), MIN(total, CONTROL_SZ_MAX));

	if (memory.state != VALUE_SET)
		return memory;
	struct value *controls = call_values(call, memory.size / header_sz);

	for (size_t at = 0; at + header_sz <= memory.size;) {
		const u8 *header = (const u8 *)memory.bytes + at;
		size_t length = MIN(load_number(header, word_sz), memory.size - at);

		if (length < header_sz)
			break;
		controls[count++] = node_decode(call, node->members, header, length);
		at += (length + word_sz - 1) & ~(word_sz - 1);
	}
	struct value all = value_items(controls, count);

	all.cut = memory.size < total;
	return all;
}

static u64 message_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + (size_t)5 * call->word_sz, call->word_sz) ? EVERY_MEMBER : ~BIT(4);
}

/* This one has a member more in front of the control messages. */
static u64 received_present(struct call *call, const u8 *bytes)
{
	return (message_present(call, bytes) << 1) | 1;
}

/* Each message of a batch has its own count of bytes. */
static u64 batch_present(struct call *call, const u8 *bytes)
{
	call->bytes_left = load_number(bytes + (size_t)MESSAGE_WORDS * call->word_sz, 4);
	return EVERY_MEMBER;
}

/* clang-format off */
#define BIG(bytes) UNSIGNED(bytes), .big_endian = true
#define DATA AT(16, 12)

const struct slot sockaddr_type = { "sockaddr", .present = sockaddr_present, .size = { SOCKADDR_SZ_MAX, SOCKADDR_SZ_MAX }, STRUCT_OF(
	{ "sa_family", NAMED(2, family) },
	{ "sun_path", CHARS(UNIX_PATH_SZ) },
	{ "sun_abstract", CUSTOM(FIELD_STRING, UNIX_PATH_SZ - 1, decode_rest), AT(3, 3), .strace = "sun_path=@%" },
	{ "sin_port", BIG(2), AT(2, 2), .strace = "sin_port=htons(%)" },
	{ "sin_addr", CUSTOM(FIELD_STRING, 4, decode_host), .strace = "sin_addr=inet_addr(%)" },
	{ "sin6_port", BIG(2), AT(2, 2), .strace = "sin6_port=htons(%)" },
	{ "sin6_flowinfo", BIG(4), .strace = "sin6_flowinfo=htonl(%)" },
	{ "sin6_addr", CUSTOM(FIELD_STRING, 16, decode_host), .strace = "inet_pton(AF_INET6, %, &sin6_addr)" },
	{ "sin6_scope_id", UINT },
	{ "nl_pid", UINT, AT(4, 4) }, { "nl_groups", HEX(4) },
	{ "sll_protocol", HEX(2), .big_endian = true, AT(2, 2), .strace = "sll_protocol=htons(%)" }, { "sll_ifindex", INT },
	{ "sa_data", CUSTOM(FIELD_BYTES, SOCKADDR_SZ_MAX - 2, decode_rest), AT(2, 2) }) };

static const struct slot control = { "cmsghdr", .present = control_present, STRUCT_OF(
	{ "cmsg_len", ULONG }, { "cmsg_level", ENUM(level) }, { "cmsg_type", ENUM(control) },
	{ "fds", CUSTOM(FIELD_ARRAY, 0, decode_rights), .target = TYPE(FD), .strace = "cmsg_data=%" },
	{ "credentials", STRUCT_OF({ "pid", PID }, { "uid", UID }, { "gid", UID }), DATA, .strace = "cmsg_data=%" },
	{ "cmsg_type", HEX(4), AT(12, 8) },
	{ "cmsg_data", CUSTOM(FIELD_BYTES, CONTROL_SZ_MAX, decode_rest), DATA, .flags = FIELD_IN_HEX }) };

#define MESSAGE_NAME { "msg_name", IN(&sockaddr_type), SIZED(NEXT_INT) }
#define MESSAGE_REST { "msg_iov", IN_IOVEC(NEXT_WORD) }, { "msg_iovlen", ULONG }, \
	{ "msg_control", .form = FORM_WALKED, .target = &control, .count = NEXT_WORD, .decode = decode_controls }, \
	{ "msg_controllen", ULONG }, { "msg_flags", FLAGS(message) }

const struct slot message_type = { "msghdr", .step = STEP_MESSAGES, .present = message_present,
	STRUCT_OF(MESSAGE_NAME, { "msg_namelen", INT }, MESSAGE_REST) };
const struct slot received_message_type = { "msghdr", .step = STEP_MESSAGES, .present = received_present,
	STRUCT_OF(MESSAGE_NAME, { "msg_namelen_before", INT, .before = true, .strace = "msg_namelen=%" },
		{ "msg_namelen", INT, AT(8, 4), .flags = FIELD_GLUED | FIELD_IF_CHANGED, .strace = " => %" }, MESSAGE_REST) };
const struct slot sent_messages_type = { "mmsghdr", .step = STEP_MESSAGES, .size = { 64, 32 },
	STRUCT_OF({ "msg_hdr", INLINE(&message_type) }) };
const struct slot received_messages_type = { "mmsghdr", .step = STEP_MESSAGES, .present = batch_present,
	STRUCT_OF({ "msg_hdr", INLINE(&message_type) }, { "msg_len", UINT }) };
