/* On arm64: takes a page fault in each kind of instruction, and prints its address and its access. */
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../must.h"

static void *fresh_page(const char *access)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS,
			  -1, 0);

	MUST(page == MAP_FAILED ? -1 : 0);
	printf("%p %s\n", page, access);
	return page;
}

#define TOUCH(access, instruction) \
	__asm__ volatile(".arch armv8.3-a\n" instruction \
			 : \
			 : "r"(fresh_page(access)) \
			 : "x9", "x10", "x11", "v0", "v1", "memory")

static void touch_atomically(void)
{
	TOUCH("write", "ldadd x9, x10, [%0]");
	TOUCH("write", "swpal w9, w10, [%0]");
	TOUCH("write", "casal x9, x10, [%0]");
	TOUCH("write", "caspa x10, x11, x10, x11, [%0]");
	TOUCH("read", "ldapr x9, [%0]");
}

int main(void)
{
	TOUCH("read", "ldrb w9, [%0]");
	TOUCH("read", "ldrsw x9, [%0]");
	TOUCH("read", "ldr q0, [%0]");
	TOUCH("read", "ldp x9, x10, [%0]");
	TOUCH("read", "ld1 {v0.16b}, [%0]");
	TOUCH("read", "ldar x9, [%0]");
	TOUCH("read", "ldaxp x9, x10, [%0]");
	TOUCH("write", "strh wzr, [%0, xzr]");
	TOUCH("write", "str q0, [%0]");
	TOUCH("write", "stp q0, q1, [%0]");
	TOUCH("write", "st1 {v0.16b}, [%0]");
	TOUCH("write", "stlr xzr, [%0]");
	TOUCH("write", "dc zva, %0");
	if (getauxval(AT_HWCAP) & HWCAP_LRCPC)
		touch_atomically();
	/* A page of zeros holds no instruction, so this ends the program. */
	void (*code)(void) = fresh_page("execute");

	MUST(fflush(stdout));
	code();
	return 0;
}
