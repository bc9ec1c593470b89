#include "output/profile/profile_text.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "output/function_name.h"
#include "output/phrases.h"

#define FIGURE_COLUMNS 18
#define PLACE_SZ_MAX 24
#define GROUP_ROWS_MIN 3
#define FUNCTIONS_SHOWN 5 /* with their callers and callees */

struct table {
	struct buffer *out;
	const struct profile *profile;
	const struct profile_view *view;
};

static void add_counted(struct buffer *out, u64 count, const char *noun)
{
	phrase_count(out, count);
	buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

void profile_title(struct buffer *out, const struct profile *profile)
{
	static const char *const times[] = {
		[PROFILE_CPU] = "Time on a CPU",
		[PROFILE_OFF_CPU] = "Time blocked",
		[PROFILE_WALL] = "Time on a CPU or blocked",
		[PROFILE_EVENTS] = "Time in events",
	};
	static const char *const counts[] = {
		[PROFILE_CPU] = "Samples",
		[PROFILE_OFF_CPU] = "Waits",
		[PROFILE_WALL] = "Samples and waits",
		[PROFILE_EVENTS] = "Events",
	};
	const struct profile_request *request = &profile->request;

	buffer_add_text(out, request->weight == WEIGHT_TIME ? times[request->kind] : counts[request->kind]);
	if (request->weight == WEIGHT_FIELD) {
		buffer_add_text(out, " by ");
		phrase_name(out, request->field, 0);
	}
}

void phrase_weight(struct buffer *out, const struct profile *profile, u64 weight)
{
	if (profile->weighs_bytes)
		phrase_size(out, weight);
	else if (profile->request.weight != WEIGHT_TIME)
		phrase_count(out, weight);
	else if (profile_knows_unit(profile))
		phrase_time(out, weight);
}

static void describe_loss(struct buffer *out, const struct profile *profile)
{
	const char *what = profile->request.kind == PROFILE_EVENTS ? "events of some kind" : "more";

	if (profile->lost_count) {
		buffer_add_text(out, profile->lost_uncounted ? "; over " : "; ");
		phrase_count(out, profile->lost_count);
		buffer_printf(out, " %s were lost", what);
	} else if (profile->lost_uncounted) {
		buffer_printf(out, "; an unknown number %s%s were lost",
			      profile->request.kind == PROFILE_EVENTS ? "of " : "", what);
	}
}

void profile_describe(struct buffer *out, const struct profile *profile)
{
	enum profile_kind kind = profile->request.kind;

	if (kind & PROFILE_CPU)
		add_counted(out, profile->sample_count, "sample");
	if ((kind & PROFILE_CPU) && profile->sample_hz)
		buffer_printf(out, " at %u Hz", profile->sample_hz);
	buffer_add_text(out, kind == PROFILE_WALL ? " and " : "");
	if (kind & PROFILE_OFF_CPU)
		add_counted(out, profile->wait_count, "wait");
	if (kind == PROFILE_EVENTS)
		add_counted(out, profile->event_count, "event");
	if (profile->request.weight != WEIGHT_COUNT && profile_knows_unit(profile)) {
		buffer_add_text(out, ", ");
		phrase_weight(out, profile, profile->total_weight);
		buffer_add_text(out, " in all");
	}
	buffer_add_text(out, "; ");
	add_counted(out, profile->cut_count, "cut stack");
	buffer_add_text(out, " (");
	phrase_share(out, profile->cut_count,
		     profile->sample_count + profile->wait_count + profile->event_count);
	buffer_add_char(out, ')');
	if (profile->unweighed_count) {
		buffer_add_text(out, "; ");
		phrase_count(out, profile->unweighed_count);
		buffer_add_text(out, " had nothing to weigh");
	}
	describe_loss(out, profile);
}

/* A share and an amount, in FIGURE_COLUMNS. */
static void add_figures(const struct table *table, u64 weight)
{
	struct buffer cell = { 0 };

	phrase_share(&cell, weight, table->profile->total_weight);
	buffer_printf(table->out, "%6s ", buffer_text(&cell));
	cell.size = 0;
	if (weight)
		phrase_weight(&cell, table->profile, weight);
	buffer_printf(table->out, "%9s  ", buffer_text(&cell));
	buffer_free(&cell);
}

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* "  (libc.so.6)" or "  (gc.c:12)" */
static void phrase_place(struct buffer *out, const struct ranked *row, bool full)
{
	const char *file = row->line ? row->line->source : row->function->file ? row->function->file : "";
	const char *label = row->function->label, *name = full && row->line ? file : base_name(file);
	size_t name_sz = strlen(name);

	/* The label of stripped code says it already. */
	if (!name_sz || (!strncmp(label, name, name_sz) && label[name_sz] == '+'))
		return;
	buffer_add_text(out, *name == '[' ? "  " : "  (");
	phrase_name(out, name, full ? 0 : PLACE_SZ_MAX);
	if (row->line && row->line->line)
		buffer_printf(out, ":%u", row->line->line);
	buffer_add_text(out, *name == '[' ? "" : ")");
}

/* Ends a line of which `used` columns are taken. */
static void add_name(const struct table *table, const struct ranked *row, size_t used)
{
	struct buffer place = { 0 };
	bool full = table->view->full_names;

	phrase_place(&place, row, full);
	phrase_function(table->out, row->function->label,
			full ? 0 : SCREEN_COLUMNS - used - MIN(place.size, (SCREEN_COLUMNS - used) * 2 / 3));
	buffer_printf(table->out, "%s\n", buffer_text(&place));
	buffer_free(&place);
}

static void add_row(const struct table *table, const struct ranked *row, int indent)
{
	add_figures(table, row->self);
	add_figures(table, row->total);
	buffer_printf(table->out, "%*s", indent, "");
	add_name(table, row, (size_t)2 * FIGURE_COLUMNS + (size_t)indent);
}

static void add_head(struct buffer *out, const char *name)
{
	buffer_printf(out, "%6s %9s  %6s %9s  %s\n", "self", "", "total", "", name);
}

static void add_rest(struct buffer *out, size_t count, size_t shown, const char *what)
{
	if (count > shown)
		buffer_printf(out, "... and %zu more%s; --top N shows them\n", count - shown, what);
}

/* The groups share the rows that the view allows, but each gets a few. */
static void add_groups(const struct table *table, const ranking *rows)
{
	size_t limit = table->view->limit, count = 0, shown = 0, place = 0;

	for (size_t i = 0; i < rows->count; i++)
		count += rows->items[i].function == rows->items[i].group;
	size_t each = MAX(limit / MAX(count, 1), GROUP_ROWS_MIN), most = MAX(limit / GROUP_ROWS_MIN, 1);

	for (size_t i = 0; i < rows->count; i++) {
		const struct ranked *row = &rows->items[i];

		if (row->function != row->group) {
			if (place++ < each)
				add_row(table, row, 2);
			continue;
		}
		if (shown == most)
			break;
		buffer_printf(table->out, "%s%*s", shown++ ? "\n" : "", FIGURE_COLUMNS, "");
		add_figures(table, row->total);
		add_name(table, row, (size_t)2 * FIGURE_COLUMNS);
		place = 0;
	}
	add_rest(table->out, count, shown,
		 table->profile->request.grouping == GROUP_BY_THREAD ? " threads" : " processes");
}

void profile_table(struct buffer *out, const struct profile *profile, const struct profile_view *view)
{
	struct table table = { .out = out, .profile = profile, .view = view };
	ranking rows = rank_functions(profile, &view->ranking);

	add_head(out, view->ranking.by_line ? "function and line" : "function");
	if (view->ranking.by_group) {
		add_groups(&table, &rows);
	} else {
		for (size_t i = 0; i < MIN(rows.count, view->limit); i++)
			add_row(&table, &rows.items[i], 0);
		add_rest(out, rows.count, view->limit, "");
	}
	free(rows.items);
}

/* Releases `rows`. */
static void add_list(const struct table *table, const char *title, ranking rows)
{
	if (rows.count)
		buffer_printf(table->out, "%*s%s\n", 2 * FIGURE_COLUMNS + 2, "", title);
	for (size_t i = 0; i < MIN(rows.count, table->view->limit); i++) {
		if (rows.items[i].self)
			add_figures(table, rows.items[i].self);
		else
			buffer_printf(table->out, "%*s", FIGURE_COLUMNS, "");
		add_figures(table, rows.items[i].total);
		buffer_add_text(table->out, "    ");
		add_name(table, &rows.items[i], 2 * FIGURE_COLUMNS + 4);
	}
	add_rest(table->out, rows.count, table->view->limit, "");
	free(rows.items);
}

static ranking lines_of(const struct table *table, const struct profile_function *function)
{
	ranking rows = rank_functions(table->profile,
				      &(struct ranking_request){ .by_line = true, .by_total = true });
	size_t kept = 0;

	for (size_t i = 0; i < rows.count; i++)
		if (rows.items[i].function == function && rows.items[i].line)
			rows.items[kept++] = rows.items[i];
	rows.count = kept;
	return rows;
}

static int refuse_name(const ranking *rows, const char *name, struct error *err)
{
	struct nearest nearest = { .wrong = name };
	struct buffer names = { 0 };

	for (size_t i = 0; i < rows->count; i++)
		nearest_offer(&nearest, rows->items[i].function->label, rows->items[i].function->label);
	bool found = nearest_finish(&nearest, &names);

	error_fill(err, ERROR_FAILURE, "no function in the profile has '%s' in its name; %s%s", name,
		   found ? "try " : "--top 0 lists them all", buffer_text(&names));
	buffer_free(&names);
	return -1;
}

int profile_neighbours(struct buffer *out, const struct profile *profile, const struct profile_view *view,
		       const char *name, struct error *err)
{
	struct table table = { .out = out, .profile = profile, .view = view };
	ranking rows = rank_functions(profile, &(struct ranking_request){ .by_total = true });
	bool exact = false;
	size_t found = 0;

	for (size_t i = 0; i < rows.count; i++)
		exact |= !strcmp(rows.items[i].function->label, name);
	for (size_t i = 0; i < rows.count; i++) {
		const struct profile_function *function = rows.items[i].function;
		bool matches = exact ? !strcmp(function->label, name) : !!strstr(function->label, name);

		if (!matches || found++ >= FUNCTIONS_SHOWN)
			continue;
		if (found > 1)
			buffer_add_char(out, '\n');
		else
			add_head(out, "function");
		add_row(&table, &rows.items[i], 0);
		add_list(&table, "called by", rank_callers(profile, function));
		add_list(&table, "calls", rank_callees(profile, function));
		if (view->ranking.by_line)
			add_list(&table, "lines", lines_of(&table, function));
	}
	if (found > FUNCTIONS_SHOWN)
		buffer_printf(out, "... and %zu more functions have that in their names\n",
			      found - FUNCTIONS_SHOWN);
	int failed = found ? 0 : refuse_name(&rows, name, err);

	free(rows.items);
	return failed;
}
