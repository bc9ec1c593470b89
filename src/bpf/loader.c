#include "bpf/loader.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bpf/chains.h"
#include "bpf/hooks.h"

#define BTF_PATH "/sys/kernel/btf/vmlinux"

void loader_init(void)
{
	if (!getenv("KTAPE_DEBUG"))
		libbpf_set_print(NULL);
}

int loader_check_btf(struct error *err)
{
	if (access(BTF_PATH, R_OK))
		return error_set(err, "cannot read " BTF_PATH ": mount sysfs, and use a kernel built with "
				      "CONFIG_DEBUG_INFO_BTF");
	return 0;
}

static bool holds(unsigned capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3, .pid = 0 };
	struct __user_cap_data_struct words[2] = { 0 };

	syscall(SYS_capget, &header, words);
	return words[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability);
}

int loader_check_privilege(struct error *err)
{
	if (holds(CAP_SYS_ADMIN) || (holds(CAP_BPF) && holds(CAP_PERFMON)))
		return 0;
	return error_set(err,
			 "BPF needs privilege: run ktape as root (sudo), or with CAP_BPF and CAP_PERFMON");
}

int loader_check_kernel(struct error *err)
{
	if (libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_RAW_TRACEPOINT, NULL) != 1)
		return error_set(
			err, "the kernel refuses BPF: run ktape as the machine's root, not a container's");
	/* This type of map came with Linux 6.1. */
	if (libbpf_probe_bpf_map_type(BPF_MAP_TYPE_USER_RINGBUF, NULL) != 1)
		return error_set(err, "this kernel's BPF is too old: use Linux 6.1 or later");
	return 0;
}

static int explain(int error, const char *verb, const char *what, struct error *err)
{
	const char *remedy = "ktape needs Linux 6.1 or later; KTAPE_DEBUG=1 shows the kernel's reason";

	/* libbpf looks in the modules' BTF for what the kernel's lacks, and gives EINVAL if it may not. */
	if ((error == EPERM || error == EINVAL) && !holds(CAP_SYS_ADMIN))
		remedy = "run ktape as root, or with CAP_SYS_ADMIN too";
	else if (error == EPERM)
		remedy = "run ktape as the machine's root, not a container's, and check for kernel lockdown";
	else if (error == ENOMEM)
		remedy = "give a smaller --buffer-size";
	else if (error == EMFILE)
		remedy = "raise the limit with ulimit -n";
	return error_set(err, "the kernel would not %s the programs for %s (%s): %s", verb, what,
			 strerror(error), remedy);
}

int loader_load(struct bpf_object_skeleton *skeleton, bool classic, const char *what, struct error *err)
{
	if ((!classic && hooks_use_btf_in(*skeleton->obj)) || bpf_object__load_skeleton(skeleton))
		return explain(errno, "load", what, err);
	return 0;
}

/* libbpf would take every hook for a classic program, and look for tracefs only where that is mounted. */
int loader_attach(struct bpf_object_skeleton *skeleton, const char *what, struct error *err)
{
	for (int i = 0; i < skeleton->prog_cnt; i++) {
		struct bpf_program *program = *skeleton->progs[i].prog;

		if (!bpf_program__autoload(program) || !hooks_tracepoint(program))
			continue;
		bpf_program__set_autoattach(program, false);
		if (chains_take(*skeleton->obj, program)
			    ? chains_join(*skeleton->obj, program)
			    : !(*skeleton->progs[i].link = hooks_attach(program)))
			return explain(errno, "attach", what, err);
	}
	return bpf_object__attach_skeleton(skeleton) ? explain(errno, "attach", what, err) : 0;
}

void loader_detach(struct bpf_object_skeleton *skeleton)
{
	chains_leave(*skeleton->obj);
	for (int i = skeleton->prog_cnt; i--;) {
		hooks_detach(*skeleton->progs[i].link);
		*skeleton->progs[i].link = NULL;
	}
}

int loader_share_map(struct bpf_object *object, const char *name, int fd, struct error *err)
{
	struct bpf_map *map = bpf_object__find_map_by_name(object, name);

	if (map && bpf_map__reuse_fd(map, fd))
		return error_set(err, "cannot share the map %s among programs: %s", name, strerror(errno));
	return 0;
}

int loader_iterate_pausing(struct bpf_link *link, void (*pause)(void *context), void *context,
			   struct error *err)
{
	int fd = bpf_iter_create(bpf_link__fd(link));
	ssize_t got = -1;
	char bytes[LOADER_PAUSE_SZ];

	/* The kernel takes a break, with EAGAIN, after each million objects. */
	while (fd >= 0 && (got = read(fd, bytes, sizeof(bytes))) && (got > 0 || errno == EAGAIN))
		if (pause && got == sizeof(bytes))
			pause(context);
	if (got)
		explain(errno, "run", "listing tasks", err);
	if (fd >= 0)
		close(fd);
	return got ? -1 : 0;
}

int loader_iterate(struct bpf_link *link, struct error *err)
{
	return loader_iterate_pausing(link, NULL, NULL, err);
}

u64 loader_misses(const struct bpf_program *program)
{
	struct bpf_prog_info info = { 0 };
	u32 size = sizeof(info);

	if (bpf_program__autoload(program))
		bpf_obj_get_info_by_fd(bpf_program__fd(chains_leader(program)), &info, &size);
	return info.recursion_misses;
}
