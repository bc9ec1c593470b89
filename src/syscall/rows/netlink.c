/*
 * Netlink messages of the protocols route, generic and sock_diag. Lengths come from the target, so each is
 * held to the bytes that were kept, and attributes nest only as deep as the tables here do.
 */
#include "syscall/rows/netlink.h"

#include <linux/genetlink.h>
#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <sys/socket.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define HEADER_SZ sizeof(struct nlmsghdr)
#define ATTRIBUTE_HEADER_SZ sizeof(struct nlattr)
#define TYPE_AT offsetof(struct nlmsghdr, nlmsg_type)
#define FLAGS_AT offsetof(struct nlmsghdr, nlmsg_flags)
#define TEXT_SZ_MAX 4096

/* The members of a header that depend on the protocol and the type. */
enum {
	TYPE_OTHER = 1,
	TYPE_ROUTE,
	TYPE_DIAG,
	TYPE_GENERIC,
	FLAGS_NEW, /* these three in the order of RTM_NEWLINK, RTM_DELLINK and RTM_GETLINK */
	FLAGS_DELETE,
	FLAGS_GET,
	FLAGS_OTHER,
	FLAGS_ACK,
	SEQUENCE,
};

static int protocol_of(struct call *call)
{
	const struct open_file *file = call_file(call, (int)call_arg(call, 0));

	return file ? file->netlink_protocol : NOT_NETLINK;
}

static u32 flags_member(int protocol, u64 type)
{
	if (type < NLMSG_MIN_TYPE)
		return type == NLMSG_ERROR ? FLAGS_ACK : FLAGS_OTHER;
	if (protocol == NETLINK_ROUTE)
		return FLAGS_NEW + type % 4;
	return protocol == NETLINK_SOCK_DIAG ? FLAGS_GET : FLAGS_OTHER;
}

static u64 header_present(struct call *call, const u8 *bytes)
{
	int protocol = protocol_of(call);
	u64 always = ~(BIT(SEQUENCE) - BIT(TYPE_OTHER));
	u32 type = protocol == NETLINK_ROUTE	   ? TYPE_ROUTE
		   : protocol == NETLINK_SOCK_DIAG ? TYPE_DIAG
		   : protocol == NETLINK_GENERIC   ? TYPE_GENERIC
						   : TYPE_OTHER;

	return always | BIT(type) | BIT(flags_member(protocol, load_number(bytes + TYPE_AT, 2)));
}

static const char *diag_case(const u8 *message)
{
	bool asks = load_number(message + FLAGS_AT, 2) & NLM_F_REQUEST;

	switch (message[HEADER_SZ]) {
	case AF_UNIX:
		return asks ? "unix_request" : "unix_socket";
	case AF_INET:
		return asks ? "inet_request" : "inet_socket";
	case AF_INET6:
		return asks ? "inet6_request" : "inet6_socket";
	default:
		return NULL;
	}
}

static const char *message_case(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	int protocol = protocol_of(call);
	u64 type = load_number(bytes + TYPE_AT, 2);

	if (size <= HEADER_SZ)
		return NULL;
	if (type < NLMSG_MIN_TYPE || protocol == NETLINK_ROUTE)
		return names_find(&route_type_names, type);
	if (protocol == NETLINK_GENERIC)
		return type == GENL_ID_CTRL ? "control" : "generic";
	return protocol == NETLINK_SOCK_DIAG && type >= SOCK_DIAG_BY_FAMILY ? diag_case(bytes) : NULL;
}

static const char *attribute_case(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	return names_find(node->members[1].slot->names, load_number(bytes + 2, 2) & NLA_TYPE_MASK);
}

/* Messages or attributes, each of which starts with its length. One that is not whole is marked as cut. */
static struct value decode_list(struct call *call, const struct slot_node *element, const u8 *bytes,
				size_t size, size_t header_sz)
{
	struct value *items = call_values(call, size / header_sz);
	size_t length_sz = element->members[0].width ?: sizeof(u32), count = 0, at = 0;

	while (at + header_sz <= size) {
		size_t length = load_number(bytes + at, length_sz);

		if (length < header_sz)
			break;
		items[count] = node_decode(call, element, bytes + at, MIN(length, size - at));
		items[count++].cut = length > size - at;
		at += NLMSG_ALIGN(length);
	}
	struct value list = value_items(items, count);

	list.cut = at < size;
	return list;
}

static struct value decode_attributes(struct call *call, const struct slot_node *node, const u8 *bytes,
				      size_t size)
{
	return decode_list(call, node->members, bytes, size, ATTRIBUTE_HEADER_SZ);
}

