/* The groups usdt and uprobe: probes in programs and libraries. */
#include <stdlib.h>
#include <sys/sdt.h>

#include "base/proc.h"
#include "probe/sites/file_probes.h"
#include "probe/usdt.h"
#include "sources/probe/probe_source.h"

#define KINDS (1U << PROBE_USDT | 1U << PROBE_UPROBE)

struct uprobes {
	struct probe_source probes;
	struct probed_files files;
	bool batch;
};

static int refuse_choice(const struct probed_files *files, struct choice *choice, struct error *err)
{
	const struct probed_file *first = files->found.items[0];
	bool is_usdt = choice->selector.kind == PROBE_USDT;
	u64 base;

	if (!choice->selector.path && files->found.count > 1 && !strcmp(choice->selector.name, "*"))
		return error_usage(
			err, "no file that the target has mapped has USDT probes; try uprobe:PATH:FUNC");
	struct cursor notes = usdt_notes(binary_image(first->binary), &base);

	if (is_usdt && files->found.count == 1 && !cursor_left(&notes))
		return error_usage(err, "%s has no USDT probes; ktape list uprobe:%s shows its functions",
				   first->path, first->path);
	return is_usdt ? choice_refuse(choice, first->path, err) : functions_refuse(choice, files, err);
}

static int choose_in_files(struct probed_files *files, struct choice *choice, struct error *err)
{
	/* An address means something in only one file: the program, if no other is named. */
	size_t count =
		choice->selector.place == PLACE_ADDRESS && !choice->selector.path ? 1 : files->found.count;

	for (size_t i = 0; i < count; i++) {
		struct probed_file *file = files->found.items[i];

		if (choice->selector.kind == PROBE_USDT ? usdt_choose(choice, file, err)
							: functions_choose(choice, files, file, err))
			return -1;
	}
	return 0;
}

static int choose(void *context, struct choice *choice, struct error *err)
{
	struct probed_files *files = context;
	bool is_usdt = choice->selector.kind == PROBE_USDT;

	if (probed_files_find(files, choice->selector.path, err) || choose_in_files(files, choice, err) ||
	    (!choice->matches && choice_retry_as_fields(choice) && choose_in_files(files, choice, err)))
		return -1;
	if (!choice->matches)
		return refuse_choice(files, choice, err);
	return is_usdt ? usdt_check_fields(choice, err) : 0;
}

/*
 * The kernel can keep a probe to one process, but cannot pass it on to a child in time. So to follow
 * children it goes into every process that maps the file, and the program picks out the target's tasks.
 */
static int uprobes_start(struct source *source, struct error *err)
{
	struct uprobes *self = (struct uprobes *)source;
	struct probe_source *probes = &self->probes;
	const struct shared_config *config = target_config(probes->capture->target);
	bool everywhere = config->scope != SCOPE_TASKS || config->follow;
	s32 *pids = NULL;
	size_t count = everywhere ? 1 : target_pids(probes->capture->target, &pids);
	int failed = 0;

	for (size_t i = 0; i < count && !failed; i++)
		failed = links_add_uprobes(&probes->links, &probes->plan,
					   bpf_program__fd(probes->bpf->progs.on_uprobe), self->batch,
					   everywhere ? 0 : pids[i], err);
	free(pids);
	/* For ktape doctor to attach to: no other file is sure to be there, and to have a probe. */
	STAP_PROBE(ktape, trial);
	return failed ? -1 : probe_source_start(probes, err);
}

static int uprobes_poll(struct source *source, u64 now_ns, struct error *err)
{
	moved_code_poll(&((struct probe_source *)source)->moved, now_ns);
	return probe_source_poll(source, now_ns, err);
}

static void uprobes_free(struct source *source)
{
	struct uprobes *self = (struct uprobes *)source;

	probe_source_release(&self->probes);
	probed_files_free(&self->files);
	free(self);
}

static void describe_target(struct probed_files *files, struct target *target)
{
	s32 command_pid = target_command_pid(target);
	size_t count = target_pids(target, &files->pids);

	/* The command is still a copy of ktape. */
	for (size_t i = 0; i < count; i++)
		if (files->pids[i] != command_pid)
			files->pids[files->pid_count++] = files->pids[i];
	files->command = command_pid ? target_child(target)->path : NULL;
	files->ours_too = target_config(target)->scope != SCOPE_TASKS;
}

static int uprobes_open(struct capture *capture, struct source **source, struct error *err)
{
	if (!choices_exist(capture->config->selection, KINDS))
		return 0;
	struct uprobes *self = NEW(struct uprobes);
	struct probe_source *probes = &self->probes;

	probes->source.start = uprobes_start;
	probes->source.free = uprobes_free;
	*source = &probes->source;
	describe_target(&self->files, capture->target);
	probe_source_init(probes, capture);
	probes->source.poll = uprobes_poll;
	if (links_check_kernel("uprobe", err) ||
	    choices_run(&probes->trace, KINDS, &probes->plan, choose, &self->files, err) ||
	    moved_code_check_command(&probes->moved, err) || probe_source_open(probes, false, err))
		return -1;
	self->batch = links_can_batch();
	if (self->batch)
		bpf_program__set_expected_attach_type(probes->bpf->progs.on_uprobe, ATTACH_UPROBE_MULTI);
	return probe_source_load(probes, err);
}

static int uprobes_list(const struct target_request *target, const char *selector, type_fn *found,
			void *context, struct error *err)
{
	static const struct field arguments[] = { { "arg0" }, { "..." } };
	static const struct event_type forms[] = {
		{ "usdt:PATH:PROVIDER:NAME", SHAPE_INSTANT, EVENT_FIELDS(arguments) },
		{ "uprobe:PATH:FUNC", SHAPE_SPAN, EVENT_FIELDS(arguments) },
	};
	struct probed_files files = { 0 };
	int failed = 0;

	files.pids = memory_new(target->ids.count, sizeof(s32));
	for (size_t i = 0; i < target->ids.count && !failed; i++) {
		s32 pid = files.pids[files.pid_count++] = target->ids.items[i].id;

		if (proc_is_gone(pid))
			failed = error_set(err, "there is no running process %d; find its id with ps", pid);
	}
	if (!selector || (!files.pid_count && !strchr(selector, ':'))) {
		found(context, &forms[0]);
		found(context, &forms[1]);
	} else if (!failed) {
		failed = choices_list(selector, KINDS, choose, &files, found, context, err);
	}
	probed_files_free(&files);
	return failed;
}

const struct source_type uprobe_source = {
	.stage = STAGE_EVENTS,
	.open = uprobes_open,
	.list = uprobes_list,
	.trials = "usdt:ktape:trial",
};
