/* The same JSON as the "hist" of ktape count. */
#include "analyze/sql/sql_histogram.h"

#include <math.h>

#include "analyze/count/buckets.h"
#include "model/query/count_records.h"

static void add_number(sqlite3_context *context, int argc, sqlite3_value **argv)
{
	struct buckets *buckets = sqlite3_aggregate_context(context, sizeof(*buckets));
	int type = sqlite3_value_numeric_type(argv[0]);
	double whole = floor(sqlite3_value_double(argv[0]));

	if (!buckets)
		sqlite3_result_error_nomem(context);
	else if (type == SQLITE_INTEGER)
		buckets_add(buckets, count_bucket((u64)sqlite3_value_int64(argv[0]), true), 1);
	else if (type == SQLITE_FLOAT && fabs(whole) < 0x1p63)
		buckets_add(buckets, count_bucket((u64)(s64)whole, true), 1);
	else if (type != SQLITE_NULL)
		sqlite3_result_error(context, "a histogram can only be made of numbers that fit in 64 bits",
				     -1);
}

static void give_result(sqlite3_context *context)
{
	struct buckets none = { 0 }, *buckets = sqlite3_aggregate_context(context, 0) ?: &none;
	struct buffer text = { 0 };

	buckets_add_json(&text, buckets);
	sqlite3_result_text(context, text.data, (int)text.size, SQLITE_TRANSIENT);
	buffer_free(&text);
	buckets_free(buckets);
}

int sql_histogram_install(sqlite3 *db)
{
	return sqlite3_create_function(db, "histogram", 1, SQLITE_UTF8, NULL, NULL, add_number, give_result);
}
