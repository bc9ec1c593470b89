#include "ptrace/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "ptrace/stacks.h"
#include "ptrace/stops.h"

#define TICK_NS (50 * NS_PER_MS)
/* For a tick's signal that comes just before the wait, and so does not end it. */
#define TICK_REPEAT_US 2000
/* A busy task stops again within microseconds, and waking a tracer that has gone to sleep takes longer. */
#define POLL_NS (30 * NS_PER_US)
#define POLL_BACKOFF_MAX 256
#define STOPS_AT_ONCE_MAX 1024
#define YAMA_SCOPE "/proc/sys/kernel/yama/ptrace_scope"

struct stop {
	s32 tid;
	int status;
};

struct tracer_loop {
	struct tracer *tracer;
	u64 tick_ns;
	u32 poll_backoff; /* doubles with each poll in vain, as for an idle task or one on our own CPU */
	u32 polls_to_skip;
	size_t stop_count;
	struct stop stops[STOPS_AT_ONCE_MAX];
};

static volatile sig_atomic_t was_signalled;

static void note_signal(int signal)
{
	was_signalled = true;
}

/* No terminal's signal reaches it, and no reader of ktape's output waits for it. */
static void stand_apart(void)
{
	sigset_t others;

	setsid();
	closefrom(0);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		open("/dev/null", O_RDWR);
	(void)!chdir("/");
	prctl(PR_SET_NAME, "ptrace-helper");
	sigaction(LINK_SIGNAL, &(struct sigaction){ .sa_handler = note_signal }, NULL);
	/* The kernel then spares each stop a SIGCHLD. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP }, NULL);
	sigfillset(&others);
	sigdelset(&others, LINK_SIGNAL);
	sigprocmask(SIG_SETMASK, &others, NULL);
	prctl(PR_SET_PDEATHSIG, LINK_SIGNAL);
}

static char yama_scope(void)
{
	int fd = open(YAMA_SCOPE, O_RDONLY | O_CLOEXEC);
	char scope = '0';

	if (fd >= 0) {
		(void)!read(fd, &scope, 1);
		close(fd);
	}
	return scope;
}

static int explain_refusal(const struct tracer *tracer, const struct task_status *task, int error,
			   struct error *err)
{
	char scope = yama_scope();

	if (task->tracer_pid)
		return error_set(err, "cannot attach to %d: process %d already traces it; end that first",
				 task->tid, task->tracer_pid);
	if (geteuid() && task->uid != geteuid())
		return error_set(err,
				 "cannot attach to %d: it belongs to another user; run ktape as that user, "
				 "or as root (sudo)",
				 task->tid);
	if (scope > '1' || (scope == '1' && task->pid != tracer->command_pid))
		return error_set(err,
				 "cannot attach to %d: Yama forbids it, as kernel.yama.ptrace_scope is %c; "
				 "%srun ktape as root (sudo)",
				 task->tid, scope,
				 scope == '1' ? "start the program under ktape, set that to 0, or " : "");
	return error_set(err,
			 "cannot attach to %d (%s): it is set-uid or not dumpable, or a sandbox forbids "
			 "ptrace; run ktape as root (sudo)",
			 task->tid, strerror(error));
}

static int seize(void *context, const struct task_status *task, struct error *err)
{
	struct tracer *tracer = context;
	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC;
	struct task_status now;

	if (!tracer->config->target->alone)
		options |= PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
	if (tracer->shared->filter.length)
		options |= PTRACE_O_TRACESECCOMP;
	if (!ptrace(PTRACE_SEIZE, task->tid, 0, options)) {
		struct tracee *tracee = tracee_add(tracer, task);

		tracee->is_held = task->pid == tracer->command_pid;
		tracee->is_attached = !tracee->is_held;
		/* Only a stopped task can be told to stop at its calls. */
		if (tracer->wants_calls)
			ptrace(PTRACE_INTERRUPT, task->tid, 0, 0);
		return 0;
	}
	int error = errno;

	/* It has just ended, or came with a parent that was seized before it. */
	if (!task_read_status(task->tid, &now) || now.state == 'Z' || now.state == 'X' ||
	    now.tracer_pid == getpid())
		return 0;
	explain_refusal(tracer, &now, error, err);
	if (!task->is_descendant)
		return -1;
	if (task->tid == task->pid)
		tracer_note(tracer, "a descendant is left out: %s", err->text);
	return 0;
}

static int attach(struct tracer *tracer, struct error *err)
{
	struct task_status command;

	if (tracer->command_pid && task_read_status(tracer->command_pid, &command) &&
	    seize(tracer, &command, err))
		return -1;
	return tasks_visit(tracer->config->target, tracer->link->reader, true, seize, tracer, err);
}

static void arm_tick(struct tracer_loop *loop, u64 due_ns)
{
	u64 rest_us = (due_ns - MIN(due_ns, loop->tracer->now_ns)) / NS_PER_US + 1;
	struct itimerval timer = { .it_value.tv_usec = (suseconds_t)rest_us,
				   .it_interval.tv_usec = TICK_REPEAT_US };

	loop->tick_ns = due_ns;
	setitimer(ITIMER_REAL, &timer, NULL);
}

static void show_open_calls(struct tracer *tracer, bool all)
{
	struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&tracer->tracees, &at));) {
		struct tracee *tracee = slot->value;

		if (!tracee->is_open)
			continue;
		if (all || (!tracee->was_shown &&
			    tracer->now_ns - copy_record(&tracee->copy)->start_ns >= LIVE_BLOCKED_NS)) {
			tracee_send_call(tracer, tracee, CALL_UNFINISHED, 0);
			tracee->was_shown = true;
		}
	}
}

