#include "analyze/diff/lasting_name.h"

#include <ctype.h>
#include <stdlib.h>

#define PROC "/proc/"
#define DIGITS "0123456789"

static unsigned long port_of(const char *address, const char *end)
{
	const char *colon = memrchr(address, ':', (size_t)(end - address));

	return colon ? strtoul(colon + 1, NULL, 10) : 0;
}

/* Of a connection's two ends, that with the lower port is taken for the server. */
static void add_server(struct buffer *out, const char *inside, const char *end)
{
	const char *arrow = memmem(inside, (size_t)(end - inside), "->", 2);

	if (arrow && port_of(inside, arrow) < port_of(arrow, end))
		end = arrow;
	else if (arrow)
		inside = arrow + 2;
	buffer_add_char(out, ' ');
	buffer_add(out, inside, (size_t)(end - inside));
}

void lasting_name(struct buffer *out, const char *name)
{
	const char *bracket = *name == '/' ? NULL : strstr(name, ":["), *end = strrchr(name, ']');

	if (!strncmp(name, PROC, strlen(PROC)) && isdigit((u8)name[strlen(PROC)])) {
		name += strlen(PROC);
		buffer_printf(out, PROC "PID%s", name + strspn(name, DIGITS));
		return;
	}
	if (!bracket || !end || end < bracket || isalpha((u8)bracket[2])) {
		buffer_add_text(out, name);
		return;
	}
	const char *inside = bracket + 2, *path = memchr(inside, ',', (size_t)(end - inside));

	buffer_add(out, name, (size_t)(bracket - name));
	if (path)
		buffer_printf(out, " %.*s", (int)(end - path - 1), path + 1);
	else if (port_of(inside, end))
		add_server(out, inside, end);
}
