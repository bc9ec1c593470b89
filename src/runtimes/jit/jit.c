#include "runtimes/jit/jit.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/proc.h"
#include "symbols/jit_map.h"
#include "symbols/safe_open.h"

#define NODE_REMEDY "start it with --perf-basic-prof --interpreted-frames-native-stack"
#define START_TIME_FIELD 22
/* A file's times, and a process's, are in ticks. */
#define TICK_SLACK_NS (20 * NS_PER_MS)
/* A large file that is written anew all the time must not keep the recorder from its rings. */
#define LONG_READ_NS (50 * NS_PER_MS)
#define REST_FACTOR 10

static const struct compiler {
	enum runtime_kind kind;
	const char *file; /* a pattern for the name of one that it maps */
	const char *title, *name, *remedy;
} compilers[] = {
	{ RUNTIME_HOTSPOT, "libjvm.so", "Java", "jvm",
	  "start it with -XX:+PreserveFramePointer, and once it is warm run jcmd %d Compiler.perfmap" },
	{ RUNTIME_DOTNET, "libcoreclr.so", ".NET", "dotnet", "start it with DOTNET_PerfMapEnabled=1" },
	{ RUNTIME_V8, "libnode.so*", "Node", "v8js", NODE_REMEDY },
	{ RUNTIME_V8, "node", "Node", "v8js", NODE_REMEDY },
};

enum trouble {
	TROUBLE_NO_FILE,
	TROUBLE_BAD_FILE,
	TROUBLE_FOREIGN_FILE,
};

struct jit {
	s32 pid;
	u32 chosen;
	jit_note_fn *note;
	void *context;
	bool surveyed;
	const struct compiler *compiler; /* NULL for another that writes such files */
	/* These are read once, and serve after the process has ended. */
	int root_fd;
	s32 inner_pid;
	uid_t owner;
	u64 started_wall_ns;
	u64 read_ns; /* stacks from before this need no new look at the file */
	enum jit_format format;
	struct jit_map *map;
};

struct jit *jit_new(s32 pid, u32 chosen, jit_note_fn *note, void *context)
{
	struct jit *jit = NEW(struct jit);

	*jit = (struct jit){ .pid = pid, .chosen = chosen, .note = note, .context = context, .root_fd = -1 };
	return jit;
}

void jit_free(struct jit *jit)
{
	if (!jit)
		return;
	if (jit->root_fd >= 0)
		close(jit->root_fd);
	jit_map_free(jit->map);
	free(jit);
}

static bool is_named(const char *path, const char *pattern)
{
	const char *slash = strrchr(path, '/');

	return slash && !fnmatch(pattern, slash + 1, 0);
}

bool jit_is_shown_by(const char *path)
{
	/* .NET maps its code from a memfd. */
	return (path_is_anonymous(path) && strcmp(path, "[vsyscall]") != 0) || !strncmp(path, "/memfd:", 7);
}

static const struct mapping *find_mapping(const struct address_space *space, const char *pattern)
{
	for (size_t i = 0; i < space->mappings.count; i++)
		if (space->mappings.items[i].file && is_named(space->mappings.items[i].file->path, pattern))
			return &space->mappings.items[i];
	return NULL;
}

static void tell(struct jit *jit, enum trouble trouble, char *text)
{
	jit->note(jit->context, ((u64)trouble << 8) | (jit->compiler ? jit->compiler->kind : RUNTIME_COUNT),
		  text);
	free(text);
}

/* The last number of each line is the one wanted: the innermost pid, and the uid that owns new files. */
static bool read_status(struct jit *jit)
{
	FILE *file = fopen(proc_path(jit->pid, "status").text, "re");
	char *line = NULL;
	size_t capacity = 0;

	while (file && getline(&line, &capacity, file) > 0) {
		if (!strncmp(line, "Uid:\t", 5))
			jit->owner = (uid_t)strtoul(strrchr(line, '\t'), NULL, 10);
		else if (!strncmp(line, "NSpid:\t", 7))
			jit->inner_pid = (s32)strtol(strrchr(line, '\t'), NULL, 10);
	}
	if (file)
		(void)fclose(file);
	free(line);
	return jit->inner_pid;
}

static bool read_start(struct jit *jit)
{
	FILE *file = fopen(proc_path(jit->pid, "stat").text, "re");
	char line[1024] = { 0 };
	const char *at = file && fread(line, 1, sizeof(line) - 1, file) ? strrchr(line, ')') : NULL;

	if (file)
		(void)fclose(file);
	for (int field = 2; at && field < START_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	if (at)
		jit->started_wall_ns = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) +
				       strtoull(at, NULL, 10) * (NS_PER_S / (u64)sysconf(_SC_CLK_TCK));
	return at;
}

