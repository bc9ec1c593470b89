#include "probe/files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/proc.h"
#include "probe/lookup.h"
#include "symbols/safe_open.h"

#define DELETED " (deleted)"

static struct probed_file *already_open(const struct probed_files *files, int fd)
{
	struct stat st;

	for (size_t i = 0; i < files->opened.count && (i || !fstat(fd, &st)); i++) {
		const struct stat *its = &binary_image(files->opened.items[i]->binary)->st;

		if (its->st_dev == st.st_dev && its->st_ino == st.st_ino)
			return files->opened.items[i];
	}
	return NULL;
}

/* Takes over `fd`. Returns an errno, or 0. */
static int add_file(struct probed_files *files, int fd, const char *root, const char *path)
{
	if (fd < 0)
		return errno;
	struct probed_file *file = already_open(files, fd);

	if (file) {
		close(fd);
	} else {
		struct binary *binary = binary_new(image_new(fd), root, path);

		if (!binary || !image_is_native(binary_image(binary))) {
			binary_free(binary);
			return ENOEXEC;
		}
		file = NEW(struct probed_file);
		*file = (struct probed_file){ .binary = binary, .path = memory_format("%s", path) };
		array_push(&files->opened, file);
	}
	for (size_t i = 0; i < files->found.count; i++)
		if (files->found.items[i] == file)
			return 0;
	array_push(&files->found, file);
	return 0;
}

static int add_path(struct probed_files *files, const char *root, const char *path)
{
	return add_file(files, safe_open(root, path), root, path);
}

static bool is_bare(const char *name)
{
	return !strchr(name, '/');
}

/* As the kernel would show it among mappings, even if the file is gone. */
static char *absolute(const char *name)
{
	const char *base = strrchr(name, '/');
	char *directory = memory_format("%.*s/", (int)(base - name), name), *real = realpath(directory, NULL);
	char *path = real ? memory_format("%s%s", real[1] ? real : "", base) : memory_format("%s", name);

	free(directory);
	free(real);
	return path;
}

static bool names_mapping(const char *name, const char *full, const char *mapped)
{
	if (!name)
		return true;
	return full ? !strcmp(mapped, name) || !strcmp(mapped, full)
		    : lookup_name_fits(name, basename(mapped));
}

/* Returns whether there was one. */
static bool add_mapped(struct probed_files *files, s32 pid, const char *root, const char *name)
{
	char *full = name && !is_bare(name) ? absolute(name) : NULL, *line = NULL;
	size_t room = 0;
	bool any = false;
	FILE *maps = fopen(proc_path(pid, "maps").text, "re");

	for (ssize_t size; maps && (size = getline(&line, &room, maps)) > 0;) {
		char *at, *path = strchr(line, '/'), *tail = line + MAX(size - (ssize_t)sizeof(DELETED), 0);
		unsigned long start = strtoul(line, &at, 16), end = strtoul(at + 1, &at, 16);

		line[size - 1] = '\0';
		if (!strcmp(tail, DELETED))
			*tail = '\0';
		if (!path || at[3] != 'x' || !names_mapping(name, full, path))
			continue;
		struct proc_path link = proc_path(pid, "map_files/%lx-%lx", start, end);
		int error = add_file(files, safe_open(NULL, link.text), root, path);

		/* Only root may follow those links; anyone may list the probes of their own process. */
		any |= !error || (error == EPERM && *tail && !add_path(files, root, path));
	}
	if (maps)
		(void)fclose(maps);
	free(line);
	free(full);
	return any;
}

/* To be freed; NULL if it is not set. */
static char *variable_of(s32 pid, const char *assignment)
{
	char *entry = NULL, *value = NULL;
	size_t room = 0;
	FILE *file = fopen(proc_path(pid, "environ").text, "re");

	while (file && !value && getdelim(&entry, &room, '\0', file) > 0)
		if (!strncmp(entry, assignment, strlen(assignment)))
			value = memory_format("%s", entry + strlen(assignment));
	if (file)
		(void)fclose(file);
	free(entry);
	return value;
}

