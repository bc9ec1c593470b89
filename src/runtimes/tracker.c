#include "runtimes/tracker.h"

#include <bpf/bpf.h>
#include <pthread.h>
#include <stdlib.h>

#include "perf/hotplug.h"
#include "runtimes/frame_merge.h"
#include "runtimes/registry.h"
#include "symbols/safe_open.h"

#define BUILDS_MAX 4096
#define LABELS_MAX 64

struct known_file {
	struct runtime_build build;
	u64 code_offset, code_address; /* of its executable segment, as linked */
	u64 code_sz;
};

/* A runtime as a process has it mapped: the addresses are that process's. */
struct instance {
	struct runtime_build build;
	u64 code_start, code_sz;
	u64 mapped_at; /* of the part that was seen */
};

struct runtime_process {
	struct instance instance; /* that is walked */
	struct instance compiler; /* that has a reader */
	struct compiled_code *code;
	struct jit *jit;
};

struct runtime_tracker {
	struct note_sink *notes;
	u32 chosen;
	const struct bpf_map *walked_map;
	struct frame_merger *frame_merger;
	struct page_cache *pages;
	struct map processes; /* as of the merge; only those with a runtime or a JIT compiler */
	struct map noted;
	struct walk_reader labels; /* of the last stack */
	struct value label_list, label_items[LABELS_MAX], label_texts[LABELS_MAX][2];

	pthread_mutex_t lock; /* over the rest */
	struct map files;
	struct map walked; /* the pids in the kernel's map */
};

void runtime_tracker_size_pool(struct bpf_map *walks)
{
	bpf_map__set_max_entries(walks, hotplug_cpu_count() + WALK_SPARE_SLOTS);
}

struct runtime_tracker *runtime_tracker_new(u32 chosen, const struct bpf_map *walked, struct note_sink *notes)
{
	struct runtime_tracker *self = NEW(struct runtime_tracker);

	*self = (struct runtime_tracker){
		.notes = notes,
		.chosen = chosen,
		.walked_map = walked,
		.frame_merger = frame_merger_new(),
		.pages = page_cache_new(),
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	return self;
}

static void free_process(void *item)
{
	struct runtime_process *process = item;

	if (!process)
		return;
	compiled_code_free(process->code);
	jit_free(process->jit);
	free(process);
}

void runtime_tracker_free(struct runtime_tracker *self)
{
	if (!self)
		return;
	frame_merger_free(self->frame_merger);
	map_free(&self->processes, free_process);
	page_cache_free(self->pages);
	map_free(&self->noted, NULL);
	map_free(&self->files, free);
	map_free(&self->walked, NULL);
	free(self);
}

static struct known_file *examine(const struct runtime_tracker *self, int located_fd)
{
	struct known_file *file = NEW(struct known_file);
	struct image *image = image_new(safe_reopen(located_fd));

	if (image)
		runtime_recognise(image, self->chosen, &file->build);
	for (size_t i = 0; image && i < image->segments.count; i++) {
		const GElf_Phdr *segment = &image->segments.items[i];

		if ((segment->p_flags & PF_X) && segment->p_filesz > file->code_sz) {
			file->code_offset = segment->p_offset;
			file->code_address = segment->p_vaddr;
			file->code_sz = segment->p_filesz;
		}
	}
	image_free(image);
	return file;
}

/* Whether the change maps a runtime's code. */
static bool find_instance(struct runtime_tracker *self, const struct mapping_change *change,
			  struct instance *instance)
{
	if (change->kind != CHANGE_MAP || change->file.located_fd < 0 || *change->path != '/' ||
	    !runtime_may_be_in(change->path))
		return false;
	u64 key = hash_bytes(hash_mix(hash_mix(0, change->file.device), change->file.inode),
			     &change->file.written, sizeof(change->file.written));

	/* Where builds are reproducible, a new file may have the inode and the time of one that is gone. */
	key = hash_text(key, change->path);
	pthread_mutex_lock(&self->lock);
	struct known_file *kept = map_get(&self->files, key);

	if (!kept && self->files.count >= BUILDS_MAX)
		map_free(&self->files, free);
	if (!kept)
		map_put(&self->files, key, kept = examine(self, change->file.located_fd));
	struct known_file file = *kept;

