/* Steps through whole programs, and unwinds at every instruction: the loader, the PLT and all prologues. */
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ptrace/registers.h"
#include "unwind/mapping_change.h"
#include "unwind/unwinder.h"

#include <cmocka.h>

#define PAGE_SZ 4096
#define PAGES_MAX 16
/* A loop unwinds the same each time round, and the loader has long ones. */
#define VISITS_MAX 2

struct stepper {
	pid_t pid;
	struct address_spaces *spaces;
	struct unwinder *unwinder;
	struct map visits;
	unsigned checked, in_stubs, cut;
};

static void read_mappings(struct stepper *stepper)
{
	mapping_change_list changes = { 0 };

	mapping_changes_read_process(&changes, stepper->pid, 0);
	for (size_t i = 0; i < changes.count; i++) {
		mapping_change_apply(changes.items[i], stepper->spaces);
		free(changes.items[i]);
	}
	free(changes.items);
}

static const struct stack *unwind_from(struct stepper *stepper, const struct registers *registers)
{
	static char bytes[PAGES_MAX * PAGE_SZ];
	struct iovec to = { .iov_base = bytes, .iov_len = sizeof(bytes) }, from[PAGES_MAX];
	u64 at = registers->values[registers->sp], pc = registers->values[registers->pc];
	/* As perf copies it: nothing below the stack pointer. */
	struct raw_stack raw = { .registers = *registers, .parts = { { .address = at } } };

	for (size_t i = 0; i < PAGES_MAX; at += from[i++].iov_len)
		from[i] = (struct iovec){ .iov_base = (void *)at, .iov_len = PAGE_SZ - at % PAGE_SZ };
	raw.parts[0].bytes =
		cursor_over(bytes, (size_t)process_vm_readv(stepper->pid, &to, 1, from, PAGES_MAX, 0));
	if (!address_space_find(address_spaces_get(stepper->spaces, stepper->pid), pc))
		read_mappings(stepper);
	unwinder_begin(stepper->unwinder);
	bool whole = unwinder_add_raw(stepper->unwinder, stepper->pid, &raw);

	return unwinder_finish(stepper->unwinder, !whole);
}

static void check(struct stepper *stepper, const struct registers *registers)
{
	const struct stack *stack = unwind_from(stepper, registers);
	const struct frame *leaf = stack->frames[0];
	bool whole = !stack->cut;

	stepper->checked++;
	stepper->cut += !whole;
	if (!whole)
		print_message("cut at %s+%#lx, %u deep\n", leaf->file, leaf->offset, stack->depth);
	const char *root = stack->frames[stack->depth - 1]->file;

	assert_true(!whole || strstr(root, "/true") || strstr(root, "/ld-"));
	if (leaf->function && strstr(leaf->function, "@plt")) {
		stepper->in_stubs++;
		assert_true(whole && stack->depth > 1);
	}
}

static void test_every_instruction_of_true(void **state)
{
#ifdef __aarch64__
	/* A step makes an exclusive store fail, so a loop around one would never end. */
	if (!(getauxval(AT_HWCAP) & HWCAP_ATOMICS))
		skip();
#endif
	struct stepper stepper = { .pid = fork(), .spaces = address_spaces_new(NULL) };
	struct registers registers;
	u64 words[ARCH_REGS_WORDS];
	int status;

	if (!stepper.pid) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		execle("/usr/bin/true", "true", "--version", NULL, (char *[]){ NULL });
		_exit(1);
	}
	stepper.unwinder = unwinder_new(stepper.spaces);
	while (waitpid(stepper.pid, &status, 0) == stepper.pid && WIFSTOPPED(status)) {
		assert_true(task_read_registers(stepper.pid, words));
		registers_from_kernel(&registers, words);
		u64 pc = registers.values[registers.pc], visits = map_get_number(&stepper.visits, pc);

		map_put_number(&stepper.visits, pc, visits + 1);
		if (visits < VISITS_MAX)
			check(&stepper, &registers);
		ptrace(PTRACE_SINGLESTEP, stepper.pid, 0, 0);
	}
	assert_int_equal(status, 0);
	assert_true(stepper.checked > 5000 && stepper.in_stubs > 10);
	assert_int_equal(stepper.cut, 0);
	map_free(&stepper.visits, NULL);
	unwinder_free(stepper.unwinder);
	address_spaces_free(stepper.spaces);
}

static void *idle(void *unused)
{
	return unused;
}

/* Its registers are those of its parent in the same call, but for the result and the stack pointer. */
static void test_a_new_thread_has_no_caller(void **state)
{
	struct stepper stepper = { .pid = fork(), .spaces = address_spaces_new(NULL) };
	struct registers registers;
	u64 words[ARCH_REGS_WORDS];
	unsigned long tid;
	pthread_t thread;

	if (!stepper.pid) {
		ptrace(PTRACE_TRACEME, 0, 0, 0);
		_exit(raise(SIGSTOP) || pthread_create(&thread, NULL, idle, NULL));
	}
	stepper.unwinder = unwinder_new(stepper.spaces);
	waitpid(stepper.pid, NULL, 0);
	ptrace(PTRACE_SETOPTIONS, stepper.pid, 0, PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL);
	ptrace(PTRACE_CONT, stepper.pid, 0, 0);
	waitpid(stepper.pid, NULL, 0);
	assert_int_equal(ptrace(PTRACE_GETEVENTMSG, stepper.pid, 0, &tid), 0);
	waitpid((pid_t)tid, NULL, __WALL);
	assert_true(task_read_registers((s32)tid, words));
	registers_from_kernel(&registers, words);
	const struct stack *stack = unwind_from(&stepper, &registers);

	assert_true(stack->depth == 1 && !stack->cut);
	kill(stepper.pid, SIGKILL);
	waitpid((pid_t)tid, NULL, __WALL);
	waitpid(stepper.pid, NULL, 0);
	unwinder_free(stepper.unwinder);
	address_spaces_free(stepper.spaces);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_every_instruction_of_true),
		cmocka_unit_test(test_a_new_thread_has_no_caller),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