static int add_looked_up(struct probed_files *files, struct lookup lookup, const char *program,
			 const char *name)
{
	struct image *image = program ? image_new(safe_open(NULL, program)) : NULL;

	lookup.program = image;
	char *path = lookup_find(&lookup, name);
	int error = path ? add_path(files, lookup.root, path) : ENOENT;

	image_free(image);
	free(path);
	return error;
}

static void add_looked_up_by(struct probed_files *files, s32 pid, const char *root, const char *name)
{
	char *path = variable_of(pid, "PATH="), *library_path = variable_of(pid, "LD_LIBRARY_PATH=");
	struct proc_path link = proc_path(pid, "exe");
	char program[PATH_MAX] = "";

	(void)!readlink(link.text, program, sizeof(program) - 1);
	add_looked_up(files,
		      (struct lookup){
			      .root = root,
			      .path = path,
			      .library_path = library_path,
			      .program_path = program,
		      },
		      link.text, name);
	free(path);
	free(library_path);
}

static void add_of_process(struct probed_files *files, s32 pid, const char *name)
{
	struct proc_path root = proc_path(pid, "root");
	bool is_mapped = add_mapped(files, pid, root.text, name);

	if (name && *name == '/')
		add_path(files, root.text, name);
	else if (name && is_bare(name) && !is_mapped && !files->ours_too)
		add_looked_up_by(files, pid, root.text, name);
}

static int add_ours(struct probed_files *files, const char *name)
{
	/* The shell leaves a ~ alone in the middle of a word. */
	if (!strncmp(name, "~/", 2) && getenv("HOME")) {
		char *path = memory_format("%s%s", getenv("HOME"), name + 1);
		int error = add_path(files, NULL, path);

		free(path);
		return error;
	}
	if (!is_bare(name))
		return add_path(files, NULL, name);
	if (files->command && !strcmp(name, basename(files->command)))
		return add_path(files, NULL, files->command);
	char *program = files->command ? realpath(files->command, NULL) : NULL;
	struct lookup lookup = {
		.root = NULL,
		.path = getenv("PATH"),
		.library_path = getenv("LD_LIBRARY_PATH"),
		.program_path = program,
	};
	int error = add_looked_up(files, lookup, program, name);

	free(program);
	return error;
}

static int refuse(const char *name, int error, struct error *err)
{
	if (!name)
		return error_usage(err,
				   "name the file that holds the probes, as in usdt:PATH:PROVIDER:NAME or "
				   "uprobe:PATH:FUNC");
	if (error == ENOEXEC)
		return error_usage(
			err, "%s is no " ARCH_NAME " program or library; name the file that holds the probes",
			name);
	if (!is_bare(name))
		return error_usage(err, "cannot read %s: %s; check the path", name, strerror(error));
	if (!access(name, F_OK))
		return error_usage(err, "neither the loader nor the shell would find %s; write ./%s", name,
				   name);
	return error_usage(err, "there is no library or program '%s'; give its path", name);
}

int probed_files_find(struct probed_files *files, const char *name, struct error *err)
{
	int error = 0;

	files->found.count = 0;
	if (files->pid_count && !files->ours_too && (!name || is_bare(name)) && !proc_is_ours())
		return error_set(
			err, "cannot tell which files process %d has mapped; give a path, or " PROC_REMEDY,
			*files->pids);
	for (size_t i = 0; i < files->pid_count; i++)
		add_of_process(files, files->pids[i], name);
	if (!name && files->command)
		error = add_path(files, NULL, name = files->command);
	else if (name && (!files->found.count || files->command || files->ours_too || *name == '.'))
		error = add_ours(files, name);
	if (!files->found.count && !name && files->pid_count)
		return error_set(err, "cannot read what process %d has mapped; run ktape as root",
				 *files->pids);
	return files->found.count ? 0 : refuse(name, error, err);
}

void probed_files_free(struct probed_files *files)
{
	for (size_t i = 0; i < files->opened.count; i++) {
		struct probed_file *file = files->opened.items[i];

		binary_free(file->binary);
		map_free(&file->taken_sites, NULL);
		map_free(&file->taken_functions, NULL);
		free(file->path);
		free(file);
	}
	free(files->opened.items);
	free(files->found.items);
	free(files->pids);
}
