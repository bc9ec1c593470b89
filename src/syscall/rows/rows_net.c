/* Calls on sockets. */
#include "syscall/rows/rows.h"

/* With MSG_TRUNC the result is the packet's length, which may be more than was written. */
static struct value decode_received(struct call *call, const struct slot_node *node, const u8 *bytes,
				    size_t size)
{
	u64 count = MIN((u64)call->record->result, call_arg(call, 2));
	struct value data = call_memory(call, load_number(bytes, size), MIN(count, call->string_sz));

	data.cut = data.state == VALUE_SET && data.size < count;
	return data;
}

/* clang-format off */
#define LENGTH POINTER(WHEN_BOTH, CHANGED(INT))
#define PEER(index) OUT(&sockaddr_type), SIZED(POINTED(index))
#define RECEIVED OUT_BYTES(RESULT), .decode = decode_received
#define KIND(protocols) { "type", FLAGS(socket_type) }, { "protocol", ENUM(protocols) }
#define RECVMMSG(time) SLOTS({ "fd", FD }, { "mmsg", VECTOR(WHEN_SUCCESS, &received_messages_type, RESULT) }, \
	{ "vlen", UINT }, { "flags", FLAGS(message) }, { "timeout", POINTER(WHEN_BEFORE, time) })

/* Most options are an int. Those that are not have a variant. */
#define SET(name, ...) { name, __VA_ARGS__ }, { "optlen", INT }
#define GET(name, ...) { name, __VA_ARGS__ }, { "optlen", LENGTH }
#define SET_AS(name, type) SET(name, POINTER(WHEN_ENTRY, type), SIZED(INT_ARG(4)))
#define GET_AS(name, type) GET(name, POINTER(WHEN_SUCCESS, type), SIZED(POINTED(4)))
#define SET_BYTES SET("data", IN_BYTES(INT_ARG(4)))
#define GET_BYTES GET("data", OUT_BYTES(POINTED(4)))
#define LEVELS(as, bytes) VARIANTS(ARG(1), \
	{ "SOL_SOCKET", SLOTS({ "optname", ENUM(socket_option) }, as("optval", &number)), VARIANTS(ARG(2), \
		{ "SO_LINGER", SLOTS(as("linger", &linger)) }, \
		{ "SO_PEERCRED", SLOTS(as("credentials", &credentials)) }, \
		{ "SO_RCVTIMEO_OLD SO_SNDTIMEO_OLD", SLOTS(as("timeout", &timeval_type)) }, \
		{ "SO_BINDTODEVICE SO_PEERSEC SO_PEERGROUPS SO_PEERNAME SO_ATTACH_FILTER SO_COOKIE SO_MEMINFO " \
		  "SO_RCVTIMEO_NEW SO_SNDTIMEO_NEW SO_ATTACH_REUSEPORT_CBPF SO_NETNS_COOKIE SO_TXTIME", SLOTS(bytes) }) }, \
	{ "SOL_TCP", SLOTS({ "optname", ENUM(tcp_option) }, as("optval", &number)), VARIANTS(ARG(2), \
		{ "TCP_INFO TCP_CONGESTION TCP_ULP TCP_MD5SIG TCP_CC_INFO TCP_SAVED_SYN TCP_FASTOPEN_KEY " \
		  "TCP_ZEROCOPY_RECEIVE", SLOTS(bytes) }) }, \
	{ "SOL_IP", SLOTS({ "optname", ENUM(ip_option) }, as("optval", &number)), VARIANTS(ARG(2), \
		{ "IP_OPTIONS IP_MULTICAST_IF IP_ADD_MEMBERSHIP IP_DROP_MEMBERSHIP IP_ADD_SOURCE_MEMBERSHIP " \
		  "IP_DROP_SOURCE_MEMBERSHIP MCAST_JOIN_GROUP MCAST_LEAVE_GROUP", SLOTS(bytes) }) }, \
	{ "SOL_IPV6", SLOTS({ "optname", ENUM(ipv6_option) }, as("optval", &number)), VARIANTS(ARG(2), \
		{ "IPV6_ADD_MEMBERSHIP IPV6_DROP_MEMBERSHIP IPV6_PKTINFO IPV6_RTHDR", SLOTS(bytes) }) }, \
	{ "SOL_UDP", SLOTS({ "optname", ENUM(udp_option) }, as("optval", &number)) }, \
	{ "SOL_NETLINK", SLOTS({ "optname", ENUM(netlink_option) }, as("optval", &number)) })

/* socketcall's second argument points to those of the call that it stands for. A word past them is not read. */
#define W(index) ARG_IN_MEMORY(1, index)
#define CALL(name, call, ...) { name, .becomes = (call), MOVED(__VA_ARGS__) }

static const struct slot number = { "int", INT, .strace = "[%]" };
static const struct slot linger = { "linger", STRUCT_OF({ "l_onoff", INT }, { "l_linger", INT }) };
static const struct slot credentials = { "ucred", STRUCT_OF({ "pid", PID }, { "uid", UID }, { "gid", UID }) };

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
	{ "sendto", SLOTS({ "fd", FD }, { "buff", IN_BYTES(ARG(2)) }, { "len", ULONG }, { "flags", FLAGS(message) },
		{ "addr", IN(&sockaddr_type), SIZED(INT_ARG(5)) }, { "addr_len", INT }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_NETWORK },
	{ "recv", SLOTS({ "fd", FD }, { "ubuf", RECEIVED }, { "size", ULONG }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "recvfrom", SLOTS({ "fd", FD }, { "ubuf", RECEIVED }, { "size", ULONG }, { "flags", FLAGS(message) },
		{ "addr", PEER(5) }, { "addr_len", LENGTH }), MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "sendmsg", SLOTS({ "fd", FD }, { "msg", IN(&message_type) }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_WRITE), .classes = CLASS_NETWORK },
	{ "recvmsg", SLOTS({ "fd", FD }, { "msg", POINTER(WHEN_BOTH, &received_message_type) }, { "flags", FLAGS(message) }),
		MOVES_BYTES(CALL_READ), .classes = CLASS_NETWORK },
	{ "sendmmsg", SLOTS({ "fd", FD }, { "mmsg", VECTOR(WHEN_ENTRY, &sent_messages_type, INT_ARG(2)) }, { "vlen", UINT },
		{ "flags", FLAGS(message) }), .action = CALL_WRITE, .classes = CLASS_NETWORK },
	{ "recvmmsg", RECVMMSG(&timespec_type), .action = CALL_READ, .classes = CLASS_NETWORK },
	{ "recvmmsg_time64", RECVMMSG(&timespec64_type), .action = CALL_READ, .classes = CLASS_NETWORK },
	{ "setsockopt", SLOTS({ "fd", FD }, { "level", ENUM(level) }, { "optname", ENUM(plain) }, SET_BYTES), LEVELS(SET_AS, SET_BYTES),
		.classes = CLASS_NETWORK },
	{ "getsockopt", SLOTS({ "fd", FD }, { "level", ENUM(level) }, { "optname", ENUM(plain) }, GET_BYTES), LEVELS(GET_AS, GET_BYTES),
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
