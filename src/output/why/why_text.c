#include "output/why/why_text.h"

#include "output/phrases.h"
#include "output/values.h"
#include "output/why/why_phrases.h"

#define LINKS_SHOWN 6
#define FRAMES_SHOWN 4
#define CHAIN_INDENT 4
#define TITLE_COLUMN 19
#define SERVICES_SHOWN 8

#define FIGURE_COLUMNS 10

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

static void add_deadlocks(struct why_printer *page, const struct why *why)
{
	for (size_t i = 0; i < why->deadlocked.count; i++) {
		const struct last_wait *wait = &why->deadlocked.items[i];

		if (!i || wait->deadlock != wait[-1].deadlock) {
			buffer_add_text(&page->line, "Deadlock:");
			end_line(page, 0, 0, COLOUR_ALERT);
		}
		begin_step(page, &wait->step);
		phrase_deadlocked(&page->line, why, i);
		end_step(page, &wait->step, 0);
	}
	buffer_add_text(page->out, why->deadlocked.count ? "\n" : "");
}

static void add_figure(struct why_printer *page)
{
	buffer_printf(page->out, "%*s", FIGURE_COLUMNS, buffer_text(&page->line));
	page->line.size = 0;
}

static void add_remark(struct buffer *out, u64 count, const char *what)
{
	if (!count)
		return;
	buffer_add_text(out, out->size ? ", " : "and ");
	phrase_count(out, count);
	buffer_printf(out, " %s", what);
}

static void add_service(struct why_printer *page, const struct service *service, size_t columns)
{
	static const unsigned percents[] = { 50, 90, 99, 100 };
	const u64 *connections = service->connections;

	phrase_server(&page->line, service->connection);
	buffer_printf(page->out, "%s%*s", buffer_text(&page->line),
		      (int)(columns - phrase_width(page->line.data, page->line.size)), "");
	page->line.size = 0;
	phrase_count(&page->line, service->answered.count);
	add_figure(page);
	for (size_t i = 0; service->answered.count && i < COUNT_OF(percents); i++) {
		phrase_time(&page->line, service_percentile(service, percents[i]));
		add_figure(page);
	}
	buffer_add_char(page->out, '\n');
	add_remark(&page->line, service->unanswered, "with no answer");
	add_remark(&page->line, connections[ORDER_PIPELINED],
		   connections[ORDER_PIPELINED] == 1 ? "pipelined connection" : "pipelined connections");
	add_remark(&page->line, connections[ORDER_MULTIPLEXED],
		   connections[ORDER_MULTIPLEXED] == 1 ? "multiplexed connection"
						       : "multiplexed connections");
	if (page->line.size)
		end_step(page, NULL, 0);
}

static void add_services(struct why_printer *page, const struct why *why)
{
	size_t count = page->style->lines ? MIN(why->services.count, SERVICES_SHOWN) : why->services.count;
	size_t columns = strlen("Requests");

	for (size_t i = 0; i < count; i++) {
		phrase_server(&page->line, why->services.items[i]->connection);
		columns = MAX(columns, phrase_width(page->line.data, page->line.size));
		page->line.size = 0;
	}
	buffer_printf(page->out, "%-*s%*s%*s%*s%*s%*s\n", (int)columns, "Requests", FIGURE_COLUMNS, "count",
		      FIGURE_COLUMNS, "median", FIGURE_COLUMNS, "90%", FIGURE_COLUMNS, "99%", FIGURE_COLUMNS,
		      "slowest");
	for (size_t i = 0; i < count; i++)
		add_service(page, why->services.items[i], columns);
	if (count < why->services.count)
		buffer_printf(page->out, "and %zu more; ktape why --all lists them\n",
			      why->services.count - count);
	buffer_add_text(page->out, why->subjects.count ? "\n" : "");
}

void why_text_add(struct buffer *out, const struct why *why, const struct why_style *style)
{
	struct why_printer page = { .out = out, .style = style, .counted_sz = out->size };
	size_t room = MAX(style->lines, 2 * why->notes.count + 4) - 2 * why->notes.count - 1;
	size_t parts = why->subjects.count + !!why->stuck.count;

	add_deadlocks(&page, why);
	if (why->services.count)
		add_services(&page, why);
	size_t used = MIN(lines_so_far(&page), room);

	for (size_t i = 0; i < why->subjects.count; i++) {
		buffer_add_text(out, i ? "\n" : "");
		add_subject(&page, why, &why->subjects.items[i],
			    MAX(used + (room - used) * (i + 1) / parts, 1));
	}
	if (why->stuck.count)
		add_stuck(&page, why, room);
	for (size_t i = 0; i < why->notes.count; i++) {
		buffer_add_text(out, i ? "" : "\n");
		phrase_wrap(out, why->notes.items[i], 0, 0);
	}
	buffer_free(&page.line);
}
