#include "unwind/mapped_files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/proc.h"
#include "symbols/demangle.h"
#include "symbols/safe_open.h"

#define DELETED " (deleted)"
/* Files that nobody maps are kept, since a build runs the same few again and again. */
#define IDLE_FILES_MAX 96
#define IDLE_TRIMS_MAX (5 * NS_PER_S / FILES_TRIM_NS)
#define ROOM_TRIMS (NS_PER_S / FILES_TRIM_NS)
#define SITES_SHARE 8 /* of the limit, and on top of it */
#define SMALL_TABLES_SZ (1 << 20)
#define RESERVED_SHARE 16
#define SITE_SZ (2 * sizeof(struct map_slot)) /* beside what is in the arena */

struct mapped_files {
	char *root;
	struct map by_key;
	ARRAY(struct mapped_file *) idle; /* the longest idle first */
	u64 trim_count, copied_sz;
	ARRAY(struct mapped_file *) opened; /* under a limit: those that have tables, or were refused them */
	u64 tables_sz, tables_sz_max;
	bool has_refused;
	u64 root_mount;
	bool skips_lines;
};

struct site {
	const struct unwind_rule *rule;
	const struct frame *frames;
	u32 frame_count;
	bool has_rule;
};

/* 0 if it is not known. */
static u64 mount_of(int fd, const char *path)
{
	struct statx st;

	return statx(fd, path, AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_MNT_ID, &st) ? 0 : st.stx_mnt_id;
}

struct mapped_files *mapped_files_new(const char *root)
{
	struct mapped_files *files = NEW(struct mapped_files);

	files->root = root ? memory_format("%s", root) : NULL;
	files->root_mount = mount_of(AT_FDCWD, "/");
	return files;
}

void mapped_files_skip_lines(struct mapped_files *files)
{
	files->skips_lines = true;
}

void mapped_files_limit(struct mapped_files *files, u64 tables_sz)
{
	files->tables_sz_max = tables_sz;
}

bool mapped_files_have_refused(const struct mapped_files *files)
{
	return files->has_refused;
}

/* They are read again when they are needed. */
static void drop_tables(struct mapped_files *files, struct mapped_file *file)
{
	for (size_t at = 0; file->opened && at < files->opened.count; at++)
		if (files->opened.items[at] == file)
			files->opened.items[at] = files->opened.items[--files->opened.count];
	files->tables_sz -= file->tables_sz;
	binary_free(file->binary);
	map_free(&file->sites, NULL);
	map_free(&file->names, NULL);
	arena_free(&file->arena);
	file->binary = NULL;
	file->tables_sz = 0;
	file->opened = file->was_refused = false;
}

static void drop_idle(struct mapped_files *files, size_t at)
{
	files->idle.count--;
	memmove(files->idle.items + at, files->idle.items + at + 1,
		(files->idle.count - at) * sizeof(void *));
}

static void close_idle(struct mapped_files *files, size_t at)
{
	struct mapped_file *file = files->idle.items[at];

	drop_idle(files, at);
	files->copied_sz -= file->copy_sz;
	if (map_get(&files->by_key, file->key) == file)
		map_remove(&files->by_key, file->key);
	if (file->located_fd >= 0)
		close(file->located_fd);
	drop_tables(files, file);
	free((char *)file->path);
	free((char *)file->root);
	free((char *)file->build_id);
	free(file);
}

void mapped_files_free(struct mapped_files *files)
{
	while (files->idle.count)
		close_idle(files, 0);
	map_free(&files->by_key, NULL);
	free(files->idle.items);
	free(files->opened.items);
	free(files->root);
	free(files);
}

static bool is_in_nobodys_way(const struct mapped_file *file)
{
	struct stat now;

	return file->is_on_root && !fstat(file->located_fd, &now) && now.st_nlink;
}

/* A file that was refused tries again after a while. What is known of places grows, and goes first. */
static void make_room(struct mapped_files *files)
{
	u64 sites_sz = 0;
	bool is_wanted = false;

	for (size_t at = 0; at < files->opened.count; at++) {
		sites_sz += files->opened.items[at]->arena.total_sz +
			    files->opened.items[at]->sites.count * SITE_SZ;
		is_wanted |= files->opened.items[at]->was_refused;
	}
	for (size_t at = files->opened.count; at--;) {
		struct mapped_file *file = files->opened.items[at];
		bool is_stale = files->trim_count - file->used_at > IDLE_TRIMS_MAX;

		if (file->was_refused || (is_wanted && is_stale)) {
			drop_tables(files, file);
		} else if (sites_sz > files->tables_sz_max / SITES_SHARE) {
			map_free(&file->sites, NULL);
			map_free(&file->names, NULL);
			arena_free(&file->arena);
		}
	}
}