struct value decode_netlink(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	int protocol = protocol_of(call);

	/* A uevent is text, without a header. */
	if (protocol == NOT_NETLINK || protocol == NETLINK_KOBJECT_UEVENT)
		return (struct value){ 0 };
	u64 total = node_count(call, node, bytes);

	/* An iovec has its share of what was received. Any result may be more than there was room for. */
	if (node->slot->count == NEXT_WORD)
		total = call->part_sz;
	else if (call->at_exit)
		total = MIN(total, call_arg(call, node->offset + 1));
	struct value memory = call_memory(call, load_number(bytes, size), MIN(total, call->string_sz));

	if (memory.state != VALUE_SET)
		return (struct value){ 0 };
	struct value list =
		decode_list(call, node->members, (const u8 *)memory.bytes, memory.size, HEADER_SZ);

	if (!list.size)
		return (struct value){ 0 };
	list.cut |= memory.size < total && !list.items[list.size - 1].cut;
	return list;
}

/* The request that an error answers. The kernel may send it back whole, but only its header is shown. */
static struct value decode_refused(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	if (size < HEADER_SZ)
		return (struct value){ 0 };
	struct value *header = call_values(call, 1), message = value_items(header, 1);

	*header = node_decode(call, node->members, bytes, HEADER_SZ);
	message.cut = size > HEADER_SZ;
	return message;
}

/* clang-format off */
#define BYTE UNSIGNED(1)
#define FAMILY NAMED(1, family)
#define COOKIE ARRAY_OF(2, TYPE(UINT))
#define UNNAMED(offset, words) AT(offset, offset), .cases = (words), .strace = "%"
#define RAW(offset) { "data", REST(FIELD_BYTES), UNNAMED(offset, OTHERWISE), .flags = FIELD_IN_HEX }

#define VALUE(words) UNNAMED(ATTRIBUTE_HEADER_SZ, words)
#define TEXT(words) { "text", CHARS(TEXT_SZ_MAX), VALUE(words) }
#define NUMBER(words, ...) { "number", __VA_ARGS__, VALUE(words), .exact = true }
#define HOSTS(words) \
	{ "address", HOST(4), AT(4, 4), .cases = (words), .exact = true, .strace = "inet_addr(%)" }, \
	{ "address", HOST(16), AT(4, 4), .cases = (words), .exact = true, .strace = "inet_pton(AF_INET6, %)" }
#define ATTRIBUTE(table, ...) TYPE(.case_of = attribute_case, .flags = FIELD_LIST, STRUCT_OF( \
	{ "nla_len", UNSIGNED(2), .strace = "{nla_len=%" }, \
	{ "nla_type", NAMED(2, table), .flags = FIELD_GLUED, .strace = ", nla_type=%}" }, __VA_ARGS__))
#define LIST_OF(attribute) CUSTOM(FIELD_ARRAY, 0, decode_attributes), .target = (attribute), .flags = FIELD_LIST
#define TYPED(table, ...) LIST_OF(ATTRIBUTE(table, __VA_ARGS__, RAW(ATTRIBUTE_HEADER_SZ)))
#define UNTYPED LIST_OF(ATTRIBUTE(unnamed, RAW(ATTRIBUTE_HEADER_SZ)))

#define PAYLOAD(name, words, ...) { name, UNNAMED(HEADER_SZ, words), .partial = true, STRUCT_OF(__VA_ARGS__) }
#define BEHIND(type, words) UNNAMED(HEADER_SZ + sizeof(struct type), words)
#define LINKS "RTM_NEWLINK RTM_DELLINK RTM_GETLINK RTM_SETLINK"
#define ADDRESSES "RTM_NEWADDR RTM_DELADDR RTM_GETADDR"
#define ROUTES "RTM_NEWROUTE RTM_DELROUTE RTM_GETROUTE"
#define NEIGHBOURS "RTM_NEWNEIGH RTM_DELNEIGH RTM_GETNEIGH"

#define PORT(name) { name, UNSIGNED(2), .big_endian = true, .strace = name "=htons(%)" }
#define END(name, at) { name, HOST(4), AT(at, at), .strace = name "=inet_addr(%)" }
#define END6(name, at) { name, HOST(16), AT(at, at), .strace = "inet_pton(AF_INET6, %, &" name ")" }
#define SOCKET_ID(end) { "id", .partial = true, STRUCT_OF(PORT("idiag_sport"), PORT("idiag_dport"), end("idiag_src", 4), \
	end("idiag_dst", 20), { "idiag_if", IFINDEX, AT(36, 36) }, { "idiag_cookie", COOKIE }) }
#define INET_REQUEST(words, end) PAYLOAD("inet_request", words, { "sdiag_family", FAMILY }, \
	{ "sdiag_protocol", NAMED(1, ip_protocol) }, { "idiag_ext", NAMED(1, inet_diag_extension) }, \
	{ "idiag_states", FLAGS(socket_states) }, SOCKET_ID(end))
