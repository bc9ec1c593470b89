/* A trace's filter and count: the types they meet, the objects that share the work, and their totals. */
#pragma once

#include "bpf/query/kernel_query.h"
#include "capture/merge.h"
#include "model/note.h"
#include "model/selector.h"

struct queries;

/* `counts` takes what the kernel counts, and is NULL if the question has no count. */
struct queries *queries_new(const struct question *question, struct count_sink *counts, struct merge *merge);
void queries_free(struct queries *queries);

/* While opening, each source tells of each type that was chosen, by one of the next two ways. */

/* For a type that the kernel side knows nothing of. One of the catalogue's needs no telling. */
void queries_add_type(struct queries *queries, const struct event_type *type);
/* As kernel_query_add(). With no `query`, that is the above, and the handle is 0. `compiled` may be NULL. */
u32 queries_add_kernel_type(struct queries *queries, struct kernel_query *query,
			    const struct event_type *type, void *context, struct compiled_query *compiled);
/* For an object that includes query.bpf.h. NULL if the trace asks nothing. */
struct kernel_query *queries_add_object(struct queries *queries, struct query_object object,
					struct query_source source);
/* Just before any object is loaded. */
void queries_size_object(const struct queries *queries, struct bpf_object *object);

/* Once the sources are open: fails if a name fits no type. Any `notes` get what the kernel cannot do. */
int queries_check(struct queries *queries, struct selection *selection, struct note_sink *notes,
		  struct error *err);
const struct event_type *const *queries_types(const struct queries *queries, size_t *count);
/* Once the objects are loaded. */
int queries_fill(struct queries *queries, struct error *err);
/* Intervals count from `start_ns`. */
void queries_start(struct queries *queries, u64 start_ns);
void queries_stop(struct queries *queries);
/* When queries_poll() next has work, or UINT64_MAX. */
u64 queries_due_ns(const struct queries *queries);
/* Puts the kernel's counts into the stream, if they are due or this is the `last` time. */
int queries_poll(struct queries *queries, u64 now_ns, bool last, struct error *err);
