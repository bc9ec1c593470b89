/* What the fuzz targets share. fuzzing.py says how to add one. */
#pragma once

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/base.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);
size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned seed);

/* For what must hold of any input. libFuzzer prints the stack, which has the line only if this is a call. */
static __attribute__((noinline, unused)) void fuzz_require(bool condition)
{
	if (!condition)
		abort();
}

/* The bytes as a nameless file, which the caller closes. */
static inline int fuzz_file(const void *bytes, size_t size)
{
	int fd = memfd_create("input", MFD_CLOEXEC);

	fuzz_require(fd >= 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
	return fd;
}

/* The bytes up to the first NUL, in a block of just that size, which the caller frees. */
static inline char *fuzz_text(const u8 *data, size_t size)
{
	return memory_format("%.*s", (int)size, (const char *)data);
}
