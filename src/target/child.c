#include "target/child.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/linkage.h"

static int fail_to_run(struct child *child, const char *name, int error, struct error *err)
{
	child->ended = true;
	child->wait_status = W_EXITCODE(error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE, 0);
	if (error == ENOENT && !strchr(name, '/'))
		return error_set(err, "%s: command not found; check the name, or give its path", name);
	return error_set(err, "cannot run %s: %s; %s", name, strerror(error),
			 error == ENOENT    ? "check the path, and the interpreter on its #! line"
			 : error == ENOEXEC ? "start a script with a #! line"
					    : "check that it is a program, and its mode");
}

/* As a shell does, and here rather than in the child, so that the trace starts with one execve. */
static char *find_program(const char *name)
{
	const char *directories = getenv("PATH") ?: "/bin:/usr/bin";
	char *unrunnable = NULL;

	if (strchr(name, '/'))
		return memory_format("%s", name);
	for (const char *at = directories, *end = ":"; *end; at = end + 1) {
		end = strchrnul(at, ':');
		char *path = memory_format("%.*s%s/%s", (int)(end - at), at, end == at ? "." : "", name);
		struct stat st;
		bool is_file = !stat(path, &st) && S_ISREG(st.st_mode);

		if (is_file && !access(path, X_OK)) {
			free(unrunnable);
			return path;
		}
		if (is_file && !unrunnable)
			unrunnable = path;
		else
			free(path);
	}
	return unrunnable;
}

static int become(const struct passwd *user)
{
	return initgroups(user->pw_name, user->pw_gid) || setgid(user->pw_gid) || setuid(user->pw_uid);
}

static _Noreturn void run_child(const char *path, const struct child_request *request,
				const struct passwd *user, const sigset_t *mask, int gate)
{
	char go;

	for (char **entry = request->environment; entry && *entry; entry++) {
		if (strchr(*entry, '='))
			putenv(*entry);
		else
			unsetenv(*entry);
	}
	if (request->ignored_signal)
		(void)signal(request->ignored_signal, SIG_IGN);
	if (request->output_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	int error = user && become(user) ? errno : 0;

	if (request->invites_tracer) {
		prctl(PR_SET_PTRACER, getppid());
		send(gate, "", 1, MSG_NOSIGNAL);
	}
	if (read(gate, &go, 1) != 1)
		_exit(STATUS_NOT_RUNNABLE);
	if (!error) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		request->before_exec(request->context);
		execv(path, request->argv);
		error = errno;
	}
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(STATUS_NOT_RUNNABLE);
}

int child_fork(struct child *child, const struct child_request *request, const sigset_t *mask,
	       struct error *err)
{
	const struct passwd *user = request->user ? getpwnam(request->user) : NULL;
	int ends[2];

	if (request->user && !user)
		return error_usage(err, "there is no user '%s'; see %s", request->user,
				   linkage_is_static ? "/etc/passwd, as the static build has no NSS"
						     : "getent passwd");
	child->path = find_program(request->argv[0]);
	if (!child->path)
		return fail_to_run(child, request->argv[0], ENOENT, err);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_set(err, "cannot start %s: %s", child->path, strerror(errno));
	/* Left at SIG_IGN by our parent, it would throw the child's status away. */
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);

	child->pid = fork();
	if (!child->pid) {
		close(ends[0]);
		(void)signal(SIGCHLD, inherited);
		run_child(child->path, request, user, mask, ends[1]);
	}
	if (child->pid < 0)
		error_fill(err, ERROR_FAILURE, "cannot start %s: %s", child->path, strerror(errno));
	close(ends[1]);
	if (request->invites_tracer)
		recv(ends[0], &(char){ 0 }, 1, 0);
	child->gate = ends[0];
	child->held = true;
	return child->pid < 0 ? -1 : 0;
}

static void close_gate(struct child *child)
{
	close(child->gate);
	child->held = false;
}

int child_release(struct child *child, struct error *err)
{
	int error = 0;

	send(child->gate, "", 1, MSG_NOSIGNAL);
	recv(child->gate, &error, sizeof(error), MSG_WAITALL);
	close_gate(child);
	if (!error)
		return 0;
	waitpid(child->pid, NULL, 0);
	return fail_to_run(child, child->path, error, err);
}

bool child_has_ended(struct child *child)
{
	if (!child->ended)
		child->ended = waitpid(child->pid, &child->wait_status, WNOHANG) == child->pid;
	return child->ended;
}

void child_free(struct child *child)
{
	if (child->held) {
		close_gate(child);
		if (child->pid > 0)
			waitpid(child->pid, NULL, 0);
	}
	free(child->path);
}
