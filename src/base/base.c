#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

void *memory_new(size_t count, size_t item_sz)
{
	void *memory = calloc(MAX(count, 1), item_sz);

	if (!memory)
		abort();
	return memory;
}

void *memory_resize(void *old, size_t count, size_t item_sz)
{
	void *memory = reallocarray(old, MAX(count, 1), item_sz);

	if (!memory)
		abort();
	return memory;
}

char *memory_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		abort();
	va_end(args);
	return text;
}

void descriptors_raise_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE,
			  &(struct rlimit){ .rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max });
}
