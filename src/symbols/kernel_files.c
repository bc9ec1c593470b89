#include "symbols/kernel_files.h"

#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "symbols/safe_open.h"

#define NOTES_SZ_MAX 4096

struct kernel_file {
	struct binary *binary;
	bool tried_download;
};

/* Releases `path`. Returns the size, and adds a NUL. */
static size_t read_small_file(char *path, char *bytes, size_t room)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? 0 : read(fd, bytes, room - 1);

	if (fd >= 0)
		close(fd);
	free(path);
	bytes[MAX(size, 0)] = '\0';
	return (size_t)MAX(size, 0);
}

static void read_build_id(const char *module, char id[BUILD_ID_TEXT_SZ])
{
	char notes[NOTES_SZ_MAX];
	char *path = module ? memory_format("/sys/module/%s/notes/.note.gnu.build-id", module)
			    : memory_format("/sys/kernel/notes");

	*id = '\0';
	build_id_in_notes(cursor_over(notes, read_small_file(path, notes, sizeof(notes))), 4, id);
}

/* Releases `path`. */
static struct image *try_path(char *path, const char *build_id)
{
	struct image *image = image_new(safe_open(NULL, path));

	free(path);
	if (image && !strcmp(image->build_id, build_id) && image_has_dwarf(image))
		return image;
	image_free(image);
	return NULL;
}

static struct image *find_kernel(const char *release, const char *build_id)
{
	static const char *const places[] = {
		"/usr/lib/debug/boot/vmlinux-%s",
		"/usr/lib/debug/lib/modules/%s/vmlinux",
		"/lib/modules/%s/build/vmlinux",
		"/boot/vmlinux-%s",
	};
	struct image *image = NULL;

	for (size_t i = 0; i < COUNT_OF(places) && !image; i++)
		image = try_path(memory_format(places[i], release), build_id);
	return image;
}

/* A module's file may have dashes where its name has underscores. The first file of a name counts. */
static void list_modules(struct kernel_files *files, const char *release)
{
	char *roots[] = { memory_format("/usr/lib/debug/lib/modules/%s", release),
			  memory_format("/lib/modules/%s", release), NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);

	files->has_module_paths = true;
	for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
		const char *suffix = strstr(entry->fts_name, ".ko");

		if (!suffix || (suffix[3] && strcmp(suffix, ".ko.debug") != 0))
			continue;
		char *name = arena_copy(&files->paths, entry->fts_name, (size_t)(suffix - entry->fts_name));

		for (char *dash = name; (dash = strchr(dash, '-'));)
			*dash = '_';
		if (!map_get(&files->module_paths, hash_text(0, name)))
			map_put(&files->module_paths, hash_text(0, name),
				arena_copy(&files->paths, entry->fts_path, entry->fts_pathlen));
	}
	if (walk)
		fts_close(walk);
	free(roots[0]);
	free(roots[1]);
}

static struct image *find_installed(struct kernel_files *files, const char *module, const char *id)
{
	struct image *image =
		try_path(memory_format("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2), id);
	struct utsname system;

	if (image || uname(&system))
		return image;
	if (!module)
		return find_kernel(system.release, id);
	if (!files->has_module_paths)
		list_modules(files, system.release);
	const char *path = map_get(&files->module_paths, hash_text(0, module));

	return path ? try_path(memory_format("%s", path), id) : NULL;
}

/* The sections of a module's initialization are freed once that is over, and stay unplaced. */
static void place_module(struct image *image, const char *module)
{
	GElf_Shdr header;
	char text[32];

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		const char *name = gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC)
					   ? image_text(image, image->header.e_shstrndx, header.sh_name)
					   : NULL;

		if (name && !strchr(name, '/') && strncmp(name, ".init", strlen(".init")) != 0 &&
		    read_small_file(memory_format("/sys/module/%s/sections/%s", module, name), text,
				    sizeof(text)))
			image_place_section(image, section, strtoull(text, NULL, 16));
	}
}

struct binary *kernel_files_get(struct kernel_files *files, const char *module, bool may_download)
{
	struct kernel_file *file = map_get(&files->by_module, hash_text(0, module));
	const char *name = module ? module : "the kernel";
	struct image *image = NULL;
	char id[BUILD_ID_TEXT_SZ];
	bool is_pending;

	if (file && (file->binary || file->tried_download || !may_download))
		return file->binary;
	read_build_id(module, id);
	if (!file) {
		map_put(&files->by_module, hash_text(0, module), file = NEW(struct kernel_file));
		image = *id ? find_installed(files, module, id) : NULL;
	}
	if (!image && may_download)
		image = downloads_get(id, name, WAIT_FULLY, &is_pending);
	file->tried_download = may_download;
	if (image && module)
		place_module(image, module);
	file->binary = binary_new(image, NULL, name);
	return file->binary;
}

static void free_file(void *file)
{
	binary_free(((struct kernel_file *)file)->binary);
	free(file);
}

void kernel_files_release(struct kernel_files *files)
{
	map_free(&files->by_module, free_file);
	map_free(&files->module_paths, NULL);
	arena_free(&files->paths);
}
