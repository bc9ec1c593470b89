/* Calls on sockets. */
#include "syscall/decode/layout.h"
#include "syscall/rows/filter.h"
#include "syscall/rows/netlink.h"
#include "syscall/rows/rows.h"

/* Its length is the 16-bit number before it. */
static struct value decode_member_address(struct call *call, const struct slot_node *node, const u8 *bytes,
					  size_t size)
{
	return decode_hardware_address(call, node, bytes,
				       MIN(MIN(size, node->size), load_number(bytes - 2, 2)));
}

/* The bytes of an int that the kernel had no room to write whole. Absent if it had. */
static struct value decode_short_int(struct call *call, const struct slot_node *node, const u8 *bytes,
				     size_t size)
{
	return size && size < sizeof(int) ? value_bytes(bytes, size) : (struct value){ 0 };
}

/* The types that are blocked, or behind a ~ those that are not, whichever are fewer. */
static struct value decode_icmp_filter(struct call *call, const struct slot_node *node, const u8 *bytes,
				       size_t size)
{
	if (size < node->size)
		return (struct value){ 0 };
	u32 types = (u32)load_number(bytes, 4);
	bool inverted = __builtin_popcount(types) > 16;
	struct buffer text = { 0 };

	buffer_add_text(&text, inverted ? "~[" : "[");
	for (types = inverted ? ~types : types; types; types &= types - 1) {
		names_format(&text, &icmp_names, (u64)__builtin_ctz(types), false);
		buffer_add_text(&text, types & (types - 1) ? " " : "");
	}
	buffer_add_char(&text, ']');
	return call_text(call, &text);
}

/* clang-format off */
#define LENGTH POINTER(WHEN_BOTH, CHANGED(INT))
#define PEER(index) OUT(&sockaddr_type), SIZED(POINTED(index))
#define KIND(protocols) { "type", FLAGS(socket_type) }, { "protocol", ENUM(protocols) }
#define RECVMMSG(time) SLOTS({ "fd", FD }, { "mmsg", VECTOR(WHEN_SUCCESS, &received_messages_type, RESULT) }, \
	{ "vlen", UINT }, { "flags", FLAGS(message) }, { "timeout", POINTER(WHEN_BEFORE, time) }, \
	{ "left", OUT(time), .from = ARG(4), .flags = FIELD_AFTER, .strace = "left %" })

/* Most options are an int. Those that are not have a variant. SET and GET each give the same four forms. */
#define SET_SIZE SIZED(INT_ARG(4)), .count_max = INT32_MAX
#define GET_SIZE SIZED(POINTED(4))
#define SHORT_INT CUSTOM(FIELD_BYTES, 4, decode_short_int), .flags = FIELD_IN_HEX
#define SET_AS(name, type) { name, IN(type), SET_SIZE, .whole = true }, { "optlen", INT }
#define GET_AS(name, type) { name, OUT(type), GET_SIZE }, { "optlen", LENGTH }
#define SET_NUMBER SET_AS("optval", &number)
#define GET_INT(...) { "optval", OUT(&number), GET_SIZE }, { "part", OUT(TYPE(SHORT_INT)), GET_SIZE, INSTEAD(3) }, \
	__VA_ARGS__ { "optlen", LENGTH }
#define GET_NUMBER GET_INT()
#define SET_BYTES { "data", IN_BYTES(INT_ARG(4)), .count_max = INT32_MAX }, { "optlen", INT }
#define GET_BYTES { "data", OUT_BYTES(POINTED(4)) }, { "optlen", LENGTH }
/* These add a field to the bytes. */
#define SET_ALSO(name, type, rule) { "data", IN_BYTES(INT_ARG(4)), EXTRA }, \
	{ name, IN(type), SET_SIZE, .from = ARG(3), .rule = true }, { "optlen", INT }
#define GET_ALSO(name, type, rule) { "data", OUT_BYTES(POINTED(4)) }, { name, OUT(type), GET_SIZE, INSTEAD(3) }, { "optlen", LENGTH }
#define SET_SOCKET_OPTIONS { "SO_ATTACH_FILTER SO_ATTACH_REUSEPORT_CBPF", SLOTS(SET_ALSO("program", &socket_filter_type, exact)) }
#define GET_SOCKET_OPTIONS { "SO_ATTACH_FILTER SO_ATTACH_REUSEPORT_CBPF", SLOTS(GET_BYTES) }, \
	{ "SO_ERROR", SLOTS(GET_INT({ "error", OUT(BOXED(ERRNO_NAME)), GET_SIZE, INSTEAD(3) },)) }, \
	{ "SO_PEERPIDFD", SLOTS(GET_INT({ "pidfd", OUT(BOXED(FD)), GET_SIZE, INSTEAD(3) },)) }
