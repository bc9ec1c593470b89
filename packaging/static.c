/*
 * All that the static build does differently. It must load no library: that would bring the machine's own C
 * library into a process that has another. The linker sends each call of NAME to __wrap_NAME.
 */
#include <curses.h>
#include <stdlib.h>
#include <string.h>

#include "base/linkage.h"

/* From write-terminals: a name and a description for each, and then NULL. */
extern const char *const terminals[][2];

SCREEN *__real_newterm(const char *type, FILE *out, FILE *in);

const bool linkage_is_static = true;

void *linkage_load(const char *library, const char *package, struct error *err)
{
	error_fill(err, ERROR_FAILURE, "the static build has no %.*s; use one that is linked dynamically",
		   (int)strcspn(library, "."), library);
	return NULL;
}

/* SQLite would load extensions with it. */
void *__wrap_dlopen(const char *path, int flags)
{
	return NULL;
}

/* glibc's own, for the modules of NSS and iconv. It goes on with what is built in: files, ASCII and UTF-8. */
void *__wrap___libc_dlopen_mode(const char *path, int flags)
{
	return NULL;
}

/* ncurses takes a whole description from $TERMINFO. */
static SCREEN *open_described(const char *type, const char *description, FILE *out, FILE *in)
{
	char *before = getenv("TERMINFO");

	setenv("TERMINFO", description, true);
	SCREEN *screen = __real_newterm(type, out, in);

	if (before)
		setenv("TERMINFO", before, true);
	else
		unsetenv("TERMINFO");
	return screen;
}

/* A terminal that the machine does not describe is taken for the plainest of its family, such as xterm. */
SCREEN *__wrap_newterm(const char *type, FILE *out, FILE *in)
{
	const char *name = type ?: getenv("TERM");
	SCREEN *screen = __real_newterm(type, out, in);

	for (size_t i = 0; !screen && name && terminals[i][0]; i++)
		if (!strncmp(name, terminals[i][0], strlen(terminals[i][0])))
			screen = open_described(terminals[i][0], terminals[i][1], out, in);
	return screen;
}