static void survey(struct jit *jit, const struct address_space *space)
{
	const struct mapping *mapping = NULL;

	jit->surveyed = true;
	for (size_t i = 0; i < COUNT_OF(compilers) && !mapping; i++)
		if ((mapping = find_mapping(space, compilers[i].file)))
			jit->compiler = &compilers[i];
	if (mapping && !((jit->chosen >> jit->compiler->kind) & 1))
		return;
	if (read_status(jit) && read_start(jit))
		jit->root_fd = open(proc_path(jit->pid, "root").text, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* `path` is in the process's root. Its last part is not followed if it is a link. */
static int locate(const struct jit *jit, const char *path)
{
	const char *name = strrchr(path, '/') + 1;
	char *root = memory_format("/proc/self/fd/%d", jit->root_fd);
	char *directory = memory_format("%.*s", (int)(name - path), path);
	int directory_fd = safe_locate(root, directory);
	int fd = directory_fd < 0 ? -1 : openat(directory_fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);

	if (directory_fd >= 0)
		close(directory_fd);
	free(directory);
	free(root);
	return fd;
}

/* Anyone may write to /tmp, and an earlier process with the same pid may have left its file there. */
static int open_file(struct jit *jit, const struct address_space *space, enum jit_format format)
{
	char name[32];
	struct stat st;

	(void)snprintf(name, sizeof(name), format == JIT_DUMP ? "jit-%d.dump" : "/tmp/perf-%d.map",
		       jit->inner_pid);
	/* A process maps its jitdump file to say where that is. */
	const struct mapping *marker = format == JIT_DUMP ? find_mapping(space, name) : NULL;

	if (format == JIT_DUMP && !marker)
		return -1;
	int located_fd = locate(jit, marker ? marker->file->path : name), fd = -1;

	if (located_fd < 0)
		return -1;
	if (fstat(located_fd, &st) || !S_ISREG(st.st_mode) || st.st_nlink > 1 || st.st_uid != jit->owner)
		tell(jit, TROUBLE_FOREIGN_FILE,
		     memory_format("%s is ignored for process %d: it must be a plain file of that process's "
				   "user, and no link",
				   name, jit->pid));
	else if ((u64)st.st_mtim.tv_sec * NS_PER_S + (u64)st.st_mtim.tv_nsec + TICK_SLACK_NS >=
		 jit->started_wall_ns)
		fd = safe_reopen(located_fd);
	close(located_fd);
	return fd;
}

static void catch_up(struct jit *jit, const struct address_space *space, bool is_needed)
{
	jit->read_ns = clock_ns(CLOCK_MONOTONIC);
	int fd = open_file(jit, space, jit->format);

	if (fd < 0 && !jit->map && (fd = open_file(jit, space, JIT_DUMP)) >= 0)
		jit->format = JIT_DUMP;
	if (fd < 0 && !jit->map && jit->compiler && is_needed) {
		char *remedy = memory_format(jit->compiler->remedy, jit->pid);

		tell(jit, TROUBLE_NO_FILE,
		     memory_format("%s code has no names in process %d: ktape cannot read this build, and it "
				   "has no perf map; %s",
				   jit->compiler->title, jit->pid, remedy));
		free(remedy);
	}
	if (fd < 0)
		return;
	if (!jit->map)
		jit->map = jit_map_new(jit->format);
	u64 used_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	if (!jit_map_read(jit->map, fd))
		tell(jit, TROUBLE_BAD_FILE,
		     memory_format("the %s of process %d is damaged or too large, so some of its code has no "
				   "names; a restart gives a new one",
				   jit->format == JIT_DUMP ? "jitdump file" : "perf map", jit->pid));
	close(fd);
	used_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - used_ns;
	if (used_ns > LONG_READ_NS)
		jit->read_ns = clock_ns(CLOCK_MONOTONIC) + REST_FACTOR * used_ns;
}

const struct frame *jit_frame_at(struct jit *jit, const struct address_space *space, u64 address, u64 time_ns,
				 struct arena *arena, bool *whole)
{
	const struct mapping *mapping = address_space_find(space, address);

	if (!mapping || (mapping->file && mapped_file_binary(mapping->file)))
		return NULL;
	if (!jit->surveyed)
		survey(jit, space);
	/* HotSpot keeps no frame pointers unless it is told to. */
	if (whole && jit->compiler && jit->compiler->kind == RUNTIME_HOTSPOT)
		*whole = false;
	if (jit->root_fd >= 0 && jit->read_ns < time_ns)
		catch_up(jit, space, whole);
	const char *name = jit->map ? jit_map_name_at(jit->map, address) : NULL;

	if (!name)
		return NULL;
	struct frame *frame = arena_alloc(arena, sizeof(*frame));

	*frame = (struct frame){ .function = name, .runtime = jit->compiler ? jit->compiler->name : NULL };
	frame_seal(frame);
	return frame;
}
