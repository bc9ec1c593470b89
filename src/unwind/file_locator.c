#include "unwind/file_locator.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "symbols/safe_open.h"

#define FRESH_S 10
#define COPY_SZ_MAX ((off_t)16 << 20)
#define COPIES_SZ_MAX ((u64)256 << 20)

struct kept_file {
	struct file_request file;
	u64 key;
	_Atomic u32 borrowers; /* lowered by the thread that applies changes */
	bool was_asked_for;
};

static void let_go(struct kept_file *kept)
{
	close(kept->file.located_fd);
	free(kept);
}

static void lend(struct kept_file *kept, struct file_request *file)
{
	kept->was_asked_for = true;
	kept->borrowers++;
	*file = kept->file;
	file->borrowers = &kept->borrowers;
}

/* Takes over the file's descriptor, and lends it back. */
static void keep(struct file_locator *self, u64 key, struct file_request *file)
{
	struct kept_file *kept = NEW(struct kept_file);

	kept->file = *file;
	kept->key = key;
	array_push(&self->kept, kept);
	map_put(&self->by_key, key, kept);
	lend(kept, file);
}

static bool has_time(int fd, const struct timespec *written)
{
	struct stat now;

	return !fstat(fd, &now) && !memcmp(&now.st_mtim, written, sizeof(*written));
}

/* Lends the file that is kept, unless that has been written to since. */
static bool reuse(struct file_locator *self, u64 key, struct file_request *file)
{
	struct kept_file *kept = map_get(&self->by_key, key);

	if (!kept || !has_time(kept->file.located_fd, &kept->file.written))
		return false;
	lend(kept, file);
	return true;
}

static bool is_to_be_copied(const struct mapping_change *change, const struct stat *st)
{
	u64 age_s = clock_ns(CLOCK_REALTIME) / NS_PER_S - (u64)st->st_mtim.tv_sec;

	return change->file.device && age_s <= FRESH_S && st->st_size <= COPY_SZ_MAX;
}

/* -1 on failure. The copy has the file's time. */
static int copy_file(int located_fd, const struct stat *st)
{
	int from = safe_reopen(located_fd);

	if (from < 0)
		return -1;
	int to = memfd_create("mapped", MFD_CLOEXEC);
	bool whole = to >= 0 && sendfile(to, from, NULL, (size_t)st->st_size) == st->st_size &&
		     !futimens(to, (struct timespec[]){ st->st_mtim, st->st_mtim }) &&
		     has_time(from, &st->st_mtim);

	close(from);
	if (!whole && to >= 0)
		close(to);
	return whole ? to : -1;
}

/* Once it is let go, its inode's number may pass to another file. So a copy goes by more than that. */
static bool replace_by_copy(struct file_locator *self, u64 key, struct mapping_change *change,
			    const struct stat *st)
{
	struct file_request *file = &change->file;
	int original = file->located_fd;

	key = hash_mix(hash_mix(hash_mix(key, change->generation), st->st_dev), (u64)st->st_size);
	key = hash_bytes(key, &st->st_ctim, sizeof(st->st_ctim));
	if (!reuse(self, key, file)) {
		int copy = self->copied_sz < COPIES_SZ_MAX ? copy_file(original, st) : -1;

		if (copy < 0)
			return false;
		file->located_fd = copy;
		file->copy_id = key;
		file->copy_sz = (u64)st->st_size;
		self->copied_sz += file->copy_sz;
		keep(self, key, file);
	}
	close(original);
	return true;
}

/* There too stat may show another device, but a path in one overlay is one file. */
static bool is_on_overlay(int fd)
{
	struct statfs st;

	return !fstatfs(fd, &st) && st.f_type == OVERLAYFS_SUPER_MAGIC;
}

/* While a file is held, its inode's number cannot pass to another. The address tells the two vDSOs apart. */
void file_locator_locate(struct file_locator *self, struct mapping_change *change)
{
	if (!mapping_change_maps_file(change))
		return;
	u64 place = hash_mix(hash_mix(change->start <= UINT32_MAX, change->file.device), change->file.inode);
	u64 key = hash_text(place, change->path);
	struct stat st;

	if (reuse(self, key, &change->file))
		return;
	mapping_change_locate(change);
	int located_fd = change->file.located_fd;

	if (located_fd < 0 || fstat(located_fd, &st) ||
	    (is_to_be_copied(change, &st) && replace_by_copy(self, key, change, &st)))
		return;
	/* Where stat shows another device, as on btrfs, two files may share a device and inode. */
	if (change->file.device && st.st_dev != change->file.device && !is_on_overlay(located_fd))
		key = hash_mix(key, st.st_dev);
	if (reuse(self, key, &change->file))
		close(located_fd);
	else
		keep(self, key, &change->file);
}

void file_locator_trim(struct file_locator *self)
{
	size_t count = 0;

	for (size_t i = 0; i < self->kept.count; i++) {
		struct kept_file *kept = self->kept.items[i];

		if (kept->was_asked_for || kept->borrowers) {
			kept->was_asked_for = false;
			self->kept.items[count++] = kept;
			continue;
		}
		if (map_get(&self->by_key, kept->key) == kept)
			map_remove(&self->by_key, kept->key);
		let_go(kept);
	}
	self->kept.count = count;
}

void file_locator_free(struct file_locator *self)
{
	for (size_t i = 0; i < self->kept.count; i++)
		let_go(self->kept.items[i]);
	free(self->kept.items);
	map_free(&self->by_key, NULL);
}
