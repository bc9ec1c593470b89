/* Symbols and mappings, from files that the test makes or spoils. */
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "symbols/demangle.h"
#include "symbols/kallsyms.h"
#include "symbols/safe_open.h"
#include "unwind/address_spaces.h"

#include <cmocka.h>

#define LIBRARY "/usr/lib/x86_64-linux-gnu/libz.so.1"

static void write_file(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	assert_int_equal(write(fd, bytes, size), size);
	close(fd);
}

static struct buffer read_file(const char *path)
{
	struct buffer bytes = { 0 };
	int fd = open(path, O_RDONLY);

	for (ssize_t got; (got = read(fd, buffer_room(&bytes, 4096), 4096)) > 0;)
		bytes.size += (size_t)got;
	close(fd);
	return bytes;
}

static void test_only_plain_files_inside_the_root_are_opened(void **state)
{
	assert_int_equal(mkdir("root", 0700) | mkfifo("root/fifo", 0600) | symlink("/etc/passwd", "root/out"),
			 0);
	write_file("beside", "x", 1);
	assert_int_equal(safe_open("root", "/fifo"), -1);
	assert_int_equal(errno, ENOEXEC);
	assert_int_equal(safe_open("root", "/out"), -1);
	assert_int_equal(safe_open("root", "/../beside"), -1);
	assert_int_equal(safe_open(NULL, "/dev/zero"), -1);
	assert_int_equal(safe_open(NULL, "/sys/devices/system/cpu/online"), -1);
	assert_int_equal(errno, ENOEXEC);
	assert_int_equal(close(safe_open(".", "/beside")), 0);
}

static void assert_demangled(const char *name, const char *wanted)
{
	struct buffer text = { 0 };

	demangle(&text, name);
	assert_string_equal(buffer_text(&text), wanted);
	buffer_free(&text);
}

static void test_demangling(void **state)
{
	struct buffer bomb = { 0 };

	assert_demangled("read@@GLIBC_2.2.5", "read");
	assert_demangled("_ZdlPv@plt", "operator delete@plt");
	assert_demangled("_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place");
	assert_demangled("_Znot", "_Znot");
	/* Each argument is a pair of the one before. */
	buffer_add_text(&bomb, "_Z1fI1pIiiE");
	for (const char *back = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *back; back++)
		buffer_printf(&bomb, "S0_IS%c_S%c_E", *back, *back);
	buffer_add_text(&bomb, "Evv");
	assert_demangled(buffer_text(&bomb), bomb.data);
	buffer_free(&bomb);
}

static void test_kernel_symbols_end_where_they_should(void **state)
{
	static const char listing[] =
		"ffffffff81000000 T _text\nffffffff81000000 T start\nffffffff81000100 T _etext\n"
		"ffffffffc0000010 t probe\t[disk]\r\nffffffffc0100000 t other\t[net]\n";
	struct error err;

	write_file("listing", listing, strlen(listing));
	struct kallsyms *kallsyms = kallsyms_read("listing", &err);

	assert_string_equal(kallsyms_at(kallsyms, 0xffffffff810000ff)->name, "start");
	assert_null(kallsyms_at(kallsyms, 0xffffffff81000100));
	assert_string_equal(kallsyms_at(kallsyms, 0xffffffffc0000020)->module, "[disk]");
	assert_null(kallsyms_at(kallsyms, 0xffffffffc0002000));
	kallsyms_free(kallsyms);
	write_file("listing", "0000000000000000 T start\n", 25);
	assert_null(kallsyms_read("listing", &err));
	assert_non_null(strstr(err.text, "kptr_restrict"));
}

static const char *path_at(struct address_spaces *spaces, s32 pid, u64 address)
{
	const struct mapping *mapping = address_space_find(address_spaces_get(spaces, pid), address);

	return !mapping ? "none" : mapping->file ? mapping->file->path : "anonymous";
}

