#include "probe/lookup.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "symbols/safe_open.h"

#define CACHE_PATH "/etc/ld.so.cache"
#define CACHE_MAGIC "glibc-ld.so.cache1.1"
#define CACHE_SZ_MAX ((size_t)4 << 20)
#define CACHE_HEADER_SZ 48
#define DEFAULT_PROGRAMS "/usr/local/bin:/usr/bin:/bin"

bool lookup_name_fits(const char *name, const char *base)
{
	size_t size = strlen(name);
	const char *rest = base + size;

	if (strncmp(base, name, size) != 0)
		return false;
	if (*rest == '-' && isdigit((u8)rest[1]) && strstr(rest, ".so"))
		rest = strstr(rest, ".so");
	return !*rest || !strcmp(rest, ".so") || !strncmp(rest, ".so.", 4) ||
	       (*rest == '.' && isdigit((u8)rest[1]));
}

/* libc.so is a linker's script, and a program in $PATH may be a shell's. */
static bool is_elf(const struct lookup *lookup, const char *path)
{
	struct image *image = image_new(safe_open(lookup->root, path));
	bool found = image;

	image_free(image);
	return found;
}

static char *expand_origin(const struct lookup *lookup, const char *directory, int size)
{
	static const char *const spellings[] = { "$ORIGIN", "${ORIGIN}" };
	const char *slash = lookup->program_path ? strrchr(lookup->program_path, '/') : NULL;

	for (size_t i = 0; slash && i < COUNT_OF(spellings); i++) {
		int skipped = (int)strlen(spellings[i]);

		if (!strncmp(directory, spellings[i], (size_t)skipped))
			return memory_format("%.*s%.*s", (int)(slash - lookup->program_path),
					     lookup->program_path, size - skipped, directory + skipped);
	}
	return size ? memory_format("%.*s", size, directory) : memory_format(".");
}

static char *search_directory(const struct lookup *lookup, const char *directory, const char *name,
			      bool versioned)
{
	char *path = memory_format("%s/%s", directory, name);

	if (is_elf(lookup, path))
		return path;
	free(path);
	int located = versioned ? safe_locate(lookup->root, directory) : -1;
	DIR *listing = located < 0 ? NULL : fdopendir(openat(located, ".", O_DIRECTORY | O_CLOEXEC));

	path = NULL;
	for (const struct dirent *entry; !path && listing && (entry = readdir(listing));)
		if (strstr(entry->d_name, ".so") && lookup_name_fits(name, entry->d_name))
			path = search_directory(lookup, directory, entry->d_name, false);
	if (listing)
		closedir(listing);
	if (located >= 0)
		close(located);
	return path;
}

static char *search_directories(const struct lookup *lookup, const char *directories, const char *name,
				bool versioned)
{
	char *path = NULL;

	for (const char *at = directories, *end = ":"; directories && *directories && *end && !path;
	     at = end + 1) {
		end = strchrnul(at, ':');
		char *directory = expand_origin(lookup, at, (int)(end - at));

		path = search_directory(lookup, directory, name, versioned);
		free(directory);
	}
	return path;
}

static const char *text_at(struct cursor bytes, u64 offset)
{
	cursor_take(&bytes, offset);
	return memchr(bytes.at, '\0', cursor_left(&bytes)) ? (const char *)bytes.at : NULL;
}

static char *search_cache(const struct lookup *lookup, const char *name)
{
	int fd = safe_open(lookup->root, CACHE_PATH);
	char *bytes = memory_resize(NULL, CACHE_SZ_MAX, 1), *path = NULL;
	ssize_t size = fd < 0 ? 0 : read(fd, bytes, CACHE_SZ_MAX);
	/* Before glibc 2.32 a table in an older format comes first. */
	const char *start = size > 0 ? memmem(bytes, (size_t)size, CACHE_MAGIC, strlen(CACHE_MAGIC)) : NULL;
	struct cursor whole = cursor_over(start, start ? (size_t)(bytes + size - start) : 0), cur = whole;
	struct cursor header = cursor_take(&cur, CACHE_HEADER_SZ);

	cursor_take(&header, strlen(CACHE_MAGIC));
	for (u32 count = cursor_u32(&header); count-- && !path && !cursor_overran(&cur);) {
		u32 flags = cursor_u32(&cur);
		const char *key = text_at(whole, cursor_u32(&cur)), *value = text_at(whole, cursor_u32(&cur));

		cursor_u32(&cur);
		bool needs_hardware = cursor_u64(&cur);

		if (flags == ARCH_LOADER_CACHE_FLAGS && !needs_hardware && key && value &&
		    lookup_name_fits(name, key) && is_elf(lookup, value))
			path = memory_format("%s", value);
	}
	if (fd >= 0)
		close(fd);
	free(bytes);
	return path;
}

static const char *dynamic_text(const struct image *image, u64 tag)
{
	struct cursor entries = image ? image_section_bytes(image, ".dynamic") : cursor_over(NULL, 0);

	while (cursor_left(&entries)) {
		u64 its_tag = cursor_u64(&entries), offset = cursor_u64(&entries);

		if (its_tag == tag)
			return text_at(image_section_bytes(image, ".dynstr"), offset);
	}
	return NULL;
}

static char *find_library(const struct lookup *lookup, const char *name)
{
	const char *run_path = dynamic_text(lookup->program, DT_RUNPATH);
	const char *lists[] = { run_path ? NULL : dynamic_text(lookup->program, DT_RPATH),
				lookup->library_path, run_path };
	char *path = NULL;

	for (size_t i = 0; i < COUNT_OF(lists) && !path; i++)
		path = search_directories(lookup, lists[i], name, true);
	path = path ? path : search_cache(lookup, name);
	return path ? path : search_directories(lookup, ARCH_LIBRARY_PATH, name, true);
}

char *lookup_find(const struct lookup *lookup, const char *name)
{
	char *path = search_directories(lookup, lookup->path ? lookup->path : DEFAULT_PROGRAMS, name, false);

	return path ? path : find_library(lookup, name);
}