#define INET_SOCKET(words, end) PAYLOAD("inet_socket", words, { "idiag_family", FAMILY }, { "idiag_state", NAMED(1, socket_state) }, \
	{ "idiag_timer", BYTE }, { "idiag_retrans", BYTE }, SOCKET_ID(end), { "idiag_expires", UINT }, { "idiag_rqueue", UINT }, \
	{ "idiag_wqueue", UINT }, { "idiag_uid", UID }, { "idiag_inode", UINT })

#define TYPE_AS(table) { "nlmsg_type", NAMED(2, table), AT(TYPE_AT, TYPE_AT) }
#define FLAGS_AS(table) { "nlmsg_flags", NAMED(2, table), AT(FLAGS_AT, FLAGS_AT) }

static const struct slot header = { "header", .present = header_present, .strace = "%", STRUCT_OF({ "nlmsg_len", UINT },
	TYPE_AS(netlink_type), TYPE_AS(route_type), TYPE_AS(diag_type), TYPE_AS(generic_type),
	FLAGS_AS(netlink_new), FLAGS_AS(netlink_delete), FLAGS_AS(netlink_get), FLAGS_AS(netlink), FLAGS_AS(netlink_ack),
	{ "nlmsg_seq", UINT }, { "nlmsg_pid", INT }) };

