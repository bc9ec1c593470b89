/*
 * Nothing here asks /proc about a process, which may have ended, moved or run another program since its
 * sample. The record names its cgroup and an address in its program, as they were.
 */
#include "sources/stack/origins.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"

#define FILEID_KERNFS 0xfe
#define HASHED_SZ 4096
#define HTLHASH_SZ 16
#define FORGET_EVERY_NS (60 * NS_PER_S)
#define HEX_DIGITS "0123456789abcdef"

struct origin_finder {
	struct origins origins;
	const struct address_spaces *spaces;
	u64 cgroup_id, code_end;
	int cgroups_fd;
	struct map answers; /* "" for none */
	struct arena arena;
	struct buffer text;
	u64 forgot_ns;
};

/* Keeps `self->text` as the answer. */
static const char *keep(struct origin_finder *self, u64 key)
{
	char *answer = arena_copy(&self->arena, buffer_text(&self->text), self->text.size);

	map_put(&self->answers, key, answer);
	self->text.size = 0;
	return answer;
}

static const char *unless_empty(const char *text)
{
	return *text ? text : NULL;
}

/* Takes ID, RUNTIME-ID.scope and SLICE:RUNTIME:ID with 64 hex digits, and the TASK-NUMBER of Fargate. */
static bool read_container_id(char *name, struct buffer *id)
{
	size_t size = strlen(name), mark_sz = strlen(".scope");

	if (size > mark_sz && !strcmp(name + size - mark_sz, ".scope"))
		name[size -= mark_sz] = '\0';
	const char *tail = name + size - MIN(size, 64);

	/* conmon watches a container from outside. */
	if (strspn(tail, HEX_DIGITS) == 64 && (tail == name || strchr("-:", tail[-1])) &&
	    !strstr(name, "-conmon-"))
		buffer_add_text(id, tail);
	else if (size > 33 && strspn(name, HEX_DIGITS) == 32 && name[32] == '-' &&
		 !name[33 + strspn(name + 33, "0123456789")])
		buffer_add_text(id, name);
	return id->size;
}

static int open_cgroup(int cgroups_fd, u64 id)
{
	struct file_handle *handle = memory_new(1, sizeof(*handle) + sizeof(id));

	*handle = (struct file_handle){ .handle_bytes = sizeof(id), .handle_type = FILEID_KERNFS };
	memcpy(handle->f_handle, &id, sizeof(id));
	int fd = open_by_handle_at(cgroups_fd, handle, O_PATH | O_CLOEXEC);

	free(handle);
	return fd;
}

static const char *container_of(struct origin_finder *self, u64 cgroup_id)
{
	const char *known = map_get(&self->answers, cgroup_id);
	char link[32], path[PATH_MAX] = "";

	if (known)
		return known;
	int fd = open_cgroup(self->cgroups_fd, cgroup_id);

	(void)snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (fd >= 0 && readlink(link, path, sizeof(path) - 1) > 0)
		for (char *slash; (slash = strrchr(path, '/')) && !read_container_id(slash + 1, &self->text);)
			*slash = '\0';
	if (fd >= 0)
		close(fd);
	return keep(self, cgroup_id);
}

static struct task_origin find_task(struct origins *origins, const struct event *event)
{
	struct origin_finder *self = (struct origin_finder *)origins;
	const struct mapping *program =
		address_space_find(address_spaces_get(self->spaces, event->pid), self->code_end - 1);

	if (event_end(event) > self->forgot_ns + FORGET_EVERY_NS) {
		map_clear(&self->answers);
		arena_reset(&self->arena);
		self->forgot_ns = event_end(event);
	}
	return (struct task_origin){ .executable = program && program->file ? program->file->path : NULL,
				     .container_id = unless_empty(container_of(self, self->cgroup_id)) };
}

static void read_build_id(const char *path, struct buffer *id)
{
	char bytes[4096];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? 0 : read(fd, bytes, sizeof(bytes));
	struct cursor notes = cursor_over(bytes, (size_t)MAX(size, 0));

	while (cursor_left(&notes) && !id->size) {
		u64 name_sz = cursor_u32(&notes), body_sz = cursor_u32(&notes), type = cursor_u32(&notes);
		struct cursor name = cursor_take(&notes, roundup(name_sz, 4));
		struct cursor body = cursor_take(&notes, roundup(body_sz, 4));

		if (!cursor_overran(&notes) && type == NT_GNU_BUILD_ID && name_sz == 4 &&
		    !memcmp(name.at, "GNU", 4))
			buffer_add_hex_bytes(id, body.at, body_sz);
	}
	if (fd >= 0)
		close(fd);
}

/* `file` is "[kernel]" or "[MODULE]". */
static const char *kernel_build_id(struct origin_finder *self, const char *file)
{
	u64 key = hash_text(0, file);
	const char *known = map_get(&self->answers, key);

	if (known)
		return known;
	char *path = memory_format("/sys/module/%.*s/notes/.note.gnu.build-id", (int)strcspn(file + 1, " ]"),
				   file + 1);

	read_build_id(strcmp(file, "[kernel]") ? path : "/sys/kernel/notes", &self->text);
	free(path);
	return keep(self, key);
}

