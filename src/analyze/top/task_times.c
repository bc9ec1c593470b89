#include "analyze/top/task_times.h"

#include <stdlib.h>

#include "base/proc.h"

struct task_file {
	char text[4096]; /* empty if it cannot be read */
};

static void read_file(struct task_file *file, s32 tid, const char *name)
{
	proc_read(proc_path(tid, "task/%d/%s", tid, name), file->text, sizeof(file->text));
}

bool task_times_read(s32 tid, struct task_times *times)
{
	struct task_file file;
	char *rest;

	read_file(&file, tid, "schedstat");
	times->run_ns = strtoull(file.text, &rest, 10);
	times->wait_ns = strtoull(rest, NULL, 10);
	return rest != file.text;
}

char task_state_read(s32 tid)
{
	struct task_file file;

	read_file(&file, tid, "stat");
	const char *name_end = strrchr(file.text, ')');

	return (char)(name_end && name_end[1] ? name_end[2] : '\0');
}

void task_wait_channel_read(s32 tid, struct buffer *out)
{
	struct task_file file;

	read_file(&file, tid, "wchan");
	if (strcmp(file.text, "0") != 0)
		buffer_add_text(out, file.text);
}

void task_cgroup_read(s32 tid, struct buffer *out)
{
	struct task_file file;

	read_file(&file, tid, "cgroup");
	for (char *rest = file.text, *line; (line = strsep(&rest, "\n"));)
		if (!strncmp(line, "0::", strlen("0::")))
			buffer_add_text(out, line + strlen("0::"));
}
