/* A report as one page. A target's text reaches it only through add_phrase() and markup_add_text(). */
#include <ctype.h>
#include <inttypes.h>

#include "output/markup.h"
#include "output/phrases.h"
#include "output/profile/flame_graph.h"
#include "output/report/report_style.h"
#include "output/report/report_tables.h"
#include "output/why/why_phrases.h"

#define FRAMES_SHOWN 12
#define CHAIN_FRAMES_SHOWN 3
#define CAUSES_OPEN 3 /* and any more that have a tenth */
#define CAUSES_SHOWN 20
#define TITLE_COLUMNS 200 /* two lines */
#define CHARTS_PER_TABLE 3
#define CHART_OCTAVES_MIN 8
#define DEPTH_SHOWN 24

struct html_page {
	struct buffer *out;
	struct buffer phrase;
};

/* The powers of two that some charts share. */
struct axis {
	unsigned first, last;
};

/* Moves page->phrase to the page, between two pieces of markup. */
static void add_phrase(struct html_page *page, const char *before, const char *after)
{
	buffer_add_text(page->out, before);
	markup_add_text(page->out, buffer_text(&page->phrase));
	buffer_add_text(page->out, after);
	page->phrase.size = 0;
}

static void add_paragraph(struct html_page *page, const char *text)
{
	phrase_name(&page->phrase, text, 0);
	add_phrase(page, "<p>", "</p>\n");
}

static void add_bar(struct html_page *page, const u64 *parts, const char *const *classes,
		    const char *const *names, size_t count)
{
	u64 whole = 0;

	for (size_t i = 0; i < count; i++)
		whole += parts[i];
	buffer_add_text(page->out, "<div class=bar>");
	for (size_t i = 0; i < count; i++) {
		if (parts[i] <= whole / 2000)
			continue;
		buffer_printf(page->out, "<i class=%s style='flex:%.2f' title='%s ", classes[i],
			      100 * (double)parts[i] / (double)whole, names[i]);
		phrase_time(page->out, parts[i]);
		buffer_add_text(page->out, "'></i>");
	}
	buffer_add_text(page->out, "</div>");
}

static void begin_step(struct html_page *page, const struct chain_step *step, size_t depth)
{
	buffer_printf(page->out, "<li style='margin-left:%zupx'>", depth ? 16 * (depth - 1) : 0);
	phrase_actor(&page->phrase, step->actor);
	add_phrase(page, "<b>", "</b> ");
}

static void end_step(struct html_page *page, const struct chain_step *step)
{
	add_phrase(page, "", " ");
	phrase_step_stack(&page->phrase, step, CHAIN_FRAMES_SHOWN);
	add_phrase(page, "<code>", "</code></li>\n");
}

static void begin_cause(struct html_page *page, enum cause_kind kind, u64 ns, u64 whole_ns)
{
	buffer_printf(page->out, "<div class='cause %s'><b>", cause_kind_names[kind]);
	phrase_time(page->out, ns);
	phrase_share(&page->phrase, ns, whole_ns);
	add_phrase(page, "<small>", "</small></b><div>");
}

static void add_cause(struct html_page *page, const struct cause *cause, u64 whole_ns)
{
	const struct link *links[CHAIN_MAX];
	size_t count = cause_chain(cause, links);

	begin_cause(page, cause->kind, cause->ns, whole_ns);
	phrase_cause(&page->phrase, cause, TITLE_COLUMNS);
	add_phrase(page, cause->crosses_loss ? "<b class=alert>" : "<b>", "</b><ol>\n");
	for (size_t i = 0; i < count; i++) {
		begin_step(page, &links[i]->step, i);
		phrase_link(&page->phrase, links[i]);
		end_step(page, &links[i]->step);
	}
	begin_step(page, &cause->step, count);
	phrase_chain_end(&page->phrase, cause);
	end_step(page, &cause->step);
	buffer_add_text(page->out, "</ol></div></div>\n");
}

static void add_rest(struct html_page *page, const struct explanation *explanation, size_t shown,
		     const char *before, const char *after)
{
	u64 rest_ns = phrase_other_causes(&page->phrase, explanation, shown);

	buffer_add_text(&page->phrase, ", with ");
	phrase_time(&page->phrase, rest_ns);
	add_phrase(page, before, after);
}

static void add_causes(struct html_page *page, const struct explanation *explanation)
{
	u64 whole_ns = explanation->to_ns - explanation->from_ns;
	size_t shown = MIN(explanation->causes.count, CAUSES_SHOWN), open = 0;

	add_bar(page, explanation->kind_ns, cause_kind_names, cause_kind_phrases, CAUSE_KIND_COUNT);
	buffer_add_text(page->out, "<p class=key>");
	for (size_t kind = 0; kind < CAUSE_KIND_COUNT; kind++) {
		if (explanation->kind_ns[kind] <= whole_ns / 2000)
			continue;
		buffer_printf(page->out, "<i class=%s></i>%s ", cause_kind_names[kind],
			      cause_kind_phrases[kind]);
		phrase_share(page->out, explanation->kind_ns[kind], whole_ns);
	}
	buffer_add_text(page->out, "</p>\n");
	for (;
	     open < shown && explanation->causes.items[open].ns >= whole_ns / (open < CAUSES_OPEN ? 100 : 10);
	     open++)
		add_cause(page, &explanation->causes.items[open], whole_ns);
	if (open == explanation->causes.count)
		return;
	add_rest(page, explanation, open, "<details><summary>", "</summary>\n");
	for (size_t i = open; i < shown; i++)
		add_cause(page, &explanation->causes.items[i], whole_ns);
	if (shown < explanation->causes.count)
		add_rest(page, explanation, shown, "<p>", "</p>");
	buffer_add_text(page->out, "</details>\n");
}

