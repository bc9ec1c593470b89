#include "library.h"

static __attribute__((noinline)) int library_mix(int sum, int value)
{
	return sum * 31 + value;
}

int library_each(int (*visit)(int), int count)
{
	int sum = 0;

	for (int i = 0; i < count; i++)
		sum = library_mix(sum, visit(i)) & 0xffff;
	return sum;
}
