#pragma once

/* A call of the i386 ABI from 64-bit code. */
static inline long int80(long number, long first, long second, long third, long fourth, long fifth)
{
	__asm__ volatile("int $0x80"
			 : "+a"(number)
			 : "b"(first), "c"(second), "d"(third), "S"(fourth), "D"(fifth)
			 : "memory", "r8", "r9", "r10", "r11");
	return number;
}