void mapped_files_trim(struct mapped_files *files)
{
	if (files->tables_sz_max && !(files->trim_count % ROOM_TRIMS))
		make_room(files);
	for (size_t at = files->idle.count; at--;) {
		const struct mapped_file *file = files->idle.items[at];
		u64 trims = files->trim_count - file->released_at;

		if (trims > IDLE_TRIMS_MAX || (trims && !is_in_nobodys_way(file)))
			close_idle(files, at);
	}
	files->trim_count++;
}

u64 mapped_files_copied_sz(const struct mapped_files *files)
{
	return files->copied_sz;
}

void mapped_files_release(struct mapped_files *files, struct mapped_file *file)
{
	if (!file || --file->users)
		return;
	file->released_at = files->trim_count;
	array_push(&files->idle, file);
	if (files->idle.count > IDLE_FILES_MAX)
		close_idle(files, 0);
}

/* While we hold it, its inode's number cannot pass to another file. */
static bool is_unchanged(const struct mapped_file *file)
{
	struct stat now;

	return !fstat(file->located_fd, &now) && !memcmp(&now.st_mtim, &file->written, sizeof(file->written));
}

static struct mapped_file *add_file(struct mapped_files *files, const struct file_request *request,
				    size_t path_sz, u64 key, s32 pid)
{
	struct mapped_file *file = NEW(struct mapped_file);

	*file = (struct mapped_file){
		.path = memory_format("%.*s", (int)path_sz, request->path),
		.owner = files,
		.key = key,
		.users = 1,
		.located_fd = request->is_live ? request->located_fd : -1,
		.written = request->written,
		.is_live = request->is_live,
	};
	if (request->borrowers)
		file->located_fd = fcntl(request->located_fd, F_DUPFD_CLOEXEC, 0);
	if (request->is_live)
		file->root = memory_format("%s", proc_path(pid, "root").text);
	else if (files->root)
		file->root = memory_format("%s", files->root);
	if (request->build_id)
		file->build_id = memory_format("%s", request->build_id);
	file->skips_lines = files->skips_lines;
	file->is_on_root = file->located_fd >= 0 && mount_of(file->located_fd, "") == files->root_mount;
	file->copy_sz = request->copy_sz;
	files->copied_sz += file->copy_sz;
	map_put(&files->by_key, key, file);
	return file;
}

struct mapped_file *mapped_files_get(struct mapped_files *files, const struct file_request *request, s32 pid)
{
	size_t path_sz = strlen(request->path), mark_sz = strlen(DELETED);

	if (path_sz > mark_sz && !strcmp(request->path + path_sz - mark_sz, DELETED))
		path_sz -= mark_sz;
	u64 key = hash_bytes(hash_mix(hash_mix(0, request->device), request->inode), request->path, path_sz);

	key = hash_text(hash_mix(key, request->copy_id), request->build_id);
	struct mapped_file *file = map_get(&files->by_key, key);
	bool located = request->is_live && request->located_fd >= 0;

	if (!file || (request->is_live && (file->located_fd < 0 ? located : !is_unchanged(file))))
		return add_file(files, request, path_sz, key, pid);
	if (located && !request->borrowers)
		close(request->located_fd);
	for (size_t at = 0; !file->users && at < files->idle.count; at++)
		if (files->idle.items[at] == file)
			drop_idle(files, at);
	file->users++;
	return file;
}

int vdso_open(void)
{
	const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
	int fd = header ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd >= 0 && write(fd, header, header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr)) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

/* perf pads a short id with zeros, and keeps only 20 bytes of a long one. */
static bool same_build_id(const char *own, const char *wanted)
{
	size_t size = MIN(strlen(own), strlen(wanted));

	return size && !strncmp(own, wanted, size) && !wanted[size + strspn(wanted + size, "0")];
}

static struct image *open_image(const struct mapped_file *file)
{
	if (file->is_live)
		return is_unchanged(file) ? image_new(safe_reopen(file->located_fd)) : NULL;
	bool is_vdso = file->build_id && !strcmp(file->path, "[vdso]");
	struct image *image = image_new(is_vdso ? vdso_open() : safe_open(file->root, file->path));

	if (!image || !file->build_id || same_build_id(image->build_id, file->build_id))
		return image;
	image_free(image);
	return NULL;
}

/* A table of symbols is there twice: as in the file, and sorted. */
static u64 estimate_tables(const struct image *image)
{
	static const char *const names[] = { ".symtab", ".symtab",   ".strtab",	      ".dynsym",   ".dynsym",
					     ".dynstr", ".eh_frame", ".eh_frame_hdr", ".gopclntab" };
	GElf_Shdr header;
	u64 size = 0;

	for (size_t i = 0; i < COUNT_OF(names); i++)
		size += image_section(image, names[i], &header) ? MIN(header.sh_size, SECTION_SZ_MAX) : 0;
	return size;
}

