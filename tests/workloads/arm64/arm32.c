/*
 * A program for 32-bit Arm, with no C library.
 *
 *   arm32         makes calls whose registers differ from those of other ABIs, and then runs /bin/true
 *   arm32 every   asks for each number, as every_call does, behind the filter that it has inherited from that
 */
#include "../every_call.h"

enum {
	EXIT = 1,
	WRITE = 4,
	EXECVE = 11,
	LLSEEK = 140,
	PWRITE64 = 181,
	FTRUNCATE64 = 194,
	FSTAT64 = 197,
	ARM_FADVISE64_64 = 270,
	OPENAT = 322,
	PREADV = 361,
	SET_TLS = 0xf0005,
	AT_FDCWD = -100,
	O_RDWR = 02,
	O_CREAT = 0100,
	O_LARGEFILE = 0400000,
	POSIX_FADV_RANDOM = 1,
};

struct call {
	long number, args[6];
};

long call(const struct call *request);
__asm__(".arm\n"
	".global _start\n"
	"_start: mov r0, sp\n"
	"	b start\n"
	".type call, %function\n"
	"call: push {r4, r5, r7, lr}\n"
	"	ldr r7, [r0], #4\n"
	"	ldm r0, {r0-r5}\n"
	"	svc #0\n"
	"	pop {r4, r5, r7, pc}\n");

#define CALL(call_number, ...) call(&(struct call){ call_number, { __VA_ARGS__ } })

static char room[128];
static long vector[] = { (long)room, 2 };
static const char *argv[] = { "true", 0 };

/* Each offset is 4 GiB and 7 bytes. */
static void use_file(void)
{
	long fd = CALL(OPENAT, AT_FDCWD, (long)"file", O_RDWR | O_CREAT | O_LARGEFILE, 0600, 0, 0);

	CALL(OPENAT, AT_FDCWD, (long)"missing", 0, 0, 0, 0);
	CALL(WRITE, fd, (long)"hello", 5, 0, 0, 0);
	CALL(PWRITE64, fd, (long)"far", 3, -1, 7, 1);
	CALL(PREADV, fd, (long)vector, 1, 7, 1, -1);
	CALL(LLSEEK, fd, 1, 7, (long)room, 0, -1);
	CALL(ARM_FADVISE64_64, fd, POSIX_FADV_RANDOM, 7, 1, 9, 0);
	CALL(FTRUNCATE64, fd, -1, 7, 1, -1, -1);
	CALL(FSTAT64, fd, (long)room, 0, 0, 0, 0);
	CALL(SET_TLS, 0x1234, 0, 0, 0, 0, 0);
}

void start(const long *stack)
{
	long argc = stack[0];

	if (argc == 1) {
		use_file();
		CALL(EXECVE, (long)"/bin/true", (long)argv, 0, 0, 0, 0);
	}
	for (long number = 0; argc > 1 && number < NUMBERS; number++)
		CALL(number, 0, 0, 0, 0, MARK, 0);
	CALL(EXIT, argc == 1, 0, 0, 0, 0, 0);
}
