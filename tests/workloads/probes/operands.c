/* Fires probes whose arguments are in every kind of place, and prints what each must show. */
#include <stdio.h>
#include <sys/sdt.h>

_Alignas(32) int table[8] = { 10, -11, 12, -13, 14, -15, 16, -17 };
static struct {
	long first;
	short second;
} pair = { -5000000000, -6 };
double ratio = 0.1;
float share = -2.5F;
__thread int own = -77;

#define OPAQUE(value) \
	({ \
		__typeof__(value) opaque_ = (value); \
		__asm__ volatile("" : "+r"(opaque_)::"memory"); \
		opaque_; \
	})

/* The compiler chooses these operands. */
static __attribute__((noinline)) void by_compiler(int *items, long at)
{
	STAP_PROBE8(test, widths, OPAQUE((signed char)-1), OPAQUE((unsigned char)255), OPAQUE((short)-300),
		    OPAQUE((unsigned short)65000), OPAQUE(-70000), OPAQUE(4000000000U), OPAQUE(-5000000000L),
		    OPAQUE(18446744073709551615UL));
	puts("widths -1 255 -300 65000 -70000 4000000000 -5000000000 18446744073709551615");
	STAP_PROBE4(test, constants, -5, 4000000000U, (unsigned char)200, -5000000000L);
	puts("constants -5 4000000000 200 -5000000000");
	STAP_PROBE6(test, memory, items[at + 1], table[at], table[3], pair.first, pair.second, own);
	puts("memory -13 12 -13 -5000000000 -6 -77");
	STAP_PROBE2(test, floats, ratio, share);
	puts("floats 0.1 -2.5");
	STAP_PROBE12(test, twelve, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
	puts("twelve 1 2 3 4 5 6 7 8 9 10 11 12");
}

/* clang-format off */
#ifdef __aarch64__
/* \054 is a comma, at which the macro would part its arguments. */
static __attribute__((noinline)) void by_hand(void)
{
	__asm__ volatile("mov x9, %0\n" STAP_PROBE_ASM(test, registers, -1@x9 1@x9 2@w9 -4@x9 8@w9 8@xzr x9)
			 : : "r"(0x1122334480f0fe8fL) : "x9");
	printf("registers -113 143 65167 -2131689841 2163277455 0 %ld\n", 0x1122334480f0fe8fL);
	__asm__ volatile("mov x9, %0; mov w10, -1; adrp x11, table\n"
			 STAP_PROBE_ASM(test, indexed, -4@[x9\054 w10\054 sxtw 2] -4@[x9\054 -12] -4@[x11\054 :lo12:table+8] -4@[x11\054 :lo12:table+4])
			 : : "r"(&table[4]) : "x9", "x10", "x11", "memory");
	puts("indexed -13 -11 12 -11");
	__asm__ volatile("mov x9, 7\n" STAP_PROBE_ASM(test, unreadable, 8f@d0 -4@x9 -4@[x9\054 :lo12:gone] 8@[x9] -4@9) : : : "x9");
	puts("unreadable None 7 None None 9");
}
#else
static __attribute__((noinline)) void by_hand(void)
{
	__asm__ volatile(STAP_PROBE_ASM(test, registers, -1@%%ah 1@%%ah -1@%%al 2@%%ax -4@%%eax -2@%%rax %%rax)
			 : : "a"(0x1122334480f0fe7fL));
	printf("registers -2 254 127 65151 -2131689857 -385 %ld\n", 0x1122334480f0fe7fL);
	__asm__ volatile(STAP_PROBE_ASM(test, indexed, -4@-4(%%rax,%%rcx,4) -4@(%%rax,%%rcx) -4@8+table(%%rip) -4@table+4(%%rip))
			 : : "a"(table), "c"(4L) : "memory");
	puts("indexed -13 -11 12 -11");
	__asm__ volatile(STAP_PROBE_ASM(test, unreadable, 8f@%%xmm0 -4@%%eax -4@gone(%%rip) 8@(%%rax) -4@$9) : : "a"(7L));
	puts("unreadable None 7 None None 9");
}
#endif
/* clang-format on */

int main(void)
{
	__asm__ volatile("" : : "r"(&pair) : "memory");
	by_compiler(OPAQUE(&table[0]), OPAQUE(2L));
	by_hand();
	return 0;
}