#define GROUPS(way) { "MCAST_JOIN_GROUP MCAST_LEAVE_GROUP", SLOTS(way##_ALSO("group", &group, whole)) }
#define LEVELS(way) VARIANTS(ARG(1), \
	{ "SOL_SOCKET", SLOTS({ "optname", ENUM(socket_option) }, way##_NUMBER), VARIANTS(ARG(2), way##_SOCKET_OPTIONS, \
		{ "SO_LINGER", SLOTS(way##_AS("linger", &linger)) }, \
		{ "SO_PEERCRED", SLOTS(way##_AS("credentials", &credentials)) }, \
		{ "SO_RCVTIMEO_OLD SO_SNDTIMEO_OLD", SLOTS(way##_AS("timeout", &timeval_type)) }, \
		{ "SO_BINDTODEVICE SO_PEERSEC SO_PEERGROUPS SO_PEERNAME SO_COOKIE SO_MEMINFO " \
		  "SO_RCVTIMEO_NEW SO_SNDTIMEO_NEW SO_NETNS_COOKIE SO_TXTIME", SLOTS(way##_BYTES) }) }, \
	{ "SOL_TCP", SLOTS({ "optname", ENUM(tcp_option) }, way##_NUMBER), VARIANTS(ARG(2), \
		{ "TCP_INFO TCP_CONGESTION TCP_ULP TCP_MD5SIG TCP_CC_INFO TCP_SAVED_SYN TCP_FASTOPEN_KEY " \
		  "TCP_ZEROCOPY_RECEIVE", SLOTS(way##_BYTES) }) }, \
	{ "SOL_IP", SLOTS({ "optname", ENUM(ip_option) }, way##_NUMBER), VARIANTS(ARG(2), GROUPS(way), \
		{ "IP_OPTIONS IP_MULTICAST_IF IP_ADD_SOURCE_MEMBERSHIP IP_DROP_SOURCE_MEMBERSHIP", SLOTS(way##_BYTES) }, \
		{ "IP_ADD_MEMBERSHIP IP_DROP_MEMBERSHIP", SLOTS(way##_ALSO("membership", &membership, whole)) }) }, \
	{ "SOL_IPV6", SLOTS({ "optname", ENUM(ipv6_option) }, way##_NUMBER), VARIANTS(ARG(2), GROUPS(way), \
		{ "IPV6_PKTINFO IPV6_RTHDR", SLOTS(way##_BYTES) }, \
		{ "IPV6_ADD_MEMBERSHIP IPV6_DROP_MEMBERSHIP IPV6_JOIN_ANYCAST IPV6_LEAVE_ANYCAST", \
			SLOTS(way##_ALSO("membership", &membership6, whole)) }) }, \
	{ "SOL_RAW", SLOTS({ "optname", ENUM(raw_option) }, way##_BYTES), VARIANTS(ARG(2), \
		{ "ICMP_FILTER", SLOTS(way##_ALSO("blocked", &icmp_filter, whole)) }) }, \
	{ "SOL_PACKET", SLOTS({ "optname", ENUM(packet_option) }, way##_BYTES), VARIANTS(ARG(2), \
		{ "PACKET_ADD_MEMBERSHIP PACKET_DROP_MEMBERSHIP", SLOTS(way##_ALSO("membership", &packet_membership, exact)) }, \
		{ "PACKET_RX_RING PACKET_TX_RING", SLOTS(way##_ALSO("ring", &packet_ring, exact)) }, \
		{ "PACKET_STATISTICS", SLOTS(way##_ALSO("statistics", &packet_statistics, whole)) }) }, \
	{ "SOL_UDP", SLOTS({ "optname", ENUM(udp_option) }, way##_NUMBER) }, \
	{ "SOL_NETLINK", SLOTS({ "optname", ENUM(netlink_option) }, way##_NUMBER) })
/* A member, and its bytes if only some of them were written. */
#define OR_PART(name, offset, ...) { name, __VA_ARGS__, AT(offset, offset) }, \
	{ "part", SHORT_INT, AT(offset, offset), .strace = name "=%" }

/* socketcall's second argument points to those of the call that it stands for. A word past them is not read. */
#define W(index) ARG_IN_MEMORY(1, index)
#define CALL(name, call, ...) { name, .becomes = (call), MOVED(__VA_ARGS__) }

static const struct slot number = { "int", INT, .strace = "[%]" };
static const struct slot linger = { "linger", STRUCT_OF(OR_PART("l_onoff", 0, INT), OR_PART("l_linger", 4, INT)) };
static const struct slot credentials = { "ucred", STRUCT_OF(OR_PART("pid", 0, PID), OR_PART("uid", 4, UID), OR_PART("gid", 8, UID)) };
static const struct slot icmp_filter = { "icmp_filter", CUSTOM(FIELD_SYMBOL, 4, decode_icmp_filter) };
static const struct slot membership = { "ip_mreq", STRUCT_OF(
	{ "imr_multiaddr", HOST(4), .strace = "imr_multiaddr=inet_addr(%)" },
	{ "imr_interface", HOST(4), .strace = "imr_interface=inet_addr(%)" }) };
static const struct slot membership6 = { "ipv6_mreq", STRUCT_OF(
	{ "ipv6mr_multiaddr", HOST(16), .strace = "inet_pton(AF_INET6, %, &ipv6mr_multiaddr)" },
	{ "ipv6mr_interface", IFINDEX }) };
static const struct slot group = { "group_req", STRUCT_OF({ "gr_interface", IFINDEX },
	{ "gr_group", INLINE(&sockaddr_type), AT(8, 4) }) };
static const struct slot packet_membership = { "packet_mreq", STRUCT_OF({ "mr_ifindex", IFINDEX },
	{ "mr_type", NAMED(2, packet_member) }, { "mr_alen", UNSIGNED(2) },
	{ "mr_address", CUSTOM(FIELD_SYMBOL, 8, decode_member_address) }) };
static const struct slot packet_ring = { "tpacket_req", STRUCT_OF({ "tp_block_size", UINT }, { "tp_block_nr", UINT },
	{ "tp_frame_size", UINT }, { "tp_frame_nr", UINT }) };
static const struct slot packet_statistics = { "tpacket_stats", STRUCT_OF({ "tp_packets", UINT }, { "tp_drops", UINT },
	{ "tp_freeze_q_cnt", UINT }) };

const struct row net_rows[] = {
	{ "socket", SLOTS({ "family", ENUM(family) }, KIND(plain)), GIVES(FD), VARIANTS(ARG(0),
		{ "AF_INET AF_INET6", SLOTS(KIND(ip_protocol)), GIVES(FD) },
		{ "AF_NETLINK", SLOTS(KIND(netlink_protocol)), GIVES(FD) }), .action = CALL_SOCKET, .classes = CLASS_NETWORK },
	{ "socketpair", SLOTS({ "family", ENUM(family) }, KIND(plain), { "usockvec", OUT(TYPE(ARRAY_OF(2, TYPE(FD)))) }),
		.action = CALL_SOCKETPAIR, .classes = CLASS_NETWORK },
	{ "bind", SLOTS({ "fd", FD }, { "umyaddr", IN(&sockaddr_type), SIZED(INT_ARG(2)) }, { "addrlen", INT }),
		.action = CALL_BIND, .classes = CLASS_NETWORK },
	{ "connect", SLOTS({ "fd", FD }, { "uservaddr", IN(&sockaddr_type), SIZED(INT_ARG(2)) }, { "addrlen", INT }),
		.action = CALL_CONNECT, .classes = CLASS_NETWORK },
	{ "listen", SLOTS({ "fd", FD }, { "backlog", INT }), .classes = CLASS_NETWORK },
	{ "shutdown", SLOTS({ "fd", FD }, { "how", ENUM(shutdown) }), .classes = CLASS_NETWORK },
	{ "accept", SLOTS({ "fd", FD }, { "upeer_sockaddr", PEER(2) }, { "upeer_addrlen", LENGTH }), GIVES(FD),
		.action = CALL_ACCEPT, .classes = CLASS_NETWORK },
	{ "accept4", SLOTS({ "fd", FD }, { "upeer_sockaddr", PEER(2) }, { "upeer_addrlen", LENGTH },
		{ "flags", FLAGS(socket_type) }), GIVES(FD), .action = CALL_ACCEPT, .classes = CLASS_NETWORK },
	{ "getsockname getpeername", SLOTS({ "fd", FD }, { "usockaddr", PEER(2) }, { "usockaddr_len", LENGTH }),
		.classes = CLASS_NETWORK },
	{ "send", SLOTS({ "fd", FD }, { "buff", IN_BYTES(ARG(2)) }, { "len", ULONG }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_NETWORK },
	{ "sendto", SLOTS({ "fd", FD }, { "buff", IN_BYTES(ARG(2)) }, { "netlink", NETLINK(ARG(2)), .from = ARG(1) },
		{ "len", ULONG }, { "flags", FLAGS(message) }, { "addr", IN(&sockaddr_type), SIZED(INT_ARG(5)) }, { "addr_len", INT }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_NETWORK },
	{ "recv", SLOTS({ "fd", FD }, { "ubuf", RECEIVED }, { "size", ULONG }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "recvfrom", SLOTS({ "fd", FD }, { "ubuf", RECEIVED }, { "netlink", NETLINK(RESULT), .when = WHEN_SUCCESS, .from = ARG(1) },
		{ "size", ULONG }, { "flags", FLAGS(message) },
		{ "addr", PEER(5) }, { "addr_len", LENGTH }), MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "sendmsg", SLOTS({ "fd", FD }, { "msg", IN(&message_type) }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_NETWORK },
	{ "recvmsg", SLOTS({ "fd", FD }, { "msg", POINTER(WHEN_BOTH, &received_message_type) }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "sendmmsg", SLOTS({ "fd", FD }, { "mmsg", VECTOR(WHEN_ENTRY, &sent_messages_type, INT_ARG(2)) }, { "vlen", UINT },
		{ "flags", FLAGS(message) }), .action = CALL_WRITE, .classes = CLASS_NETWORK },
	{ "recvmmsg", RECVMMSG(&timespec_type), .action = CALL_READ, .classes = CLASS_NETWORK },
	{ "recvmmsg_time64", RECVMMSG(&timespec64_type), .action = CALL_READ, .classes = CLASS_NETWORK },
	{ "setsockopt", SLOTS({ "fd", FD }, { "level", ENUM(level) }, { "optname", ENUM(plain) }, SET_BYTES), LEVELS(SET),
		.classes = CLASS_NETWORK },
	{ "getsockopt", SLOTS({ "fd", FD }, { "level", ENUM(level) }, { "optname", ENUM(plain) }, GET_BYTES), LEVELS(GET),
		.classes = CLASS_NETWORK },

	{ "socketcall", SLOTS({ "call", ENUM(socketcall) }, { "args", ADDRESS }), VARIANTS(ARG(0),
		CALL("SYS_SOCKET", "socket", W(0), W(1), W(2)),
		CALL("SYS_BIND", "bind", W(0), W(1), W(2)),
		CALL("SYS_CONNECT", "connect", W(0), W(1), W(2)),
		CALL("SYS_LISTEN", "listen", W(0), W(1)),
		CALL("SYS_ACCEPT", "accept", W(0), W(1), W(2)),
		CALL("SYS_ACCEPT4", "accept4", W(0), W(1), W(2), W(3)),
		CALL("SYS_GETSOCKNAME", "getsockname", W(0), W(1), W(2)),
		CALL("SYS_GETPEERNAME", "getpeername", W(0), W(1), W(2)),
		CALL("SYS_SOCKETPAIR", "socketpair", W(0), W(1), W(2), W(3)),
		CALL("SYS_SEND", "send", W(0), W(1), W(2), W(3)),
		CALL("SYS_RECV", "recv", W(0), W(1), W(2), W(3)),
		CALL("SYS_SENDTO", "sendto", W(0), W(1), W(2), W(3), W(4), W(5)),
		CALL("SYS_RECVFROM", "recvfrom", W(0), W(1), W(2), W(3), W(4), W(5)),
		CALL("SYS_SHUTDOWN", "shutdown", W(0), W(1)),
		CALL("SYS_SETSOCKOPT", "setsockopt", W(0), W(1), W(2), W(3), W(4)),
		CALL("SYS_GETSOCKOPT", "getsockopt", W(0), W(1), W(2), W(3), W(4)),
		CALL("SYS_SENDMSG", "sendmsg", W(0), W(1), W(2)),
		CALL("SYS_RECVMSG", "recvmsg", W(0), W(1), W(2)),
		CALL("SYS_SENDMMSG", "sendmmsg", W(0), W(1), W(2), W(3)),
		CALL("SYS_RECVMMSG", "recvmmsg", W(0), W(1), W(2), W(3), W(4))),
		.action = CALL_SOCKETCALL, .classes = CLASS_DESC },
	{ 0 },
};
