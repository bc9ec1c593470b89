#include "model/catalogue.h"

#include "model/codes.h"
#include "model/uapi_names.h"

/* The kernel's TRACE_SIGNAL_* */
static const struct name signal_result_items[] = { NAME_OF("queued", 0), NAME_OF("ignored", 1),
						   NAME_OF("already_pending", 2), NAME_OF("overflow", 3),
						   NAME_OF("queued_without_info", 4) };
static const struct names signal_result_names = { .rest = REST_DECIMAL, NAMES_ITEMS(signal_result_items) };

static const struct name task_state_items[] = {
	NAME_OF("R", STATE_RUNNABLE), NAME_OF("S", STATE_SLEEPING),	NAME_OF("D", STATE_UNINTERRUPTIBLE),
	NAME_OF("T", STATE_STOPPED),  NAME_OF("t", STATE_TRACED),	NAME_OF("X", STATE_DEAD),
	NAME_OF("Z", STATE_ZOMBIE),   NAME_OF("P", STATE_PARKED),	NAME_OF("I", STATE_IDLE),
	NAME_OF("N", STATE_NEW),      NAME_OF("?", STATE_NOT_RUNNABLE),
};
static const struct names task_state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(task_state_items) };

static const struct name context_items[] = { NAME_OF("task", CONTEXT_TASK), NAME_OF("timer", CONTEXT_TIMER),
					     NAME_OF("block", CONTEXT_BLOCK), NAME_OF("net", CONTEXT_NET),
					     NAME_OF("irq", CONTEXT_IRQ) };
static const struct names context_names = { .rest = REST_DECIMAL, NAMES_ITEMS(context_items) };

static const struct name interrupted_items[] = { NAME_OF("kernel", INTERRUPTED_KERNEL),
						 NAME_OF("user", INTERRUPTED_USER),
						 NAME_OF("idle", INTERRUPTED_IDLE) };
static const struct names interrupted_names = { .rest = REST_DECIMAL, NAMES_ITEMS(interrupted_items) };

static const struct name fault_access_items[] = { NAME_OF("read", ACCESS_READ),
						  NAME_OF("write", ACCESS_WRITE),
						  NAME_OF("execute", ACCESS_EXECUTE) };
static const struct names fault_access_names = { .rest = REST_DECIMAL, NAMES_ITEMS(fault_access_items) };

/* The kernel's REQ_OP_*. It has renumbered those for zones. */
static const struct name block_operation_items[] = { NAME_OF("read", 0),	 NAME_OF("write", 1),
						     NAME_OF("flush", 2),	 NAME_OF("discard", 3),
						     NAME_OF("secure_erase", 5), NAME_OF("write_zeroes", 9) };
static const struct names block_operation_names = { .rest = REST_DECIMAL,
						    NAMES_ITEMS(block_operation_items) };

static const struct name ether_type_items[] = {
	NAME_OF("ETH_P_IP", 0x0800),	NAME_OF("ETH_P_ARP", 0x0806),	  NAME_OF("ETH_P_IPV6", 0x86dd),
	NAME_OF("ETH_P_8021Q", 0x8100), NAME_OF("ETH_P_8021AD", 0x88a8),  NAME_OF("ETH_P_LLDP", 0x88cc),
	NAME_OF("ETH_P_SLOW", 0x8809),	NAME_OF("ETH_P_MPLS_UC", 0x8847), NAME_OF("ETH_P_PAE", 0x888e),
};
static const struct names ether_type_names = { .prefix = "ETH_P_",
					       .rest = REST_HEX,
					       NAMES_ITEMS(ether_type_items) };

static const struct name tcp_state_items[] = {
	NAME_OF("ESTABLISHED", 1), NAME_OF("SYN_SENT", 2),   NAME_OF("SYN_RECV", 3),
	NAME_OF("FIN_WAIT1", 4),   NAME_OF("FIN_WAIT2", 5),  NAME_OF("TIME_WAIT", 6),
	NAME_OF("CLOSE", 7),	   NAME_OF("CLOSE_WAIT", 8), NAME_OF("LAST_ACK", 9),
	NAME_OF("LISTEN", 10),	   NAME_OF("CLOSING", 11),   NAME_OF("NEW_SYN_RECV", 12),
};
static const struct names tcp_state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(tcp_state_items) };

