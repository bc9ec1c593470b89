/* Other code at the addresses of pt-subject. */
#include <sys/syscall.h>

static volatile long sink;

static __attribute__((noinline)) void second_syscall(long number)
{
	__asm__ volatile("syscall" : "+a"(number) : "D"(0) : "rcx", "r11", "memory");
}

static __attribute__((noinline)) void second_walk(long depth)
{
	for (long i = 0; i < depth; i++)
		second_walk(i);
	if (depth == 3)
		second_syscall(SYS_getppid);
	sink = depth;
}

void _start(void)
{
	second_walk(7);
	second_syscall(SYS_exit_group);
	__builtin_trap();
}
