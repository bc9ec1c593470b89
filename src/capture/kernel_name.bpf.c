/*
 * Names an address of the kernel's. The kernel knows its modules as they are now, and answers sooner than
 * /proc/kallsyms can be read.
 *
 * Context: ktape runs it, from one thread.
 */
#include "bpf/kernel.bpf.h"

#define KERNEL_NAME_SZ 512

char LICENSE[] SEC("license") = "Dual MIT/GPL";
char name[KERNEL_NAME_SZ];

/* The context is read as plain words, so that loading this does not need the kernel's BTF. */
SEC("raw_tp")
int name_address(__u64 *args)
{
	static const char format[] = "%pS";
	__u64 address = args[0];

	bpf_snprintf(name, sizeof(name), format, &address, sizeof(address));
	return 0;
}
