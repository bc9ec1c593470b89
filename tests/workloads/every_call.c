/* Asks for every syscall number in both ABIs, behind a seccomp filter that denies each with EDOM. */
#include <errno.h>
#include <libgen.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "every_call.h"

#ifdef __x86_64__
#include "int80.h"

static int ask_in_compat_abi(const char *own_path)
{
	for (long number = 0; number < NUMBERS; number++)
		int80(number, 0, 0, 0, 0, MARK);
	return 0;
}
#else
/* Only a 32-bit program can. Not every kernel runs one. */
static int ask_in_compat_abi(char *own_path)
{
	return chdir(dirname(own_path)) ||
	       (execv("arm32", (char *[]){ "arm32", "every", NULL }) && errno != ENOEXEC);
}
#endif

int main(int argc, char **argv)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[4])),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MARK, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EDOM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		return 1;
	/* The two calls of uprobes pass every filter, and kill a caller that is not a probe. */
	for (long number = 0; number < NUMBERS; number++)
		if (number != 335 && number != 336)
			syscall(number, 0, 0, 0, 0, MARK, 0);
	return ask_in_compat_abi(argv[0]);
}
