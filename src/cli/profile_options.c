#include "cli/profile_options.h"

const struct option_spec profile_options[] = {
	{ "off-cpu", 0, NULL, "profile the time spent blocked, not on a CPU" },
	{ "wall", 0, NULL, "profile both" },
	{ "weight", 0, "count|dur|FIELD", "what each event of -e adds to a profile (count)" },
	{ "by", 0, "thread|process", "profile each apart" },
	{ 0 },
};

static int read_grouping(struct profile_request *request, const char *word, struct error *err)
{
	if (!word)
		return 0;
	if (!strcmp(word, "thread") || !strcmp(word, "tid"))
		request->grouping = GROUP_BY_THREAD;
	else if (!strcmp(word, "process") || !strcmp(word, "pid"))
		request->grouping = GROUP_BY_PROCESS;
	else
		return error_usage(err, "--by takes thread or process, not '%s'", word);
	return 0;
}

static void read_weight(struct profile_request *request, const char *word)
{
	if (!word) {
		request->weight = request->kind == PROFILE_EVENTS ? WEIGHT_COUNT : WEIGHT_TIME;
	} else if (!strcmp(word, "count")) {
		request->weight = WEIGHT_COUNT;
	} else if (!strcmp(word, "dur") || !strcmp(word, "duration")) {
		request->weight = WEIGHT_TIME;
	} else {
		request->weight = WEIGHT_FIELD;
		request->field = word;
	}
}

static bool chooses_samples(const struct options *options)
{
	struct selection selection = { 0 };
	struct error reported_later;

	(void)options_selection(options, "event", &selection, &reported_later);
	selection_default(&selection, "cpu");
	bool chosen = selection_wants(&selection, cpu_sample_type.name);

	selection_free(&selection);
	return chosen;
}

int profile_request_read(struct profile_request *request, const struct options *options, bool to_record,
			 struct selection *events, struct error *err)
{
	bool off_cpu = options_count(options, "off-cpu"), wall = options_count(options, "wall");

	if (off_cpu && wall)
		return error_usage(err, "give only one of --off-cpu and --wall");
	*request = (struct profile_request){ .kind = PROFILE_CPU, .events = events };
	if (wall || off_cpu)
		request->kind = wall ? PROFILE_WALL : PROFILE_OFF_CPU;
	else if (options_count(options, "event") &&
		 (options_count(options, "weight") || !(to_record || chooses_samples(options))))
		request->kind = PROFILE_EVENTS;
	read_weight(request, options_text(options, "weight"));
	if (request->weight == WEIGHT_FIELD && request->kind != PROFILE_EVENTS)
		return error_usage(err, "--weight %s names a field; choose the events that have it with -e",
				   request->field);
	return read_grouping(request, options_text(options, "by"), err);
}
