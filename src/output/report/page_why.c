#include "output/report/page_why.h"

#include "output/json_writer.h"
#include "output/page/page.h"
#include "output/report/longest.h"
#include "output/why/why_phrases.h"

#define CHAIN_FRAMES_SHOWN 3
#define PATH_STRETCHES_MAX 200000 /* of all subjects */
#define CAUSES_SHOWN 20
#define TITLE_COLUMNS 8192 /* the page shortens it, and can expand it again */

struct why_writer {
	struct buffer *out;
	struct buffer phrase;
};

/* What the step did is in self->phrase. */
static void add_step(struct why_writer *self, const struct chain_step *step)
{
	json_open(self->out, NULL, '{');
	page_phrase(self->out, "text", &self->phrase);
	phrase_actor(&self->phrase, step->actor);
	page_phrase(self->out, "actor", &self->phrase);
	json_number(self->out, "thread", step->actor->thread->index);
	phrase_step_stack(&self->phrase, step, CHAIN_FRAMES_SHOWN);
	page_phrase(self->out, "stack", &self->phrase);
	buffer_add_char(self->out, '}');
}

static void add_cause(struct why_writer *self, const struct cause *cause)
{
	const struct link *links[CHAIN_MAX];
	size_t count = cause_chain(cause, links);

	json_open(self->out, NULL, '{');
	page_string(self->out, "kind", cause_kind_names[cause->kind]);
	json_number(self->out, "ns", (s64)cause->ns);
	json_flag(self->out, "crossesLoss", cause->crosses_loss);
	phrase_cause(&self->phrase, cause, TITLE_COLUMNS);
	page_phrase(self->out, "title", &self->phrase);
	json_open(self->out, "steps", '[');
	for (size_t i = 0; i < count; i++) {
		phrase_link(&self->phrase, links[i]);
		add_step(self, &links[i]->step);
	}
	phrase_chain_end(&self->phrase, cause);
	add_step(self, &cause->step);
	buffer_add_text(self->out, "]}");
}

static void add_totals(struct why_writer *self, const struct explanation *explanation)
{
	json_open(self->out, "totals", '[');
	for (size_t kind = 0; kind < CAUSE_KIND_COUNT; kind++) {
		if (!explanation->kind_ns[kind])
			continue;
		json_open(self->out, NULL, '{');
		page_string(self->out, "kind", cause_kind_names[kind]);
		page_string(self->out, "name", cause_kind_phrases[kind]);
		json_number(self->out, "ns", (s64)explanation->kind_ns[kind]);
		buffer_add_char(self->out, '}');
	}
	buffer_add_char(self->out, ']');
}

static void add_subject(struct why_writer *self, const struct why *why, const struct subject *subject)
{
	const struct explanation *explanation = &subject->explanation;

	json_open(self->out, NULL, '{');
	phrase_subject(&self->phrase, why, subject);
	page_phrase(self->out, "title", &self->phrase);
	json_number(self->out, "thread", subject->thread->index);
	json_flag(self->out, "isRequest", subject->request);
	json_number(self->out, "from", (s64)explanation->from_ns);
	json_number(self->out, "to", (s64)explanation->to_ns);
	add_totals(self, explanation);
	json_number(self->out, "causeCount", (s64)explanation->causes.count);
	json_open(self->out, "causes", '[');
	for (size_t i = 0; i < MIN(explanation->causes.count, CAUSES_SHOWN); i++)
		add_cause(self, &explanation->causes.items[i]);
	buffer_add_text(self->out, "]}");
}

void page_add_why(struct buffer *out, const struct report *report, size_t limit)
{
	const struct why *why = report->why;
	struct why_writer self = { .out = out };

	json_open(out, NULL, '{');
	json_open(out, "subjects", '[');
	for (size_t i = 0; i < why->subjects.count; i++)
		add_subject(&self, why, &why->subjects.items[i]);
	buffer_add_char(out, ']');
	json_number(out, "stuckCount", (s64)why->stuck.count);
	json_open(out, "stuck", '[');
	for (size_t i = 0; i < MIN(why->stuck.count, limit); i++) {
		phrase_last_wait(&self.phrase, &why->stuck.items[i]);
		add_step(&self, &why->stuck.items[i].step);
	}
	buffer_add_char(out, ']');
	json_open(out, "deadlocked", '[');
	for (size_t i = 0; i < MIN(why->deadlocked.count, limit); i++) {
		phrase_deadlocked(&self.phrase, why, i);
		add_step(&self, &why->deadlocked.items[i].step);
	}
	buffer_add_char(out, ']');
	json_open(out, "notes", '[');
	for (size_t i = 0; i < why->notes.count; i++)
		page_name(out, NULL, why->notes.items[i]);
	buffer_add_text(out, "]}");
	buffer_free(&self.phrase);
}

static u64 find_least(const struct explanation *explanation, size_t limit)
{
	lengths list = { 0 };

	for (size_t i = 0; i < explanation->path.count; i++)
		array_push(&list, explanation->path.items[i].to_ns - explanation->path.items[i].from_ns);
	return longest_bound(list, limit);
}

static void add_path(struct buffer *out, const struct explanation *explanation, size_t limit)
{
	u64 least_ns = find_least(explanation, limit), end_ns = 0;
	s64 omitted = 0;

	json_open(out, NULL, '{');
	json_open(out, "stretches", '[');
	for (size_t i = explanation->path.count; i--;) {
		const struct path_stretch *stretch = &explanation->path.items[i];

		if (stretch->to_ns - stretch->from_ns < least_ns) {
			omitted++;
			continue;
		}
		json_number(out, NULL, stretch->thread->index);
		json_number(out, NULL, (s64)(stretch->from_ns - end_ns));
		json_number(out, NULL, (s64)(stretch->to_ns - stretch->from_ns));
		json_number(out, NULL, (s64)stretch->cause);
		end_ns = stretch->to_ns;
	}
	buffer_add_char(out, ']');
	json_number(out, "omitted", omitted);
	buffer_add_char(out, '}');
}

void page_add_paths(struct buffer *out, const struct why *why)
{
	json_open(out, NULL, '[');
	for (size_t i = 0; i < why->subjects.count; i++)
		add_path(out, &why->subjects.items[i].explanation, PATH_STRETCHES_MAX / why->subjects.count);
	buffer_add_char(out, ']');
}
