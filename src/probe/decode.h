/* From a record of probe.bpf.c to the values of an event. They point into the record. */
#pragma once

#include "probe/plan.h"

/* Fills `args` with the columns that this record holds: those of the exit, or the others. */
void probe_decode(const struct probe *probe, const struct probe_record *record, bool at_exit,
		  struct value *args);
struct value probe_decode_result(const struct probe *probe, const struct probe_record *record);
