#include "bpf/hooks.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/map.h"
#include "perf/event.h"
#include "perf/tracefs.h"

#define HOOK_PREFIX "tracepoint/"
#define BTF_PREFIX "tp_btf/"

static struct map classic_links;
static ARRAY(pthread_t) detachers;

/* The last preempt= on the kernel's command line. */
static bool was_booted_without_preemption(void)
{
	FILE *file = fopen("/proc/cmdline", "re");
	bool without = false;
	char word[32];

	while (file && fscanf(file, "%31s", word) == 1 && strcmp(word, "--") != 0)
		if (!strncmp(word, "preempt=", strlen("preempt=")))
			without = !strcmp(word, "preempt=none") || !strcmp(word, "preempt=voluntary");
	if (file)
		(void)fclose(file);
	return without;
}

/* debugfs has the present mode. Under lockdown it can neither be read nor be used to change that. */
bool hooks_may_be_preempted(void)
{
	struct buffer modes = { 0 };
	struct utsname system;
	struct error ignored;

	uname(&system);
	if (getenv("KTAPE_PREEMPT") || strstr(system.version, "PREEMPT_RT"))
		return true;
	if (!strstr(system.version, "PREEMPT_DYNAMIC"))
		return strstr(system.version, "PREEMPT");
	bool never =
		debugfs_read("sched/preempt", &modes, &ignored)
			? was_booted_without_preemption()
			: strstr(buffer_text(&modes), "(none)") || strstr(buffer_text(&modes), "(voluntary)");

	buffer_free(&modes);
	return !never;
}

static bool is_in_section(const struct bpf_program *program, const char *prefix)
{
	return !strncmp(bpf_program__section_name(program), prefix, strlen(prefix));
}

static bool is_hook(const struct bpf_program *program)
{
	return is_in_section(program, HOOK_PREFIX);
}

const char *hooks_tracepoint(const struct bpf_program *program)
{
	if (!is_hook(program) && !is_in_section(program, BTF_PREFIX))
		return NULL;
	return strrchr(bpf_program__section_name(program), '/') + 1;
}

static bool is_classic(const struct bpf_program *program)
{
	return bpf_program__type(program) == BPF_PROG_TYPE_TRACEPOINT;
}

int hooks_use_btf(struct bpf_program *program, const char *name)
{
	bpf_program__set_type(program, BPF_PROG_TYPE_TRACING);
	bpf_program__set_expected_attach_type(program, BPF_TRACE_RAW_TP);
	return bpf_program__set_attach_target(program, 0, name) ? -1 : 0;
}

int hooks_use_btf_in(struct bpf_object *object)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object)
	{
		if (bpf_program__autoload(program) && is_classic(program) &&
		    hooks_use_btf(program, hooks_tracepoint(program)))
			return -1;
	}
	return 0;
}

/*
 * The program runs for every task on every CPU, whatever the event is opened on and even while that is off.
 */
struct bpf_link *hooks_attach_classic(const struct bpf_program *program, const char *tracepoint)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
					.size = sizeof(attr),
					.disabled = true };
	struct error ignored;
	u64 id;

	if (tracefs_read_id(tracepoint, &id, &ignored))
		return NULL;
	attr.config = id;
	int fd = perf_event_open(&attr, 0, -1, 0);
	struct bpf_link *link = fd < 0 ? NULL : bpf_program__attach_perf_event(program, fd);
	int error = errno;

	if (link) {
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
		map_put(&classic_links, (uintptr_t)link, link);
	} else if (fd >= 0) {
		close(fd);
	}
	errno = error;
	return link;
}

struct bpf_link *hooks_attach(const struct bpf_program *program)
{
	if (!is_hook(program))
		return bpf_program__attach(program);
	if (is_classic(program))
		return hooks_attach_classic(program,
					    bpf_program__section_name(program) + strlen(HOOK_PREFIX));
	return bpf_program__attach_trace(program);
}

static void *destroy_link(void *link)
{
	bpf_link__destroy(link);
	return NULL;
}

void hooks_detach_aside(struct bpf_link *link)
{
	pthread_t thread;

	if (link && !pthread_create(&thread, NULL, destroy_link, link))
		array_push(&detachers, thread);
	else
		destroy_link(link);
}

void hooks_detach(struct bpf_link *link)
{
	if (map_remove(&classic_links, (uintptr_t)link))
		hooks_detach_aside(link);
	else
		destroy_link(link);
}

void hooks_await_detached(void)
{
	while (detachers.count)
		pthread_join(detachers.items[--detachers.count], NULL);
	map_free(&classic_links, NULL);
}
