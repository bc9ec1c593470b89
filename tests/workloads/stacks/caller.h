/* Machine code for a function that makes a frame and calls its argument. */
#pragma once

#include <string.h>

#ifdef __aarch64__
/* stp x29, x30, [sp, #-16]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #16; ret */
static const unsigned caller_code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 };
#else
/* push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret */
static const char caller_code[] = "\x55\x48\x89\xe5\xff\xd7\x5d\xc3";
#endif

typedef void caller_fn(void (*callee)(void));

static inline caller_fn *caller_put(void *page)
{
	memcpy(page, caller_code, sizeof(caller_code));
	__builtin___clear_cache(page, (char *)page + sizeof(caller_code));
	return (caller_fn *)page;
}
