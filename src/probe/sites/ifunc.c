#include "probe/sites/ifunc.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/proc.h"
#include "probe/convention.h"
#include "probe/flow.h"
#include "symbols/got.h"
#include "symbols/loaded_code.h"

#define VDSO_PREFIX_SZ_MAX 16

static void add_version(struct ifunc_versions *versions, u64 address)
{
	for (size_t i = 0; i < versions->count; i++)
		if (versions->addresses[i] == address)
			return;
	if (versions->count < IFUNC_VERSIONS_MAX)
		versions->addresses[versions->count++] = address;
}

static bool starts_function(struct binary *binary, u64 address)
{
	struct function function;

	return binary_function_at(binary, address, &function) && function.start == address;
}

static bool add_picked(s32 pid, struct binary *binary, u64 slot, struct ifunc_versions *versions)
{
	int fd = open(proc_path(pid, "mem").text, O_RDONLY | O_CLOEXEC);
	u64 bias, picked;
	bool is_known = fd >= 0 && loaded_code_bias(pid, binary_image(binary), &bias) &&
			pread(fd, &picked, sizeof(picked), (off_t)(bias + slot)) == sizeof(picked) &&
			starts_function(binary, picked - bias);

	if (is_known)
		add_version(versions, picked - bias);
	if (fd >= 0)
		close(fd);
	return is_known;
}

static bool names_vdso(const struct image *image, u64 address)
{
	char text[VDSO_PREFIX_SZ_MAX];
	size_t size = strlen(convention.vdso_prefix);
	u64 offset;

	return image_offset_of(image, address, &offset) &&
	       image_read(image, offset, text, sizeof(text)) >= size &&
	       !memcmp(text, convention.vdso_prefix, size);
}

static const char *add_named(struct binary *binary, u64 resolver, struct ifunc_versions *versions)
{
	const char *problem = NULL;
	struct function function;
	struct flow flow = { 0 };

	if (binary_function_at(binary, resolver, &function))
		flow_add(&flow, binary_image(binary), function.start, function.end);
	for (size_t i = 0; i < flow.steps.count; i++) {
		u64 address = flow.steps.items[i].referenced;

		if (address && starts_function(binary, address))
			add_version(versions, address);
		else if (names_vdso(binary_image(binary), address))
			problem = "it is an IFUNC that picks the kernel's vDSO, which takes no probes; probe "
				  "a caller";
	}
	free(flow.steps.items);
	if (!problem && !versions->count)
		return "it is an IFUNC whose resolver does not name its versions; probe one by its own name";
	return problem;
}

const char *ifunc_find(const struct probed_files *files, struct probed_file *file, u64 resolver,
		       struct ifunc_versions *versions)
{
	u64 slot = files->command || files->ours_too
			   ? 0
			   : got_slot_of_resolver(binary_image(file->binary), resolver);
	bool all_have_picked = slot && files->pid_count;

	versions->count = 0;
	for (size_t i = 0; i < files->pid_count && all_have_picked; i++)
		all_have_picked = add_picked(files->pids[i], file->binary, slot, versions);
	return all_have_picked ? NULL : add_named(file->binary, resolver, versions);
}
