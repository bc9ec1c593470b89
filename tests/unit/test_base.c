/* Escaping, and options as people type them. */
#include <setjmp.h>
#include <stdarg.h>

#include "base/escape.h"
#include "cli/options.h"

#include <cmocka.h>

static void text_cannot_act_on_a_terminal(void **unused)
{
	static const char *const cases[][2] = {
		{ "\033[2J\r\n", "\\33[2J\\r\\n" },
		{ "\0337", "\\0337" },
		{ "é", "é" },
		{ "\xc2\x9b", "\\302\\233" },
		{ "\xc0\xaf", "\\300\\257" },
		{ "\xed\xa0\x80", "\\355\\240\\200" },
		{ "\xe2\x80", "\\342\\200" },
		{ "\"\\\x7f", "\\\"\\\\\\177" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer out = { 0 };

		escape_text(&out, cases[i][0], strlen(cases[i][0]), 0);
		assert_string_equal(buffer_text(&out), cases[i][1]);
		buffer_free(&out);
	}
}

static void json_says_when_bytes_were_replaced(void **unused)
{
	struct buffer out = { 0 };

	assert_true(escape_json(&out, "\0é\"", 4));
	assert_string_equal(buffer_text(&out), "\"\\u0000é\\\"\"");
	assert_false(escape_json(&out, "\xff", 1));
	buffer_free(&out);
}

/* UINT64_MAX for a refusal. */
static u64 read_option(const char *text, bool is_time)
{
	struct options options = { 0 };
	struct error err;
	u64 number;

	options_add(&options, "name", text);
	int failed = is_time ? options_time(&options, "name", 1000000000, &number, &err)
			     : options_size(&options, "name", 1, 1 << 30, &number, &err);

	options_free(&options);
	return failed ? UINT64_MAX : number;
}

static void quantities_are_read_as_people_type_them(void **unused)
{
	static const char *const sizes[] = { "1572864", "1536k", "1.5M", " 1.5 MiB\r", "1536KB" };
	static const char *const times[] = { "90", "1.5m", "90s", "90000 ms" };
	static const char *const wrong[] = { "",      "-1",	  "0x10",
					     "1,5M",  "1e3",	  "nan",
					     "2 K B", "5parsecs", "99999999999999999999" };

	for (size_t i = 0; i < COUNT_OF(sizes); i++)
		assert_int_equal(read_option(sizes[i], false), 1572864);
	for (size_t i = 0; i < COUNT_OF(times); i++)
		assert_int_equal(read_option(times[i], true), 90000000000);
	for (size_t i = 0; i < 2 * COUNT_OF(wrong); i++)
		assert_int_equal(read_option(wrong[i / 2], i % 2), UINT64_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_cannot_act_on_a_terminal),
		cmocka_unit_test(json_says_when_bytes_were_replaced),
		cmocka_unit_test(quantities_are_read_as_people_type_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
