#include "runtimes/tracker.h"

#include <bpf/bpf.h>
#include <pthread.h>
#include <stdlib.h>

#include "runtimes/weave.h"
#include "symbols/safe_open.h"

#include "stack.skel.h"

#define BUILDS_MAX 4096
#define LABELS_MAX 64

static const struct field label_members[] = { { "key", FIELD_STRING }, { "value", FIELD_STRING } };
static const struct field label_field[] = { { "label", FIELD_STRUCT, FIELD_MEMBERS(label_members) } };
static const struct field sample_fields[] = { { "labels", FIELD_ARRAY, FIELD_MEMBERS(label_field) } };
static const struct event_type labelled_type = { SAMPLE_EVENT, SHAPE_SAMPLE, EVENT_FIELDS(sample_fields) };

struct known_file {
	struct runtime_build build;
	u64 code_offset, code_address; /* of its executable segment, as linked */
	u64 code_sz;
};

/* A runtime as a process has it mapped: the addresses are that process's. */
struct instance {
	struct runtime_build build;
	u64 code_start, code_sz;
};

struct process {
	struct instance instance;
	struct jit *jit;
};

struct languages {
	struct stacker *stacker;
	u32 chosen;
	int walked_fd;
	struct weaver *weaver;
	struct map processes; /* as of the merge; only those with a runtime or a JIT compiler */
	struct map noted;
	/* The last walk for labels, and the record that it came in. */
	struct walk labels;
	struct record_head labelled;
	struct value label_list, label_items[LABELS_MAX], label_texts[LABELS_MAX][2];

	pthread_mutex_t lock; /* over the rest */
	struct map files;
	struct map walked; /* the pids in the kernel's map */
};

void languages_size_pool(struct bpf_map *walks)
{
	bpf_map__set_max_entries(
		walks,
		(u32)MIN(2 * MAX(libbpf_num_possible_cpus(), 1) + 2 + WALK_SPARE_SLOTS, WALK_SLOTS_MAX));
}

struct languages *languages_new(struct stacker *stacker, u32 chosen)
{
	struct languages *self = NEW(struct languages);

	*self = (struct languages){ stacker, chosen, bpf_map__fd(stacker->bpf->maps.walked), weaver_new(),
				    .lock = PTHREAD_MUTEX_INITIALIZER };
	return self;
}

static void free_process(void *process)
{
	if (process)
		jit_free(((struct process *)process)->jit);
	free(process);
}

void languages_free(struct languages *self)
{
	if (!self)
		return;
	weaver_free(self->weaver);
	map_free(&self->processes, free_process);
	map_free(&self->noted, NULL);
	map_free(&self->files, free);
	map_free(&self->walked, NULL);
	free(self);
}

static struct known_file *examine(const struct languages *self, int located_fd)
{
	struct known_file *file = NEW(struct known_file);
	struct image *image = image_new(safe_reopen(located_fd));

	if (image)
		runtime_recognise(image, self->chosen, &file->build);
	for (size_t i = 0; image && i < image->segments.count; i++) {
		const GElf_Phdr *segment = &image->segments.items[i];

		if (segment->p_flags & PF_X && segment->p_filesz > file->code_sz) {
			file->code_offset = segment->p_offset;
			file->code_address = segment->p_vaddr;
			file->code_sz = segment->p_filesz;
		}
	}
	image_free(image);
	return file;
}

/* Whether the change maps a runtime's code. */
static bool find_instance(struct languages *self, const struct change *change, struct instance *instance)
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
	*instance = (struct instance){ file.build, change->start - change->offset + file.code_offset,
				       file.code_sz };
	instance->build.root += instance->code_start - file.code_address;
	instance->build.check += instance->code_start - file.code_address;
	return true;
}

/* `process` is NULL for one that is not to be walked. */
static void tell_walkers(struct languages *self, s32 pid, const struct walked_process *process)
{
	pthread_mutex_lock(&self->lock);
	if (process && !bpf_map_update_elem(self->walked_fd, &pid, process, BPF_ANY))
		map_put_number(&self->walked, (u32)pid, true);
	else if (map_remove(&self->walked, (u32)pid))
		bpf_map_delete_elem(self->walked_fd, &pid);
	pthread_mutex_unlock(&self->lock);
}

static bool is_walked(struct languages *self, s32 pid)
{
	pthread_mutex_lock(&self->lock);
	bool walked = map_get_number(&self->walked, (u32)pid);

	pthread_mutex_unlock(&self->lock);
	return walked;
}

void languages_foresee(struct languages *self, const struct change *change)
{
	struct walked_process process;
	struct instance instance;

	if (!self)
		return;
	if (change->kind == CHANGE_FORK && is_walked(self, change->parent_pid) &&
	    !bpf_map_lookup_elem(self->walked_fd, &change->parent_pid, &process)) {
		tell_walkers(self, change->pid, &process);
	} else if (change->kind != CHANGE_MAP) {
		tell_walkers(self, change->pid, NULL);
	} else if (find_instance(self, change, &instance) && instance.build.layout) {
		process = (struct walked_process){ instance.build.root, instance.build.check,
						   instance.build.runtime->walker, *instance.build.layout };
		tell_walkers(self, change->pid, &process);
	}
}

