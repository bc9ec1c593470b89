/*
 * A command's events are inherited, so that only it is traced. Events cannot be put on all the threads of a
 * running process without a race, so for -p whole CPUs are traced, and only its threads are decoded.
 */
#include "sources/pt/scope.h"

#define TRACE_SZ ((u64)4 << 20)

void pt_scope_choose(struct pt_scope *scope, const struct capture *capture, const struct pt_choice *choice)
{
	const struct target *target = capture->target;
	s32 command_pid = target_command_pid(target);
	bool of_command = command_pid && target_config(target)->scope == SCOPE_TASKS;
	struct perf_event_attr common = {
		.size = sizeof(common),
		.sample_period = 1,
		.sample_type = PT_SAMPLE_TYPE,
		.disabled = 1,
		.inherit = of_command && target_config(target)->follow,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.sample_id_all = 1,
	};

	*scope = (struct pt_scope){
		.trace = common,
		.tracking = common,
		.pid = of_command ? command_pid : -1,
		.trace_sz = capture_buffer_sz(capture, TRACE_SZ),
		.overwrite = capture->config->flight_recorder,
	};
	if (target_cgroup_fd(target) >= 0) {
		scope->pid = target_cgroup_fd(target);
		scope->flags = PERF_FLAG_PID_CGROUP;
	}
	scope->named_only = !of_command && target_config(target)->scope == SCOPE_TASKS;
	scope->trace.type = (u32)choice->info[PT_INFO_PMU_TYPE];
	scope->trace.config = choice->config;
	scope->trace.exclude_guest = 1;
	scope->trace.enable_on_exec = of_command;
	scope->trace.aux_watermark = (u32)(scope->trace_sz / 4);
	scope->tracking.type = PERF_TYPE_SOFTWARE;
	scope->tracking.config = PERF_COUNT_SW_DUMMY;
	scope->tracking.context_switch = scope->tracking.task = 1;
	scope->tracking.mmap = scope->tracking.mmap2 = 1;
	scope->tracking.comm = scope->tracking.comm_exec = 1;
}
