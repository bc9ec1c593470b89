#include "output/diff/diff_output.h"
#include "output/diff/diff_phrases.h"
#include "output/json_writer.h"
#include "output/why/why_phrases.h"

static const char *const side_keys[] = { [BEFORE] = "before", [AFTER] = "after" };

static void add_change(struct buffer *out, const u64 ns[SIDE_COUNT])
{
	json_key(out, "change");
	buffer_add_text(out, ns[AFTER] < ns[BEFORE] ? "-" : "");
	buffer_add_unsigned(out, diff_distance(ns));
}

static void add_run(struct buffer *out, const char *key, const struct diff_run *run)
{
	json_open(out, key, '{');
	json_text(out, "file", run->name);
	json_text(out, "target", run->report->why->timeline->info.target);
	json_unsigned(out, "dur", run->elapsed_ns);
	json_flag(out, "cut", run->report->cut);
	json_flag(out, "lost", run->report->losses.count);
	buffer_add_char(out, '}');
}

static void add_row(struct buffer *out, const struct diff_row *row, enum diff_view view)
{
	json_open(out, NULL, '{');
	if (view == BY_CAUSE) {
		json_text(out, "kind", cause_kind_names[row->cause->kind]);
		json_text(out, "comm", row->name);
		json_text(out, "syscall", row->cause->step.call ? row->cause->step.call->name : NULL);
	} else if (view == BY_REQUEST) {
		struct buffer server = { 0 };

		phrase_server(&server, row->service->connection);
		json_text(out, "server", buffer_text(&server));
		json_unsigned(out, "percentile", row->percent);
		buffer_free(&server);
	} else {
		json_text(out, view_words[view].noun, row->name);
	}
	if (view == BY_FUNCTION) {
		json_text(out, "caller", row->caller);
		json_flag(out, "with_callees", row->with_callees);
	}
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		json_unsigned(out, side_keys[side], row->ns[side]);
		if (!view_words[view].counted)
			continue;
		buffer_printf(out, ",\"%s_%s\":", view_words[view].counted, side_keys[side]);
		buffer_add_unsigned(out, row->count[side]);
	}
	add_change(out, row->ns);
	json_unsigned(out, "noise", row->noise_ns);
	json_flag(out, "significant", diff_stands_out(row));
	buffer_add_char(out, '}');
}

static void add_view(struct buffer *out, const struct diff *diff, enum diff_view view,
		     const struct diff_style *style)
{
	const struct diff_table *table = &diff->tables[view];

	if (!table->comparable) {
		json_text(out, view_words[view].id, NULL);
		return;
	}
	json_open(out, view_words[view].id, '[');
	for (size_t i = 0, shown = 0; i < table->rows.count && shown < style->limit; i++) {
		if (diff_shows(style, &table->rows.items[i])) {
			add_row(out, &table->rows.items[i], view);
			shown++;
		}
	}
	buffer_add_char(out, ']');
}

void diff_json_add(struct buffer *out, const struct diff *diff, const struct diff_style *style)
{
	buffer_add_char(out, '{');
	for (size_t side = 0; side < SIDE_COUNT; side++)
		add_run(out, side_keys[side], &diff->runs[side]);
	add_change(out, (const u64[]){ diff->runs[BEFORE].elapsed_ns, diff->runs[AFTER].elapsed_ns });
	for (size_t view = 0; view < VIEW_COUNT; view++)
		add_view(out, diff, view, style);
	json_open(out, "notes", '[');
	for (size_t i = 0; i < diff->notes.count; i++)
		json_text(out, NULL, diff->notes.items[i]);
	buffer_add_text(out, "]}\n");
}
