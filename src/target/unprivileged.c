#include "target/unprivileged.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/proc.h"
#include "target/task_status.h"

void *unprivileged_map_shared(size_t size, struct error *err)
{
	void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared != MAP_FAILED)
		return shared;
	error_fill(err, ERROR_FAILURE, "cannot map memory for the tracer: %s; check the limits of ulimit -a",
		   strerror(errno));
	return NULL;
}

struct unprivileged *unprivileged_new(struct error *err)
{
	if (!proc_is_ours()) {
		error_fill(err, ERROR_FAILURE,
			   "the ptrace back end cannot find its tasks in /proc: " PROC_REMEDY);
		return NULL;
	}
	return unprivileged_map_shared(sizeof(struct unprivileged), err);
}

void unprivileged_free(struct unprivileged *shared)
{
	if (shared)
		munmap(shared, sizeof(*shared));
}

/* Without the flag, kernels before 5.16 would slow the command with mitigations. */
static bool install(struct command_filter *filter)
{
	struct sock_fprog program = { .len = filter->length, .filter = filter->code };

	return !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
}

/* Where that fails, the tracer stops the command at every call. */
void unprivileged_install_filter(void *shared)
{
	struct command_filter *filter = &((struct unprivileged *)shared)->filter;

	if (!filter->length)
		return;
	/* An ordinary user must give up set-uid first, as ptrace has done already. Root keeps it. */
	if (install(filter) ||
	    (errno == EACCES && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && install(filter)))
		filter->is_installed = true;
	else
		filter->length = 0;
}

/* A process whose first thread has ended shows as a zombie, and counts that thread among the rest. */
static bool is_alive(const struct target_id *id)
{
	struct task_status task;

	return task_read_status(id->id, &task) &&
	       (task.state != 'Z' || (id->whole_process && task.thread_count != 1));
}

bool unprivileged_none_alive(const struct unprivileged *shared, const struct target_request *request)
{
	if (shared->has_tracer)
		return shared->none_alive;
	for (size_t i = 0; i < request->ids.count; i++)
		if (is_alive(&request->ids.items[i]))
			return false;
	return true;
}
