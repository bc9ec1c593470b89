#include <inttypes.h>

#include "base/escape.h"
#include "output/diff/diff_output.h"
#include "output/diff/diff_phrases.h"
#include "output/why/why_phrases.h"

static const char *const side_keys[] = { [BEFORE] = "before", [AFTER] = "after" };

/* `text` may be NULL. */
static void add_text(struct buffer *out, const char *before, const char *key, const char *text)
{
	buffer_printf(out, "%s\"%s\":", before, key);
	if (text)
		escape_json(out, text, strlen(text));
	else
		buffer_add_text(out, "null");
}

static const char *truth(bool is_true)
{
	return is_true ? "true" : "false";
}

static void add_change(struct buffer *out, const u64 ns[SIDE_COUNT])
{
	buffer_printf(out, ",\"change\":%s%" PRIu64, ns[AFTER] < ns[BEFORE] ? "-" : "", diff_distance(ns));
}

static void add_run(struct buffer *out, const struct diff_run *run)
{
	add_text(out, "{", "file", run->name);
	add_text(out, ",", "target", run->report->why->timeline->info.target);
	buffer_printf(out, ",\"dur\":%" PRIu64 ",\"cut\":%s,\"lost\":%s}", run->elapsed_ns,
		      truth(run->report->cut), truth(run->report->losses.count));
}

static void add_row(struct buffer *out, const struct diff_row *row, enum diff_view view)
{
	if (view == BY_CAUSE) {
		add_text(out, "{", "kind", cause_kind_names[row->cause->kind]);
		add_text(out, ",", "comm", row->name);
		add_text(out, ",", "syscall", row->cause->step.call ? row->cause->step.call->name : NULL);
	} else if (view == BY_REQUEST) {
		struct buffer server = { 0 };

		phrase_service(&server, row->service);
		add_text(out, "{", "server", buffer_text(&server));
		buffer_printf(out, ",\"percentile\":%u", row->percent);
		buffer_free(&server);
	} else {
		add_text(out, "{", view_words[view].noun, row->name);
	}
	if (view == BY_FUNCTION) {
		add_text(out, ",", "caller", row->caller);
		buffer_printf(out, ",\"with_callees\":%s", truth(row->with_callees));
	}
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		buffer_printf(out, ",\"%s\":%" PRIu64, side_keys[side], row->ns[side]);
		if (view_words[view].counted)
			buffer_printf(out, ",\"%s_%s\":%" PRIu64, view_words[view].counted, side_keys[side],
				      row->count[side]);
	}
	add_change(out, row->ns);
	buffer_printf(out, ",\"noise\":%" PRIu64 ",\"significant\":%s}", row->noise_ns,
		      truth(diff_stands_out(row)));
}

static void add_view(struct buffer *out, const struct diff *diff, enum diff_view view,
		     const struct diff_style *style)
{
	const struct diff_table *table = &diff->tables[view];

	buffer_printf(out, ",\"%s\":%s", view_words[view].id, table->comparable ? "[" : "null");
	for (size_t i = 0, shown = 0; i < table->rows.count && shown < style->limit; i++) {
		if (!diff_shows(style, &table->rows.items[i]))
			continue;
		buffer_add_text(out, shown++ ? "," : "");
		add_row(out, &table->rows.items[i], view);
	}
	buffer_add_text(out, table->comparable ? "]" : "");
}

void diff_json_add(struct buffer *out, const struct diff *diff, const struct diff_style *style)
{
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		buffer_printf(out, "%c\"%s\":", side ? ',' : '{', side_keys[side]);
		add_run(out, &diff->runs[side]);
	}
	add_change(out, (const u64[]){ diff->runs[BEFORE].elapsed_ns, diff->runs[AFTER].elapsed_ns });
	for (size_t view = 0; view < VIEW_COUNT; view++)
		add_view(out, diff, view, style);
	buffer_add_text(out, ",\"notes\":[");
	for (size_t i = 0; i < diff->notes.count; i++) {
		buffer_add_text(out, i ? "," : "");
		escape_json(out, diff->notes.items[i], strlen(diff->notes.items[i]));
	}
	buffer_add_text(out, "]}\n");
}