/* A share of the room is kept for small files, such as libc: every stack goes through those. */
static struct image *admit(struct mapped_file *file, struct image *image)
{
	struct mapped_files *files = file->owner;

	if (!files->tables_sz_max || !image)
		return image;
	u64 size = estimate_tables(image),
	    reserve = size > SMALL_TABLES_SZ ? files->tables_sz_max / RESERVED_SHARE : 0;

	array_push(&files->opened, file);
	file->was_refused = files->tables_sz + size + reserve > files->tables_sz_max;
	if (file->was_refused) {
		files->has_refused = true;
		image_free(image);
		return NULL;
	}
	file->tables_sz = size;
	files->tables_sz += size;
	return image;
}

struct binary *mapped_file_binary(struct mapped_file *file)
{
	file->used_at = file->owner->trim_count;
	if (!file->opened)
		file->binary = binary_new(admit(file, open_image(file)), file->root, file->path);
	if (file->binary && file->skips_lines)
		binary_skip_lines(file->binary);
	file->opened = true;
	return file->binary;
}

static struct site *site_at(struct mapped_file *file, u64 offset)
{
	/* What was found without the debug file is worth finding again. */
	if (mapped_file_binary(file) &&
	    binary_download(file->binary, file->is_live ? WAIT_BRIEFLY : WAIT_FULLY))
		map_clear(&file->sites);
	struct site *site = map_get(&file->sites, offset);

	if (!site) {
		site = arena_new(&file->arena, 1, sizeof(*site));
		map_put(&file->sites, offset, site);
	}
	return site;
}

static bool find_address(struct mapped_file *file, u64 offset, u64 *address)
{
	return mapped_file_binary(file) && image_address_of(binary_image(file->binary), offset, address);
}

const struct unwind_rule *mapped_file_rule(struct mapped_file *file, u64 offset)
{
	struct site *site = site_at(file, offset);
	u64 address;

	if (!site->has_rule && find_address(file, offset, &address))
		site->rule = binary_rule_at(file->binary, address, &file->arena);
	site->has_rule = true;
	return site->rule;
}

/* The binary's own strings stay in place, so their addresses serve as keys. */
static const char *function_text(struct mapped_file *file, const char *name)
{
	char *kept = name ? map_get(&file->names, (uintptr_t)name) : NULL;
	struct buffer text = { 0 };

	if (kept || !name)
		return kept;
	demangle(&text, name);
	kept = arena_copy(&file->arena, buffer_text(&text), text.size);
	map_put(&file->names, (uintptr_t)name, kept);
	buffer_free(&text);
	return kept;
}

static const char *source_text(struct mapped_file *file, const struct source_place *place)
{
	if (!place->file || *place->file == '/' || !place->directory || *place->directory != '/')
		return place->file;
	u64 key = hash_mix((uintptr_t)place->file, (uintptr_t)place->directory);
	char *kept = map_get(&file->names, key);

	if (!kept) {
		char *path = memory_format("%s/%s", place->directory, place->file);

		kept = arena_copy(&file->arena, path, strlen(path));
		map_put(&file->names, key, kept);
		free(path);
	}
	return kept;
}

static void name_site(struct mapped_file *file, struct site *site, u64 offset)
{
	struct source_place places[INLINED_DEPTH_MAX];
	struct frame common = { .file = file->path, .offset = offset, .build_id = file->build_id };
	struct function function = { 0 };
	size_t count = 0;
	u64 address;

	if (find_address(file, offset, &address)) {
		const char *build_id = binary_image(file->binary)->build_id;

		common.build_id = *build_id ? build_id : NULL;
		count = binary_lines_at(file->binary, address, places);
		if (binary_function_at(file->binary, address, &function) && !function.name &&
		    !(count && places[count - 1].function))
			common.offset -= address - function.start;
	}
	if (!count)
		places[count++] = (struct source_place){ 0 };
	if (function.name)
		places[count - 1].function = function.name;
	common.runtime = function.runtime;
	struct frame *frames = arena_alloc(&file->arena, count * sizeof(*frames));

	for (size_t i = 0; i < count; i++) {
		frames[i] = common;
		frames[i].function = function_text(file, places[i].function);
		frames[i].source = source_text(file, &places[i]);
		frames[i].line = places[i].line;
		frames[i].flags = i + 1 < count ? FRAME_INLINED : 0;
		frame_seal(&frames[i]);
	}
	site->frames = frames;
	site->frame_count = (u32)count;
}

const struct frame *mapped_file_frames(struct mapped_file *file, u64 offset, size_t *count)
{
	struct site *site = site_at(file, offset);

	if (!site->frames)
		name_site(file, site, offset);
	*count = site->frame_count;
	return site->frames;
}
