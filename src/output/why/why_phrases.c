#include "output/why/why_phrases.h"

#include "base/clock.h"
#include "output/phrases.h"
#include "output/stack_phrases.h"

#define CROSSES_LOSS " [crosses lost events]"
#define INFERRED " [inferred]"
#define OBJECT_SZ 64
#define FIELDS_SZ 160
#define COMMAND_SZ_MIN 24

const char *const cause_kind_phrases[] = {
	[CAUSE_RUNNING] = "running",
	[CAUSE_CPU] = "waiting for a CPU",
	[CAUSE_TIMER] = "timer",
	[CAUSE_DISK] = "disk",
	[CAUSE_NETWORK] = "network",
	[CAUSE_INTERRUPT] = "interrupt",
	[CAUSE_OUTSIDE] = "a task outside the recording",
	[CAUSE_STOPPED] = "stopped",
	[CAUSE_UNFINISHED] = "never woken",
	[CAUSE_LOST] = "lost events",
	[CAUSE_UNKNOWN] = "not recorded",
	[CAUSE_BUSY] = "busy with other work",
	[CAUSE_UNCLEAR] = "cannot tell",
};

const char *const stack_label_phrases[] = {
	[LABEL_MUTEX] = "a mutex",
	[LABEL_JAVA_LOCK] = "a lock",
	[LABEL_MONITOR] = "a monitor",
	[LABEL_GIL] = "the GIL",
	[LABEL_SAFEPOINT] = "a safepoint",
	[LABEL_GC] = "a garbage collection",
	[LABEL_SYN_RETRY] = "a SYN to be sent again",
};

/* For the heading of a cause. */
static const char *const label_details[STACK_LABEL_COUNT] = {
	[LABEL_MONITOR] = "holding a monitor",
	[LABEL_GIL] = "holding the GIL",
	[LABEL_SAFEPOINT] = "at a safepoint",
	[LABEL_GC] = "a garbage collection",
	[LABEL_SYN_RETRY] = "a full accept queue or a lost packet",
};

void phrase_actor(struct buffer *out, const struct actor *actor)
{
	phrase_name(out, actor->comm, 0);
	if (actor->thread->tid == ID_UNKNOWN)
		buffer_add_text(out, " (in another PID namespace)");
	else
		buffer_printf(out, " (%d)", actor->thread->tid);
}

static void add_call(struct buffer *out, const char *name, const char *object, size_t limit)
{
	phrase_name(out, name, OBJECT_SZ);
	if (*object) {
		buffer_add_char(out, '(');
		phrase_name(out, object, limit);
		buffer_add_char(out, ')');
	}
}

void phrase_server(struct buffer *out, const struct connection *connection)
{
	const struct endpoint *server = connection_server(connection);

	buffer_add_text(out, connection->side == SIDE_ASKS ? "to " : "");
	if (connection->side == SIDE_ANSWERS && server->port)
		buffer_printf(out, "port %u", server->port);
	else
		phrase_name(out, server->address ? server->address : "unnamed Unix sockets", OBJECT_SZ);
}

static void add_queue_time(struct buffer *out, const struct request *request, u64 ns, const char *where)
{
	if (ns < request_length(request) / 10 || ns < NS_PER_MS)
		return;
	buffer_add_text(out, ", ");
	phrase_time(out, ns);
	buffer_printf(out, " of it %s", where);
}

static void add_request(struct buffer *out, const struct subject *subject)
{
	const struct request *request = subject->request;
	const struct connection *connection = request->first->connection;

	buffer_add_text(out, request->first->head ? "\"" : "A request");
	request_add_first_bytes(out, request);
	buffer_add_text(out, request->first->head ? "\"" : "");
	if (!request_asks(request) && connection->remote.address) {
		buffer_add_text(out, " from ");
		phrase_name(out, connection->remote.address, OBJECT_SZ);
	} else if (!request_asks(request) && connection->peer) {
		buffer_printf(out, " from process %d", connection->peer->pid);
	}
	buffer_add_text(out, request_asks(request) ? " " : " to ");
	phrase_server(out, subject->service->connection);
	buffer_printf(out, ", at %.3f ms, ", (double)subject->from_ns / 1e6);
	buffer_add_text(out, subject->unfinished      ? "had no answer after "
			     : subject->began_earlier ? "took at least "
						      : "took ");
	phrase_time(out, subject_length(subject));
	if (!request_asks(request)) {
		add_queue_time(out, request, request_accept_ns(request), "in the accept queue");
		add_queue_time(out, request, request_unread_ns(request), "unread");
	}
}

