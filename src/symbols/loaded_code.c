#include "symbols/loaded_code.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/proc.h"
#include "symbols/safe_open.h"

#define COMPARED_SZ 4096
#define COMPARED_SZ_MIN 32
/* Segments that are aligned for huge pages leave holes between them. */
#define GAP_SZ_MAX ((u64)4 << 20)

struct region {
	u64 start, end, offset, device, inode;
	const char *path;
	bool is_executable;
};

struct regions {
	ARRAY(struct region) list;
	struct arena paths;
};

/* Each line is START-END MODE OFFSET MAJOR:MINOR INODE PATH. */
static void read_regions(s32 pid, struct regions *regions)
{
	FILE *maps = fopen(proc_path(pid, "maps").text, "re");
	char *line = NULL, *at;
	size_t room = 0;

	while (maps && getline(&line, &room, maps) > 0) {
		struct region region = { .start = strtoull(line, &at, 16) };

		region.end = strtoull(at + 1, &at, 16);
		if (strlen(at) < sizeof(" rwxp 0 0:0 0"))
			continue;
		region.is_executable = at[3] == 'x';
		region.offset = strtoull(at + 5, &at, 16);
		u64 major = strtoull(at, &at, 16), minor = strtoull(at + 1, &at, 16);

		region.device = makedev(major, minor);
		region.inode = strtoull(at, &at, 10);
		at += strspn(at, " ");
		region.path = arena_copy(&regions->paths, at, strcspn(at, "\n"));
		array_push(&regions->list, region);
	}
	if (maps)
		(void)fclose(maps);
	free(line);
}

static void free_regions(struct regions *regions)
{
	free(regions->list.items);
	arena_free(&regions->paths);
}

static u64 page_of(u64 number)
{
	return number - number % (u64)getpagesize();
}

/* The bias, if the region is a part of that segment. */
static bool bias_by(const struct region *region, const GElf_Phdr *segment, u64 *bias)
{
	*bias = region->start - (segment->p_vaddr - segment->p_offset + region->offset);
	return region->offset >= page_of(segment->p_offset) &&
	       region->offset < segment->p_offset + segment->p_filesz &&
	       region->is_executable == !!(segment->p_flags & PF_X);
}

bool loaded_code_bias(s32 pid, const struct image *image, u64 *bias)
{
	struct regions regions = { 0 };
	bool found = false;

	read_regions(pid, &regions);
	for (size_t i = 0; i < regions.list.count && !found; i++) {
		const struct region *region = &regions.list.items[i];

		for (size_t n = 0; region->is_executable && region->inode == image->st.st_ino &&
				   n < image->segments.count && !found;
		     n++)
			found = bias_by(region, &image->segments.items[n], bias);
	}
	free_regions(&regions);
	return found;
}

bool loaded_code_matches(const u8 *loaded, const u8 *original, size_t size)
{
	const u32 breakpoint = ARCH_BREAKPOINT;
	size_t changed_sz = 0;

	for (size_t at = 0; at < size; at += ARCH_BREAKPOINT_SZ) {
		size_t unit_sz = MIN(size - at, ARCH_BREAKPOINT_SZ);

		if (!memcmp(loaded + at, original + at, unit_sz))
			continue;
		changed_sz += unit_sz;
		if (memcmp(loaded + at, &breakpoint, unit_sz) != 0 || changed_sz > size / 2)
			return false;
	}
	return true;
}

bool loaded_code_is_copy(s32 pid, u64 address, const struct image *image, u64 offset)
{
	u8 loaded[COMPARED_SZ], original[COMPARED_SZ];
	size_t size = image_read(image, offset, original, sizeof(original));
	struct iovec to = { .iov_base = loaded, .iov_len = size },
		     from = { .iov_base = (void *)address, .iov_len = size };
	ssize_t got = process_vm_readv(pid, &to, 1, &from, 1, 0);

	/* Fresh memory would pass for a stretch of zeros in the file. */
	return got >= COMPARED_SZ_MIN && memcmp(original, original + 1, (size_t)got - 1) != 0 &&
	       loaded_code_matches(loaded, original, (size_t)got);
}

static bool is_anonymous(const struct region *region)
{
	static const char *const stand_ins[] = { "/anon_hugepage", "/dev/zero", "/memfd:" };

	for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
		if (!strncmp(region->path, stand_ins[i], strlen(stand_ins[i])))
			return true;
	/* libhugetlbfs keeps its copy in a file without a name. */
	return !*region->path || !strncmp(region->path, "[anon", strlen("[anon")) ||
	       strstr(region->path, "/libhugetlbfs.tmp.");
}

static bool fill_in(s32 pid, const struct region *region, u64 bias, struct copied_code *copy)
{
	for (size_t i = 0; i < copy->image->segments.count; i++) {
		const GElf_Phdr *code = &copy->image->segments.items[i];

		copy->start = MAX(region->start, page_of(bias + code->p_vaddr));
		copy->end = MIN(region->end, bias + code->p_vaddr + code->p_filesz);
		copy->offset = copy->start - (bias + code->p_vaddr - code->p_offset);
		if ((code->p_flags & PF_X) && copy->start < copy->end &&
		    loaded_code_is_copy(pid, copy->start, copy->image, copy->offset))
			return true;
	}
	return false;
}

/* Reports `region` if it is a copy from the file of which `neighbour` maps a part. */
static bool try_neighbour(s32 pid, const struct region *region, const struct region *neighbour,
			  copied_code_fn *found, void *context)
{
	u64 gap_sz = neighbour < region ? region->start - neighbour->end : neighbour->start - region->end,
	    bias;

	if (!neighbour->inode || is_anonymous(neighbour) || gap_sz > GAP_SZ_MAX)
		return false;
	struct proc_path link =
		proc_path(pid, "map_files/%" PRIx64 "-%" PRIx64, neighbour->start, neighbour->end);
	struct image *image = image_new(safe_open(NULL, link.text));
	struct copied_code copy = { .image = image,
				    .path = neighbour->path,
				    .device = neighbour->device,
				    .inode = neighbour->inode };
	bool is_copy = false;

	for (size_t i = 0; image && i < image->segments.count && !is_copy; i++)
		is_copy = bias_by(neighbour, &image->segments.items[i], &bias) &&
			  fill_in(pid, region, bias, &copy);
	if (is_copy)
		found(context, &copy);
	image_free(image);
	return is_copy;
}

void loaded_code_find_copies(s32 pid, copied_code_fn *found, void *context)
{
	struct regions regions = { 0 };

	read_regions(pid, &regions);
	for (size_t i = 0; i < regions.list.count; i++) {
		const struct region *region = &regions.list.items[i];

		if (region->is_executable && is_anonymous(region) &&
		    !(i && try_neighbour(pid, region, region - 1, found, context)) &&
		    i + 1 < regions.list.count)
			try_neighbour(pid, region, region + 1, found, context);
	}
	free_regions(&regions);
}
