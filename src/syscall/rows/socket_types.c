/* Socket addresses and messages. */
#include <arpa/inet.h>
#include <linux/if_packet.h>
#include <linux/netlink.h>
#include <sys/socket.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/netlink.h"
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
	SA_DATA = SLL_PROTOCOL + 6,
};

enum {
	CMSG_SOCKET_TYPE = 2,
	CMSG_RIGHTS,
	CMSG_CREDENTIALS,
	CMSG_IP_TYPE,
	CMSG_OTHER_TYPE,
	CMSG_BYTES,
};

/* The members from `first` up to `end`; or only the bytes, if the address is too short for its family. */
static u64 if_whole(const struct call *call, size_t least_sz, u32 first, u32 end)
{
	return BIT(SA_FAMILY) | (call->struct_sz < least_sz ? BIT(SA_DATA) : BIT(end) - BIT(first));
}

static u64 sockaddr_present(struct call *call, const u8 *bytes)
{
	switch (load_number(bytes, 2)) {
	case AF_UNIX:
		return BIT(SA_FAMILY) | BIT(bytes[2] ? SUN_PATH : SUN_ABSTRACT);
	case AF_INET:
		return if_whole(call, sizeof(struct sockaddr_in), SIN_PORT, SIN6_PORT);
	case AF_INET6:
		return if_whole(call, offsetof(struct sockaddr_in6, sin6_scope_id), SIN6_PORT, NL_PID);
	case AF_NETLINK:
		return if_whole(call, sizeof(struct sockaddr_nl), NL_PID, SLL_PROTOCOL);
	case AF_PACKET:
		return if_whole(call, offsetof(struct sockaddr_ll, sll_addr), SLL_PROTOCOL, SA_DATA);
	default:
		return BIT(SA_FAMILY) | BIT(SA_DATA);
	}
}

/* Its length is the byte before it. */
static struct value decode_link_address(struct call *call, const struct slot_node *node, const u8 *bytes,
					size_t size)
{
	return bytes[-1] ? decode_rest_as_array(call, node, bytes, MIN(size, bytes[-1]))
			 : (struct value){ 0 };
}

static u64 control_present(struct call *call, const u8 *bytes)
{
	u64 level = load_number(bytes + call->word_sz, 4), type = load_number(bytes + call->word_sz + 4, 4);
	u64 data = ~(BIT(CMSG_BYTES) - 1);

	if (level != SOL_SOCKET)
		return TWO_BITS(0) | BIT(level == SOL_IP ? CMSG_IP_TYPE : CMSG_OTHER_TYPE) | data;
	return TWO_BITS(0) | BIT(CMSG_SOCKET_TYPE) |
	       (type == SCM_RIGHTS	  ? BIT(CMSG_RIGHTS)
		: type == SCM_CREDENTIALS ? BIT(CMSG_CREDENTIALS)
					  : data);
}

static const char *control_case(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	u64 level = load_number(bytes + call->word_sz, 4), type = load_number(bytes + call->word_sz + 4, 4);

	return names_find(level == SOL_SOCKET ? &control_names
			  : level == SOL_IP   ? &ip_control_names
					      : NULL,
			  type);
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
	call->name_room = call->before ? load_number(call->before + call->word_sz, 4) : UINT32_MAX;
	return (message_present(call, bytes) << 1) | 1;
}

