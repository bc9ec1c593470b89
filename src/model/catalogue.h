/*
 * Each built-in event, defined once. Sources and import make events of these types, and a reader gives a
 * recording's types their kinds and tags. Syscalls are defined by their table, and probes and tracepoints by
 * what they are attached to.
 *
 * A name here is a JSON field, and finds the field in old recordings: add to them, and change none.
 */
#pragma once

#include "model/catalogue_numbers.h"
#include "model/schema.h"

struct event_group {
	const char *name;
	bool in_kernel;	      /* the selector `kernel` includes it */
	bool only_of_traced;  /* its events are the doing of a traced task, never of one that it merely met */
	enum event_kind kind; /* of its events that are not among `types` */
	const struct event_type *const *types; /* up to a NULL; may be NULL */
};

/* Up to one that has no name. */
extern const struct event_group catalogue_groups[];
extern const struct event_group catalogue_ungrouped;

extern const struct event_type lost_event_type, note_event_type;
extern const struct event_type process_fork_type, process_exec_type, process_exit_type, process_wait_type,
	process_free_type, process_rename_type;
extern const struct event_type signal_send_type, signal_deliver_type;
extern const struct event_type sched_switch_type, sched_waking_type, sched_migrate_type, sched_state_type;
extern const struct event_type runqueue_wait_type;
extern const struct event_type irq_handler_type, irq_vector_type, irq_softirq_type, irq_tasklet_type,
	irq_work_type;
extern const struct event_type timer_expire_type, timer_hrtimer_expire_type, timer_itimer_set_type,
	timer_itimer_expire_type;
extern const struct event_type memory_fault_type, memory_page_alloc_type, memory_page_free_type,
	memory_swap_in_type, memory_swap_out_type, memory_page_wait_type;
extern const struct event_type block_io_type, block_buffer_wait_type;
extern const struct event_type net_receive_type, net_transmit_type, net_tcp_state_type;
extern const struct event_type socket_create_type, socket_send_type, socket_receive_type;
extern const struct event_type ipc_sem_create_type, ipc_msg_create_type, ipc_shm_create_type;
extern const struct event_type wait_blocked_type;
extern const struct event_type request_unread_type, request_goroutine_type;
/* The fields of every io_uring:OPERATION. */
extern const struct event_type uring_operation_type;
/* Three forms of cpu:sample: plain, with Go's labels, and from a perf.data. */
extern const struct event_type cpu_sample_type, cpu_labelled_sample_type, cpu_imported_sample_type;
extern const struct event_type pt_call_type, pt_gap_type;
