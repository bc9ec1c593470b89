/* Perf maps as they grow, are replaced and pass the limits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "symbols/jit_map.h"

#include <cmocka.h>

static struct jit_map *map;
static int fd;

static int set_up(void **state)
{
	map = jit_map_new(JIT_PERF_MAP);
	fd = memfd_create("map", 0);
	return 0;
}

static int tear_down(void **state)
{
	jit_map_free(map);
	return close(fd);
}

static bool append(const char *text)
{
	assert_true(lseek(fd, 0, SEEK_END) >= 0 && dprintf(fd, "%s", text) > 0);
	return jit_map_read(map, fd);
}

static void test_a_name_covers_its_code_and_no_more(void **state)
{
	assert_true(append("10f0 20 with spaces\nnot an entry\n0x0000000000200000 0x100000 large\r\n"));
	assert_null(jit_map_name_at(map, 0x10ef));
	assert_string_equal(jit_map_name_at(map, 0x10f0), "with spaces");
	assert_string_equal(jit_map_name_at(map, 0x110f), "with spaces");
	assert_null(jit_map_name_at(map, 0x1110));
	assert_string_equal(jit_map_name_at(map, 0x2fffff), "large");
}

static void test_half_a_line_waits_for_the_rest(void **state)
{
	assert_true(append("1000 10 fir"));
	assert_null(jit_map_name_at(map, 0x1000));
	assert_true(append("st\n"));
	assert_string_equal(jit_map_name_at(map, 0x1000), "first");
}

static void test_the_newest_name_holds(void **state)
{
	assert_true(append("1000 10 small\n0 10000 large\n1008 4 newest\n"));
	assert_string_equal(jit_map_name_at(map, 0x1000), "large");
	assert_string_equal(jit_map_name_at(map, 0x1008), "newest");
}

static void test_a_file_written_anew_loses_its_old_names(void **state)
{
	assert_true(append("1000 10 old\n"));
	assert_int_equal(ftruncate(fd, 0), 0);
	assert_true(append("2000 10 new and longer\n"));
	assert_null(jit_map_name_at(map, 0x1000));
	assert_string_equal(jit_map_name_at(map, 0x2000), "new and longer");
}

static void test_of_a_giant_file_the_end_is_read(void **state)
{
	assert_true(append("1000 10 early\n"));
	assert_int_equal(ftruncate(fd, (off_t)1 << 40), 0);
	assert_false(append("\n2000 10 late\n"));
	assert_null(jit_map_name_at(map, 0x1000));
	assert_string_equal(jit_map_name_at(map, 0x2000), "late");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_a_name_covers_its_code_and_no_more),
		TEST(test_half_a_line_waits_for_the_rest),
		TEST(test_the_newest_name_holds),
		TEST(test_a_file_written_anew_loses_its_old_names),
		TEST(test_of_a_giant_file_the_end_is_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
