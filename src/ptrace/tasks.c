#include "ptrace/tasks.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/proc.h"

enum {
	PROCESS_NAMED = 1,
	PROCESS_DESCENDANT
};

struct task_visit {
	s32 own_pid;
	task_fn *found;
	void *context;
	struct map tids;
	struct map pids; /* of whole processes, each with a PROCESS_* */
};

static int visit_task(struct task_visit *visit, s32 tid, struct error *err)
{
	struct task_status task;

	if (tid <= 0 || map_get_number(&visit->tids, (u32)tid) || !task_read_status(tid, &task) ||
	    task.state == 'Z' || task.state == 'X' || task.pid == visit->own_pid)
		return 0;
	task.is_descendant = map_get_number(&visit->pids, (u32)task.pid) == PROCESS_DESCENDANT;
	map_put_number(&visit->tids, (u32)tid, true);
	return visit->found(visit->context, &task, err);
}

static int visit_process(struct task_visit *visit, s32 pid, struct error *err)
{
	DIR *threads = opendir(proc_path(pid, "task").text);
	int failed = 0;

	for (const struct dirent *entry; !failed && threads && (entry = readdir(threads));)
		failed = visit_task(visit, (s32)strtol(entry->d_name, NULL, 10), err);
	if (threads)
		closedir(threads);
	return failed;
}

static void add_children(struct task_visit *visit)
{
	DIR *all = opendir("/proc");

	for (const struct dirent *entry; all && (entry = readdir(all));) {
		s32 pid = (s32)strtol(entry->d_name, NULL, 10);
		struct task_status task;

		if (pid > 0 && pid != visit->own_pid && !map_get_number(&visit->pids, (u32)pid) &&
		    task_read_status(pid, &task) && map_get_number(&visit->pids, (u32)task.parent_pid))
			map_put_number(&visit->pids, (u32)pid, PROCESS_DESCENDANT);
	}
	if (all)
		closedir(all);
}

static int visit_ids(struct task_visit *visit, const struct target_request *request, struct error *err)
{
	for (const struct target_id *id = request->ids.items; id < request->ids.items + request->ids.count;
	     id++) {
		struct task_status task;
		bool exists = task_read_status(id->id, &task);
		size_t known_count = visit->tids.count;

		if (exists && id->whole_process && map_get_number(&visit->pids, (u32)task.pid))
			continue;
		if (exists && id->whole_process)
			map_put_number(&visit->pids, (u32)task.pid, PROCESS_NAMED);
		if (exists && (id->whole_process ? visit_process(visit, task.pid, err)
						 : visit_task(visit, id->id, err)))
			return -1;
		if (visit->tids.count == known_count && !map_get_number(&visit->tids, (u32)id->id))
			return error_set(err, "there is no running %s %d; find its id with ps",
					 id->whole_process ? "process" : "thread", id->id);
	}
	return 0;
}

int tasks_visit(const struct target_request *request, s32 own_pid, bool until_settled, task_fn *found,
		void *context, struct error *err)
{
	struct task_visit visit = { .own_pid = own_pid, .found = found, .context = context };
	int failed = visit_ids(&visit, request, err);

	for (bool again = visit.pids.count; !failed && again;) {
		size_t pid_count = visit.pids.count, tid_count = visit.tids.count;
		struct map_slot *slot;

		if (!request->as_strace && !request->alone)
			add_children(&visit);
		for (size_t at = 0; !failed && (slot = map_next(&visit.pids, &at));)
			failed = visit_process(&visit, (s32)slot->key, err);
		again = visit.pids.count > pid_count || (until_settled && visit.tids.count > tid_count);
	}
	map_free(&visit.tids, NULL);
	map_free(&visit.pids, NULL);
	return failed;
}
