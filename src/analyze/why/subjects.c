#include "analyze/why/subjects.h"

#include <stdlib.h>

#define SLOWEST_DEFAULT 3

static bool is_full(const struct why *self)
{
	return self->subjects.count >= (self->request.slowest ? self->request.slowest : SLOWEST_DEFAULT);
}

bool why_has_room(const struct why *self, u64 ns)
{
	return ns && (!is_full(self) || ns > subject_length(&self->subjects.items[self->subjects.count - 1]));
}

void why_insert_subject(struct why *self, struct subject subject)
{
	if (is_full(self))
		why_drop_subject(self, self->subjects.count - 1);
	size_t at = self->subjects.count;

	array_push(&self->subjects, subject);
	for (; at && subject_length(&self->subjects.items[at - 1]) < subject_length(&subject); at--)
		self->subjects.items[at] = self->subjects.items[at - 1];
	self->subjects.items[at] = subject;
}

void why_drop_subject(struct why *self, size_t at)
{
	struct subject *subject = &self->subjects.items[at];

	free(subject->event);
	free(subject->detail);
	free(subject->fields);
	explanation_free(&subject->explanation);
	memmove(subject, subject + 1, (--self->subjects.count - at) * sizeof(*subject));
}

u64 why_held_mutex(const struct why *self, size_t index)
{
	const struct last_wait *waits = self->deadlocked.items;
	size_t before = index;

	if (index && waits[index - 1].deadlock == waits[index].deadlock)
		return waits[index - 1].step.call->futex;
	while (before + 1 < self->deadlocked.count && waits[before + 1].deadlock == waits[index].deadlock)
		before++;
	return waits[before].step.call->futex;
}
