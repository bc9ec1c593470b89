#include "base/proc.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 && strtol(self, NULL, 10) == getpid();
}

struct proc_path proc_path(s32 tid, const char *format, ...)
{
	struct proc_path path = { .text = "" };
	va_list arguments;

	if (!proc_is_ours())
		return path;
	size_t at = (size_t)snprintf(path.text, sizeof(path.text), "/proc/%d/", tid);

	va_start(arguments, format);
	(void)vsnprintf(path.text + at, sizeof(path.text) - at, format, arguments);
	va_end(arguments);
	return path;
}

bool proc_is_gone(s32 id)
{
	return kill(id, 0) && errno == ESRCH;
}