const struct slot netlink_message_type = { "message", .case_of = message_case, .flags = FIELD_LIST, STRUCT_OF(
	{ "header", INLINE(&header) },
	{ "status", INT, UNNAMED(HEADER_SZ, "NLMSG_DONE") },
	{ "answer", UNNAMED(HEADER_SZ, "NLMSG_ERROR"), STRUCT_OF({ "error", INT },
		{ "errno", NEGATIVE_ERRNO, AT(0, 0), .flags = FIELD_INSTEAD, .strace = "error=-%" },
		{ "msg", CUSTOM(FIELD_STRUCT, 0, decode_refused), .flags = FIELD_LIST, .members = SLOTS({ "header", INLINE(&header) }) }) },

	PAYLOAD("link", LINKS, { "ifi_family", FAMILY }, { "ifi_type", NAMED(2, hardware) }, { "ifi_index", IFINDEX },
		{ "ifi_flags", FLAGS(link) }, { "ifi_change", HEX(4) }),
	{ "attributes", BEHIND(ifinfomsg, LINKS), TYPED(link_attribute,
		TEXT("IFLA_IFNAME IFLA_QDISC IFLA_IFALIAS IFLA_ALT_IFNAME IFLA_PARENT_DEV_NAME IFLA_PARENT_DEV_BUS_NAME"),
		NUMBER("IFLA_MTU IFLA_MIN_MTU IFLA_MAX_MTU IFLA_LINK IFLA_MASTER IFLA_TXQLEN IFLA_GROUP IFLA_PROMISCUITY IFLA_ALLMULTI "
		       "IFLA_NUM_TX_QUEUES IFLA_NUM_RX_QUEUES IFLA_NUM_VF IFLA_GSO_MAX_SEGS IFLA_GSO_MAX_SIZE IFLA_GRO_MAX_SIZE "
		       "IFLA_TSO_MAX_SEGS IFLA_TSO_MAX_SIZE IFLA_CARRIER_CHANGES IFLA_CARRIER_UP_COUNT IFLA_CARRIER_DOWN_COUNT "
		       "IFLA_NET_NS_PID IFLA_NET_NS_FD", UINT),
		NUMBER("IFLA_OPERSTATE IFLA_LINKMODE IFLA_CARRIER IFLA_PROTO_DOWN", BYTE),
		{ "flags", FLAGS(link_filter), VALUE("IFLA_EXT_MASK") },
		{ "address", HARDWARE_ADDRESS, VALUE("IFLA_ADDRESS IFLA_BROADCAST IFLA_PERM_ADDRESS") },
		{ "attributes", VALUE("IFLA_LINKINFO"), TYPED(link_info, TEXT("IFLA_INFO_KIND IFLA_INFO_SLAVE_KIND")) }) },
	PAYLOAD("address", ADDRESSES, { "ifa_family", FAMILY }, { "ifa_prefixlen", BYTE }, { "ifa_flags", NAMED(1, address) },
		{ "ifa_scope", NAMED(1, route_scope) }, { "ifa_index", IFINDEX }),
	{ "attributes", BEHIND(ifaddrmsg, ADDRESSES), TYPED(address_attribute, TEXT("IFA_LABEL"), NUMBER("IFA_RT_PRIORITY", UINT),
		HOSTS("IFA_ADDRESS IFA_LOCAL IFA_BROADCAST IFA_ANYCAST IFA_MULTICAST"), { "flags", FLAGS(address), VALUE("IFA_FLAGS") },
		{ "lifetimes", VALUE("IFA_CACHEINFO"), STRUCT_OF({ "ifa_prefered", UINT }, { "ifa_valid", UINT }, { "cstamp", UINT },
			{ "tstamp", UINT }) }) },
	PAYLOAD("route", ROUTES, { "rtm_family", FAMILY }, { "rtm_dst_len", BYTE }, { "rtm_src_len", BYTE }, { "rtm_tos", HEX(1) },
		{ "rtm_table", NAMED(1, route_table) }, { "rtm_protocol", NAMED(1, route_protocol) }, { "rtm_scope", NAMED(1, route_scope) },
		{ "rtm_type", NAMED(1, route_kind) }, { "rtm_flags", FLAGS(route) }),
	{ "attributes", BEHIND(rtmsg, ROUTES), TYPED(route_attribute, HOSTS("RTA_DST RTA_SRC RTA_GATEWAY RTA_PREFSRC"),
		NUMBER("RTA_IIF RTA_OIF", IFINDEX), NUMBER("RTA_PRIORITY RTA_FLOW RTA_MARK RTA_UID", UINT), NUMBER("RTA_PREF", BYTE),
		{ "table", FLAGS(route_table), VALUE("RTA_TABLE") }) },
	PAYLOAD("neighbour", NEIGHBOURS, { "ndm_family", FAMILY }, { "ndm_ifindex", IFINDEX }, { "ndm_state", NAMED(2, neighbour_state) },
		{ "ndm_flags", NAMED(1, neighbour) }, { "ndm_type", NAMED(1, route_kind) }),
	{ "attributes", BEHIND(ndmsg, NEIGHBOURS), TYPED(neighbour_attribute, HOSTS("NDA_DST"), NUMBER("NDA_PROBES", UINT),
		{ "address", HARDWARE_ADDRESS, VALUE("NDA_LLADDR") }) },

	PAYLOAD("control", "control", { "cmd", NAMED(1, generic_command) }, { "version", BYTE }),
	{ "attributes", BEHIND(genlmsghdr, "control"), TYPED(generic_attribute, TEXT("CTRL_ATTR_FAMILY_NAME"),
		NUMBER("CTRL_ATTR_FAMILY_ID", UNSIGNED(2)), NUMBER("CTRL_ATTR_VERSION CTRL_ATTR_HDRSIZE CTRL_ATTR_MAXATTR CTRL_ATTR_OP", UINT),
		{ "attributes", VALUE("CTRL_ATTR_OPS CTRL_ATTR_MCAST_GROUPS"), UNTYPED }) },
	PAYLOAD("generic", "generic", { "cmd", HEX(1) }, { "version", BYTE }),
	{ "attributes", BEHIND(genlmsghdr, "generic"), UNTYPED },

	INET_REQUEST("inet_request", END), INET_REQUEST("inet6_request", END6),
	INET_SOCKET("inet_socket", END), INET_SOCKET("inet6_socket", END6),
	{ "attributes", BEHIND(inet_diag_msg, "inet_socket inet6_socket"), TYPED(inet_diag, TEXT("INET_DIAG_CONG"),
		NUMBER("INET_DIAG_SHUTDOWN INET_DIAG_SKV6ONLY", BYTE), NUMBER("INET_DIAG_MARK INET_DIAG_CLASS_ID", UINT),
		NUMBER("INET_DIAG_CGROUP_ID", U64)) },
	PAYLOAD("unix_request", "unix_request", { "sdiag_family", FAMILY }, { "sdiag_protocol", BYTE }, { "udiag_states", FLAGS(socket_states) },
		{ "udiag_ino", UINT }, { "udiag_show", FLAGS(unix_diag_show) }, { "udiag_cookie", COOKIE }),
	PAYLOAD("unix_socket", "unix_socket", { "udiag_family", FAMILY }, { "udiag_type", NAMED(1, socket_type) },
		{ "udiag_state", NAMED(1, socket_state) }, { "udiag_ino", UINT }, { "udiag_cookie", COOKIE }),
	{ "attributes", BEHIND(unix_diag_msg, "unix_socket"), TYPED(unix_diag, { "text", REST(FIELD_STRING), VALUE("UNIX_DIAG_NAME") },
		NUMBER("UNIX_DIAG_PEER UNIX_DIAG_UID", UINT), NUMBER("UNIX_DIAG_SHUTDOWN", BYTE),
		{ "queues", VALUE("UNIX_DIAG_RQLEN"), STRUCT_OF({ "udiag_rqueue", UINT }, { "udiag_wqueue", UINT }) }) },
	RAW(HEADER_SZ)) };