/* The kernel answers with the size that it would have needed, and writes no more than it was offered. */
static struct value decode_sender(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	return node_follow(call, node, load_number(bytes, size),
			   MIN(node_count(call, node, bytes), call->name_room));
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
#define READ_AS(words) DATA, .cases = (words), .flags = FIELD_INSTEAD, .strace = "cmsg_data=%"

const struct slot sockaddr_type = { "sockaddr", .least_sz = 2, .present = sockaddr_present, .size = { SOCKADDR_SZ_MAX, SOCKADDR_SZ_MAX }, STRUCT_OF(
	{ "sa_family", NAMED(2, family) },
	{ "sun_path", CHARS(UNIX_PATH_SZ) },
	{ "sun_abstract", CUSTOM(FIELD_STRING, UNIX_PATH_SZ - 1, decode_rest), AT(3, 3), .strace = "sun_path=@%" },
	{ "sin_port", BIG(2), AT(2, 2), .strace = "sin_port=htons(%)" },
	{ "sin_addr", HOST(4), .strace = "sin_addr=inet_addr(%)" },
	{ "sin6_port", BIG(2), AT(2, 2), .strace = "sin6_port=htons(%)" },
	{ "sin6_flowinfo", BIG(4), .strace = "sin6_flowinfo=htonl(%)" },
	{ "sin6_addr", HOST(16), .strace = "inet_pton(AF_INET6, %, &sin6_addr)" },
	{ "sin6_scope_id", IFINDEX },
	{ "nl_pid", UINT, AT(4, 4) }, { "nl_groups", HEX(4) },
	{ "sll_protocol", HEX(2), .big_endian = true, AT(2, 2), .strace = "sll_protocol=htons(%)" }, { "sll_ifindex", INT, .flags = FIELD_IFINDEX },
	{ "sll_hatype", NAMED(2, hardware) }, { "sll_pkttype", NAMED(1, packet_type) }, { "sll_halen", UNSIGNED(1) },
	{ "sll_addr", CUSTOM(FIELD_ARRAY, 0, decode_link_address), .target = TYPE(HEX(1)) },
	{ "sa_data", CUSTOM(FIELD_BYTES, SOCKADDR_SZ_MAX - 2, decode_rest), AT(2, 2) }) };

static const struct slot control = { "cmsghdr", .present = control_present, .case_of = control_case, STRUCT_OF(
	{ "cmsg_len", ULONG }, { "cmsg_level", ENUM(level) }, { "cmsg_type", ENUM(control) },
	{ "fds", REST_OF(TYPE(FD)), .strace = "cmsg_data=%" },
	{ "credentials", STRUCT_OF({ "pid", PID }, { "uid", UID }, { "gid", UID }), DATA, .strace = "cmsg_data=%" },
	{ "cmsg_type", FLAGS(ip_control), AT(12, 8) }, { "cmsg_type", HEX(4), AT(12, 8) },
	{ "cmsg_data", CUSTOM(FIELD_BYTES, CONTROL_SZ_MAX, decode_rest), DATA, .flags = FIELD_IN_HEX },
	{ "time", INLINE(&timeval_type), READ_AS("SO_TIMESTAMP_OLD") },
	{ "time", INLINE(&timespec_type), READ_AS("SO_TIMESTAMPNS_OLD") },
	{ "time", STRUCT_OF({ "tv_sec", S64 }, { "tv_usec", U64 }), READ_AS("SO_TIMESTAMP_NEW") },
	{ "time", INLINE(&timespec64_type), READ_AS("SO_TIMESTAMPNS_NEW") },
	{ "packet", READ_AS("IP_PKTINFO"), STRUCT_OF({ "ipi_ifindex", IFINDEX },
		{ "ipi_spec_dst", HOST(4), .strace = "ipi_spec_dst=inet_addr(%)" }, { "ipi_addr", HOST(4), .strace = "ipi_addr=inet_addr(%)" }) },
	{ "numbers", REST_OF(TYPE(UINT)), READ_AS("IP_TTL IP_CHECKSUM IP_RECVFRAGSIZE") },
	{ "bytes", REST_OF(TYPE(HEX(1))), READ_AS("IP_TOS IP_RECVOPTS IP_RETOPTS") },
	{ "address", READ_AS("IP_ORIGDSTADDR"), .size = { 16, 16 }, STRUCT_OF({ "sa_family", NAMED(2, family) },
		{ "sin_port", BIG(2), .strace = "sin_port=htons(%)" }, { "sin_addr", HOST(4), .strace = "sin_addr=inet_addr(%)" }) }) };

static const struct slot message_part = { "iovec", .step = STEP_IOVEC, STRUCT_OF(
	{ "iov_base", IN_BYTES(NEXT_WORD), .step = STEP_IOVEC },
	{ "netlink", NETLINK(NEXT_WORD), AT(0, 0), .strace = "iov_base=%" }, { "iov_len", ULONG }) };

#define MESSAGE_NAME { "msg_name", IN(&sockaddr_type), SIZED(NEXT_INT) }
#define MESSAGE_REST { "msg_iov", VECTOR(WHEN_ENTRY, &message_part, NEXT_WORD) }, { "msg_iovlen", ULONG }, \
	{ "msg_control", .form = FORM_WALKED, .target = &control, .count = NEXT_WORD, .decode = decode_controls }, \
	{ "msg_controllen", ULONG }, { "msg_flags", FLAGS(message) }

const struct slot message_type = { "msghdr", .step = STEP_MESSAGES, .present = message_present,
	STRUCT_OF(MESSAGE_NAME, { "msg_namelen", INT }, MESSAGE_REST) };
const struct slot received_message_type = { "msghdr", .step = STEP_MESSAGES, .present = received_present,
	STRUCT_OF({ "msg_name", IN(&sockaddr_type), SIZED(NEXT_INT), .decode = decode_sender },
		{ "msg_namelen_before", INT, .before = true, .strace = "msg_namelen=%" },
		{ "msg_namelen", INT, AT(8, 4), .flags = FIELD_GLUED | FIELD_IF_CHANGED, .strace = " => %" }, MESSAGE_REST) };
const struct slot sent_messages_type = { "mmsghdr", .step = STEP_MESSAGES, .size = { 64, 32 },
	STRUCT_OF({ "msg_hdr", INLINE(&message_type) }) };
const struct slot received_messages_type = { "mmsghdr", .step = STEP_MESSAGES, .present = batch_present,
	STRUCT_OF({ "msg_hdr", INLINE(&message_type) }, { "msg_len", UINT }) };