	pthread_mutex_unlock(&self->lock);
	if (!file.build.runtime || change->offset >= file.code_offset + file.code_sz ||
	    change->offset + change->size <= file.code_offset)
		return false;
	*instance = (struct instance){ .build = file.build,
				       .code_start = change->start - change->offset + file.code_offset,
				       .code_sz = file.code_sz };
	instance->mapped_at = change->start;
	instance->build.root += instance->code_start - file.code_address;
	return true;
}

/* `process` is NULL for one that is not to be walked. */
static void tell_walkers(struct runtime_tracker *self, s32 pid, const struct walked_process *process)
{
	pthread_mutex_lock(&self->lock);
	if (process && !bpf_map_update_elem(bpf_map__fd(self->walked_map), &pid, process, BPF_ANY))
		map_put_number(&self->walked, (u32)pid, true);
	else if (map_remove(&self->walked, (u32)pid))
		bpf_map_delete_elem(bpf_map__fd(self->walked_map), &pid);
	pthread_mutex_unlock(&self->lock);
}

static bool is_walked(struct runtime_tracker *self, s32 pid)
{
	pthread_mutex_lock(&self->lock);
	bool walked = map_get_number(&self->walked, (u32)pid);

	pthread_mutex_unlock(&self->lock);
	return walked;
}

void runtime_tracker_foresee(struct runtime_tracker *self, const struct mapping_change *change)
{
	struct walked_process process;
	struct instance instance;

	if (!self->chosen)
		return;
	if (change->kind == CHANGE_FORK && is_walked(self, change->parent_pid) &&
	    !bpf_map_lookup_elem(bpf_map__fd(self->walked_map), &change->parent_pid, &process)) {
		tell_walkers(self, change->pid, &process);
	} else if (change->kind != CHANGE_MAP) {
		tell_walkers(self, change->pid, NULL);
	} else if (find_instance(self, change, &instance)) {
		const struct runtime_build *build = &instance.build;

		/* An interpreter cannot do without its walker, as a reader can. */
		if (build->runtime->reader ? is_walked(self, change->pid) : !build->has_layout)
			return;
		process = (struct walked_process){ .root = build->root, .walker = build->runtime->walker };
		memcpy(process.layout, build->layout, sizeof(process.layout));
		tell_walkers(self, change->pid, &process);
	}
}

static bool is_news(struct runtime_tracker *self, u64 topic)
{
	bool known = map_get_number(&self->noted, topic);

	map_put_number(&self->noted, topic, true);
	return !known;
}

static void note_once(void *context, u64 topic, const char *text)
{
	struct runtime_tracker *self = context;

	if (is_news(self, topic))
		note_add(self->notes, "%s", text);
}

static void note_unknown(struct runtime_tracker *self, const struct runtime_build *build, s32 pid)
{
	const struct runtime *runtime = build->runtime;
	struct buffer known = { 0 };

	if (!is_news(self, hash_text(runtime->kind, build->version)))
		return;
	runtime_list_versions(runtime, &known);
	note_add(self->notes, "process %d runs %s %s, so its stacks have %s; ktape knows %s", pid,
		 runtime->title, build->version,
		 runtime->walker == WALKER_GO ? "no labels, and end where they change stacks"
					      : "only native frames",
		 buffer_text(&known));
	buffer_free(&known);
}

static void note_trouble(struct runtime_tracker *self, const struct runtime_process *process, s32 pid)
{
	const struct runtime *runtime = process->compiler.build.runtime;
	enum code_trouble trouble = compiled_code_trouble(process->code);

	/* A build that is not understood goes by its perf map, and is told if it has none. */
	if (trouble == CODE_READABLE || trouble == CODE_UNKNOWN_BUILD ||
	    !is_news(self, hash_mix((uintptr_t)runtime, trouble)))
		return;
	if (trouble == CODE_REFUSED)
		note_add(self->notes,
			 "%s code has no names in process %d: ktape needs CAP_SYS_PTRACE to read them",
			 runtime->title, pid);
	else
		note_add(self->notes,
			 "%s code has no names in process %d, which ended before they could be read",
			 runtime->title, pid);
}

static struct runtime_process *process_for(struct runtime_tracker *self, s32 pid)
{
	struct runtime_process *process = map_get(&self->processes, (u32)pid);