static void add_why(struct html_page *page, const struct why *why, size_t limit)
{
	phrase_subject(&page->phrase, why, why->subjects.items);
	add_phrase(page, "<section id=why><h2>Why: ", "</h2>\n");
	add_causes(page, &why->subjects.items->explanation);
	if (why->stuck.count) {
		buffer_add_text(page->out,
				"<h2>Threads that were blocked to the end</h2><ul class='stuck scroll'>\n");
		for (size_t i = 0; i < MIN(why->stuck.count, limit); i++) {
			begin_step(page, &why->stuck.items[i].step, 0);
			phrase_last_wait(&page->phrase, &why->stuck.items[i]);
			end_step(page, &why->stuck.items[i].step);
		}
		buffer_add_text(page->out, "</ul>\n");
	}
	if (why->stuck.count > limit)
		buffer_printf(page->out, "<p>And %zu more.</p>\n", why->stuck.count - limit);
	for (size_t i = 0; i < why->notes.count; i++)
		add_paragraph(page, why->notes.items[i]);
	buffer_add_text(page->out, "</section>\n");
}

static struct axis axis_of(const struct table_row *rows, size_t count)
{
	struct axis axis = { .first = HISTOGRAM_OCTAVES - 2, .last = 0 };

	for (size_t i = 0; i < count; i++) {
		if (rows[i].times && rows[i].times->most_ns) {
			axis.first = MIN(axis.first, histogram_octave_of(rows[i].times->least_ns));
			axis.last = MAX(axis.last, histogram_octave_of(rows[i].times->most_ns));
		}
	}
	axis.last = MIN(axis.last, HISTOGRAM_OCTAVES - 2);
	axis.first = MIN(axis.first, MAX(axis.last, CHART_OCTAVES_MIN) - CHART_OCTAVES_MIN);
	return axis;
}

static void add_columns(struct html_page *page, const struct histogram *times, struct axis axis)
{
	u64 counts[HISTOGRAM_OCTAVES], max = 0;

	histogram_octaves(times, counts);
	for (size_t i = 0; i < HISTOGRAM_OCTAVES; i++)
		max = MAX(max, counts[i]);
	buffer_add_text(page->out, "<div class=columns>");
	for (unsigned i = axis.first; i <= axis.last; i++) {
		if (!counts[i]) {
			buffer_add_text(page->out, "<i></i>");
			continue;
		}
		/* One slow call among a million must still show. */
		buffer_printf(page->out, "<i style='height:max(2px,%.1f%%)' title='%" PRIu64 " from ",
			      100 * (double)counts[i] / (double)max, counts[i]);
		phrase_time(page->out, i ? (u64)1 << i : 0);
		buffer_add_text(page->out, " to ");
		phrase_time(page->out, (u64)2 << i);
		buffer_add_text(page->out, "'></i>");
	}
	buffer_add_text(page->out, "</div>");
}

static void add_chart(struct html_page *page, const struct report_table *table, const struct table_row *row)
{
	struct axis axis = axis_of(row, 1);

	buffer_add_text(&page->phrase, strcmp(table->id, "delay") ? row->cells[0] : "scheduling delay");
	add_phrase(page, "<figure><figcaption><code>", "</code><span>median ");
	phrase_time(page->out, histogram_percentile(row->times, 50));
	buffer_add_text(page->out, "</span></figcaption>");
	add_columns(page, row->times, axis);
	buffer_add_text(page->out, "<p><span>");
	phrase_time(page->out, (u64)1 << axis.first);
	buffer_add_text(page->out, "</span><span>");
	phrase_time(page->out, (u64)2 << axis.last);
	buffer_add_text(page->out, "</span></p></figure>\n");
}

/* The first few rows of each table that have more than one time. Only counts them if `page` is NULL. */
static size_t add_charts(struct html_page *page, const struct report_tables *tables)
{
	size_t total = 0;

	for (size_t i = 0; i < tables->tables.count; i++) {
		const struct report_table *table = &tables->tables.items[i];
		size_t left = strcmp(table->id, "delay") ? CHARTS_PER_TABLE : 1;

		for (size_t row = 0; row < table->rows.count && left; row++) {
			if (!table->rows.items[row].times || table->rows.items[row].times->count < 2)
				continue;
			if (page)
				add_chart(page, table, &table->rows.items[row]);
			total++;
			left--;
		}
	}
	return total;
}