static void hash_image(const struct image *image, struct buffer *text)
{
	u64 size = (u64)image->st.st_size, length = htobe64(size);
	size_t part_sz = MIN(size, HASHED_SZ);
	u8 bytes[2 * HASHED_SZ], digest[SHA256_DIGEST_LENGTH];
	SHA2_CTX state;

	if (image_read(image, 0, bytes, part_sz) != part_sz ||
	    image_read(image, size - part_sz, bytes + part_sz, part_sz) != part_sz ||
	    image_has_changed(image))
		return;
	SHA256Init(&state);
	SHA256Update(&state, bytes, 2 * part_sz);
	SHA256Update(&state, (const u8 *)&length, sizeof(length));
	SHA256Final(digest, &state);
	buffer_add_hex_bytes(text, digest, HTLHASH_SZ);
}

/* NULL unless the process maps just one file that could be the frame's. */
static const struct image *image_of(const struct address_space *space, const struct frame *frame)
{
	const struct image *found = NULL;

	for (size_t i = 0; i < space->mappings.count; i++) {
		struct mapped_file *file = space->mappings.items[i].file;

		if (!file || strcmp(file->path, frame->file) != 0)
			continue;
		const struct image *image = mapped_file_binary(file) ? binary_image(file->binary) : NULL;

		if (!image || (found && found != image))
			return NULL;
		found = image;
	}
	return found && !strcmp(found->build_id, frame->build_id ? frame->build_id : "") ? found : NULL;
}

static struct file_origin find_file(struct origins *origins, const struct event *event,
				    const struct frame *frame)
{
	struct origin_finder *self = (struct origin_finder *)origins;

	if (frame->flags & FRAME_KERNEL)
		return (struct file_origin){ .gnu = unless_empty(kernel_build_id(self, frame->file)) };
	const struct image *image = image_of(address_spaces_get(self->spaces, event->pid), frame);

	if (!image)
		return (struct file_origin){ .gnu = frame->build_id };
	u64 key = hash_bytes(hash_mix(hash_mix(0, image->st.st_dev), image->st.st_ino), &image->st.st_ctim,
			     sizeof(image->st.st_ctim));
	const char *hash = map_get(&self->answers, key);

	if (!hash) {
		hash_image(image, &self->text);
		hash = keep(self, key);
	}
	struct file_origin origin = { .gnu = frame->build_id, .htlhash = unless_empty(hash) };

	for (size_t i = 0; i < image->segments.count; i++) {
		const GElf_Phdr *segment = &image->segments.items[i];

		if (frame->offset - segment->p_offset < segment->p_filesz) {
			origin.start = segment->p_vaddr;
			origin.end = segment->p_vaddr + segment->p_filesz;
			origin.offset = segment->p_offset;
		}
	}
	return origin;
}

static int open_cgroups(struct note_sink *notes)
{
	static const char *const roots[] = { "/sys/fs/cgroup", "/sys/fs/cgroup/unified" };
	struct statfs st;
	struct stat root;

	for (size_t i = 0; i < COUNT_OF(roots); i++) {
		if (statfs(roots[i], &st) || st.f_type != CGROUP2_SUPER_MAGIC || stat(roots[i], &root))
			continue;
		int fd = open(roots[i], O_RDONLY | O_DIRECTORY | O_CLOEXEC),
		    tried = open_cgroup(fd, root.st_ino);

		if (tried < 0)
			note_add(notes,
				 "samples will have no container id (%s); give ktape CAP_DAC_READ_SEARCH",
				 strerror(errno));
		else
			close(tried);
		if (root.st_ino != 1)
			note_add(notes,
				 "%s shows only a part of the machine, so samples from elsewhere "
				 "will have no container id; run ktape in the host's cgroup namespace",
				 roots[i]);
		return fd;
	}
	note_add(notes, "samples will have no container id; mount cgroup2 on /sys/fs/cgroup for that");
	return -1;
}

struct origins *origins_new(const struct address_spaces *spaces, struct note_sink *notes)
{
	struct origin_finder *self = NEW(struct origin_finder);

	*self = (struct origin_finder){
		.origins = { .of_task = find_task, .of_file = find_file },
		.spaces = spaces,
		.cgroups_fd = open_cgroups(notes),
	};
	return &self->origins;
}

void origins_set_task(struct origins *origins, u64 cgroup_id, u64 code_end)
{
	struct origin_finder *self = (struct origin_finder *)origins;

	self->cgroup_id = cgroup_id;
	self->code_end = code_end;
}

void origins_free(struct origins *origins)
{
	struct origin_finder *self = (struct origin_finder *)origins;

	if (!self)
		return;
	if (self->cgroups_fd >= 0)
		close(self->cgroups_fd);
	map_free(&self->answers, NULL);
	arena_free(&self->arena);
	buffer_free(&self->text);
	free(self);
}