static bool is_news(struct languages *self, u64 topic)
{
	bool known = map_get_number(&self->noted, topic);

	map_put_number(&self->noted, topic, true);
	return !known;
}

static void note_once(void *context, u64 topic, const char *text)
{
	struct languages *self = context;

	if (is_news(self, topic))
		capture_note(self->stacker->capture, "%s", text);
}

static void note_unknown(struct languages *self, const struct runtime_build *build, s32 pid)
{
	const struct runtime *runtime = build->runtime;
	struct buffer known = { 0 };

	if (!is_news(self, hash_text(runtime->kind, build->version)))
		return;
	runtime_list_versions(runtime, &known);
	capture_note(self->stacker->capture, "process %d runs %s %s, so its stacks have %s; ktape knows %s",
		     pid, runtime->title, build->version,
		     runtime->walker == WALKER_GO ? "no labels" : "only native frames", buffer_text(&known));
	buffer_free(&known);
}

static struct process *process_for(struct languages *self, s32 pid)
{
	struct process *process = map_get(&self->processes, (u32)pid);

	if (!process)
		map_put(&self->processes, (u32)pid, process = NEW(struct process));
	return process;
}

static void expect_jit(struct languages *self, s32 pid)
{
	struct process *process = process_for(self, pid);

	if (!process->jit)
		process->jit = jit_new(pid, self->chosen, note_once, self);
}

void languages_follow(struct languages *self, const struct change *change)
{
	struct instance instance;

	if (!self)
		return;
	if (change->kind == CHANGE_MAP) {
		if (jit_is_shown_by(change->path))
			expect_jit(self, change->pid);
		else if (find_instance(self, change, &instance))
			process_for(self, change->pid)->instance = instance;
		return;
	}
	if (change->kind == CHANGE_MISSED)
		map_free(&self->processes, free_process);
	free_process(map_remove(&self->processes, (u32)change->pid));
	const struct process *parent =
		change->kind == CHANGE_FORK ? map_get(&self->processes, (u32)change->parent_pid) : NULL;

	if (parent)
		process_for(self, change->pid)->instance = parent->instance;
	if (parent && parent->jit)
		expect_jit(self, change->pid);
}

bool languages_add_raw(struct languages *self, const struct stack_record *record, const struct raw_stack *raw)
{
	s32 pid = record->head.pid;
	const struct process *process = map_get(&self->processes, (u32)pid);

	if (!process)
		return stacks_add_raw(self->stacker->stacks, pid, raw);
	const struct runtime_build *build = &process->instance.build;
	struct weave_request request = { pid, record->head.time_ns, spaces_get(self->stacker->spaces, pid),
					 raw, .jit = process->jit };
	struct walk walk;
	/* For a moment after an exec, the walkers still go by the old program. */
	bool walked =
		build->layout &&
		walk_open(&walk, cursor_over((const char *)record + record->walk_at, record->walk_sz)) &&
		walk.head.root == build->root;

	if (build->runtime && !build->layout) {
		note_unknown(self, build, pid);
	} else if (build->runtime == &go_runtime) {
		self->labels = walked ? walk : (struct walk){ 0 };
		self->labelled = record->head;
	} else {
		request.runtime = build->runtime;
		request.code_start = process->instance.code_start;
		request.code_sz = process->instance.code_sz;
		request.walk = walked ? &walk : NULL;
	}
	return weave(self->weaver, self->stacker->stacks, &request);
}

static struct value text_value(const struct walk *walk, struct walk_text text)
{
	struct cursor bytes = walk_bytes(walk, text);
	struct value value = text.coding ? value_bytes(bytes.at, cursor_left(&bytes)) : value_unreadable(0);

	value.cut = text.cut;
	return value;
}

void languages_label(struct languages *self, struct event *event)
{
	const struct walk *walk = &self->labels;
	u32 count = MIN(walk->head.frame_count, LABELS_MAX);

	if (!count || (self->labelled.kind != STACK_SAMPLE && self->labelled.kind != STACK_TIMER_SAMPLE) ||
	    event->type->shape != SHAPE_SAMPLE || event->ts != self->labelled.time_ns ||
	    event->tid != self->labelled.tid)
		return;
	for (u32 i = 0; i < count; i++) {
		struct walk_frame pair = walk_frame_at(walk, i);

		self->label_texts[i][0] = text_value(walk, pair.scope);
		self->label_texts[i][1] = text_value(walk, pair.name);
		self->label_items[i] = value_items(self->label_texts[i], COUNT_OF(label_members));
	}
	self->label_list = value_items(self->label_items, count);
	self->label_list.cut = !walk->head.whole || count < walk->head.frame_count;
	event->type = &labelled_type;
	event->args = &self->label_list;
}
