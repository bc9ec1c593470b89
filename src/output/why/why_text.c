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

static size_t lines_so_far(struct why_printer *self)
{
	for (; self->counted_sz < self->out->size; self->counted_sz++)
		self->lines += self->out->data[self->counted_sz] == '\n';
	return self->lines;
}

/* Keeps what was added since `size` only if it ends by line `last`. */
static bool fits(struct why_printer *self, size_t size, size_t lines_before, size_t last)
{
	if (!self->style->lines || lines_so_far(self) <= last)
		return true;
	self->out->size = self->counted_sz = size;
	self->lines = lines_before;
	return false;
}

static void end_line(struct why_printer *self, size_t column, size_t hang, const char *colour)
{
	bool coloured = colour && self->style->colour;

	buffer_add_text(self->out, coloured ? colour : "");
	phrase_wrap(self->out, buffer_text(&self->line), column, hang);
	if (coloured) {
		self->out->size--;
		buffer_add_text(self->out, COLOUR_OFF "\n");
	}
	self->line.size = 0;
}

static void begin_step(struct why_printer *self, const struct chain_step *step)
{
	phrase_actor(&self->line, step->actor);
	buffer_add_char(&self->line, ' ');
}

static void end_step(struct why_printer *self, const struct chain_step *step, size_t depth)
{
	size_t indent = CHAIN_INDENT + (depth ? 2 * depth + 1 : 0);

	buffer_printf(self->out, "%*s", (int)indent, depth ? "-> " : "");
	buffer_add_text(&self->line, step && step->stack ? ", " : "");
	if (step)
		phrase_step_stack(&self->line, step, self->style->lines ? FRAMES_SHOWN : STACK_DEPTH_MAX);
	end_line(self, indent, indent + 4, NULL);
}

static void add_amount(struct why_printer *self, u64 ns, u64 whole_ns)
{
	phrase_time(&self->line, ns);
	buffer_printf(self->out, "%10s", buffer_text(&self->line));
	self->line.size = 0;
	phrase_share(&self->line, ns, whole_ns);
	buffer_printf(self->out, "%7s  ", buffer_text(&self->line));
	self->line.size = 0;
}

static void add_cause(struct why_printer *self, const struct cause *cause, u64 whole_ns)
{
	const struct link *links[CHAIN_MAX];
	size_t count = cause_chain(cause, links), depth = 0;
	size_t hidden = self->style->lines && count > LINKS_SHOWN ? count - LINKS_SHOWN + 1 : 0;

	add_amount(self, cause->ns, whole_ns);
	phrase_cause(&self->line, cause, SCREEN_COLUMNS - TITLE_COLUMN - 1);
	end_line(self, TITLE_COLUMN, TITLE_COLUMN, cause->crosses_loss ? COLOUR_ALERT : COLOUR_NAME);
	for (size_t i = 0; i < count; i++) {
		if (hidden && i == 2) {
			buffer_printf(&self->line, "%zu more threads, each waiting for the next", hidden);
			end_step(self, NULL, depth++);
			i += hidden;
		}
		begin_step(self, &links[i]->step);
		phrase_link(&self->line, links[i]);
		end_step(self, &links[i]->step, depth++);
	}
	begin_step(self, &cause->step);
	phrase_chain_end(&self->line, cause);
	end_step(self, &cause->step, depth);
}

