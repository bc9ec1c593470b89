#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "agent/client.h"
#include "arch/arch.h"
#include "base/linkage.h"
#include "capture/capture.h"
#include "cli/capture_options.h"
#include "cli/command.h"
#include "ptrace/backend.h"
#include "sources/sources.h"
#include "symbols/downloads.h"

#define ADD_ABSENCE(feature, reason) add_feature(&out, feature, reason);

static void add_feature(void *context, const char *feature, const char *problem)
{
	buffer_printf(context, "%-8s %s%s%s\n", problem ? "missing" : "ok", feature, problem ? ": " : "",
		      problem ? problem : "");
}

struct trial {
	struct sink sink;
	struct capture *capture;
	struct buffer notes;
};

static int keep_note(struct sink *sink, const struct event *event, struct error *err)
{
	if (event->type == &note_event_type)
		buffer_printf(&((struct trial *)sink)->notes, "%-8s %.*s\n", "", (int)event->args->size,
			      event->args->bytes);
	return 0;
}

/* Really traces, with a process of our own that does nothing as the target. */
static bool try_selector(const char *selector, const struct ptrace_request *ptrace, s32 idle_pid,
			 struct buffer *out)
{
	struct target_id id = { .id = idle_pid, .whole_process = true };
	struct target_request target = { .ids = { .items = &id, .count = 1, .capacity = 1 },
					 .ptrace = ptrace };
	struct selection selection = { 0 };
	struct capture_config config = capture_config_default(&target, &selection);
	struct trial trial = { .sink.event = keep_note };
	struct error err;

	config.sources = ptrace ? ptrace_source_types : source_types;
	trial.capture = capture_new(&config);
	capture_stop(trial.capture);
	bool failed = selection_add(&selection, selector, &err) || capture_start(trial.capture, &err) ||
		      capture_run(trial.capture, &trial.sink, &err);

	char *feature = memory_format("%s%s", selector, ptrace ? " without BPF" : "");

	add_feature(out, feature, failed ? err.text : NULL);
	free(feature);
	buffer_add(out, trial.notes.data, trial.notes.size);
	buffer_free(&trial.notes);
	capture_free(trial.capture);
	selection_free(&selection);
	return !failed;
}

/* Returns whether any works. `ptrace` is NULL for the BPF back end. */
static bool try_sources(const struct ptrace_request *ptrace, struct buffer *out)
{
	bool any = false;
	int ends[2];
	char byte;

	pid_t idle = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ? -1 : fork();

	if (idle < 0) {
		add_feature(out, "a process to try events on", "cannot fork; check the limits of ulimit -a");
		return false;
	}
	if (!idle) {
		close(ends[1]);
		/* As a command does, for Yama. */
		prctl(PR_SET_PTRACER, getppid());
		(void)!write(ends[0], "", 1);
		_exit(read(ends[0], &byte, 1) != 0);
	}
	(void)!read(ends[1], &byte, 1);
	for (const struct source_type *const *type = ptrace ? ptrace_source_types : source_types; *type;
	     type++) {
		char *trials = memory_format("%s", (*type)->trials ? (*type)->trials : ""), *rest = trials;

		for (const char *selector; (selector = strtok_r(rest, " ", &rest));)
			any |= try_selector(selector, ptrace, idle, out);
		free(trials);
	}
	close(ends[0]);
	close(ends[1]);
	return any;
}

/* glibc has these in modules, which a static program cannot load. */
static void add_static_limits(struct buffer *out)
{
	locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
	bool has_utf8 = locale && !strcmp(nl_langinfo_l(CODESET, locale), "UTF-8");

	add_feature(out, "users and groups by NSS", "the static build reads only /etc/passwd and /etc/group");
	add_feature(out, "characters beyond ASCII in top",
		    has_utf8 ? NULL : "set LANG to a UTF-8 locale that is in /usr/lib/locale");
	if (locale)
		freelocale(locale);
}

static int run_doctor(struct options *options, struct error *err)
{
	struct buffer out = { 0 };
	struct utsname system;
	struct error problem;
	bool works = true;

	if (options->operand_count)
		return error_usage(err, "doctor takes no operand, such as '%s'", options->operands[0]);
	uname(&system);
	loader_init();
	buffer_printf(&out, "Linux %s on %s\n", system.release, system.machine);
	works &= !loader_check_privilege(&problem);
	add_feature(&out, "privilege", works ? NULL : problem.text);
	bool has_btf = !loader_check_btf(&problem);

	add_feature(&out, "BTF", has_btf ? NULL : problem.text);
	if (works && has_btf && loader_check_kernel(&problem)) {
		add_feature(&out, "BPF", problem.text);
		works = false;
	}
	works = works && has_btf && try_sources(NULL, &out);
	works |= try_sources(&(struct ptrace_request){ 0 }, &out);
	for (const struct source_type *const *type = source_types; *type; type++)
		if ((*type)->examine)
			(*type)->examine(add_feature, &out);
	FOR_EACH_ABSENCE(ADD_ABSENCE)
	add_feature(&out, "sending OTLP", client_examine(&problem) ? problem.text : NULL);
	add_feature(&out, "downloading debug files", downloads_examine(&problem) ? problem.text : NULL);
	if (linkage_is_static)
		add_static_limits(&out);
	add_feature(&out, "reading recordings", NULL);
	return print_buffer(&out, err) ? -1 : !works;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Try each feature on this machine, and say how to mend what is missing",
	.usage = "",
	.examples = "  ktape doctor\n  sudo ktape doctor\n",
	.run = run_doctor,
};
