#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "model/json.h"
#include "model/tracepoint.h"

#define HEAD \
	"name: probe\nID: 7\nformat:\n" \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
#define FIELD(declaration, offset, size, sign) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #sign ";\n"
#define EXPECT(fields, record, json) expect(HEAD fields, "\7\0" record, sizeof(record) + 1, json)

static void expect(const char *format, const char *record, size_t record_sz, const char *json)
{
	struct error err;
	struct tracepoint *tracepoint = tracepoint_new("test", format, strlen(format), &err);
	struct json_marks marks = { 0 };
	struct buffer out = { 0 };

	assert_non_null(tracepoint);
	assert_int_equal(tracepoint_id(tracepoint), 7);
	struct event event = { .type = tracepoint_type(tracepoint),
			       .args = tracepoint_decode(tracepoint, record, record_sz) };

	assert_string_equal(event.type->name, "tp:test:probe");
	json_add_args(&out, &event, &marks);
	assert_string_equal(buffer_text(&out), json);
	json_marks_free(&marks);
	buffer_free(&out);
	tracepoint_free(tracepoint);
}

static void numbers(void **state)
{
	EXPECT(FIELD("short a", 2, 2, 1) FIELD("gfp_t b", 4, 4, 0) FIELD("bool c", 8, 1, 0),
	       "\xfe\xff\xff\xff\xff\xff\1", "{\"a\":-2,\"b\":4294967295,\"c\":true}");
	EXPECT(FIELD("const char * name", 2, 8, 0), "\x10\0\0\0\0\0\0\x80",
	       "{\"name\":\"0x8000000000000010\"}");
	EXPECT(FIELD("int dfd", 2, 8, 0), "\x9c\xff\xff\xff\0\0\0\0", "{\"dfd\":-100}");
}

static void strings(void **state)
{
	EXPECT(FIELD("char comm[TASK_COMM_LEN]", 2, 4, 1), "ab\0d", "{\"comm\":\"ab\"}");
	EXPECT(FIELD("char comm[4]", 2, 4, 0), "abcd", "{\"comm\":\"abcd\"}");
	EXPECT(FIELD("__data_loc char[] name", 2, 4, 0), "\7\0\3\0-hi\0", "{\"name\":\"hi\"}");
	EXPECT(FIELD("__rel_loc char[] name", 2, 4, 0), "\1\0\3\0-hi\0", "{\"name\":\"hi\"}");
	EXPECT(FIELD("char buf[]", 2, 0, 0), "rest", "{\"buf\":\"rest\"}");
}

static void arrays(void **state)
{
	EXPECT(FIELD("odd_t a[2]", 2, 4, 1), "\1\0\xff\xff", "{\"a\":[1,-1]}");
	EXPECT(FIELD("__u8 saddr[sizeof(struct in_addr)]", 2, 4, 0), "\x7f\0\0\1", "{\"saddr\":[127,0,0,1]}");
	EXPECT(FIELD("__data_loc u16[] a", 2, 4, 0), "\6\0\4\0\1\0\2\0", "{\"a\":[1,2]}");
	EXPECT(FIELD("__rel_loc u32[] a", 2, 4, 0), "\0\0\4\0\3\0\0\0", "{\"a\":[3]}");
	EXPECT(FIELD("__data_loc cpumask_t cpus", 2, 4, 0), "\6\0\2\0AB", "{\"cpus\":\"AB\"}");
}

static void what_lies_outside_the_record_is_unreadable(void **state)
{
	EXPECT(FIELD("int a", 2, 4, 1), "\1\0\0", "{\"a\":null}");
	EXPECT(FIELD("__data_loc char[] a", 2, 4, 0), "\6\0\4\0abc", "{\"a\":null}");
	EXPECT(FIELD("__data_loc char[] a", 2, 4, 0), "\0\0", "{\"a\":null}");
	EXPECT(FIELD("__rel_loc char[] a", 2, 4, 0), "\xff\xff\0\0", "{\"a\":null}");
}

static void damaged_formats_are_refused(void **state)
{
	static const char *const formats[] = { "",
					       "name: x\n",
					       HEAD FIELD("int a", -1, 4, 1),
					       HEAD FIELD("int a", 65535, 4, 1),
					       HEAD FIELD("*", 2, 4, 1),
					       HEAD FIELD("__data_loc char[] a", 2, 2, 0) };
	struct error err;

	for (size_t i = 0; i < COUNT_OF(formats); i++)
		assert_null(tracepoint_new("test", formats[i], strlen(formats[i]), &err));
}

/* The sanitizers are the judge. */
static void every_prefix_of_a_format_is_safe(void **state)
{
	static const char format[] = HEAD FIELD("__rel_loc u16[] a", 2, 4, 0) FIELD("u64 b[3]", 6, 24, 0);
	size_t accepted = 0;
	struct error err;

	for (size_t size = 1; size < sizeof(format); size++) {
		char *copy = memcpy(memory_new(size, 1), format, size);
		struct tracepoint *tracepoint = tracepoint_new("test", copy, size, &err);

		accepted += tracepoint && tracepoint_decode(tracepoint, copy, size);
		tracepoint_free(tracepoint);
		free(copy);
	}
	assert_in_range(accepted, 1, sizeof(format) - 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers),
		cmocka_unit_test(strings),
		cmocka_unit_test(arrays),
		cmocka_unit_test(what_lies_outside_the_record_is_unreadable),
		cmocka_unit_test(damaged_formats_are_refused),
		cmocka_unit_test(every_prefix_of_a_format_is_safe),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
