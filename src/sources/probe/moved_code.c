#include "sources/probe/moved_code.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/proc.h"
#include "symbols/loaded_code.h"

/*
 * Code is moved as a program starts. Reading its mappings holds a lock of its own, so looks grow rare, and
 * end.
 */
#define LOOK_FOR_NS (10 * NS_PER_S)
#define LOOK_EVERY_NS (10 * NS_PER_MS)
#define PROCESSES_MAX 64
#define REMEDY "turn its huge pages for code off while you probe it"

static const struct {
	const char *variable; /* in which the option may also stand */
	const char *option;   /* NULL if the variable alone does it */
} movers[] = {
	{ "NODE_OPTIONS", "--use-largepages=on" },
	{ "NODE_OPTIONS", "--use-largepages=silent" },
	{ NULL, "opcache.huge_code_pages=1" },
	{ "HUGETLB_ELFMAP", NULL },
};

static bool is_in_file(const struct probe_point *point, const struct stat *file)
{
	struct stat its;

	return !fstat(point->probe->fd, &its) && its.st_dev == file->st_dev && its.st_ino == file->st_ino;
}

/* What makes the command move its code, or NULL. */
static const char *find_mover(char *const *argv)
{
	for (size_t i = 0; i < COUNT_OF(movers); i++) {
		const char *value = movers[i].variable ? getenv(movers[i].variable) : NULL,
			   *option = movers[i].option;

		if (value && (option ? strstr(value, option) != NULL : strchr(value, 'R') != NULL))
			return option ? option : movers[i].variable;
		for (char *const *word = argv; option && *word; word++)
			if (!strcmp(*word + (strncmp(*word, "-d", 2) ? 0 : 2), option))
				return option;
	}
	return NULL;
}

int moved_code_check_command(const struct moved_code *moved, struct error *err)
{
	const struct child *child = target_child(moved->capture->target);
	const char *mover = child ? find_mover(moved->capture->config->target->command.argv) : NULL;
	struct stat program;

	if (!mover || stat(child->path, &program) ||
	    (!strncmp(mover, "--use", strlen("--use")) && !strstr(basename(child->path), "node")))
		return 0;
	for (size_t i = 0; i < moved->plan->points.count; i++)
		if (is_in_file(&moved->plan->points.items[i], &program))
			return error_usage(
				err,
				"with %s, %s copies its code to huge pages, and would die of the copied "
				"breakpoint of %s; leave that setting out",
				mover, child->path, moved->plan->points.items[i].probe->type->name);
	return 0;
}

struct process_look {
	struct moved_code *moved;
	s32 pid;
};

static bool is_breakpoint(const void *code)
{
	return !memcmp(code, &(u32){ ARCH_BREAKPOINT }, ARCH_BREAKPOINT_SZ);
}

static void restore(int memory_fd, u64 address, const struct image *image, u64 offset)
{
	u8 code[ARCH_BREAKPOINT_SZ];

	if (pread(memory_fd, code, sizeof(code), (off_t)address) == sizeof(code) && is_breakpoint(code) &&
	    image_read(image, offset, code, sizeof(code)) == sizeof(code))
		(void)!pwrite(memory_fd, code, sizeof(code), (off_t)address);
}

static void take_copy(void *context, const struct copied_code *copy)
{
	const struct process_look *look = context;
	const struct probe_plan *plan = look->moved->plan;
	const struct probe_point *first = NULL;
	int memory_fd = -1;

	for (const struct probe_point *point = plan->points.items;
	     point < plan->points.items + plan->points.count; point++) {
		u64 distance = point->offset - copy->offset;

		if (distance >= copy->end - copy->start || !is_in_file(point, &copy->image->st))
			continue;
		if (!first)
			memory_fd = open(proc_path(look->pid, "mem").text, O_RDWR | O_CLOEXEC);
		first = first ? first : point;
		restore(memory_fd, copy->start + distance, copy->image, point->offset);
	}
	if (memory_fd >= 0)
		close(memory_fd);
	if (!first || map_get_number(&look->moved->told, (u32)look->pid))
		return;
	map_put_number(&look->moved->told, (u32)look->pid, true);
	note_add(look->moved->capture->notes,
		 "process %d runs a copy of the code of %s, in which %s and its like cannot fire; " REMEDY,
		 look->pid, copy->path, first->probe->type->name);
}

void moved_code_poll(struct moved_code *moved, u64 now_ns)
{
	u64 age_ns = now_ns - MIN(moved->capture->started_ns, now_ns);
	s32 *pids = NULL;

	if (now_ns < moved->next_look_ns || !moved->capture->started_ns)
		return;
	size_t count = target_pids(moved->capture->target, &pids);
	bool has_command = target_command_pid(moved->capture->target);

	moved->next_look_ns =
		has_command && age_ns < LOOK_FOR_NS ? now_ns + MAX(age_ns / 2, LOOK_EVERY_NS) : UINT64_MAX;
	for (size_t i = 0; i < count && i < PROCESSES_MAX; i++)
		loaded_code_find_copies(pids[i], take_copy,
					&(struct process_look){ .moved = moved, .pid = pids[i] });
	free(pids);
}

/* The process may be gone by now. But the copy has the file's place in a page, and its bytes. */
void moved_code_explain(struct moved_code *moved, const struct probe_record *record)
{
	const struct probe_plan *plan = moved->plan;
	u8 original[sizeof(record->caller)];

	for (const struct probe_point *point = plan->points.items;
	     point < plan->points.items + plan->points.count; point++) {
		if ((point->offset - record->sp) % ARCH_PAGE_SZ_MIN ||
		    pread(point->probe->fd, original, sizeof(original), (off_t)point->offset) !=
			    sizeof(original) ||
		    !is_breakpoint(&record->caller) ||
		    !loaded_code_matches((const u8 *)&record->caller, original, sizeof(original)))
			continue;
		note_add(moved->capture->notes,
			 "process %d got SIGTRAP from the breakpoint of %s, which it had copied with its own "
			 "code, as for huge pages; " REMEDY,
			 record->head.pid, point->probe->type->name);
		return;
	}
}

void moved_code_release(struct moved_code *moved)
{
	map_free(&moved->told, NULL);
}
