/* The group sched, from perf's switch records and from the scheduler's tracepoints. */
#pragma once

#include "import/importer.h"

struct sched *sched_new(struct importer *importer);
void sched_free(struct sched *sched);

/* For each sample of a tracepoint, in a pass of its own before any event goes out. */
void sched_survey(struct sched *sched, const struct origin *origin, struct cursor raw);
/* False unless the sample is of sched_switch. */
bool sched_read_switch(struct sched *sched, const struct perf_item *item, struct task_id *from,
		       struct task_id *to);

/* Makes a task that was there at the start one whose states are followed. */
int sched_introduce(struct sched *sched, s32 pid, s32 tid, struct error *err);
/* SWITCH and SWITCH_CPU_WIDE. */
int sched_take_switch(struct sched *sched, const struct perf_item *item, struct error *err);
/* Emits a tracepoint's event, or the one of this group that it stands for. */
int sched_take_tracepoint(struct sched *sched, struct event *event, struct cursor raw, struct error *err);
