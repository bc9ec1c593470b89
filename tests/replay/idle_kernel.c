/*
 * For a replay: every request of the kernel succeeds and does nothing, so it needs no privilege and no
 * target.
 */
#include <fcntl.h>

#include "base/base.h"
#include "dump.h"

/* The linker matches names alone, and a caller's arguments do no harm. */
#define GIVES(name, result) \
	long WRAP(name)(void) \
	{ \
		return result; \
	}

GIVES(bpf_map__reuse_fd, 0)
GIVES(bpf_map_create, -1)
GIVES(bpf_map_get_next_key, -1)
GIVES(bpf_map_update_elem, 0)
GIVES(bpf_prog_test_run_opts, 0)
GIVES(cpu_events_open, 0)
GIVES(drain_start, 0)
GIVES(kernel_info_can_attach, true)
GIVES(hooks_may_be_preempted, false)
GIVES(links_add_uprobes, 0)
GIVES(links_can_batch, false)
GIVES(loader_attach, 0)
GIVES(loader_check_kernel, 0)
GIVES(loader_check_privilege, 0)
GIVES(loader_iterate, 0)
GIVES(loader_load, 0)
GIVES(loader_misses, 0)
GIVES(mappings_adopt, 0)
GIVES(mappings_poll, 0)
GIVES(mappings_start, 0)
GIVES(process_vm_readv, -1)
GIVES(setpriority, 0)
GIVES(stack_collector_attach, 0)
GIVES(stack_collector_find_blocked, 0)
GIVES(stop_signals_init, 0)
GIVES(target_pids, 0)
GIVES(target_request_read, 0)

/* A map that is mapped reads as zeros. */
int WRAP(bpf_map__fd)(void)
{
	static int zeros = -1;

	if (zeros < 0)
		zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
	return zeros;
}