void phrase_subject(struct buffer *out, const struct why *why, const struct subject *subject)
{
	const struct actor *actor = thread_actor_at(subject->thread, subject->to_ns);
	const char *target = why->timeline->info.target;

	if (subject->kind == SUBJECT_REQUEST) {
		add_request(out, subject);
		return;
	}
	if (subject->kind == SUBJECT_COMMAND) {
		if (!strncmp(target, "-a ", strlen("-a ")))
			target += strlen("-a ");
		phrase_command(out, target, OBJECT_SZ);
		buffer_add_text(out, " took ");
	} else if (subject->kind == SUBJECT_SPAN) {
		add_call(out, subject->event, subject->fields ? subject->fields : subject->detail,
			 subject->fields ? FIELDS_SZ : OBJECT_SZ);
		buffer_add_text(out, " in ");
		phrase_actor(out, actor);
		buffer_printf(out, ", %s %.3f ms, ", subject->began_earlier ? "already under way at" : "at",
			      (double)subject->from_ns / 1e6);
		buffer_add_text(out, subject->unfinished      ? "had not ended after "
				     : subject->began_earlier ? "took at least "
							      : "took ");
	} else {
		phrase_actor(out, actor);
		buffer_printf(out, " from %.3f ms on, for ", (double)subject->from_ns / 1e6);
	}
	phrase_time(out, subject_length(subject));
}

/* What follows the name of the one that did it. */
static void add_details(struct buffer *out, const struct cause *cause)
{
	const char *detail = label_details[cause_label(cause)];

	/* A thread that waits for a lock does not hold it. */
	if (detail && (cause->step.label != cause_label(cause) || cause->step.label >= LABEL_SAFEPOINT))
		buffer_printf(out, ", %s", detail);
	if (cause->median_ns >= cause->ns / 100 && cause->median_ns) {
		buffer_add_text(out, " (");
		phrase_time(out, cause->median_ns);
		buffer_add_text(out, " in a median request)");
	}
	buffer_add_text(out, cause->inferred ? INFERRED : "");
	buffer_add_text(out, cause->crosses_loss ? CROSSES_LOSS : "");
}

void phrase_cause(struct buffer *out, const struct cause *cause, size_t columns)
{
	const struct actor *actor = cause->step.actor;
	bool several =
		cause->step.ns < cause->ns - cause->ns / 20 && (cause->threads > 1 || cause->objects > 1);
	struct buffer details = { 0 };
	size_t start = out->size;

	add_details(&details, cause);
	buffer_printf(out, "%s: ", cause_kind_phrases[cause->kind]);
	if (!actor->command || several)
		phrase_name(out, actor->comm, 0);
	if (several) {
		buffer_add_text(out, cause->threads > 1 ? ", " : ", on ");
		phrase_count(out, cause->threads > 1 ? cause->threads : cause->objects);
		buffer_add_text(out, cause->threads > 1 ? " alike" : " objects");
		buffer_add_text(out, actor->command ? "; the longest is "
				     : details.size ? ""
						    : "; the longest:");
	}
	if (actor->command)
		phrase_command(out, actor->command,
			       columns - MIN(out->size - start + details.size, columns - COMMAND_SZ_MIN));
	buffer_add(out, details.data, details.size);
	buffer_free(&details);
}

/* "waited 3.0 ms for a CPU in read(pipe:[7]) (12 waits)" */
static void add_step(struct buffer *out, const struct chain_step *step, const char *verb,
		     const char *for_what)
{
	buffer_printf(out, "%s ", verb);
	phrase_time(out, step->ns);
	bool names_label = step->label > LABEL_MUTEX && (!*for_what || step->label == LABEL_SYN_RETRY);

	if (names_label)
		buffer_printf(out, " %s %s", strcmp(verb, "waited") != 0 ? "in" : "for",
			      stack_label_phrases[step->label]);
	else
		buffer_add_text(out, for_what);
	if (step->call) {
		buffer_add_text(out, " in ");
		add_call(out, step->call->name, step->call->object, OBJECT_SZ);
	}
	if (step->count > 1) {
		buffer_add_text(out, " (");
		phrase_count(out, step->count);
		buffer_add_text(out, " waits)");
	}
}

void phrase_link(struct buffer *out, const struct link *link)
{
	const struct chain_step *step = &link->step;
	struct buffer part = { 0 };
	const char *verb = "waited";

	if (link->unborn) {
		buffer_add_text(&part, " to be started");
	} else if (link->awaits == GAP_JOB || link->awaits == GAP_POOL) {
		buffer_add_text(&part, link->awaits == GAP_JOB ? " for a job" : " for a free connection");
	} else if (link->from_birth && step->total_weight < step->ns - step->ns / 20) {
		verb = "was held up";
		buffer_add_text(&part, ", ");
		phrase_time(&part, step->total_weight);
		buffer_add_text(&part, " of it");
	}
	add_step(out, step, verb, buffer_text(&part));
	buffer_free(&part);
	buffer_add_text(out, link->inferred ? INFERRED : "");
	buffer_add_text(out, link->deeper ? ", through more threads" : "");
}

