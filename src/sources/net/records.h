/* Records of net.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum net_kind {
	NET_RECEIVE,
	NET_TRANSMIT,
	NET_TCP_STATE,
	NET_KIND_COUNT
};

#define DEVICE_NAME_SZ 16

struct packet_record {
	struct record_head head;
	char device[DEVICE_NAME_SZ];
	__u32 length;
	__u16 protocol;
	__u8 transport;
};

struct tcp_record {
	struct record_head head;
	__u32 local_address[4], remote_address[4]; /* IPv4's are mapped into IPv6 */
	__u16 local_port, remote_port;
	__u8 old_state, new_state;
};
