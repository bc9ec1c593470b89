#include "cli/target_options.h"

#include <stdlib.h>
#include <string.h>

const struct option_spec target_options[] = {
	{ "pid", 'p', "PID,...", "running processes, with their threads and children" },
	{ "tid", 't', "TID,...", "running threads" },
	{ "cgroup", 0, "PATH", "every task in a cgroup, or below it" },
	{ "all", 'a', NULL, "the whole machine" },
	{ "no-inherit", 0, NULL, "leave out new threads and children" },
	{ "follow-forks", 'f' }, /* strace's way to ask for what is the default here */
	{ 0 },
};

int target_ids_read(struct target_request *request, const struct options *options, const char *name,
		    struct error *err)
{
	static const char between[] = ", \t\r\n";
	const char *list;

	for (size_t at = 0; (list = options_next(options, name, &at));) {
		const char *next = list + strspn(list, between);

		do {
			char *end;
			long id = strtol(next, &end, 10);

			if (id <= 0 || id > INT32_MAX || !strchr(between, *end))
				return error_usage(err, "--%s takes ids such as 812,4007, not '%s'", name,
						   list);
			array_push(&request->ids,
				   (struct target_id){ .id = (s32)id, .whole_process = name[0] == 'p' });
			next = end + strspn(end, between);
		} while (*next);
	}
	if (request->ids.count > TARGET_IDS_MAX)
		return error_usage(err, "at most %d ids can be traced; use --cgroup or -a", TARGET_IDS_MAX);
	return 0;
}

int target_request_read(struct target_request *request, const struct options *options, struct error *err)
{
	if (target_ids_read(request, options, "pid", err) || target_ids_read(request, options, "tid", err))
		return -1;
	request->cgroup = options_text(options, "cgroup");
	request->all = options_count(options, "all");
	request->alone = options_count(options, "no-inherit");
	request->command.argv = options->operand_count ? options->operands : NULL;
	int kinds = !!request->ids.count + !!request->cgroup + request->all;

	if (request->alone && options_count(options, "follow-forks"))
		return error_usage(err, "give only one of -f and --no-inherit");
	if (kinds > 1)
		return error_usage(err, "give only one of -p, --cgroup and -a");
	if (!kinds && !request->command.argv)
		return error_usage(err, "nothing to trace: give a command, -p PID, --cgroup PATH or -a");
	return 0;
}
