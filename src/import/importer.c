#include "import/importer.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "model/note.h"

#define IDLE_COMM "swapper"

static int mark_late(struct sink *sink, const struct event *event, struct error *err)
{
	struct importer *importer = CONTAINER_OF(sink, struct importer, late_marker);
	struct sink *next = importer->late_marker.next;

	if (event_end(event) >= importer->newest_ns) {
		importer->newest_ns = event_end(event);
		return next->event(next, event, err);
	}
	struct event late = *event;

	late.flags |= EVENT_LATE;
	return next->event(next, &late, err);
}

void importer_init(struct importer *importer, const struct import_request *request, struct sink *sink)
{
	*importer = (struct importer){ .request = request };
	stage_init(&importer->late_marker, sink, mark_late);
}

int importer_emit(struct importer *importer, const struct event *event, struct error *err)
{
	return mark_late(&importer->late_marker.sink, event, err);
}

struct event importer_event(struct importer *importer, const struct event_type *type,
			    const struct origin *origin, const struct value *args)
{
	struct event event = {
		.type = type,
		.ts = origin->time_ns ? origin->time_ns : importer->newest_ns,
		.dur = 0,
		.cpu = origin->cpu,
		.pid = origin->pid,
		.tid = origin->tid,
		.args = args,
	};
	const struct task *task = importer_find_task(importer, origin->tid);

	if (task)
		memcpy(event.comm, task->comm, COMM_SZ);
	else if (!origin->tid)
		memcpy(event.comm, IDLE_COMM, sizeof(IDLE_COMM));
	return event;
}

int importer_note(struct importer *importer, struct error *err, const char *format, ...)
{
	char text[sizeof(err->text)];
	va_list list;

	va_start(list, format);
	(void)vsnprintf(text, sizeof(text), format, list);
	va_end(list);
	struct value arg = value_text(text);
	struct event event = note_event(importer->newest_ns, &arg);

	return importer_emit(importer, &event, err);
}

bool importer_is_local(const struct importer *importer)
{
	const struct perf_file *file = &importer->file;
	struct utsname own;

	return file->kernel && !uname(&own) && !strcmp(own.release, file->kernel) &&
	       (!file->machine || !strcmp(own.machine, file->machine));
}

struct task *importer_find_task(const struct importer *importer, s32 tid)
{
	return map_get(&importer->tasks, (u32)tid);
}

struct task *importer_get_task(struct importer *importer, s32 pid, s32 tid)
{
	struct task *task = importer_find_task(importer, tid);

	if (!task && tid > 0) {
		task = NEW(struct task);
		task->pid = pid;
		map_put(&importer->tasks, (u32)tid, task);
	}
	if (task && !task->alive && pid > 0)
		task->pid = pid;
	return task;
}