static void test_a_mapping_covers_older_ones(void **state)
{
	struct address_spaces *spaces = address_spaces_new(NULL);

	address_spaces_map(spaces, 1, 0x1000, 0x5000, 0x100,
			   &(struct file_request){ .path = "/old (deleted)" });
	address_spaces_fork(spaces, 1, 2);
	address_spaces_map(spaces, 1, 0x2000, 0x1000, 0, &(struct file_request){ .path = "//anon" });
	assert_string_equal(path_at(spaces, 1, 0x1fff), "/old");
	assert_string_equal(path_at(spaces, 1, 0x2000), "anonymous");
	assert_int_equal(mapping_offset(address_space_find(address_spaces_get(spaces, 1), 0x3000), 0x3000),
			 0x2100);
	address_spaces_map(spaces, 1, 0x1800, 0x4800, 0, &(struct file_request){ .path = "/new" });
	assert_int_equal(address_spaces_get(spaces, 1)->mappings.count, 2);
	assert_string_equal(path_at(spaces, 1, 0x6000), "none");
	address_spaces_forget(spaces, 1);
	assert_string_equal(path_at(spaces, 1, 0x1000), "none");
	assert_string_equal(path_at(spaces, 2, 0x2000), "/old");
	address_spaces_free(spaces);
}

static void test_a_file_must_have_the_build_id(void **state)
{
	struct error err;
	struct binary *binary = binary_open(NULL, LIBRARY, &err);
	struct buffer bytes = read_file(LIBRARY);
	size_t at = 0, count;
	u64 offset = 0;

	assert_true(image_offset_of(binary_image(binary), binary_next_named(binary, "deflate", &at)->address,
				    &offset));
	assert_int_equal(mkdir("symfs", 0700), 0);
	write_file("symfs/z.so", bytes.data, bytes.size);
	struct address_spaces *spaces = address_spaces_new("symfs");

	address_spaces_map(
		spaces, 1, 0, bytes.size, 0,
		&(struct file_request){ .path = "/z.so", .build_id = binary_image(binary)->build_id });
	address_spaces_map(spaces, 2, 0, bytes.size, 0,
			   &(struct file_request){ .path = "/z.so", .build_id = "0123456789abcdef" });
	assert_string_equal(
		mapped_file_frames(address_spaces_get(spaces, 1)->mappings.items->file, offset, &count)
			->function,
		"deflate");
	assert_null(mapped_file_frames(address_spaces_get(spaces, 2)->mappings.items->file, offset, &count)
			    ->function);
	address_spaces_free(spaces);
	binary_free(binary);
	buffer_free(&bytes);
}

/* The sanitizers are the judge, beside the rule that a function holds the address that found it. */
static void test_spoilt_files(void **state)
{
	struct buffer bytes = read_file(LIBRARY);
	struct source_place places[INLINED_DEPTH_MAX];
	unsigned found = 0;

	for (u64 round = 0; round < 300; round++) {
		char *copy = memcpy(memory_resize(NULL, bytes.size, 1), bytes.data, bytes.size);
		struct arena arena = { 0 };
		struct function function;
		struct error err;

		/* Headers lie at both ends. */
		for (u64 i = 0; i < 60; i++) {
			u64 random = hash_mix(round, i), at = (random >> 8) % (i % 3 ? 2000 : bytes.size);

			copy[i % 3 == 1 ? bytes.size - 1 - at : at] = (char)random;
		}
		write_file("spoilt", copy, round % 10 ? bytes.size : bytes.size * round / 300);
		free(copy);
		struct binary *binary = binary_open(NULL, "spoilt", &err);

		for (u64 address = 0x3000; binary && address < 0x16000; address += 0x133) {
			if (binary_function_at(binary, address, &function) && ++found)
				assert_in_range(address, function.start, function.end - 1);
			binary_rule_at(binary, address, &arena);
			binary_lines_at(binary, address, places);
		}
		binary_free(binary);
		arena_free(&arena);
	}
	assert_true(found > 1000);
	buffer_free(&bytes);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_only_plain_files_inside_the_root_are_opened),
		cmocka_unit_test(test_demangling),
		cmocka_unit_test(test_kernel_symbols_end_where_they_should),
		cmocka_unit_test(test_a_mapping_covers_older_ones),
		cmocka_unit_test(test_a_file_must_have_the_build_id),
		cmocka_unit_test(test_spoilt_files),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
