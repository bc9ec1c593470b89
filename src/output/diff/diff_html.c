/* A diff as a page: DiffData of page/web/types.d.ts, in its template. */
#include "output/diff/diff_output.h"
#include "output/diff/diff_phrases.h"
#include "output/json_writer.h"
#include "output/markup.h"
#include "output/page/page.h"
#include "output/page/page_tree.h"

#include "diff.html.h"

static void add_pair(struct buffer *out, const char *key, const u64 pair[SIDE_COUNT])
{
	json_open(out, key, '[');
	for (size_t side = 0; side < SIDE_COUNT; side++)
		json_number(out, NULL, (s64)MIN(pair[side], INT64_MAX));
	buffer_add_char(out, ']');
}

static void add_view(struct buffer *out, const struct diff *diff, enum diff_view view,
		     const struct diff_style *style)
{
	const struct diff_table *table = &diff->tables[view];
	const struct view_words *words = &view_words[view];
	struct buffer phrase = { 0 };
	size_t count = 0;

	json_open(out, NULL, '{');
	page_string(out, "id", words->id);
	page_string(out, "title", words->title);
	page_string(out, "noun", words->noun);
	page_string(out, "counted", words->counted ? words->counted : "");
	json_open(out, "rows", '[');
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct diff_row *row = &table->rows.items[i];

		if (!diff_shows(style, row) || count++ >= style->limit)
			continue;
		json_open(out, NULL, '{');
		buffer_add_text(&phrase, diff_stands_out(row) ? "" : "~ ");
		phrase_diff_row(&phrase, row, 0);
		page_phrase(out, "name", &phrase);
		add_pair(out, "times", row->ns);
		add_pair(out, "counts", row->count);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
	json_number(out, "omitted", (s64)(count - MIN(count, style->limit)));
	buffer_add_char(out, '}');
	buffer_free(&phrase);
}

static void add_run(struct buffer *out, const struct diff *diff, const struct diff_run *run)
{
	struct buffer phrase = { 0 };

	json_open(out, NULL, '{');
	phrase_run(&phrase, run, 0);
	page_phrase(out, "name", &phrase);
	json_number(out, "period", (s64)run->sample_ns);
	json_open(out, "samples", '[');
	for (u32 node = 0; diff->tables[BY_FUNCTION].comparable && node < diff->stacks.nodes.count; node++)
		json_number(out, NULL, (s64)diff_samples_at(run, node));
	buffer_add_text(out, "]}");
	buffer_free(&phrase);
}

static void add_data(struct buffer *out, const struct diff *diff, const struct diff_style *style)
{
	json_open(out, NULL, '{');
	json_number(out, "floor", (s64)diff->floor_ns);
	json_number(out, "deviations", NOISE_DEVIATIONS);
	json_number(out, "parts", NOISE_PARTS_OF_ROW);
	json_open(out, "runs", '[');
	for (size_t side = 0; side < SIDE_COUNT; side++)
		add_run(out, diff, &diff->runs[side]);
	buffer_add_char(out, ']');
	json_open(out, "views", '[');
	for (size_t view = 0; view < VIEW_COUNT; view++)
		if (diff->tables[view].comparable)
			add_view(out, diff, view, style);
	buffer_add_char(out, ']');
	json_key(out, "tree");
	page_add_tree(out, &diff->stacks);
	buffer_add_char(out, '}');
}

void diff_html_add(struct buffer *out, const struct diff *diff, const struct diff_style *style)
{
	struct buffer title = { 0 }, notes = { 0 }, packed = { 0 }, scratch = { 0 };

	phrase_elapsed(&title, diff);
	for (size_t i = 0; i < diff->notes.count; i++)
		markup_add_paragraph(&notes, "warning", diff->notes.items[i]);
	phrase_noise(&scratch, style->with_noise);
	markup_add_paragraph(&notes, "note", buffer_text(&scratch));
	scratch.size = 0;
	add_data(&scratch, diff, style);
	page_add_packed(&packed, &scratch);
	page_fill(out, diff_html,
		  (const struct page_slot[]){
			  { "title", &title }, { "notes", &notes }, { "diff", &packed }, { 0 } });
	buffer_free(&title);
	buffer_free(&notes);
	buffer_free(&packed);
	buffer_free(&scratch);
}