static void add_headline(struct why_printer *self, const struct why *why, const struct subject *subject)
{
	u64 left[CAUSE_KIND_COUNT], whole_ns = subject_length(subject);

	memcpy(left, subject->explanation.kind_ns, sizeof(left));
	phrase_subject(&self->line, why, subject);
	for (const char *gap = ": ";; gap = ", ") {
		size_t largest = 0;

		for (size_t kind = 0; kind < CAUSE_KIND_COUNT; kind++)
			largest = left[kind] > left[largest] ? kind : largest;
		if (left[largest] <= whole_ns / 2000)
			break;
		buffer_printf(&self->line, "%s%s ", gap, cause_kind_phrases[largest]);
		phrase_share(&self->line, left[largest], whole_ns);
		left[largest] = 0;
	}
	end_line(self, 0, 2, COLOUR_NAME);
	buffer_add_char(self->out, '\n');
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

static void add_subject(struct why_printer *self, const struct why *why, const struct subject *subject,
			size_t last)
{
	const struct explanation *explanation = &subject->explanation;
	size_t worthy = self->style->lines ? causes_that_matter(explanation) : explanation->causes.count,
	       shown = 0;
	u64 whole_ns = subject_length(subject);

	add_headline(self, why, subject);
	for (; shown < worthy; shown++) {
		size_t size = self->out->size, lines = lines_so_far(self);

		add_cause(self, &explanation->causes.items[shown], whole_ns);
		if (shown && !fits(self, size, lines, last - 1))
			break;
	}
	if (shown < explanation->causes.count) {
		struct buffer rest = { 0 };

		add_amount(self, phrase_other_causes(&rest, explanation, shown), whole_ns);
		buffer_printf(self->out, "%s\n", buffer_text(&rest));
		buffer_free(&rest);
	}
}

static void add_stuck(struct why_printer *self, const struct why *why, size_t last)
{
	size_t shown = 0;

	buffer_add_char(self->out, '\n');
	buffer_add_text(&self->line, "Threads that were blocked to the end:");
	end_line(self, 0, 0, COLOUR_NAME);
	for (; shown < why->stuck.count; shown++) {
		const struct last_wait *wait = &why->stuck.items[shown];
		size_t size = self->out->size, lines = lines_so_far(self);

		begin_step(self, &wait->step);
		phrase_last_wait(&self->line, wait);
		end_step(self, &wait->step, 0);
		if (!fits(self, size, lines, last - 1))
			break;
	}
	if (shown < why->stuck.count)
		buffer_printf(self->out, "%*sand %zu more; ktape why --all lists them\n", CHAIN_INDENT, "",
			      why->stuck.count - shown);
}

static void add_deadlocks(struct why_printer *self, const struct why *why)
{
	for (size_t i = 0; i < why->deadlocked.count; i++) {
		const struct last_wait *wait = &why->deadlocked.items[i];

		if (!i || wait->deadlock != wait[-1].deadlock) {
			buffer_add_text(&self->line, "Deadlock:");
			end_line(self, 0, 0, COLOUR_ALERT);
		}
		begin_step(self, &wait->step);
		phrase_deadlocked(&self->line, why, i);
		end_step(self, &wait->step, 0);
	}
	buffer_add_text(self->out, why->deadlocked.count ? "\n" : "");
}

static void add_figure(struct why_printer *self)
{
	buffer_printf(self->out, "%*s", FIGURE_COLUMNS, buffer_text(&self->line));
	self->line.size = 0;
}

static void add_remark(struct buffer *out, u64 count, const char *what)
{
	if (!count)
		return;
	buffer_add_text(out, out->size ? ", " : "and ");
	phrase_count(out, count);
	buffer_printf(out, " %s", what);
}

static void add_service(struct why_printer *self, const struct service *service, size_t columns)
{
	static const unsigned percents[] = { 50, 90, 99, 100 };
	const u64 *connections = service->connections;

	phrase_server(&self->line, service->connection);
	buffer_printf(self->out, "%s%*s", buffer_text(&self->line),
		      (int)(columns - phrase_width(self->line.data, self->line.size)), "");
	self->line.size = 0;
	phrase_count(&self->line, service->answered.count);
	add_figure(self);
	for (size_t i = 0; service->answered.count && i < COUNT_OF(percents); i++) {
		phrase_time(&self->line, service_percentile(service, percents[i]));
		add_figure(self);
	}
	buffer_add_char(self->out, '\n');
	add_remark(&self->line, service->unanswered, "with no answer");
	add_remark(&self->line, connections[ORDER_PIPELINED],
		   connections[ORDER_PIPELINED] == 1 ? "pipelined connection" : "pipelined connections");
	add_remark(&self->line, connections[ORDER_MULTIPLEXED],
		   connections[ORDER_MULTIPLEXED] == 1 ? "multiplexed connection"
						       : "multiplexed connections");
	if (self->line.size)
		end_step(self, NULL, 0);
}

static void add_services(struct why_printer *self, const struct why *why)
{
	size_t count = self->style->lines ? MIN(why->services.count, SERVICES_SHOWN) : why->services.count;
	size_t columns = strlen("Requests");

	for (size_t i = 0; i < count; i++) {
		phrase_server(&self->line, why->services.items[i]->connection);
		columns = MAX(columns, phrase_width(self->line.data, self->line.size));
		self->line.size = 0;
	}
	buffer_printf(self->out, "%-*s%*s%*s%*s%*s%*s\n", (int)columns, "Requests", FIGURE_COLUMNS, "count",
		      FIGURE_COLUMNS, "median", FIGURE_COLUMNS, "90%", FIGURE_COLUMNS, "99%", FIGURE_COLUMNS,
		      "slowest");
	for (size_t i = 0; i < count; i++)
		add_service(self, why->services.items[i], columns);
	if (count < why->services.count)
		buffer_printf(self->out, "and %zu more; ktape why --all lists them\n",
			      why->services.count - count);
	buffer_add_text(self->out, why->subjects.count ? "\n" : "");
}

void why_text_add(struct buffer *out, const struct why *why, const struct why_style *style)
{
	struct why_printer self = { .out = out, .style = style, .counted_sz = out->size };
	size_t room = MAX(style->lines, 2 * why->notes.count + 4) - 2 * why->notes.count - 1;
	size_t parts = why->subjects.count + !!why->stuck.count;

	add_deadlocks(&self, why);
	if (why->services.count)
		add_services(&self, why);
	size_t used = MIN(lines_so_far(&self), room);

	for (size_t i = 0; i < why->subjects.count; i++) {
		buffer_add_text(out, i ? "\n" : "");
		add_subject(&self, why, &why->subjects.items[i],
			    MAX(used + (room - used) * (i + 1) / parts, 1));
	}
	if (why->stuck.count)
		add_stuck(&self, why, room);
	for (size_t i = 0; i < why->notes.count; i++) {
		buffer_add_text(out, i ? "" : "\n");
		phrase_wrap(out, why->notes.items[i], 0, 0);
	}
	buffer_free(&self.line);
}
