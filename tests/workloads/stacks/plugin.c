/* A library whose busy function is called NAME. */
#include "burn.h"

#ifndef NAME
#define NAME unnamed
#endif

APART static void NAME(long ms)
{
	burn(ms);
}

void enter(long ms)
{
	NAME(ms);
	NO_TAIL_CALL();
}
