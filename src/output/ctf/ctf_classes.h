/* CTF's event classes for our event types: their declarations, and the bytes of their events. */
#pragma once

#include "analyze/thread_list.h"
#include "base/intern.h"
#include "model/event.h"

enum ctf_side {
	CTF_BEGIN, /* or the whole of what is not a span */
	CTF_END,
	CTF_DISK, /* names the disk of a block:io */
	CTF_SIDE_COUNT
};

/* Set `threads`, zero the rest. */
struct ctf_classes {
	const struct thread_list *threads;
	struct buffer declarations; /* in CTF's language, of every class that was found */
	struct map by_key;
	struct intern disks;
	struct buffer marks;
};

struct ctf_class;

/* The declaration of what ctf_class_encode() writes before an event's fields. */
extern const char ctf_context_declaration[];

const struct ctf_class *ctf_classes_find(struct ctf_classes *classes, const struct event *event,
					 enum ctf_side side);
u32 ctf_class_id(const struct ctf_class *class);
/* Whether the event names a disk that has no number yet. */
bool ctf_class_meets_disk(struct ctf_classes *classes, const struct ctf_class *class,
			  const struct event *event);
/* Adds the event's context and fields. */
void ctf_class_encode(struct ctf_classes *classes, const struct ctf_class *class, const struct event *event,
		      struct buffer *out);
void ctf_classes_free(struct ctf_classes *classes);
