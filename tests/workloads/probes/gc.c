/* A library with probes, as a garbage collector has them. It never reads the strings that it names. */
#define _SDT_HAS_SEMAPHORES 1
#include <stddef.h>
#include <sys/sdt.h>

#define SEMAPHORE(name) volatile unsigned short name##_semaphore __attribute__((section(".probes")))
#define TEN(text) text text text text text text text text text text

SEMAPHORE(mmtk_work);
SEMAPHORE(mmtk_text);
SEMAPHORE(mmtk_phase);
SEMAPHORE(other_phase);

/* The kernel maps the pages around one that is touched, so the name is far from all else. */
static const struct {
	char before[256 * 1024 - 200], name[400], after[256 * 1024];
} cold __attribute__((aligned(4096))) = { "", TEN("mmtk::scheduler::gc_work::ScanRoots<VM>/"), "never this" };

const char *gc_name(void)
{
	return cold.name;
}

int gc_is_traced(void)
{
	return mmtk_work_semaphore;
}

void gc_work(void)
{
	if (mmtk_work_semaphore)
		STAP_PROBE2(mmtk, work, (const char *)cold.name, sizeof(cold.name));
}

void gc_text(const char *label, const char *text, long size)
{
	STAP_PROBE3(mmtk, text, label, text, size);
}

void gc_phases(long number)
{
	STAP_PROBE1(mmtk, phase, 1);
	STAP_PROBE1(mmtk, phase, number);
	STAP_PROBE1(mmtk, phase, (unsigned char)(number + 1));
	STAP_PROBE(other, phase);
}
