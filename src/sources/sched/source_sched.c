/* The group sched, and the state dump. */
#include <bpf/bpf.h>

#include "sources/group/group.h"
#include "sources/sched/records.h"

#include "sched.skel.h"

#define AT(member) GROUP_AT(sched_record, member)

/* clang-format off */
static const struct group_kind kinds[SCHED_KIND_COUNT] = {
	[SCHED_SWITCH] = { .type = &sched_switch_type, .programs = "on_switch", .fields = {
		[SCHED_SWITCH_PREV_STATE] = { AT(state) },
		[SCHED_SWITCH_NEXT_PID] = { AT(other_pid), .reading = READ_ID },
		[SCHED_SWITCH_NEXT_TID] = { AT(other_tid), .reading = READ_ID },
		[SCHED_SWITCH_NEXT_COMM] = { AT(other_comm) },
	} },
	[SCHED_WAKING] = { .type = &sched_waking_type,
	  .programs = "on_waking on_first_waking", .needs_context = true, .fields = {
		[SCHED_WAKING_TARGET_PID] = { AT(other_pid), .reading = READ_ID },
		[SCHED_WAKING_TARGET_TID] = { AT(other_tid), .reading = READ_ID },
		[SCHED_WAKING_TARGET_COMM] = { AT(other_comm) },
		[SCHED_WAKING_PREV_STATE] = { AT(state) },
		[SCHED_WAKING_IN_INTERRUPT] = { AT(in_interrupt) },
		[SCHED_WAKING_CAUSE] = { AT(cause) },
	} },
	[SCHED_MIGRATE] = { .type = &sched_migrate_type, .programs = "on_migrate", .fields = {
		[SCHED_MIGRATE_TARGET_PID] = { AT(other_pid), .reading = READ_ID },
		[SCHED_MIGRATE_TARGET_TID] = { AT(other_tid), .reading = READ_ID },
		[SCHED_MIGRATE_TARGET_COMM] = { AT(other_comm) },
		[SCHED_MIGRATE_FROM_CPU] = { AT(from_cpu) },
		[SCHED_MIGRATE_TO_CPU] = { AT(to_cpu) },
	} },
	[SCHED_STATE] = { .type = &sched_state_type,
	  .programs = "dump_tasks dump_cpu dump_command", .fields = {
		[SCHED_STATE_STATE] = { AT(state) },
		[SCHED_STATE_PARENT_PID] = { AT(other_pid), .reading = READ_ID },
		[SCHED_STATE_RUNNING] = { AT(running) },
	} },
};
/* clang-format on */

static int dump_state(struct group *group, struct error *err)
{
	struct sched_bpf *bpf = group->object.memory;

	if (!group_wants(group, SCHED_STATE))
		return 0;
	/* This fails for a CPU that is offline, which runs nothing. */
	for (u32 cpu = 0; bpf->rodata->config.scope == SCOPE_ALL && cpu < group->capture->info.cpu_count;
	     cpu++) {
		LIBBPF_OPTS(bpf_test_run_opts, run, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);

		bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.dump_cpu), &run);
	}
	return loader_iterate(bpf->links.dump_tasks, err);
}

static const struct group_type sched_group = {
	.name = "sched",
	GROUP_KINDS(kinds),
	.ring_sz = (size_t)1 << 20,
	.is_context = true,
	.dump = dump_state,
};

GROUP_SOURCE(sched, STAGE_CONTEXT)
