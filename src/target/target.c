#include "target/target.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/map.h"
#include "bpf/hooks.h"
#include "bpf/loader.h"
#include "perf/tracefs.h"
#include "target/unprivileged.h"
#include "tasks.skel.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

struct target {
	const struct target_request *request;
	struct tasks_bpf *tasks;
	struct unprivileged *unprivileged; /* in place of `tasks` */
	struct child child;
	int cgroup_fd;
	u64 exits_seen;
	bool none_alive;
};

struct target *target_new(void)
{
	struct target *target = NEW(struct target);

	target->cgroup_fd = -1;
	return target;
}

void target_free(struct target *target)
{
	if (!target)
		return;
	child_free(&target->child);
	tasks_bpf__destroy(target->tasks);
	unprivileged_free(target->unprivileged);
	if (target->cgroup_fd >= 0)
		close(target->cgroup_fd);
	free(target);
}

static int run_program(const struct bpf_program *program, u64 argument)
{
	LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &argument, .ctx_size_in = sizeof(argument));

	return bpf_prog_test_run_opts(bpf_program__fd(program), &run);
}

static bool is_cgroup(int fd)
{
	struct statfs st;

	return fd >= 0 && !fstatfs(fd, &st) && st.f_type == CGROUP2_SUPER_MAGIC;
}

