/* The group sched, and the state dump. */
#include <bpf/bpf.h>

#include "sources/group/group.h"
#include "sources/sched/records.h"

#include "sched.skel.h"

static const struct name states[] = {
	NAME_OF("R", STATE_RUNNABLE), NAME_OF("S", STATE_SLEEPING), NAME_OF("D", STATE_UNINTERRUPTIBLE),
	NAME_OF("T", STATE_STOPPED),  NAME_OF("t", STATE_TRACED),   NAME_OF("X", STATE_DEAD),
	NAME_OF("Z", STATE_ZOMBIE),   NAME_OF("P", STATE_PARKED),   NAME_OF("I", STATE_IDLE),
	NAME_OF("N", STATE_NEW),
};
static const struct names state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(states) };

static const struct name causes[] = { NAME_OF("task", CAUSE_TASK), NAME_OF("timer", CAUSE_TIMER),
				      NAME_OF("block", CAUSE_BLOCK), NAME_OF("net", CAUSE_NET),
				      NAME_OF("irq", CAUSE_IRQ) };
static const struct names cause_names = { .rest = REST_DECIMAL, NAMES_ITEMS(causes) };

#define AT(member) GROUP_AT(sched_record, member)

/* clang-format off */
static const struct group_kind kinds[SCHED_KIND_COUNT] = {
	[SCHED_SWITCH] = { "sched:switch", SHAPE_INSTANT, "on_switch", .fields = {
		{ { "prev_state", FIELD_NAMES, .names = &state_names }, AT(state) },
		{ { "next_pid", FIELD_INT }, AT(other_pid), READ_ID },
		{ { "next_tid", FIELD_INT }, AT(other_tid), READ_ID },
		{ { "next_comm", FIELD_STRING }, AT(other_comm) },
	} },
	[SCHED_WAKING] = { "sched:waking", SHAPE_INSTANT, "on_waking on_first_waking", .needs_cause = true, {
		{ { "target_pid", FIELD_INT }, AT(other_pid), READ_ID },
		{ { "target_tid", FIELD_INT }, AT(other_tid), READ_ID },
		{ { "target_comm", FIELD_STRING }, AT(other_comm) },
		{ { "prev_state", FIELD_NAMES, .names = &state_names }, AT(state) },
		{ { "in_interrupt", FIELD_BOOL }, AT(in_interrupt) },
		{ { "cause", FIELD_NAMES, .names = &cause_names }, AT(cause) },
	} },
	[SCHED_MIGRATE] = { "sched:migrate", SHAPE_INSTANT, "on_migrate", .fields = {
		{ { "target_pid", FIELD_INT }, AT(other_pid), READ_ID },
		{ { "target_tid", FIELD_INT }, AT(other_tid), READ_ID },
		{ { "target_comm", FIELD_STRING }, AT(other_comm) },
		{ { "from_cpu", FIELD_INT }, AT(from_cpu) },
		{ { "to_cpu", FIELD_INT }, AT(to_cpu) },
	} },
	[SCHED_STATE] = { "sched:state", SHAPE_INSTANT, "dump_tasks dump_cpu dump_command", .fields = {
		{ { "state", FIELD_NAMES, .names = &state_names }, AT(state) },
		{ { "parent_pid", FIELD_INT }, AT(other_pid), READ_ID },
		{ { "running", FIELD_BOOL }, AT(running) },
	} },
};
/* clang-format on */

static int dump_state(struct group *group, struct error *err)
{
	struct sched_bpf *bpf = group->object.memory;

	if (!(group->wanted & 1U << SCHED_STATE))
		return 0;
	/* This fails for a CPU that is offline, which runs nothing. */
	for (u32 cpu = 0; bpf->rodata->config.scope == SCOPE_ALL && cpu < group->capture->info.cpu_count;
	     cpu++) {
		LIBBPF_OPTS(bpf_test_run_opts, run, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);

		bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.dump_cpu), &run);
	}
	return loader_iterate(bpf->links.dump_tasks, err);
}

static const struct group_type sched_group = { "sched", GROUP_KINDS(kinds), (size_t)16 << 20,
					       .is_context = true, .dump = dump_state };

GROUP_SOURCE(sched, STAGE_CONTEXT)
