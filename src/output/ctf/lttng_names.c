#include "output/ctf/lttng_names.h"

#include "output/task_state.h"

#define SECTOR_SZ 512

static const char *name_of(const struct field *field, const struct value *value)
{
	const char *name = field->type == FIELD_NAMES ? names_find(field->names, value->u) : NULL;

	return name ? name : "";
}

static s64 switch_state(const struct field *field, const struct value *value)
{
	return task_state_number(*name_of(field, value));
}

/* enum lttng_process_status. LTTng too reports a running task as waiting for a CPU. */
static s64 process_status(const struct field *field, const struct value *value)
{
	enum {
		WAIT_FORK = 1,
		WAIT_CPU = 2,
		ZOMBIE = 4,
		WAIT = 5,
		DEAD = 7
	};
	char letter = *name_of(field, value);

	return letter == 'R'   ? WAIT_CPU
	       : letter == 'N' ? WAIT_FORK
	       : letter == 'Z' ? ZOMBIE
	       : letter == 'X' ? DEAD
			       : WAIT;
}

static s64 softirq_number(const struct field *field, const struct value *value)
{
	static const char *const names[] = { "HI",	 "TIMER",   "NET_TX", "NET_RX",	 "BLOCK",
					     "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU" };

	for (size_t i = 0; field_is_text(field) && i < COUNT_OF(names); i++)
		if (value_equals(value, names[i]))
			return (s64)i;
	return -1;
}

static s64 sector_count(const struct field *field, const struct value *value)
{
	return field->type == FIELD_UINT ? (s64)(value->u / SECTOR_SZ) : -1;
}

/* LTTng's RWBS_FLAG_* */
static s64 rwbs_flags(const struct field *field, const struct value *value)
{
	static const struct name flags[] = { NAME_BIT("write", 1),	    NAME_BIT("write_zeroes", 1),
					     NAME_BIT("discard", 2),	    NAME_BIT("read", 4),
					     NAME_BIT("secure_erase", 130), NAME_BIT("flush", 256) };

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		if (!strcmp(name_of(field, value), flags[i].text))
			return (s64)flags[i].value;
	return 0;
}

/* clang-format off */
#define FIELDS(...) (const struct lttng_field[]){ __VA_ARGS__, { 0 } }
#define ARG(name, ...) { name, FROM_ARG, __VA_ARGS__ }
#define OWN_TASK { "comm", FROM_COMM }, { "tid", FROM_TID }
#define PRIO { "prio", FROM_NOWHERE }
#define TARGET ARG("comm", "target_comm"), ARG("tid", "target_tid"), PRIO
#define REQUEST { "dev", FROM_DISK_NAME, "device" }, ARG("sector", "sector"), \
	ARG("nr_sector", "size", sector_count), ARG("rwbs", "operation", rwbs_flags)
#define PACKET FIELDS(ARG("name", "device"), ARG("len", "length"))

static const struct lttng_rule rules[] = {
	/* We see an outsider switch in and may not see it leave, so the tools would charge it for all that follows. */
	{ &sched_switch_type, { "sched_switch", FIELDS(
		{ "prev_comm", FROM_COMM }, { "prev_tid", FROM_TRACED_TID }, { "prev_prio", FROM_NOWHERE },
		ARG("prev_state", "prev_state", switch_state),
		ARG("next_comm", "next_comm"), { "next_tid", FROM_TRACED_ARG, "next_tid" },
		{ "next_prio", FROM_NOWHERE }, ARG("ktape_next_tid", "next_tid")) } },
	{ &sched_waking_type, { "sched_waking", FIELDS(TARGET, { "target_cpu", FROM_NOWHERE }) } },
	{ &sched_migrate_type, { "sched_migrate_task", FIELDS(TARGET, ARG("orig_cpu", "from_cpu"), ARG("dest_cpu", "to_cpu")) } },
	{ &sched_state_type, { "lttng_statedump_process_state", FIELDS(
		{ "tid", FROM_TID }, { "pid", FROM_PID }, ARG("ppid", "parent_pid"), { "name", FROM_COMM },
		ARG("status", "state", process_status), { "cpu", FROM_CPU }) } },
	{ &process_fork_type, { "sched_process_fork", FIELDS(
		{ "parent_comm", FROM_COMM }, { "parent_tid", FROM_TID }, { "parent_pid", FROM_PID },
		{ "child_comm", FROM_COMM }, ARG("child_tid", "child_tid"), ARG("child_pid", "child_pid")) } },
	{ &process_exec_type, { "sched_process_exec", FIELDS(ARG("filename", "filename"), { "tid", FROM_TID }) } },
	{ &process_exit_type, { "sched_process_exit", FIELDS(OWN_TASK, PRIO) } },
	{ &process_free_type, { "sched_process_free", FIELDS(OWN_TASK, PRIO) } },
	{ &process_wait_type, { "sched_process_wait", FIELDS({ "comm", FROM_COMM }, ARG("tid", "for_pid"), PRIO) } },
	{ &signal_send_type, { "signal_generate", FIELDS(ARG("sig", "sig"), ARG("pid", "target_tid"), ARG("group", "to_process"),
		ARG("result", "result")) } },
	{ &signal_deliver_type, { "signal_deliver", FIELDS(ARG("sig", "sig")) } },
	{ &irq_handler_type, { "irq_handler_entry", FIELDS(ARG("irq", "irq"), ARG("name", "name")) },
		{ "irq_handler_exit", FIELDS(ARG("irq", "irq"), ARG("ret", "handled")) } },
	{ &irq_softirq_type, { "softirq_entry", FIELDS(ARG("vec", "name", softirq_number)) },
		{ "softirq_exit", FIELDS(ARG("vec", "name", softirq_number)) } },
	{ &irq_vector_type, { "x86_irq_vectors_%s_entry", FIELDS(ARG("vector", "vector")) },
		{ "x86_irq_vectors_%s_exit", FIELDS(ARG("vector", "vector")) } },
	{ &irq_work_type, { "workqueue_execute_start" }, { "workqueue_execute_end" } },
	{ &block_io_type, { "block_rq_issue", FIELDS(REQUEST, ARG("bytes", "size"), OWN_TASK) },
		{ "block_rq_complete", FIELDS(REQUEST, ARG("failed", "failed")) } },
	{ &net_receive_type, { "netif_receive_skb", PACKET } },
	{ &net_transmit_type, { "net_dev_xmit", PACKET } },
	{ &memory_page_alloc_type, { "kmem_mm_page_alloc" } },
	{ &memory_page_free_type, { "kmem_mm_page_free" } },
	{ &lost_event_type, { "ktape_lost" } },
	{ &note_event_type, { "ktape_note" } },
};

const struct lttng_event lttng_disk_event = {
	"lttng_statedump_block_device", FIELDS({ "dev", FROM_DISK_NAME, "device" }, ARG("diskname", "device"))
};
/* clang-format on */

const struct lttng_rule *lttng_rule_find(const struct event_type *type)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (event_type_is(type, rules[i].ours))
			return &rules[i];
	return NULL;
}

const char *lttng_syscall_name(const char *name)
{
	static const char *const renamed[][2] = { { "stat", "newstat" },   { "fstat", "newfstat" },
						  { "lstat", "newlstat" }, { "uname", "newuname" },
						  { "umount2", "umount" }, { "sendfile", "sendfile64" } };

	for (size_t i = 0; i < COUNT_OF(renamed); i++)
		if (!strcmp(name, renamed[i][0]))
			return renamed[i][1];
	return name;
}
