#include "base/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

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

size_t proc_read(struct proc_path path, char *text, size_t size)
{
	int fd = open(path.text, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? 0 : read(fd, text, size - 1);

	if (fd >= 0)
		close(fd);
	text[MAX(got, 0)] = '\0';
	return (size_t)MAX(got, 0);
}

s64 proc_clock_offset_ns(void)
{
	FILE *file = fopen("/proc/self/timens_offsets", "re");
	char line[80] = "";

	if (!file)
		return 0;
	/* The first line has that clock's name, seconds and nanoseconds. */
	(void)!fgets(line, sizeof(line), file);
	(void)fclose(file);
	char *rest = strchrnul(line, ' ');
	s64 seconds = strtoll(rest, &rest, 10);

	return seconds * (s64)NS_PER_S + strtoll(rest, NULL, 10);
}

bool proc_is_gone(s32 id)
{
	return kill(id, 0) && errno == ESRCH;
}
