#include "model/note.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

void note_add(struct note_sink *notes, const char *format, ...)
{
	char text[sizeof(struct error)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	notes->add(notes, text);
}

struct event note_event(u64 time_ns, const struct value *text)
{
	return (struct event){
		.type = &note_event_type,
		.ts = time_ns,
		.cpu = ID_UNKNOWN,
		.pid = ID_UNKNOWN,
		.tid = ID_UNKNOWN,
		.flags = EVENT_NO_TASK,
		.args = text,
	};
}
