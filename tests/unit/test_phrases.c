/* What survives when stacks and commands are shortened. */
#include "output/phrases.h"
#include "output/stack_phrases.h"
#include "scene.h"

#define FRAMES_MAX 12
#define LIBC "/lib/libc.so.6"

static void expect_stack(const char *shown, const struct frame *frames)
{
	const struct frame *pointers[FRAMES_MAX];
	struct stack stack = { .frames = pointers };
	struct buffer text = { 0 };

	for (; frames[stack.depth].function || frames[stack.depth].file; stack.depth++)
		pointers[stack.depth] = &frames[stack.depth];
	phrase_stack(&text, &stack, STACK_FROM_PROGRAM, 4);
	assert_string_equal(buffer_text(&text), shown);
	buffer_free(&text);
}

#define EXPECT_STACK(shown, ...) expect_stack(shown, (const struct frame[]){ __VA_ARGS__, { 0 } })
#define JAVA(name) \
	{ \
		.function = (name), .runtime = "jvm" \
	}

static void standard_libraries_are_passed_over(void **state)
{
	EXPECT_STACK("Queue::pop < serve", { "futex_wait", LIBC }, { "__gthread_mutex_lock" },
		     { "std::mutex::lock" }, { "Queue::pop" }, { "serve" },
		     { "void std::__invoke_impl<void, void (*)()>" }, { "start_thread", LIBC });
	EXPECT_STACK("shop::checkout", { "syscall", LIBC },
		     { "std::sys::sync::mutex::futex::Mutex::lock_contended" }, { "shop::checkout" },
		     { "<core::panic::AssertUnwindSafe<F> as core::ops::FnOnce<()>>::call_once" });
	EXPECT_STACK("example.com/shop.save < main.handle", { "runtime/internal/syscall.Syscall6" },
		     { "internal/poll.(*FD).Fsync" }, { "os.(*File).Sync" }, { "example.com/shop.save" },
		     { "main.handle" }, { "net/http.(*conn).serve" }, { "runtime.goexit" });
	EXPECT_STACK("shop.Cart.save", { "Unsafe_Park", "/jdk/libjvm.so" },
		     JAVA("jdk.internal.misc.Unsafe.park"),
		     JAVA("java.util.concurrent.locks.ReentrantLock.lock"), JAVA("shop.Cart.save"),
		     JAVA("java.lang.Thread.run"));
	EXPECT_STACK("handler", { "futex_wait", LIBC }, { "take_gil", "/usr/lib/libpython3.11.so.1.0" },
		     { .function = "handler", .runtime = "cpython" });
}

static void a_c_function_is_not_taken_for_a_package_of_go(void **state)
{
	EXPECT_STACK("sort.part.0 < main", { "read", LIBC }, { "sort.part.0" }, { "main" });
}

static void a_runtimes_own_thread_shows_its_frames(void **state)
{
	EXPECT_STACK("runtime.usleep < runtime.sysmon", { "do_nanosleep", .flags = FRAME_KERNEL },
		     { "runtime.usleep" }, { "runtime.sysmon" });
}

static void a_long_name_keeps_its_function(void **state)
{
	EXPECT_STACK("and_another_inside::Table<...>::rehash", { "read", LIBC },
		     { "a_rather_long_namespace::and_another_inside::Table<std::basic_string<char, "
		       "std::char_traits<char>>>::rehash" });
}

static void a_long_command_keeps_its_source_file(void **state)
{
	struct buffer text = { 0 };

	phrase_command(&text,
		       "/usr/lib/gcc/cc1 -quiet -I ../src -imultiarch x86_64-linux-gnu -MD obj/parse.d -D "
		       "NAME=1 ../src/parse.c "
		       "-quiet -dumpbase parse.c -mtune=generic -O2 -o /tmp/ccAbCdEf.s",
		       40);
	assert_string_equal(buffer_text(&text), "cc1 ... ../src/parse.c ...");
	buffer_free(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(standard_libraries_are_passed_over),
		cmocka_unit_test(a_c_function_is_not_taken_for_a_package_of_go),
		cmocka_unit_test(a_runtimes_own_thread_shows_its_frames),
		cmocka_unit_test(a_long_name_keeps_its_function),
		cmocka_unit_test(a_long_command_keeps_its_source_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
