#include "model/codes.h"

#include <signal.h>
#include <stdlib.h>

#define STANDARD(signal) NAME_OF(#signal, signal)
/* Counted from the kernel's first real-time signal; libc keeps the first two for itself. */
#define REALTIME(n) NAME_OF("SIGRT_" #n, 32 + (n))

static const struct name signals[] = {
	STANDARD(SIGHUP),  STANDARD(SIGINT),	STANDARD(SIGQUIT), STANDARD(SIGILL),
	STANDARD(SIGTRAP), STANDARD(SIGABRT),	STANDARD(SIGBUS),  STANDARD(SIGFPE),
	STANDARD(SIGKILL), STANDARD(SIGUSR1),	STANDARD(SIGSEGV), STANDARD(SIGUSR2),
	STANDARD(SIGPIPE), STANDARD(SIGALRM),	STANDARD(SIGTERM), STANDARD(SIGSTKFLT),
	STANDARD(SIGCHLD), STANDARD(SIGCONT),	STANDARD(SIGSTOP), STANDARD(SIGTSTP),
	STANDARD(SIGTTIN), STANDARD(SIGTTOU),	STANDARD(SIGURG),  STANDARD(SIGXCPU),
	STANDARD(SIGXFSZ), STANDARD(SIGVTALRM), STANDARD(SIGPROF), STANDARD(SIGWINCH),
	STANDARD(SIGIO),   STANDARD(SIGPWR),	STANDARD(SIGSYS),  NAME_OF("SIGRTMIN", 32),
	REALTIME(1),	   REALTIME(2),		REALTIME(3),	   REALTIME(4),
	REALTIME(5),	   REALTIME(6),		REALTIME(7),	   REALTIME(8),
	REALTIME(9),	   REALTIME(10),	REALTIME(11),	   REALTIME(12),
	REALTIME(13),	   REALTIME(14),	REALTIME(15),	   REALTIME(16),
	REALTIME(17),	   REALTIME(18),	REALTIME(19),	   REALTIME(20),
	REALTIME(21),	   REALTIME(22),	REALTIME(23),	   REALTIME(24),
	REALTIME(25),	   REALTIME(26),	REALTIME(27),	   REALTIME(28),
	REALTIME(29),	   REALTIME(30),	REALTIME(31),	   REALTIME(32),
};
const struct names signal_names = { .rest = REST_DECIMAL, NAMES_ITEMS(signals) };

int signal_named(const char *word)
{
	const char *bare = strncasecmp(word, "SIG", 3) ? word : word + 3;
	char *end;
	u64 number = strtoull(word, &end, 10);

	if (!*end)
		return number <= SIGNAL_MAX ? (int)number : 0;
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (!strcasecmp(signals[i].text + 3, bare))
			return (int)signals[i].value;
	return 0;
}

/* From the kernel's include/linux/errno.h: codes that tracers see and libc does not know. */
#define FIRST_INTERNAL 512
static const struct {
	const char *name, *meaning;
	bool restart;
} internal[] = {
	{ "ERESTARTSYS", "To be restarted if SA_RESTART is set", .restart = true },
	{ "ERESTARTNOINTR", "To be restarted", .restart = true },
	{ "ERESTARTNOHAND", "To be restarted if no handler", .restart = true },
	{ "ENOIOCTLCMD", "No ioctl command" },
	{ "ERESTART_RESTARTBLOCK", "Interrupted by signal", .restart = true },
	[524 - FIRST_INTERNAL] = { "ENOTSUPP", "Operation is not supported" },
};

static bool is_internal(u32 error)
{
	return error - FIRST_INTERNAL < COUNT_OF(internal) && internal[error - FIRST_INTERNAL].name;
}

void errno_format(struct buffer *out, u32 error)
{
	const char *name =
		is_internal(error) ? internal[error - FIRST_INTERNAL].name : strerrorname_np((int)error);

	if (name)
		buffer_add_text(out, name);
	else
		buffer_printf(out, "ERRNO_%u", error);
}

void errno_explain(struct buffer *out, u32 error)
{
	const char *meaning =
		is_internal(error) ? internal[error - FIRST_INTERNAL].meaning : strerrordesc_np((int)error);

	errno_format(out, error);
	buffer_add_text(out, " (");
	buffer_add_text(out, meaning ? meaning : "Unknown error");
	buffer_add_char(out, ')');
}

bool errno_is_restart(u32 error)
{
	return is_internal(error) && internal[error - FIRST_INTERNAL].restart;
}
