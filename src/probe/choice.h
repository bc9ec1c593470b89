/* One probe selector, as a source works through the names that it might match: to trace them, or to list. */
#pragma once

#include "base/nearest.h"
#include "model/note.h"
#include "model/selector.h"
#include "probe/plan.h"

/* The trace that probes are chosen for. */
struct probe_trace {
	struct selection *selection;
	struct selection *awaited; /* is told of each probe that is traced; may be NULL */
	struct note_sink *notes;
};

struct choice {
	struct probe_selector selector;
	struct probe_fields fields; /* if the selector has any */
	struct probe_plan *plan;
	const struct probe_trace *trace; /* NULL when probes are only listed */
	size_t position;		 /* in the trace's selection */
	type_fn *found;
	void *found_context;
	struct probe_pair *pair; /* if the selector is one end of START..END */
	bool is_end;
	size_t matches;
	size_t most_args; /* of the USDT probes that it has matched */
	struct nearest nearest;
};

typedef int choose_fn(void *context, struct choice *choice, struct error *err);

/* `kinds` has a bit for each enum probe_kind. */
bool choices_exist(const struct selection *selection, unsigned kinds);
/* Calls `choose` for each such selector. Since later ones overrule earlier ones, it starts with the last. */
int choices_run(const struct probe_trace *trace, unsigned kinds, struct probe_plan *plan, choose_fn *choose,
		void *context, struct error *err);
/* For source_type.list. Does nothing for a selector of another kind. */
int choices_list(const char *text, unsigned kinds, choose_fn *choose, void *context, type_fn *found,
		 void *found_context, struct error *err);

/* Counts a match. False if a later selector excludes it. */
bool choice_accept(struct choice *choice, const char *name);
/* Given a function that did not match: says so if it is a copy of the one that was asked for. */
void choice_mind_clone(struct choice *choice, const char *name);
/* Offers a name that did not match, for choice_refuse(). */
void choice_offer(struct choice *choice, const char *name);
/* For a selector that has matched nothing: fails with the nearest names. `path` is NULL for the kernel. */
int choice_refuse(struct choice *choice, const char *path, struct error *err);
/* For a selector such as f(x) that has picked no overload: reads its parameters as fields, if they can be. */
bool choice_retry_as_fields(struct choice *choice);
/* Whether an earlier probe has `key` in `taken`; if not, this one has it now. */
bool choice_is_taken(const struct choice *choice, struct map *taken, u64 key);
/* Appends a datum's type, as ktape list shows it. */
void datum_describe(struct buffer *out, const struct probe_datum *datum);
/* When probes are only listed: reports one, whose fields are "name: type". */
void choice_report(struct choice *choice, const char *path, const char *name, const struct field *fields,
		   u32 count);
/* Adds a probe to the plan; or, if probes are only listed, reports it and leaves `*probe` NULL. */
int choice_add(struct choice *choice, struct probe_request request, const char *path, struct probe **probe,
	       struct error *err);