/* Takes a directory, or a path as /proc/PID/cgroup gives it. */
static int open_cgroup(struct target *target, const char *path, struct error *err)
{
	static const char *const roots[] = { "", CGROUP_ROOT "/", CGROUP_ROOT "/unified/" };

	for (size_t i = 0; i < COUNT_OF(roots) && !is_cgroup(target->cgroup_fd); i++) {
		char *full = memory_format("%s%s", roots[i], path);

		if (target->cgroup_fd >= 0)
			close(target->cgroup_fd);
		target->cgroup_fd = open(full, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		free(full);
	}
	if (!*path || !is_cgroup(target->cgroup_fd) ||
	    run_program(target->tasks->progs.find_cgroup, (u64)target->cgroup_fd))
		return error_set(err, "'%s' is no cgroup of version 2; /proc/PID/cgroup names a process's",
				 path);
	return 0;
}

static int iterate_tasks(struct target *target, struct task_iteration question, struct error *err)
{
	target->tasks->bss->iteration = question;
	return loader_iterate(target->tasks->links.iterate_tasks, err);
}

/* A task may fork before it is marked, and its child be passed by, so go round until none is new. */
static int mark_ids(struct target *target, struct error *err)
{
	const struct target_request *request = target->request;
	struct tasks_bpf__bss *shared = target->tasks->bss;
	struct task_iteration question = { .mark_targets = true };

	for (size_t i = 0; i < request->ids.count; i++)
		question.mark_children |= request->ids.items[i].whole_process && !request->as_strace;
	memcpy(shared->targets, request->ids.items, request->ids.count * sizeof(struct target_id));
	shared->target_count = (u32)request->ids.count;
	do {
		if (iterate_tasks(target, question, err))
			return -1;
	} while (shared->iteration.marked);
	for (size_t i = 0; i < request->ids.count; i++)
		if (!shared->targets[i].found)
			return error_set(err, "there is no running %s %d; find its id with ps",
					 shared->targets[i].whole_process ? "process" : "thread",
					 shared->targets[i].id);
	return 0;
}

static bool traces_command(const struct target_request *request)
{
	return request->command.argv && !request->cgroup && (!request->ids.count || request->as_strace);
}

static void mark_command(void *context)
{
	struct target *target = context;

	run_program(target->tasks->progs.track_self, traces_command(target->request));
}

static void choose_hooks(struct target *target)
{
	struct tasks_bpf__bss *shared = target->tasks->bss;
	struct error ignored;
	u64 id;

	shared->config.preempts = !shared->tracepoints_stop_preemption && hooks_may_be_preempted();
	shared->config.classic =
		shared->config.preempts && !tracefs_read_id("raw_syscalls/sys_enter", &id, &ignored);
}

static int open_unprivileged(struct target *target, const sigset_t *mask, struct error *err)
{
	struct child_request command = target->request->command;

	target->unprivileged = unprivileged_new(err);
	if (!target->unprivileged)
		return -1;
	command.invites_tracer = true;
	command.before_exec = unprivileged_install_filter;
	command.context = target->unprivileged;
	return command.argv ? child_fork(&target->child, &command, mask, err) : 0;
}

int target_open(struct target *target, const struct target_request *request, const sigset_t *mask,
		struct error *err)
{
	struct child_request command = request->command;

	target->request = request;
	if (request->ptrace)
		return open_unprivileged(target, mask, err);
	target->tasks = tasks_bpf__open();
	if (!target->tasks)
		return error_set(err, "cannot open the programs for tasks: %s", strerror(errno));
	if (loader_load(target->tasks->skeleton, false, "tasks", err))
		return -1;
	struct shared_config *config = &target->tasks->bss->config;

	config->scope = request->all ? SCOPE_ALL : request->cgroup ? SCOPE_CGROUP : SCOPE_TASKS;
	config->follow = !request->alone && config->scope == SCOPE_TASKS;
	if (run_program(target->tasks->progs.find_self, 0))
		return error_set(err, "the kernel would not run a BPF program: %s", strerror(errno));
	choose_hooks(target);
	if ((request->cgroup && open_cgroup(target, request->cgroup, err)) ||
	    loader_attach(target->tasks->skeleton, "tasks", err) ||
	    (request->ids.count && mark_ids(target, err)))
		return -1;
	command.before_exec = mark_command;
	command.context = target;
	return command.argv ? child_fork(&target->child, &command, mask, err) : 0;
}

int target_release(struct target *target, struct error *err)
{
	return target->request->command.argv ? child_release(&target->child, err) : 0;
}

static u64 count_exits(const struct target *target)
{
	return __atomic_load_n(&target->tasks->bss->exits, __ATOMIC_ACQUIRE) +
	       loader_misses(target->tasks->progs.count_exit);
}

/*
 * A task that gives back much memory dies for seconds, and its exit and its SIGCHLD may come after that. One
 * that forks and exits during the iteration can hide its child from it.
 */
static bool none_alive(struct target *target)
{
	if (target->unprivileged)
		return unprivileged_none_alive(target->unprivileged, target->request);
	const struct task_iteration *iteration = &target->tasks->bss->iteration;
	u64 exits = count_exits(target);
	struct error ignored;

	if (exits != target->exits_seen && !iterate_tasks(target, (struct task_iteration){ 0 }, &ignored) &&
	    (iteration->alive || (!iteration->dying && exits == count_exits(target)))) {
		target->exits_seen = exits;
		target->none_alive = !iteration->alive;
	}
	return target->none_alive;
}

bool target_has_ended(struct target *target)
{
	const struct target_request *request = target->request;

	if (request->command.argv)
		return child_has_ended(&target->child) && (!request->as_strace || none_alive(target));
	return request->ids.count && none_alive(target);
}

struct unprivileged *target_unprivileged(const struct target *target)
{
	return target->unprivileged;
}

const struct shared_config *target_config(const struct target *target)
{
	return &target->tasks->bss->config;
}

struct loss *target_untracked(const struct target *target)
{
	return &target->tasks->bss->untracked;
}

const struct bpf_program *target_fork_program(const struct target *target)
{
	return target->tasks->progs.inherit;
}

int target_share_maps(const struct target *target, struct bpf_object *object, struct error *err)
{
	const struct tasks_bpf *tasks = target->tasks;

	if (loader_share_map(object, "traced", bpf_map__fd(tasks->maps.traced), err))
		return -1;
	return loader_share_map(object, "traced_slots", bpf_map__fd(tasks->maps.traced_slots), err);
}

int target_cgroup_fd(const struct target *target)
{
	return target->cgroup_fd;
}

const struct child *target_child(const struct target *target)
{
	return target->request && target->request->command.argv ? &target->child : NULL;
}

s32 target_running_command(struct target *target)
{
	struct child *child = &target->child;

	return child->pid > 0 && !child->held && !child_has_ended(child) ? child->pid : 0;
}

s32 target_command_pid(const struct target *target)
{
	return traces_command(target->request) ? target->child.pid : 0;
}

size_t target_tasks(struct target *target, struct listed_task **tasks)
{
	struct buffer listed = { 0 };
	ssize_t got;

	target->tasks->bss->iteration = (struct task_iteration){ .list_tasks = true };
	int fd = bpf_iter_create(bpf_link__fd(target->tasks->links.iterate_tasks));

	while (fd >= 0 && (got = read(fd, buffer_room(&listed, 4096), 4096)) > 0)
		listed.size += (size_t)got;
	if (fd >= 0)
		close(fd);
	*tasks = (struct listed_task *)listed.data;
	return listed.size / sizeof(**tasks);
}

size_t target_pids(struct target *target, s32 **pids)
{
	ARRAY(s32) found = { 0 };
	struct map seen = { 0 };
	struct listed_task *tasks;
	size_t count = target_tasks(target, &tasks);
	s32 command_pid = target_command_pid(target);

	if (command_pid > 0) {
		array_push(&found, command_pid);
		map_put_number(&seen, (u64)command_pid, true);
	}
	for (size_t i = 0; i < count; i++) {
		s32 pid = tasks[i].pid;

		if (pid <= 0 || tasks[i].is_kernel_thread || map_get_number(&seen, (u64)pid))
			continue;
		array_push(&found, pid);
		map_put_number(&seen, (u64)pid, true);
	}
	map_free(&seen, NULL);
	free(tasks);
	*pids = found.items;
	return found.count;
}

bool target_command_got(struct target *target, int signal)
{
	if (target->unprivileged)
		return atomic_exchange(&target->unprivileged->command_got[signal], false);
	return __atomic_exchange_n(&target->tasks->bss->command_got[signal], 0, __ATOMIC_ACQ_REL);
}