static void add_row(struct html_page *page, const struct report_table *table, const struct table_row *row,
		    struct axis axis)
{
	buffer_add_text(page->out, "<tr><td");
	if (row->depth)
		buffer_printf(page->out, " style='padding-left:%upx'", 16 * MIN(row->depth, DEPTH_SHOWN));
	for (size_t column = 0; table->heads[column]; column++) {
		buffer_add_text(page->out, column ? "<td>" : ">");
		markup_add_text(page->out, row->cells[column]);
	}
	buffer_add_text(page->out, "<td>");
	if (row->times)
		add_columns(page, row->times, axis);
	if (row->state_ns)
		add_bar(page, row->state_ns, thread_state_names, thread_state_names, THREAD_STATE_COUNT);
	buffer_add_char(page->out, '\n');
}

static void add_table(struct html_page *page, const struct report_table *table)
{
	struct axis axis = axis_of(table->rows.items, table->rows.count);
	struct buffer *out = page->out;

	buffer_printf(out, "<section id=%s><h2>%s</h2>", table->id, table->title);
	if (!table->rows.count) {
		buffer_printf(out, "<p>%c%s.</p></section>\n", toupper(*table->absence), table->absence + 1);
		return;
	}
	buffer_add_text(out, "<div class=scroll><table><thead><tr>");
	for (size_t column = 0; table->heads[column]; column++)
		buffer_printf(out, "<th>%s", table->heads[column]);
	buffer_add_text(out, "<th>");
	if (table->rows.items->times) {
		phrase_time(out, (u64)1 << axis.first);
		buffer_add_text(out, " to ");
		phrase_time(out, (u64)2 << axis.last);
	}
	buffer_add_text(out, "<tbody>\n");
	for (size_t i = 0; i < table->rows.count; i++)
		add_row(page, table, &table->rows.items[i], axis);
	buffer_add_text(out, "</table></div>");
	if (table->omitted)
		buffer_printf(out, "<p>And %zu more; --limit shows them.</p>", table->omitted);
	buffer_add_text(out, "</section>\n");
}

static void add_flames(struct buffer *out, const struct profile *profile, const char *id, const char *title)
{
	if (!profile->total_ns)
		return;
	buffer_add_text(out, "<div class=flames>");
	flame_graph_add(out, profile, id, title);
	buffer_add_text(out, "</div>\n");
}

static void add_head(struct html_page *page, const struct report *report)
{
	const char *target = report->why->timeline->info.target;

	buffer_add_text(page->out, "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
				   "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
				   "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
				   "<meta name=viewport content='width=device-width,initial-scale=1'>\n");
	phrase_name(&page->phrase, target, SCREEN_COLUMNS);
	add_phrase(page, "<title>ktape: ", "</title>\n");
	buffer_printf(page->out, "<style>\n%s</style>\n", report_style);
	phrase_name(&page->phrase, target, (size_t)2 * SCREEN_COLUMNS);
	add_phrase(page, "<header><h1><span>ktape</span> ", "</h1>\n");
	phrase_report_totals(&page->phrase, report);
	add_phrase(page, report->losses.count ? "<p class=alert>" : "<p>", "</p>\n");
	for (size_t i = 0; i < report->notes.count; i++)
		add_paragraph(page, report->notes.items[i]);
	buffer_add_text(page->out, "</header>\n");
}

void report_html_add(struct buffer *out, const struct report *report, size_t limit)
{
	struct html_page page = { .out = out };
	struct report_tables tables;

	report_tables_build(&tables, report, limit, FRAMES_SHOWN);
	bool charts = add_charts(NULL, &tables), flames = report->on_cpu.total_ns || report->off_cpu.total_ns;

	add_head(&page, report);
	buffer_add_text(out, "<nav><div>");
	buffer_add_text(out, report->why->subjects.count ? "<a href=#why>Why</a>" : "");
	buffer_add_text(out, charts ? "<a href=#latency>Latency</a>" : "");
	buffer_add_text(out, flames ? "<a href=#flames>Flame graphs</a>" : "");
	for (size_t i = 0; i < tables.tables.count; i++)
		if (tables.tables.items[i].rows.count)
			buffer_printf(out, "<a href=#%s>%s</a>", tables.tables.items[i].id,
				      tables.tables.items[i].title);
	buffer_add_text(out, "</div></nav>\n<main>\n");
	if (report->why->subjects.count)
		add_why(&page, report->why, limit);
	if (charts) {
		buffer_add_text(out, "<section id=latency><h2>Latency</h2><div class=charts>\n");
		add_charts(&page, &tables);
		buffer_add_text(out, "</div></section>\n");
	}
	if (flames) {
		buffer_add_text(out, "<section id=flames>");
		add_flames(out, &report->on_cpu, "on-cpu", "On a CPU");
		add_flames(out, &report->off_cpu, "off-cpu", "Blocked");
		buffer_add_text(out, "</section>\n");
	}
	for (size_t i = 0; i < tables.tables.count; i++)
		if (tables.tables.items[i].rows.count || tables.tables.items[i].absence)
			add_table(&page, &tables.tables.items[i]);
	buffer_add_text(out, "</main>\n</html>\n");
	report_tables_free(&tables);
	buffer_free(&page.phrase);
}
