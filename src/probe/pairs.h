/*
 * Joins the hits of START..END into spans. An end belongs to its thread's latest start that has none yet.
 * Every start becomes exactly one event, apart from the unfinished ones of a snapshot.
 */
#pragma once

#include "probe/spans.h"

/* These are the counterparts of those in spans.h. They keep their state in `spans->starts`. */
int pairs_take(struct spans *spans, const struct probe_record *record, size_t size, struct error *err);
/* For a record from PROBE_THREAD_GONE on. */
int pairs_take_gone(struct spans *spans, const struct probe_record *record, struct error *err);
int pairs_report_open(struct spans *spans, struct spans_moment moment, struct error *err);
void pairs_free(struct spans *spans);
