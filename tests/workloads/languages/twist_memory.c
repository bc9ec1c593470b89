/*
 * Preloaded into ktape, it damages what that reads of another process: in one page out of TWIST_PAGES, some
 * words become others of that page, small or huge numbers, or have a bit flipped. TWIST_SEED chooses how.
 */
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define TWISTS 24
/* The tables that describe a runtime are read first. With those damaged, nothing else would be read. */
#define SPARED_PAGES_MAX 400

static long setting(const char *name)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 10) : 1;
}

static uint64_t twisted(const uint64_t *words, size_t count, uint64_t word)
{
	switch (random() % 5) {
	case 0:
		return words[(size_t)random() % count];
	case 1:
		return (uint64_t)random() % 64;
	case 2:
		return UINT64_MAX >> random() % 64;
	case 3:
		return word + (uint64_t)(random() % 16 - 8) * sizeof(word);
	default:
		return word ^ (uint64_t)1 << random() % 64;
	}
}

ssize_t process_vm_readv(pid_t pid, const struct iovec *to, unsigned long to_count, const struct iovec *from,
			 unsigned long from_count, unsigned long flags)
{
	static long reads, spared;
	ssize_t size = syscall(SYS_process_vm_readv, pid, to, to_count, from, from_count, flags);
	size_t count = size > 0 ? (size_t)size / sizeof(uint64_t) : 0;
	uint64_t *words = to->iov_base;

	if (!reads++) {
		srandom((unsigned)setting("TWIST_SEED"));
		spared = random() % SPARED_PAGES_MAX;
	}
	if (!count || reads < spared || random() % setting("TWIST_PAGES"))
		return size;
	for (int i = 0; i < TWISTS; i++) {
		size_t at = (size_t)random() % count;

		words[at] = twisted(words, count, words[at]);
	}
	return size;
}
