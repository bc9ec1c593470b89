#include "sources/pt/held_files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static u64 key_of(const struct file_request *file, const char *path)
{
	return hash_text(hash_mix(hash_mix(0, file->device), file->inode), path);
}

static void free_change(void *item)
{
	struct mapping_change *change = item;

	if (change->file.located_fd >= 0)
		close(change->file.located_fd);
	free(change);
}

void held_files_add_located(struct map *files, struct mapping_change *change)
{
	u64 key = key_of(&change->file, change->path);

	if (change->file.located_fd < 0 || map_get(files, key))
		free_change(change);
	else
		map_put(files, key, change);
}

void held_files_add_record(struct map *files, struct cursor body, u64 monotonic_ns)
{
	struct mapping_change *change = mapping_change_from_record(body, monotonic_ns);

	if (change->file.inode && !map_get(files, key_of(&change->file, change->path)))
		mapping_change_locate(change);
	held_files_add_located(files, change);
}

void held_files_locate(void *files, struct file_request *file)
{
	const struct mapping_change *held = map_get(files, key_of(file, file->path));

	file->is_live = true;
	if (!held)
		return;
	file->located_fd = fcntl(held->file.located_fd, F_DUPFD_CLOEXEC, 0);
	file->written = held->file.written;
}

void held_files_free(struct map *files)
{
	map_free(files, free_change);
}