static void end_trace(struct tracer *tracer)
{
	struct link *link = tracer->link;

	show_open_calls(tracer, true);
	tracer->is_passing = true;
	/* The command may be just about to install it. */
	link->stays = tracer->shared->filter.length && !tracer->shared->none_alive;
	link->state = TRACER_DONE;
	if (!link->stays)
		_exit(0);
}

/* Returns when the next is due, or `due_ns` if that is sooner. */
static u64 resume_kept(struct tracer *tracer, u64 due_ns)
{
	struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&tracer->tracees, &at));) {
		struct tracee *tracee = slot->value;

		if (tracee->resume_ns && (tracee->resume_ns <= tracer->now_ns || tracer->is_passing))
			stop_resume(tracer, tracee);
		else if (tracee->resume_ns)
			due_ns = MIN(due_ns, tracee->resume_ns);
	}
	return due_ns;
}

static void tick(struct tracer_loop *loop)
{
	struct tracer *tracer = loop->tracer;
	struct link *link = tracer->link;
	u32 dumps_asked = link->dumps_asked;

	was_signalled = false;
	tracer->now_ns = clock_ns(CLOCK_MONOTONIC);
	if (!tracer->is_passing && (link->asked_to_stop || !link_has_reader(link)))
		end_trace(tracer);
	if (tracer->config->live || dumps_asked != link->dumps_done)
		show_open_calls(tracer, dumps_asked != link->dumps_done);
	link->dumps_done = dumps_asked;
	socket_cache_clear(tracer->plans.sockets);
	if (tracer->stacks)
		stack_taker_trim(tracer->stacks);
	u64 due_ns = resume_kept(tracer, tracer->now_ns + TICK_NS);

	if (tracer->is_passing)
		setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	else
		arm_tick(loop, due_ns);
}

/*
 * A thread that runs execve takes its leader's tid. An earlier stop of that tid was the dead leader's, and to
 * answer it would resume the wrong thread. The kernel guards against that only until the exec's stop is
 * taken.
 */
static void drop_stops_of(struct tracer_loop *loop, s32 tid)
{
	size_t kept_count = 0;

	for (size_t i = 0; i < loop->stop_count; i++)
		if (loop->stops[i].tid != tid)
			loop->stops[kept_count++] = loop->stops[i];
	loop->stop_count = kept_count;
}

/* As waitpid(). */
static s32 take_stop(struct tracer_loop *loop, int flags)
{
	struct stop stop;

	stop.tid = waitpid(-1, &stop.status, __WALL | flags);
	if (stop.tid <= 0)
		return stop.tid;
	if (stop.status >> 16 == PTRACE_EVENT_EXEC)
		drop_stops_of(loop, stop.tid);
	loop->stops[loop->stop_count++] = stop;
	return stop.tid;
}

/* As waitpid(), but 0 if no stop comes soon. */
static s32 poll_for_stop(struct tracer_loop *loop)
{
	if (loop->polls_to_skip) {
		loop->polls_to_skip--;
		return 0;
	}
	u64 until_ns = clock_ns(CLOCK_MONOTONIC) + POLL_NS;
	bool was_ready = true;
	s32 tid;

	while (!(tid = take_stop(loop, WNOHANG)) && clock_ns(CLOCK_MONOTONIC) < until_ns)
		was_ready = false;
	if (!tid)
		loop->polls_to_skip = loop->poll_backoff = MIN(2 * loop->poll_backoff + 1, POLL_BACKOFF_MAX);
	else if (!was_ready)
		loop->poll_backoff = 0;
	return tid;
}

/* Takes all that are ready, or the kernel would give the same task's each time. False if no task is left. */
static bool gather_stops(struct tracer_loop *loop)
{
	loop->stop_count = 0;
	s32 tid = poll_for_stop(loop) ?: take_stop(loop, 0);

	if (tid < 0)
		return errno == EINTR;
	while (loop->tracer->tracees.count > 1 && loop->stop_count < STOPS_AT_ONCE_MAX &&
	       take_stop(loop, WNOHANG) > 0)
		continue;
	return true;
}

static void handle_stops(struct tracer_loop *loop)
{
	struct tracer *tracer = loop->tracer;

	for (const struct stop *stop = loop->stops; stop < loop->stops + loop->stop_count; stop++) {
		tracer->now_ns = clock_ns(CLOCK_MONOTONIC);
		stop_handle(tracer, stop->tid, stop->status);
		const struct tracee *tracee = map_get(&tracer->tracees, (u32)stop->tid);

		if (tracee && tracee->resume_ns && tracee->resume_ns < loop->tick_ns)
			arm_tick(loop, tracee->resume_ns);
	}
}

void tracer_run(struct tracer *tracer)
{
	struct tracer_loop loop = { .tracer = tracer };

	stand_apart();
	tracer->now_ns = clock_ns(CLOCK_MONOTONIC);
	tracer->plans.sockets = NEW(struct socket_cache);
	tracer->plans.sockets->only_netlink = tracer->config->target->ptrace->skips_endpoints;
	if (tracer->config->event_stacks)
		tracer->stacks = stack_taker_new(tracer->config->source_lines);
	if (attach(tracer, &tracer->link->failure)) {
		tracer->link->state = TRACER_FAILED;
		_exit(1);
	}
	tracer->link->state = TRACER_RUNNING;
	tick(&loop);
	while (gather_stops(&loop)) {
		handle_stops(&loop);
		if (was_signalled)
			tick(&loop);
	}
	tracer->shared->none_alive = true;
	end_trace(tracer);
	_exit(0);
}
