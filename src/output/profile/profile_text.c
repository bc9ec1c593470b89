#include "output/profile/profile_text.h"

#include <stdlib.h>

#include "output/phrases.h"

#define LABEL_SZ_MAX 160

static void add_counted(struct buffer *out, u64 count, const char *noun)
{
	phrase_count(out, count);
	buffer_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

static bool knows_time(const struct profile *profile)
{
	return profile->sample_hz || !profile->sample_count;
}

void profile_describe(struct buffer *out, const struct profile *profile)
{
	if (profile->kind & PROFILE_CPU)
		add_counted(out, profile->sample_count, "sample");
	if ((profile->kind & PROFILE_CPU) && profile->sample_hz)
		buffer_printf(out, " at %u Hz", profile->sample_hz);
	buffer_add_text(out, profile->kind == PROFILE_WALL ? " and " : "");
	if (profile->kind & PROFILE_OFF_CPU)
		add_counted(out, profile->wait_count, "wait");
	if (knows_time(profile)) {
		buffer_add_text(out, ", ");
		phrase_time(out, profile->total_ns);
		buffer_add_text(out, " in all");
	}
	buffer_add_text(out, "; ");
	add_counted(out, profile->cut_count, "cut stack");
	buffer_add_text(out, " (");
	phrase_share(out, profile->cut_count, profile->sample_count + profile->wait_count);
	buffer_add_char(out, ')');
	if (profile->lost_count) {
		buffer_add_text(out, profile->lost_uncounted ? "; over " : "; ");
		phrase_count(out, profile->lost_count);
		buffer_add_text(out, " more were lost");
	} else if (profile->lost_uncounted) {
		buffer_add_text(out, "; an unknown number more were lost");
	}
}

static int compare_functions(const void *first, const void *second, void *by_total)
{
	const struct profile_function *a = first, *b = second;

	if (a->self_ns != b->self_ns && (!*(bool *)by_total || a->total_ns == b->total_ns))
		return a->self_ns > b->self_ns ? -1 : 1;
	if (a->total_ns != b->total_ns)
		return a->total_ns > b->total_ns ? -1 : 1;
	return strcmp(a->label, b->label);
}

static void add_row(struct buffer *out, const struct profile *profile,
		    const struct profile_function *function)
{
	const u64 times[] = { function->self_ns, function->total_ns };
	struct buffer cell = { 0 };

	for (size_t i = 0; i < COUNT_OF(times); i++) {
		cell.size = 0;
		phrase_share(&cell, times[i], profile->total_ns);
		buffer_printf(out, "%6s ", buffer_text(&cell));
		cell.size = 0;
		if (knows_time(profile) && times[i])
			phrase_time(&cell, times[i]);
		buffer_printf(out, "%9s  ", buffer_text(&cell));
	}
	buffer_free(&cell);
	phrase_name(out, function->label, LABEL_SZ_MAX);
	const char *file = function->file ? function->file : "", *slash = strrchr(file, '/');

	file = slash ? slash + 1 : file;
	size_t file_sz = strlen(file);

	/* The label of stripped code says it already. */
	if (file_sz && (strncmp(function->label, file, file_sz) != 0 || function->label[file_sz] != '+')) {
		buffer_add_text(out, *file == '[' ? "  " : "  (");
		phrase_name(out, file, LABEL_SZ_MAX);
		buffer_add_text(out, *file == '[' ? "" : ")");
	}
	buffer_add_char(out, '\n');
}

void profile_table(struct buffer *out, const struct profile *profile, size_t limit, bool by_total)
{
	struct profile_function *rows = memory_new(profile->functions.count + 1, sizeof(*rows));
	size_t count = 0;

	for (size_t i = 0; i < profile->functions.count; i++)
		if (profile->functions.items[i].kind != FUNCTION_THREAD)
			rows[count++] = profile->functions.items[i];
	qsort_r(rows, count, sizeof(*rows), compare_functions, &by_total);
	profile_describe(out, profile);
	buffer_printf(out, "\n\n%6s %9s  %6s %9s  %s\n", "self", "", "total", "", "function");
	for (size_t i = 0; i < MIN(count, limit); i++)
		add_row(out, profile, &rows[i]);
	if (count > limit)
		buffer_printf(out, "... and %zu more; --top N shows them\n", count - limit);
	free(rows);
}
