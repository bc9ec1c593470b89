#include "cli/series.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXTENSION ".ktape"

/* Where the number goes. */
static int stem_size(const char *name)
{
	const char *dot = strrchr(name, '.');

	return (int)(dot && !strcmp(dot, EXTENSION) ? (size_t)(dot - name) : strlen(name));
}

static char *name_of(const char *path, u64 number)
{
	return memory_format("%.*s.%" PRIu64 "%s", stem_size(path), path, number, path + stem_size(path));
}

static u64 highest_number(const char *path)
{
	const char *base = basename(path);
	char *directory_name = memory_format("%.*s.", (int)(base - path), path);
	DIR *directory = opendir(directory_name);
	size_t stem_sz = (size_t)stem_size(base);
	u64 highest = 0;

	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		u64 number =
			strlen(entry->d_name) > stem_sz ? strtoull(entry->d_name + stem_sz + 1, NULL, 10) : 0;
		char *name = name_of(base, number);

		if (number < INT64_MAX && !strcmp(name, entry->d_name))
			highest = MAX(highest, number);
		free(name);
	}
	if (directory)
		closedir(directory);
	free(directory_name);
	return highest;
}

char *series_next(struct series *series)
{
	if (!series->next)
		series->first = series->next = highest_number(series->path) + 1;
	return name_of(series->path, series->next);
}

void series_add(struct series *series)
{
	if (++series->next - series->first <= series->keep)
		return;
	char *name = name_of(series->path, series->first++);

	unlink(name);
	free(name);
}