void phrase_chain_end(struct buffer *out, const struct cause *cause)
{
	static const struct {
		const char *verb, *for_what;
	} words[CAUSE_KIND_COUNT] = {
		[CAUSE_RUNNING] = { "ran", "" },
		[CAUSE_CPU] = { "waited", " for a CPU" },
		[CAUSE_TIMER] = { "slept", "" },
		[CAUSE_DISK] = { "waited", " for the disk" },
		[CAUSE_NETWORK] = { "waited", " for the network" },
		[CAUSE_INTERRUPT] = { "waited", " for an interrupt" },
		[CAUSE_OUTSIDE] = { "waited", "" },
		[CAUSE_STOPPED] = { "was stopped for", "" },
		[CAUSE_UNFINISHED] = { "was still waiting after", "" },
		[CAUSE_LOST] = { "spent", " unseen" },
		[CAUSE_UNKNOWN] = { "spent", "" },
		[CAUSE_UNCLEAR] = { "left the request alone for",
				    "; the recording does not show what that waited for" },
	};

	add_step(out, &cause->step, words[cause->doing].verb, words[cause->doing].for_what);
	if (cause->running_ns) {
		buffer_add_text(out, ", ");
		phrase_time(out, cause->running_ns);
		buffer_add_text(out, " of it running");
	}
	if (cause->other) {
		buffer_add_text(out, cause->kind == CAUSE_CPU ? ", behind " : ", woken by ");
		phrase_actor(out, cause->other);
		buffer_add_text(out, cause->other_ns < cause->step.ns - cause->step.ns / 10 ? " among others"
											    : "");
	}
	if (cause->kind == CAUSE_BUSY && cause->queue)
		buffer_add_text(out, cause->queue == QUEUE_ACCEPT
					     ? " while the request was in the accept queue"
					     : " while the request lay unread");
}

void phrase_deadlocked(struct buffer *out, const struct why *why, size_t index)
{
	const struct last_wait *wait = &why->deadlocked.items[index];

	buffer_add_text(out, "holds mutex ");
	buffer_add_hex(out, why_held_mutex(why, index));
	buffer_add_text(out, " and waits for ");
	buffer_add_hex(out, wait->step.call->futex);
	buffer_add_text(out, ", which ");
	phrase_actor(out, wait->owner);
	buffer_add_text(out, " holds");
}

void phrase_last_wait(struct buffer *out, const struct last_wait *wait)
{
	add_step(out, &wait->step, wait->killed ? "was killed after" : "blocked for", "");
}

/*
 * Where samples are spread thin, the callers that most of them share say more than the hottest stack, if they
 * go below main. Returns those from the deepest that has a name, or else no frames.
 */
static struct stack telling_callers(const struct chain_step *step)
{
	struct stack callers = step->common;

	for (; callers.depth && !callers.frames[0]->function; callers.frames++)
		callers.depth--;
	const char *deepest = callers.depth > 1 ? callers.frames[0]->function : NULL;

	if (!deepest || step->stack_weight * 4 > step->total_weight || !strcmp(deepest, "main") ||
	    strstr(deepest, "_start"))
		callers.depth = 0;
	return callers;
}

void phrase_step_stack(struct buffer *out, const struct chain_step *step, u32 frames)
{
	if (!step->stack)
		return;
	enum stack_start start = step->call ? STACK_FROM_PROGRAM : STACK_FROM_SLEEPER;
	struct stack callers = telling_callers(step);
	bool diffuse = callers.depth;

	buffer_add_text(out, diffuse ? "mostly below " : step->sampled ? "hottest at " : "at ");
	phrase_stack(out, diffuse ? &callers : step->stack, step->sampled ? STACK_WHOLE : start, frames);
	if (step->sampled) {
		buffer_add_text(out, " (");
		phrase_count(out, diffuse ? step->common_weight : step->stack_weight);
		buffer_add_text(out, " of ");
		phrase_count(out, step->total_weight);
		buffer_add_text(out, step->total_weight == 1 ? " sample)" : " samples)");
	} else if (step->stack_weight < step->total_weight - step->total_weight / 20) {
		buffer_add_text(out, " (for ");
		phrase_share(out, step->stack_weight, step->total_weight);
		buffer_add_text(out, " of it)");
	}
}

u64 phrase_other_causes(struct buffer *out, const struct explanation *explanation, size_t shown)
{
	size_t count = explanation->causes.count - shown;
	bool lost = false;
	u64 ns = 0;

	for (size_t i = shown; i < explanation->causes.count; i++) {
		lost |= explanation->causes.items[i].crosses_loss;
		ns += explanation->causes.items[i].ns;
	}
	buffer_printf(out, "%zu smaller cause%s%s", count, count == 1 ? "" : "s", lost ? CROSSES_LOSS : "");
	return ns;
}