	if (!process)
		map_put(&self->processes, (u32)pid, process = NEW(struct runtime_process));
	return process;
}

static void expect_jit(struct runtime_tracker *self, s32 pid)
{
	struct runtime_process *process = process_for(self, pid);

	if (!process->jit)
		process->jit = jit_new(pid, self->chosen, note_once, self);
}

/* A runtime may map parts of its file again elsewhere, so the first mapping counts. */
static void add_instance(struct runtime_tracker *self, s32 pid, const struct instance *instance)
{
	const struct runtime *runtime = instance->build.runtime;
	struct runtime_process *process = process_for(self, pid);

	if (!runtime->reader) {
		process->instance = *instance;
	} else if (!process->code) {
		process->compiler = *instance;
		process->code = compiled_code_new(&instance->build, remote_memory_of(self->pages, pid),
						  instance->mapped_at);
	}
}

void runtime_tracker_follow(struct runtime_tracker *self, const struct mapping_change *change)
{
	struct instance instance;

	if (!self->chosen)
		return;
	if (change->kind == CHANGE_MAP) {
		if (jit_is_shown_by(change->path))
			expect_jit(self, change->pid);
		else if (find_instance(self, change, &instance))
			add_instance(self, change->pid, &instance);
		return;
	}
	if (change->kind == CHANGE_MISSED)
		map_free(&self->processes, free_process);
	free_process(map_remove(&self->processes, (u32)change->pid));
	const struct runtime_process *parent =
		change->kind == CHANGE_FORK ? map_get(&self->processes, (u32)change->parent_pid) : NULL;

	if (parent)
		process_for(self, change->pid)->instance = parent->instance;
	if (parent && parent->code)
		add_instance(self, change->pid, &parent->compiler);
	if (parent && parent->jit)
		expect_jit(self, change->pid);
}

bool runtime_tracker_unwind(struct runtime_tracker *self, struct unwinder *unwinder,
			    const struct runtime_stack *stack)
{
	s32 pid = stack->pid;
	const struct runtime_process *process = map_get(&self->processes, (u32)pid);

	self->labels = (struct walk_reader){ 0 };
	if (!process)
		return unwinder_add_raw(unwinder, pid, stack->raw);
	const struct runtime_build *build = &process->instance.build;
	struct frame_merge_request request = {
		.pid = pid,
		.time_ns = stack->time_ns,
		.space = stack->space,
		.raw = stack->raw,
		.code = process->code,
		.jit = process->jit,
	};
	struct go_switches switches;
	struct walk_reader walk;
	bool has_walk = walk_open(&walk, stack->walk);
	/* For a moment after an exec, the walkers still go by the old program. */
	bool walked = build->has_layout && has_walk && walk.head.root == build->root;

	if (build->runtime && !build->has_layout) {
		note_unknown(self, build, pid);
	} else if (build->runtime && build->runtime->walker == WALKER_GO) {
		self->labels = walked ? walk : (struct walk_reader){ 0 };
		go_switches_begin(&switches, &self->labels);
		request.go = walked ? &switches : NULL;
	} else {
		request.build = build->runtime ? build : NULL;
		request.code_start = process->instance.code_start;
		request.code_sz = process->instance.code_sz;
		request.walk = walked ? &walk : NULL;
	}
	if (!process->code)
		return frame_merge(self->frame_merger, unwinder, &request);
	compiled_code_begin(process->code, stack->space, stack->time_ns,
			    has_walk && walk.head.root == process->compiler.build.root ? &walk : NULL);
	bool whole = frame_merge(self->frame_merger, unwinder, &request);

	note_trouble(self, process, pid);
	return whole;
}

static struct value text_value(const struct walk_reader *walk, struct walk_text text)
{
	struct cursor bytes = walk_bytes(walk, text);
	struct value value = text.coding ? value_bytes(bytes.at, cursor_left(&bytes)) : value_unreadable(0);

	value.cut = text.cut;
	return value;
}

const struct value *runtime_tracker_labels(struct runtime_tracker *self)
{
	const struct walk_reader *walk = &self->labels;
	u32 count = MIN(walk->head.frame_count, LABELS_MAX);

	if (!count)
		return NULL;
	for (u32 i = 0; i < count; i++) {
		struct walk_frame pair = walk_frame_at(walk, i);

		self->label_texts[i][0] = text_value(walk, pair.scope);
		self->label_texts[i][1] = text_value(walk, pair.name);
		self->label_items[i] = value_items(self->label_texts[i], COUNT_OF(self->label_texts[i]));
	}
	self->label_list = value_items(self->label_items, count);
	self->label_list.cut = !walk->head.whole || count < walk->head.frame_count;
	return &self->label_list;
}
