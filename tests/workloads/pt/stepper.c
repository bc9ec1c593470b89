/*
 * Runs a command until it stops itself, then single-steps all its threads and children, and prints:
 *
 *	step TID IP SP WORD_AT_SP CODE	(hex; what is about to run)
 *	signal TID | exec TID | fork TID CHILD_TID | thread TID CHILD_TID
 *	map TID LINE_OF_PROC_MAPS
 *
 * Each run takes the same path: addresses are not randomized, and a new task runs to its end before its
 *parent goes on.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static void print_maps(pid_t tid)
{
	char line[4400];

	(void)snprintf(line, sizeof(line), "/proc/%d/maps", tid);
	FILE *maps = fopen(line, "r");

	while (maps && fgets(line, sizeof(line), maps))
		if (strstr(line, " r-xp "))
			printf("map %d %s", tid, line);
	if (!maps || fclose(maps))
		err(1, "cannot read the maps of %d", tid);
}

static void print_step(pid_t tid)
{
	struct user_regs_struct regs;

	if (ptrace(PTRACE_GETREGS, tid, 0, &regs))
		return;
	if (regs.orig_rax == SYS_mmap || regs.orig_rax == SYS_execve)
		print_maps(tid);
	printf("step %d %llx %llx %lx %016lx\n", tid, regs.rip, regs.rsp,
	       ptrace(PTRACE_PEEKDATA, tid, regs.rsp, 0),
	       __builtin_bswap64(ptrace(PTRACE_PEEKTEXT, tid, regs.rip, 0)));
}

static void step_to_end(pid_t tid, int status);

static void take_stop(pid_t tid, int status)
{
	int event = status >> 16, signal = WSTOPSIG(status);
	unsigned long child;

	if (event == PTRACE_EVENT_EXEC) {
		printf("exec %d\n", tid);
	} else if (event) {
		ptrace(PTRACE_GETEVENTMSG, tid, 0, &child);
		printf("%s %d %lu\n", event == PTRACE_EVENT_CLONE ? "thread" : "fork", tid, child);
		if (waitpid((pid_t)child, &status, __WALL) < 0)
			err(1, "cannot wait for %lu", child);
		step_to_end((pid_t)child, status);
	} else if (signal == SIGUSR1) {
		printf("signal %d\n", tid);
	} else if (signal == SIGTRAP || signal == SIGSTOP) {
		print_step(tid);
	}
	ptrace(PTRACE_SINGLESTEP, tid, 0, signal == SIGTRAP || signal == SIGSTOP ? 0 : signal);
}

static void step_to_end(pid_t tid, int status)
{
	while (WIFSTOPPED(status)) {
		take_stop(tid, status);
		if (waitpid(tid, &status, __WALL) < 0)
			err(1, "cannot wait for %d", tid);
	}
}

int main(int argc, char **argv)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		personality(ADDR_NO_RANDOMIZE);
		execve(argv[1], argv + 1, (char *[]){ NULL });
		err(1, "cannot run %s", argv[1]);
	}
	while (waitpid(pid, &status, 0) == pid && WIFSTOPPED(status) && WSTOPSIG(status) != SIGSTOP)
		ptrace(PTRACE_CONT, pid, 0, 0);
	if (ptrace(PTRACE_SETOPTIONS, pid, 0,
		   PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL))
		err(1, "cannot trace %s", argv[1]);
	print_maps(pid);
	step_to_end(pid, status);
	return 0;
}
