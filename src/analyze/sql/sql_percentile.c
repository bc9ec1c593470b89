/* As SQLite's extension of the same names defines them, which its library leaves out as a rule. */
#include "analyze/sql/sql_percentile.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/hash.h"

struct percentile_values {
	ARRAY(double) numbers;
	double percent;
};

static bool is_number(sqlite3_value *value)
{
	int type = sqlite3_value_numeric_type(value);

	return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void add_number(sqlite3_context *context, int argc, sqlite3_value **argv)
{
	struct percentile_values *values = sqlite3_aggregate_context(context, sizeof(*values));
	double percent = argc == 1 ? 50 : is_number(argv[1]) ? sqlite3_value_double(argv[1]) : -1;

	if (!values) {
		sqlite3_result_error_nomem(context);
	} else if (percent < 0 || percent > 100 || (values->numbers.count && percent != values->percent)) {
		sqlite3_result_error(
			context, "the second argument of percentile() must be one number from 0 to 100", -1);
	} else if (is_number(argv[0])) {
		values->percent = percent;
		array_push(&values->numbers, sqlite3_value_double(argv[0]));
	} else if (sqlite3_value_type(argv[0]) != SQLITE_NULL) {
		sqlite3_result_error(context, "a percentile can only be taken of numbers", -1);
	}
}

/* Quickselect: moves the number of that rank to its place, with none smaller behind it. */
static void place_rank(double *numbers, s64 count, s64 rank)
{
	for (s64 low = 0, high = count - 1; low < high;) {
		double pivot = numbers[low + (s64)(hash_mix((u64)low, (u64)high) % (u64)(high - low + 1))];
		s64 up = low, down = high;

		while (up <= down) {
			while (numbers[up] < pivot)
				up++;
			while (numbers[down] > pivot)
				down--;
			if (up > down)
				break;
			double moved = numbers[up];

			numbers[up++] = numbers[down];
			numbers[down--] = moved;
		}
		if (down < rank)
			low = up;
		if (rank < up)
			high = down;
	}
}

static void give_result(sqlite3_context *context)
{
	struct percentile_values *values = sqlite3_aggregate_context(context, 0);

	if (!values || !values->numbers.count)
		return;
	double *numbers = values->numbers.items;
	size_t count = values->numbers.count;
	double exact_rank = values->percent * (double)(count - 1) / 100;
	size_t rank = (size_t)exact_rank;

	place_rank(numbers, (s64)count, (s64)rank);
	double next = numbers[MIN(rank + 1, count - 1)];

	for (size_t i = rank + 2; i < count; i++)
		next = MIN(next, numbers[i]);
	double excess = (next - numbers[rank]) * (exact_rank - (double)rank);

	sqlite3_result_double(context, numbers[rank] + excess);
	free(numbers);
}

int sql_percentile_install(sqlite3 *db)
{
	int code = sqlite3_create_function(db, "percentile", 2, SQLITE_UTF8, NULL, NULL, add_number,
					   give_result);

	return code ? code
		    : sqlite3_create_function(db, "median", 1, SQLITE_UTF8, NULL, NULL, add_number,
					      give_result);
}
