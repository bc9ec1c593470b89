#include "target/task_status.h"

#include <stdlib.h>
#include <string.h>

#include "base/proc.h"

#define STATUS_SZ 4096

static const char *after(const char *text, const char *label)
{
	const char *at = strstr(text, label);

	return at ? at + strlen(label) : "";
}

void task_read_comm(s32 tid, char comm[TASK_COMM_SZ])
{
	char text[TASK_COMM_SZ + 1];
	size_t size = proc_read(proc_path(tid, "comm"), text, sizeof(text));

	/* It ends in a newline. */
	if (size)
		memcpy(memset(comm, 0, TASK_COMM_SZ), text, size - 1);
}

bool task_read_status(s32 tid, struct task_status *status)
{
	char text[STATUS_SZ];

	if (!proc_read(proc_path(tid, "status"), text, sizeof(text)))
		return false;
	*status = (struct task_status){
		.pid = (s32)strtol(after(text, "\nTgid:"), NULL, 10),
		.tid = tid,
		.parent_pid = (s32)strtol(after(text, "\nPPid:"), NULL, 10),
		.tracer_pid = (s32)strtol(after(text, "\nTracerPid:"), NULL, 10),
		.uid = (u32)strtoul(after(text, "\nUid:"), NULL, 10),
		.thread_count = (u32)strtoul(after(text, "\nThreads:"), NULL, 10),
		.state = *after(text, "\nState:\t"),
	};
	task_read_comm(tid, status->comm);
	return true;
}
