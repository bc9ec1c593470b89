/* The fast paths that write numbers and text, against printf and against their own slow paths. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/hash.h"
#include "base/protobuf.h"

#include <cmocka.h>

static void check_number(struct buffer *out, u64 number, unsigned width)
{
	char expected[64];

	(void)snprintf(expected, sizeof(expected), "%*" PRIu64, (int)width, number);
	out->size = 0;
	buffer_add_padded(out, number, width, ' ');
	assert_string_equal(buffer_text(out), expected);
}

static void numbers_are_written_as_printf_does(void **state)
{
	struct buffer out = { 0 };

	for (u64 i = 0; i < 10000; i++) {
		check_number(&out, i * 10001, 0);
		check_number(&out, hash_mix(0, i) >> i % 64, (unsigned)i % 30);
	}
	for (u64 power = 1, places = 0; places < 20; power *= 10, places++) {
		check_number(&out, power - 1, 0);
		check_number(&out, power, 0);
	}
	check_number(&out, UINT64_MAX, 0);
	buffer_free(&out);
}

static void any_byte_is_escaped_wherever_it_stands(void **state)
{
	struct buffer alone = { 0 }, within = { 0 };

	for (unsigned byte = 0; byte < 256; byte++) {
		for (size_t at = 0; at < 16; at++) {
			char text[] = "abcdefghijklmnopq";

			text[at] = (char)byte;
			alone.size = within.size = 0;
			escape_text(&alone, &text[at], 1, 0);
			escape_json(&alone, &text[at], 1);
			escape_text(&within, text, 17, 0);
			escape_json(&within, text, 17);
			assert_int_equal(within.size, alone.size + 2 * 16);
		}
	}
	buffer_free(&alone);
	buffer_free(&within);
}

static void a_long_message_makes_room_for_its_length(void **state)
{
	static const char body[20000] = "start";
	static const size_t sizes[] = { 0, 127, 128, 16383, 16384 };

	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		struct buffer whole = { 0 }, in_place = { 0 };
		size_t start = protobuf_begin(&in_place, 60);

		buffer_add(&in_place, body, sizes[i]);
		protobuf_end(&in_place, start);
		protobuf_bytes(&whole, 60, body, sizes[i]);
		assert_int_equal(in_place.size, whole.size);
		assert_memory_equal(in_place.data, whole.data, whole.size);
		buffer_free(&whole);
		buffer_free(&in_place);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_are_written_as_printf_does),
		cmocka_unit_test(any_byte_is_escaped_wherever_it_stands),
		cmocka_unit_test(a_long_message_makes_room_for_its_length),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
