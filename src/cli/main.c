#include <fcntl.h>
#include <unistd.h>

#include "base/nearest.h"
#include "cli/command.h"
#include "cli/recording.h"
#include "registry.h"
#include "symbols/downloads.h"

#define DECLARE(name) extern const struct command name##_command;
#define ADDRESS_OF(name) &name##_command,

FOR_EACH_COMMAND(DECLARE)
static const struct command *const commands[] = { FOR_EACH_COMMAND(ADDRESS_OF) };

static int print_overview(struct error *err)
{
	struct buffer out = { 0 };

	buffer_add_text(&out,
			"ktape records what a program and the kernel did, on one clock, and explains it.\n\n"
			"Usage: ktape COMMAND [OPTION...]\n\n");
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		buffer_printf(&out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	buffer_add_text(&out,
			"\nExamples:\n  ktape trace -- ls\n  ktape record -- git status && ktape show\n\n"
			"ktape COMMAND --help gives a command's options.\n");
	return print_buffer(&out, err);
}

static int print_help(const struct command *command, const struct options *options, struct error *err)
{
	struct buffer out = { 0 };

	buffer_printf(&out, "Usage: ktape %s %s\n%s.\n\n", command->name, command->usage, command->summary);
	options_describe(options, &out);
	if (command->examples)
		buffer_printf(&out, "\nExamples:\n%s", command->examples);
	return print_buffer(&out, err);
}

static int run_command(const struct command *command, int argc, char **argv, struct error *err)
{
	static const struct option_spec help[] = { { "help", 'h' }, { 0 } };
	struct options options = { 0 };

	options_declare(&options, command->options);
	if (command->declare)
		command->declare(&options);
	options_declare(&options, help);
	if (command->rewrite_args)
		command->rewrite_args(argv);
	int status = options_parse(&options, argc, argv, command->runs_command, err);

	/* A recording is no command, so options may follow it: ktape profile trace.ktape --off-cpu */
	if (!status && command->runs_command && options_knows(&options, "input") && options.operand_count &&
	    recording_is_at(options.operands[0])) {
		options.given.count = 0;
		status = options_parse(&options, argc, argv, false, err);
	}
	if (!status)
		status = options_count(&options, "help") ? print_help(command, &options, err)
							 : command->run(&options, err);
	if (status < 0 && command->fails_as_strace && err->kind == ERROR_USAGE)
		err->kind = ERROR_FAILURE;
	options_free(&options);
	return status;
}

static int refuse_command(const char *name, struct error *err)
{
	struct nearest nearest = { .wrong = name };
	struct buffer names = { 0 };

	for (size_t i = 0; i < COUNT_OF(commands); i++)
		nearest_offer(&nearest, commands[i]->name, commands[i]->name);
	if (!nearest_finish(&nearest, &names))
		buffer_add_text(&names, "--help");
	error_fill(err, ERROR_USAGE, "there is no command '%s'; try ktape %s", name, buffer_text(&names));
	buffer_free(&names);
	return -1;
}

/* argv[0] is the command's name. */
static int dispatch(int argc, char **argv, struct error *err)
{
	const char *name = argc ? basename(argv[0]) : "";

	if (!argc)
		return print_overview(err) ? -1 : STATUS_USAGE;
	if (!strcmp(name, "help") && argc > 1)
		return dispatch(2, (char *[]){ argv[1], "--help", NULL }, err);
	if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help"))
		return print_overview(err);
	if (!strcmp(name, "--version") || !strcmp(name, "-V")) {
		struct buffer out = { 0 };

		buffer_add_text(&out, "ktape " KTAPE_VERSION "\n");
		return print_buffer(&out, err);
	}
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (!strcmp(name, commands[i]->name))
			return run_command(commands[i], argc, argv, err);
	return refuse_command(argv[0], err);
}

int main(int argc, char **argv)
{
	/* Under the name strace, argv[0] is the command. */
	int skipped = argc && strcmp(basename(argv[0]), "strace") != 0;
	struct error err;

	/* Or a file of ours would take the place of a closed standard stream. The command finds it closed. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDONLY | O_CLOEXEC);
	downloads_report_to(say);
	int status = dispatch(argc - skipped, argv + skipped, &err);

	downloads_stop();
	return status < 0 ? say_error(&err) : status;
}