static const struct name pt_entry_items[] = { NAME_OF("call", PT_ENTRY_CALL), NAME_OF("jump", PT_ENTRY_JUMP),
					      NAME_OF("signal", PT_ENTRY_SIGNAL) };
static const struct names pt_entry_names = { .rest = REST_DECIMAL, NAMES_ITEMS(pt_entry_items) };

/* clang-format off */
/* In no group. */

static const struct field lost_fields[] = {
	[LOST_SOURCE] = { "source", FIELD_SYMBOL, .tag = TAG_NAME },
	[LOST_COUNT] = { "count", FIELD_UINT, .tag = TAG_COUNT },
	[LOST_CAUSE] = { "cause", FIELD_SYMBOL },
};
const struct event_type lost_event_type = {
	.name = "lost", .shape = SHAPE_LOSS, .kind = KIND_LOSS, EVENT_FIELDS(lost_fields),
};

static const struct field note_fields[] = {
	[NOTE_TEXT] = { "text", FIELD_STRING, .tag = TAG_TEXT },
};
const struct event_type note_event_type = {
	.name = "note", .shape = SHAPE_INSTANT, EVENT_FIELDS(note_fields),
};

/* process */

static const struct field process_fork_fields[] = {
	[PROCESS_FORK_CHILD_PID] = { "child_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[PROCESS_FORK_CHILD_TID] = { "child_tid", FIELD_INT, .tag = TAG_PEER_TID },
	[PROCESS_FORK_THREAD] = { "thread", FIELD_BOOL },
};
const struct event_type process_fork_type = {
	.name = "process:fork", .shape = SHAPE_INSTANT, .kind = KIND_FORK, EVENT_FIELDS(process_fork_fields),
};

static const struct field process_exec_fields[] = {
	[PROCESS_EXEC_FILENAME] = { "filename", FIELD_STRING, .tag = TAG_PATH },
	[PROCESS_EXEC_OLD_TID] = { "old_tid", FIELD_INT, .tag = TAG_PEER_TID },
};
const struct event_type process_exec_type = {
	.name = "process:exec", .shape = SHAPE_INSTANT, .kind = KIND_EXEC, EVENT_FIELDS(process_exec_fields),
};

static const struct field process_exit_fields[] = {
	[PROCESS_EXIT_CODE] = { "code", FIELD_INT, .tag = TAG_EXIT_CODE },
	[PROCESS_EXIT_SIGNAL] = { "signal", FIELD_NAMES, .names = &signal_names, .tag = TAG_SIGNAL },
	[PROCESS_EXIT_CORE_DUMPED] = { "core_dumped", FIELD_BOOL, .tag = TAG_CORE_DUMPED },
	[PROCESS_EXIT_LAST_THREAD] = { "last_thread", FIELD_BOOL },
};
const struct event_type process_exit_type = {
	.name = "process:exit", .shape = SHAPE_INSTANT, .kind = KIND_EXIT, EVENT_FIELDS(process_exit_fields),
};

static const struct field process_wait_fields[] = {
	[PROCESS_WAIT_FOR_PID] = { "for_pid", FIELD_INT, .tag = TAG_PEER_PID },
};
const struct event_type process_wait_type = {
	.name = "process:wait", .shape = SHAPE_INSTANT, EVENT_FIELDS(process_wait_fields),
};

const struct event_type process_free_type = {
	.name = "process:free", .shape = SHAPE_INSTANT,
};

static const struct field process_rename_fields[] = {
	[PROCESS_RENAME_NEW_COMM] = { "new_comm", FIELD_STRING },
};
const struct event_type process_rename_type = {
	.name = "process:rename", .shape = SHAPE_INSTANT, EVENT_FIELDS(process_rename_fields),
};

/* signal */

/* The members of `info` are those of the syscall table's siginfo: the source adds them. */
static const struct field signal_send_fields[] = {
	[SIGNAL_SEND_SIG] = { "sig", FIELD_NAMES, .names = &signal_names, .tag = TAG_SIGNAL },
	[SIGNAL_SEND_INFO] = { "info", FIELD_STRUCT, .tag = TAG_SIGINFO },
	[SIGNAL_SEND_TARGET_PID] = { "target_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[SIGNAL_SEND_TARGET_TID] = { "target_tid", FIELD_INT, .tag = TAG_PEER_TID },
	[SIGNAL_SEND_TO_PROCESS] = { "to_process", FIELD_BOOL },
	[SIGNAL_SEND_RESULT] = { "result", FIELD_NAMES, .names = &signal_result_names, .tag = TAG_OUTCOME },
};
const struct event_type signal_send_type = {
	.name = "signal:send", .shape = SHAPE_INSTANT, EVENT_FIELDS(signal_send_fields),
};

static const struct field signal_deliver_fields[] = {
	[SIGNAL_DELIVER_SIG] = { "sig", FIELD_NAMES, .names = &signal_names, .tag = TAG_SIGNAL },
	[SIGNAL_DELIVER_INFO] = { "info", FIELD_STRUCT, .tag = TAG_SIGINFO },
};
const struct event_type signal_deliver_type = {
	.name = "signal:deliver", .shape = SHAPE_INSTANT, EVENT_FIELDS(signal_deliver_fields),
};

/* sched */

static const struct field sched_switch_fields[] = {
	[SCHED_SWITCH_PREV_STATE] = { "prev_state", FIELD_NAMES, .names = &task_state_names, .tag = TAG_STATE },
	[SCHED_SWITCH_NEXT_PID] = { "next_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[SCHED_SWITCH_NEXT_TID] = { "next_tid", FIELD_INT, .tag = TAG_PEER_TID },
	[SCHED_SWITCH_NEXT_COMM] = { "next_comm", FIELD_STRING, .tag = TAG_PEER_COMM },
};
const struct event_type sched_switch_type = {
	.name = "sched:switch", .shape = SHAPE_INSTANT, .kind = KIND_SWITCH, EVENT_FIELDS(sched_switch_fields),
};

static const struct field sched_waking_fields[] = {
	[SCHED_WAKING_TARGET_PID] = { "target_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[SCHED_WAKING_TARGET_TID] = { "target_tid", FIELD_INT, .tag = TAG_PEER_TID },
	[SCHED_WAKING_TARGET_COMM] = { "target_comm", FIELD_STRING, .tag = TAG_PEER_COMM },
	[SCHED_WAKING_PREV_STATE] = { "prev_state", FIELD_NAMES, .names = &task_state_names, .tag = TAG_STATE },
	[SCHED_WAKING_IN_INTERRUPT] = { "in_interrupt", FIELD_BOOL, .tag = TAG_IN_INTERRUPT },
	[SCHED_WAKING_CAUSE] = { "cause", FIELD_NAMES, .names = &context_names, .tag = TAG_CONTEXT },
};
const struct event_type sched_waking_type = {
	.name = "sched:waking", .shape = SHAPE_INSTANT, .kind = KIND_WAKING, EVENT_FIELDS(sched_waking_fields),
};

static const struct field sched_migrate_fields[] = {
	[SCHED_MIGRATE_TARGET_PID] = { "target_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[SCHED_MIGRATE_TARGET_TID] = { "target_tid", FIELD_INT, .tag = TAG_PEER_TID },
	[SCHED_MIGRATE_TARGET_COMM] = { "target_comm", FIELD_STRING, .tag = TAG_PEER_COMM },
	[SCHED_MIGRATE_FROM_CPU] = { "from_cpu", FIELD_INT },
	[SCHED_MIGRATE_TO_CPU] = { "to_cpu", FIELD_INT },
};
const struct event_type sched_migrate_type = {
	.name = "sched:migrate", .shape = SHAPE_INSTANT, EVENT_FIELDS(sched_migrate_fields),
};

static const struct field sched_state_fields[] = {
	[SCHED_STATE_STATE] = { "state", FIELD_NAMES, .names = &task_state_names, .tag = TAG_STATE },
	[SCHED_STATE_PARENT_PID] = { "parent_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[SCHED_STATE_RUNNING] = { "running", FIELD_BOOL, .tag = TAG_RUNNING },
};
const struct event_type sched_state_type = {
	.name = "sched:state", .shape = SHAPE_INSTANT, .kind = KIND_STATE, EVENT_FIELDS(sched_state_fields),
};

/* runqueue */

static const struct field runqueue_wait_fields[] = {
	[RUNQUEUE_WAIT_PREEMPTED] = { "preempted", FIELD_BOOL },
};
const struct event_type runqueue_wait_type = {
	.name = "runqueue:wait", .shape = SHAPE_SPAN, EVENT_FIELDS(runqueue_wait_fields),
};

/* irq */

static const struct field irq_handler_fields[] = {
	[IRQ_HANDLER_IRQ] = { "irq", FIELD_INT },
	[IRQ_HANDLER_NAME] = { "name", FIELD_STRING, .tag = TAG_NAME },
	[IRQ_HANDLER_INTERRUPTED] = { "interrupted", FIELD_NAMES, .names = &interrupted_names },
	[IRQ_HANDLER_HANDLED] = { "handled", FIELD_BOOL },
};
const struct event_type irq_handler_type = {
	.name = "irq:handler", .shape = SHAPE_SPAN, .kind = KIND_IRQ, EVENT_FIELDS(irq_handler_fields),
};

static const struct field irq_vector_fields[] = {
	[IRQ_VECTOR_NAME] = { "name", FIELD_SYMBOL, .tag = TAG_NAME },
	[IRQ_VECTOR_VECTOR] = { "vector", FIELD_INT },
	[IRQ_VECTOR_INTERRUPTED] = { "interrupted", FIELD_NAMES, .names = &interrupted_names },
};
const struct event_type irq_vector_type = {
	.name = "irq:vector", .shape = SHAPE_SPAN, .kind = KIND_IRQ, EVENT_FIELDS(irq_vector_fields),
};

static const struct field irq_softirq_fields[] = {
	[IRQ_SOFTIRQ_NAME] = { "name", FIELD_SYMBOL, .tag = TAG_NAME },
};
const struct event_type irq_softirq_type = {
	.name = "irq:softirq", .shape = SHAPE_SPAN, .kind = KIND_IRQ, EVENT_FIELDS(irq_softirq_fields),
};

static const struct field function_only_fields[] = {
	[ONLY_FUNCTION] = { "function", FIELD_SYMBOL, .tag = TAG_NAME },
};
const struct event_type irq_tasklet_type = {
	.name = "irq:tasklet", .shape = SHAPE_SPAN, .kind = KIND_IRQ, EVENT_FIELDS(function_only_fields),
};

const struct event_type irq_work_type = {
	.name = "irq:work", .shape = SHAPE_SPAN, .kind = KIND_IRQ, EVENT_FIELDS(function_only_fields),
};

/* timer */

static const struct field expiry_fields[] = {
	[EXPIRY_FUNCTION] = { "function", FIELD_SYMBOL, .tag = TAG_NAME },
	[EXPIRY_OWNER_PID] = { "owner_pid", FIELD_INT, .tag = TAG_PEER_PID },
	[EXPIRY_OWNER_TID] = { "owner_tid", FIELD_INT, .tag = TAG_PEER_TID },
};
const struct event_type timer_expire_type = {
	.name = "timer:expire", .shape = SHAPE_INSTANT, EVENT_FIELDS(expiry_fields),
};

const struct event_type timer_hrtimer_expire_type = {
	.name = "timer:hrtimer_expire", .shape = SHAPE_INSTANT, EVENT_FIELDS(expiry_fields),
};

static const struct field itimer_set_fields[] = {
	[ITIMER_SET_WHICH] = { "which", FIELD_NAMES, .names = &itimer_names },
	[ITIMER_SET_INTERVAL_NS] = { "interval_ns", FIELD_UINT },
	[ITIMER_SET_VALUE_NS] = { "value_ns", FIELD_UINT },
};
const struct event_type timer_itimer_set_type = {
	.name = "timer:itimer_set", .shape = SHAPE_INSTANT, EVENT_FIELDS(itimer_set_fields),
};

static const struct field itimer_expire_fields[] = {
	[ITIMER_EXPIRE_WHICH] = { "which", FIELD_NAMES, .names = &itimer_names },
	[ITIMER_EXPIRE_OWNER_PID] = { "owner_pid", FIELD_INT, .tag = TAG_PEER_PID },
};
const struct event_type timer_itimer_expire_type = {
	.name = "timer:itimer_expire", .shape = SHAPE_INSTANT, EVENT_FIELDS(itimer_expire_fields),
};

/* memory */

static const struct field memory_fault_fields[] = {
	[MEMORY_FAULT_ADDRESS] = { "address", FIELD_HEX },
	[MEMORY_FAULT_IP] = { "ip", FIELD_HEX },
	[MEMORY_FAULT_ACCESS] = { "access", FIELD_NAMES, .names = &fault_access_names },
	[MEMORY_FAULT_PRESENT] = { "present", FIELD_BOOL },
	[MEMORY_FAULT_USER] = { "user", FIELD_BOOL },
};
const struct event_type memory_fault_type = {
	.name = "memory:fault", .shape = SHAPE_INSTANT, EVENT_FIELDS(memory_fault_fields),
};

static const struct field page_alloc_fields[] = {
	[PAGE_ALLOC_ORDER] = { "order", FIELD_UINT },
	[PAGE_ALLOC_FAILED] = { "failed", FIELD_BOOL },
};
const struct event_type memory_page_alloc_type = {
	.name = "memory:page_alloc", .shape = SHAPE_INSTANT, EVENT_FIELDS(page_alloc_fields),
};

static const struct field page_free_fields[] = {
	[PAGE_FREE_ORDER] = { "order", FIELD_UINT },
};
const struct event_type memory_page_free_type = {
	.name = "memory:page_free", .shape = SHAPE_INSTANT, EVENT_FIELDS(page_free_fields),
};

static const struct field swap_in_fields[] = {
	[SWAP_IN_ADDRESS] = { "address", FIELD_HEX },
};
const struct event_type memory_swap_in_type = {
	.name = "memory:swap_in", .shape = SHAPE_INSTANT, EVENT_FIELDS(swap_in_fields),
};

static const struct field swap_out_fields[] = {
	[SWAP_OUT_PAGES] = { "pages", FIELD_UINT },
};
const struct event_type memory_swap_out_type = {
	.name = "memory:swap_out", .shape = SHAPE_INSTANT, EVENT_FIELDS(swap_out_fields),
};

const struct event_type memory_page_wait_type = {
	.name = "memory:page_wait", .shape = SHAPE_SPAN, EVENT_FIELDS(function_only_fields),
};

/* block */

static const struct field block_io_fields[] = {
	[BLOCK_IO_DEVICE] = { "device", FIELD_SYMBOL },
	[BLOCK_IO_OPERATION] = { "operation", FIELD_NAMES, .names = &block_operation_names },
	[BLOCK_IO_SECTOR] = { "sector", FIELD_UINT },
	[BLOCK_IO_SIZE] = { "size", FIELD_UINT, .tag = TAG_BYTE_COUNT },
	[BLOCK_IO_FAILED] = { "failed", FIELD_BOOL },
};
const struct event_type block_io_type = {
	.name = "block:io", .shape = SHAPE_SPAN, EVENT_FIELDS(block_io_fields),
};

const struct event_type block_buffer_wait_type = {
	.name = "block:buffer_wait", .shape = SHAPE_SPAN, EVENT_FIELDS(function_only_fields),
};

/* net */

static const struct field packet_fields[] = {
	[PACKET_DEVICE] = { "device", FIELD_STRING },
	[PACKET_PROTOCOL] = { "protocol", FIELD_NAMES, .names = &ether_type_names },
	[PACKET_TRANSPORT] = { "transport", FIELD_NAMES, .names = &ip_protocol_names },
	[PACKET_LENGTH] = { "length", FIELD_UINT, .tag = TAG_BYTE_COUNT },
};
const struct event_type net_receive_type = {
	.name = "net:receive", .shape = SHAPE_INSTANT, EVENT_FIELDS(packet_fields),
};

const struct event_type net_transmit_type = {
	.name = "net:transmit", .shape = SHAPE_INSTANT, EVENT_FIELDS(packet_fields),
};

static const struct field tcp_state_fields[] = {
	[TCP_STATE_OLD_STATE] = { "old_state", FIELD_NAMES, .names = &tcp_state_names },
	[TCP_STATE_NEW_STATE] = { "new_state", FIELD_NAMES, .names = &tcp_state_names },
	[TCP_STATE_LOCAL_ADDRESS] = { "local_address", FIELD_SYMBOL },
	[TCP_STATE_LOCAL_PORT] = { "local_port", FIELD_UINT },
	[TCP_STATE_REMOTE_ADDRESS] = { "remote_address", FIELD_SYMBOL },
	[TCP_STATE_REMOTE_PORT] = { "remote_port", FIELD_UINT },
};
const struct event_type net_tcp_state_type = {
	.name = "net:tcp_state", .shape = SHAPE_INSTANT, EVENT_FIELDS(tcp_state_fields),
};

/* socket */

static const struct field socket_create_fields[] = {
	[SOCKET_CREATE_FAMILY] = { "family", FIELD_NAMES, .names = &family_names },
	[SOCKET_CREATE_TYPE] = { "type", FIELD_NAMES, .names = &socket_type_names },
	[SOCKET_CREATE_PROTOCOL] = { "protocol", FIELD_INT },
	[SOCKET_CREATE_FD] = { "fd", FIELD_INT },
};
const struct event_type socket_create_type = {
	.name = "socket:create", .shape = SHAPE_INSTANT, EVENT_FIELDS(socket_create_fields),
};

static const struct field transfer_fields[] = {
	[TRANSFER_FAMILY] = { "family", FIELD_NAMES, .names = &family_names },
	[TRANSFER_TYPE] = { "type", FIELD_NAMES, .names = &socket_type_names },
	[TRANSFER_PROTOCOL] = { "protocol", FIELD_INT },
	[TRANSFER_SIZE] = { "size", FIELD_INT, .tag = TAG_BYTE_COUNT },
};
const struct event_type socket_send_type = {
	.name = "socket:send", .shape = SHAPE_INSTANT, EVENT_FIELDS(transfer_fields),
};

const struct event_type socket_receive_type = {
	.name = "socket:receive", .shape = SHAPE_INSTANT, EVENT_FIELDS(transfer_fields),
};

/* ipc */

static const struct field sem_create_fields[] = {
	[SEM_CREATE_ID] = { "id", FIELD_INT },
	[SEM_CREATE_KEY] = { "key", FIELD_HEX },
	[SEM_CREATE_FLAGS] = { "flags", FIELD_NAMES, .names = &ipc_get_names },
	[SEM_CREATE_COUNT] = { "count", FIELD_UINT },
};
const struct event_type ipc_sem_create_type = {
	.name = "ipc:sem_create", .shape = SHAPE_INSTANT, EVENT_FIELDS(sem_create_fields),
};

static const struct field msg_create_fields[] = {
	[MSG_CREATE_ID] = { "id", FIELD_INT },
	[MSG_CREATE_KEY] = { "key", FIELD_HEX },
	[MSG_CREATE_FLAGS] = { "flags", FIELD_NAMES, .names = &ipc_get_names },
};
const struct event_type ipc_msg_create_type = {
	.name = "ipc:msg_create", .shape = SHAPE_INSTANT, EVENT_FIELDS(msg_create_fields),
};

static const struct field shm_create_fields[] = {
	[SHM_CREATE_ID] = { "id", FIELD_INT },
	[SHM_CREATE_KEY] = { "key", FIELD_HEX },
	[SHM_CREATE_FLAGS] = { "flags", FIELD_NAMES, .names = &shm_get_names },
	[SHM_CREATE_SIZE] = { "size", FIELD_UINT, .tag = TAG_BYTE_COUNT },
};
const struct event_type ipc_shm_create_type = {
	.name = "ipc:shm_create", .shape = SHAPE_INSTANT, EVENT_FIELDS(shm_create_fields),
};

/* wait */

static const struct field wait_blocked_fields[] = {
	[WAIT_BLOCKED_STATE] = { "state", FIELD_NAMES, .names = &task_state_names, .tag = TAG_STATE },
	[WAIT_BLOCKED_WAKER_PID] = { "waker_pid", FIELD_INT, .tag = TAG_PEER_PID, .flags = FIELD_AT_END },
	[WAIT_BLOCKED_WAKER_TID] = { "waker_tid", FIELD_INT, .tag = TAG_PEER_TID, .flags = FIELD_AT_END },
	[WAIT_BLOCKED_WAKER_COMM] = { "waker_comm", FIELD_STRING, .tag = TAG_PEER_COMM, .flags = FIELD_AT_END },
	[WAIT_BLOCKED_IN_INTERRUPT] = { "in_interrupt", FIELD_BOOL, .tag = TAG_IN_INTERRUPT, .flags = FIELD_AT_END },
};
const struct event_type wait_blocked_type = {
	.name = "wait:blocked", .shape = SHAPE_SPAN, .kind = KIND_WAIT, EVENT_FIELDS(wait_blocked_fields),
};

/* request */

static const struct field request_unread_fields[] = {
	[UNREAD_FD] = { "fd", FIELD_INT, .tag = TAG_DESCRIPTOR },
	[UNREAD_SIZE] = { "size", FIELD_UINT, .tag = TAG_BYTE_COUNT },
};
const struct event_type request_unread_type = {
	.name = "request:unread", .shape = SHAPE_SPAN, .kind = KIND_UNREAD, EVENT_FIELDS(request_unread_fields),
};

static const struct field request_goroutine_fields[] = {
	[GOROUTINE_ADDRESS] = { "address", FIELD_HEX, .tag = TAG_GOROUTINE },
	[GOROUTINE_INTERRUPTED] = { "interrupted", FIELD_BOOL, .tag = TAG_IN_INTERRUPT },
};
const struct event_type request_goroutine_type = {
	.name = "request:goroutine", .shape = SHAPE_INSTANT, .kind = KIND_GOROUTINE, EVENT_FIELDS(request_goroutine_fields),
};

/* io_uring */

static const struct field uring_fields[] = {
	[URING_OPCODE] = { "opcode", FIELD_NAMES, .names = &uring_op_names, .flags = FIELD_VERBOSE },
	[URING_FD] = { "fd", FIELD_FD, .names = &dirfd_names, .tag = TAG_DESCRIPTOR },
	[URING_FIXED_INDEX] = { "fixed_index", FIELD_INT },
	[URING_FIXED_PATH] = { "fixed_path", FIELD_STRING, .tag = TAG_PATH },
	[URING_PATH] = { "path", FIELD_STRING, .tag = TAG_PATH },
	[URING_LEN] = { "len", FIELD_UINT },
	[URING_OFF] = { "off", FIELD_INT },
	[URING_FLAGS] = { "flags", FIELD_NAMES, .names = &uring_entry_names },
	[URING_USER_DATA] = { "user_data", FIELD_HEX },
	[URING_MORE] = { "more", FIELD_BOOL },
};
const struct event_type uring_operation_type = {
	.name = "io_uring:*", .shape = SHAPE_SPAN, .kind = KIND_URING, EVENT_FIELDS(uring_fields),
};

/* cpu */

static const struct field label_members[] = { { "key", FIELD_STRING }, { "value", FIELD_STRING } };
static const struct field label_field[] = { { "label", FIELD_STRUCT, FIELD_MEMBERS(label_members) } };
const struct event_type cpu_sample_type = {
	.name = "cpu:sample", .shape = SHAPE_SAMPLE, .kind = KIND_SAMPLE,
};

static const struct field labelled_fields[] = {
	[LABELLED_LABELS] = { "labels", FIELD_ARRAY, FIELD_MEMBERS(label_field), .tag = TAG_LABELS },
};
const struct event_type cpu_labelled_sample_type = {
	.name = "cpu:sample", .shape = SHAPE_SAMPLE, .kind = KIND_SAMPLE, EVENT_FIELDS(labelled_fields),
};

static const struct field imported_fields[] = {
	[IMPORTED_EVENT] = { "event", FIELD_SYMBOL },
	[IMPORTED_PERIOD] = { "period", FIELD_UINT },
	[IMPORTED_ADDRESS] = { "address", FIELD_POINTER },
};
const struct event_type cpu_imported_sample_type = {
	.name = "cpu:sample", .shape = SHAPE_SAMPLE, .kind = KIND_SAMPLE, EVENT_FIELDS(imported_fields),
};

/* pt */

static const struct field pt_call_fields[] = {
	[PT_CALL_FUNCTION] = { "function", FIELD_SYMBOL, .tag = TAG_NAME },
	[PT_CALL_DEPTH] = { "depth", FIELD_INT, .tag = TAG_DEPTH },
	[PT_CALL_ENTRY] = { "entry", FIELD_NAMES, .names = &pt_entry_names },
	[PT_CALL_UNWOUND] = { "unwound", FIELD_BOOL },
	[PT_CALL_FILE] = { "file", FIELD_STRING },
	[PT_CALL_OFFSET] = { "offset", FIELD_HEX },
};
const struct event_type pt_call_type = {
	.name = "pt:call", .shape = SHAPE_SPAN, .kind = KIND_PROBE, EVENT_FIELDS(pt_call_fields),
};

static const struct field pt_gap_fields[] = {
	[PT_GAP_REASON] = { "reason", FIELD_SYMBOL },
	[PT_GAP_FILE] = { "file", FIELD_STRING },
};
const struct event_type pt_gap_type = {
	.name = "pt:gap", .shape = SHAPE_SPAN, EVENT_FIELDS(pt_gap_fields),
};

#define TYPES(...) .types = (const struct event_type *const[]){ __VA_ARGS__, NULL }

const struct event_group catalogue_ungrouped = { TYPES(&lost_event_type, &note_event_type) };

const struct event_group catalogue_groups[] = {
	{ .name = "syscall", .in_kernel = true, .kind = KIND_SYSCALL },
	{ .name = "process", .in_kernel = true, .only_of_traced = true,
	  TYPES(&process_fork_type, &process_exec_type, &process_exit_type, &process_wait_type,
		&process_free_type, &process_rename_type) },
	{ .name = "signal", .in_kernel = true,
	  TYPES(&signal_send_type, &signal_deliver_type) },
	{ .name = "sched", .in_kernel = true,
	  TYPES(&sched_switch_type, &sched_waking_type, &sched_migrate_type, &sched_state_type) },
	{ .name = "runqueue",
	  TYPES(&runqueue_wait_type) },
	{ .name = "irq", .in_kernel = true,
	  TYPES(&irq_handler_type, &irq_vector_type, &irq_softirq_type, &irq_tasklet_type, &irq_work_type) },
	{ .name = "timer", .in_kernel = true,
	  TYPES(&timer_expire_type, &timer_hrtimer_expire_type, &timer_itimer_set_type, &timer_itimer_expire_type) },
	{ .name = "memory", .in_kernel = true, .only_of_traced = true,
	  TYPES(&memory_fault_type, &memory_page_alloc_type, &memory_page_free_type, &memory_swap_in_type,
		&memory_swap_out_type, &memory_page_wait_type) },
	{ .name = "block", .in_kernel = true,
	  TYPES(&block_io_type, &block_buffer_wait_type) },
	{ .name = "net", .in_kernel = true,
	  TYPES(&net_receive_type, &net_transmit_type, &net_tcp_state_type) },
	{ .name = "socket", .in_kernel = true, .only_of_traced = true,
	  TYPES(&socket_create_type, &socket_send_type, &socket_receive_type) },
	{ .name = "ipc", .in_kernel = true, .only_of_traced = true,
	  TYPES(&ipc_sem_create_type, &ipc_msg_create_type, &ipc_shm_create_type) },
	{ .name = "wait", .in_kernel = true,
	  TYPES(&wait_blocked_type) },
	{ .name = "request", .only_of_traced = true,
	  TYPES(&request_unread_type, &request_goroutine_type) },
	{ .name = "io_uring", .in_kernel = true,
	  TYPES(&uring_operation_type) },
	{ .name = "cpu",
	  TYPES(&cpu_sample_type, &cpu_labelled_sample_type, &cpu_imported_sample_type) },
	{ .name = "pt",
	  TYPES(&pt_call_type, &pt_gap_type) },
	{ .name = "tp", .only_of_traced = true },
	{ .name = "usdt", .kind = KIND_PROBE },
	{ .name = "uprobe", .kind = KIND_PROBE },
	{ .name = "kprobe", .kind = KIND_PROBE },
	{ 0 },
};
