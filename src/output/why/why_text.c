#include "output/why/why_text.h"

#include "output/phrases.h"
#include "output/values.h"
#include "output/why/why_phrases.h"

#define LINKS_SHOWN 6
#define FRAMES_SHOWN 4
#define CHAIN_INDENT 4
#define TITLE_COLUMN 19

struct why_printer {
	struct buffer *out;
	const struct why_style *style;
	struct buffer line;
	size_t counted_sz, lines; /* in the first counted_sz bytes of `out` */
};

static size_t lines_so_far(struct why_printer *page)
{
	for (; page->counted_sz < page->out->size; page->counted_sz++)
		page->lines += page->out->data[page->counted_sz] == '\n';
	return page->lines;
}

/* Keeps what was added since `size` only if it ends by line `last`. */
static bool fits(struct why_printer *page, size_t size, size_t lines_before, size_t last)
{
	if (!page->style->lines || lines_so_far(page) <= last)
		return true;
	page->out->size = page->counted_sz = size;
	page->lines = lines_before;
	return false;
}

static void end_line(struct why_printer *page, size_t column, size_t hang, const char *colour)
{
	bool coloured = colour && page->style->colour;

	buffer_add_text(page->out, coloured ? colour : "");
	phrase_wrap(page->out, buffer_text(&page->line), column, hang);
	if (coloured) {
		page->out->size--;
		buffer_add_text(page->out, COLOUR_OFF "\n");
	}
	page->line.size = 0;
}

static void begin_step(struct why_printer *page, const struct chain_step *step)
{
	phrase_actor(&page->line, step->actor);
	buffer_add_char(&page->line, ' ');
}

static void end_step(struct why_printer *page, const struct chain_step *step, size_t depth)
{
	size_t indent = CHAIN_INDENT + (depth ? 2 * depth + 1 : 0);

	buffer_printf(page->out, "%*s", (int)indent, depth ? "-> " : "");
	buffer_add_text(&page->line, step && step->stack ? ", " : "");
	if (step)
		phrase_step_stack(&page->line, step, page->style->lines ? FRAMES_SHOWN : STACK_DEPTH_MAX);
	end_line(page, indent, indent + 4, NULL);
}

static void add_amount(struct why_printer *page, u64 ns, u64 whole_ns)
{
	phrase_time(&page->line, ns);
	buffer_printf(page->out, "%10s", buffer_text(&page->line));
	page->line.size = 0;
	phrase_share(&page->line, ns, whole_ns);
	buffer_printf(page->out, "%7s  ", buffer_text(&page->line));
	page->line.size = 0;
}

static void add_cause(struct why_printer *page, const struct cause *cause, u64 whole_ns)
{
	const struct link *links[CHAIN_MAX];
	size_t count = cause_chain(cause, links), depth = 0;
	size_t hidden = page->style->lines && count > LINKS_SHOWN ? count - LINKS_SHOWN + 1 : 0;

	add_amount(page, cause->ns, whole_ns);
	phrase_cause(&page->line, cause, SCREEN_COLUMNS - TITLE_COLUMN - 1);
	end_line(page, TITLE_COLUMN, TITLE_COLUMN, cause->crosses_loss ? COLOUR_ALERT : COLOUR_NAME);
	for (size_t i = 0; i < count; i++) {
		if (hidden && i == 2) {
			buffer_printf(&page->line, "%zu more threads, each waiting for the next", hidden);
			end_step(page, NULL, depth++);
			i += hidden;
		}
		begin_step(page, &links[i]->step);
		phrase_link(&page->line, links[i]);
		end_step(page, &links[i]->step, depth++);
	}
	begin_step(page, &cause->step);
	phrase_chain_end(&page->line, cause);
	end_step(page, &cause->step, depth);
}

static void add_headline(struct why_printer *page, const struct why *why, const struct subject *subject)
{
	u64 left[CAUSE_KIND_COUNT], whole_ns = subject_length(subject);

	memcpy(left, subject->explanation.kind_ns, sizeof(left));
	phrase_subject(&page->line, why, subject);
	for (const char *gap = ": ";; gap = ", ") {
		size_t max = 0;

		for (size_t kind = 0; kind < CAUSE_KIND_COUNT; kind++)
			max = left[kind] > left[max] ? kind : max;
		if (left[max] <= whole_ns / 2000)
			break;
		buffer_printf(&page->line, "%s%s ", gap, cause_kind_phrases[max]);
		phrase_share(&page->line, left[max], whole_ns);
		left[max] = 0;
	}
	end_line(page, 0, 2, COLOUR_NAME);
	buffer_add_char(page->out, '\n');
}

/* At least one, and the others if they have a hundredth. */
static size_t causes_that_matter(const struct explanation *explanation)
{
	size_t count = MIN(explanation->causes.count, 1);

	while (count < explanation->causes.count &&
	       explanation->causes.items[count].ns >= (explanation->to_ns - explanation->from_ns) / 100)
		count++;
	return count;
}

static void add_subject(struct why_printer *page, const struct why *why, const struct subject *subject,
			size_t last)
{
	const struct explanation *explanation = &subject->explanation;
	size_t worthy = page->style->lines ? causes_that_matter(explanation) : explanation->causes.count,
	       shown = 0;
	u64 whole_ns = subject_length(subject);

	add_headline(page, why, subject);
	for (; shown < worthy; shown++) {
		size_t size = page->out->size, lines = lines_so_far(page);

		add_cause(page, &explanation->causes.items[shown], whole_ns);
		if (shown && !fits(page, size, lines, last - 1))
			break;
	}
	if (shown < explanation->causes.count) {
		struct buffer rest = { 0 };

		add_amount(page, phrase_other_causes(&rest, explanation, shown), whole_ns);
		buffer_printf(page->out, "%s\n", buffer_text(&rest));
		buffer_free(&rest);
	}
}

static void add_stuck(struct why_printer *page, const struct why *why, size_t last)
{
	size_t shown = 0;

	buffer_add_char(page->out, '\n');
	buffer_add_text(&page->line, "Threads that were blocked to the end:");
	end_line(page, 0, 0, COLOUR_NAME);
	for (; shown < why->stuck.count; shown++) {
		const struct last_wait *wait = &why->stuck.items[shown];
		size_t size = page->out->size, lines = lines_so_far(page);

		begin_step(page, &wait->step);
		phrase_last_wait(&page->line, wait);
		end_step(page, &wait->step, 0);
		if (!fits(page, size, lines, last - 1))
			break;
	}
	if (shown < why->stuck.count)
		buffer_printf(page->out, "%*sand %zu more; ktape why --all lists them\n", CHAIN_INDENT, "",
			      why->stuck.count - shown);
}

void why_text_add(struct buffer *out, const struct why *why, const struct why_style *style)
{
	struct why_printer page = { .out = out, .style = style, .counted_sz = out->size };
	size_t room = MAX(style->lines, 2 * why->notes.count + 4) - 2 * why->notes.count - 1;
	size_t parts = why->subjects.count + !!why->stuck.count;

	for (size_t i = 0; i < why->subjects.count; i++) {
		buffer_add_text(out, i ? "\n" : "");
		add_subject(&page, why, &why->subjects.items[i], MAX(room * (i + 1) / parts, 1));
	}
	if (why->stuck.count)
		add_stuck(&page, why, room);
	for (size_t i = 0; i < why->notes.count; i++) {
		buffer_add_text(out, i ? "" : "\n");
		phrase_wrap(out, why->notes.items[i], 0, 0);
	}
	buffer_free(&page.line);
}
