#include <stdlib.h>

#include "base/escape.h"
#include "base/intern.h"
#include "capture/listing.h"
#include "cli/command.h"
#include "cli/target_options.h"
#include "model/probe_selector.h"
#include "sources/sources.h"

struct listing {
	const char *selector;
	const char *probe_group; /* if the selector is for probes */
	struct intern seen;
	struct buffer out;
};

static const char *const type_names[FIELD_TYPE_COUNT] = {
	[FIELD_INT] = "int",	     [FIELD_UINT] = "uint",	[FIELD_HEX] = "hex",
	[FIELD_POINTER] = "pointer", [FIELD_OCTAL] = "octal",	[FIELD_BOOL] = "bool",
	[FIELD_FLOAT] = "float",     [FIELD_NAMES] = "names",	[FIELD_SIGSET] = "sigset",
	[FIELD_DEVICE] = "device",   [FIELD_STRING] = "string", [FIELD_BYTES] = "bytes",
	[FIELD_SYMBOL] = "string",   [FIELD_FD] = "fd",		[FIELD_STRUCT] = "struct",
	[FIELD_ARRAY] = "array",
};

/* "tp:sched" stands for all that is below it. Probes are matched by their sources, which know the files. */
static bool is_asked_for(const struct listing *listing, const struct event_type *type)
{
	const char *selector = listing->selector;

	if (listing->probe_group)
		return event_type_in_group(type, listing->probe_group);
	return !selector || selector_matches(selector, type->name) || event_type_in_group(type, selector);
}

static void add_type(void *context, const struct event_type *type)
{
	struct listing *listing = context;
	struct buffer *out = &listing->out;
	size_t start = out->size;
	bool added;

	if (!is_asked_for(listing, type))
		return;
	escape_text(out, type->name, strlen(type->name), ESCAPE_BARE);
	buffer_add_char(out, '(');
	for (const struct field *field = type->fields; field < type->fields + type->field_count; field++) {
		buffer_add_text(out, field == type->fields ? "" : ", ");
		escape_text(out, field->name, strlen(field->name), ESCAPE_BARE);
		if (field->type)
			buffer_printf(out, ": %s", type_names[field->type]);
	}
	buffer_add_text(out, ")\n");
	/* A probe's sites, or a function's overloads, get a line each where their arguments differ. */
	if (listing->probe_group)
		intern_add(&listing->seen, out->data + start, out->size - start, &added);
	else
		intern_add(&listing->seen, type->name, strlen(type->name), &added);
	out->size = added ? out->size : start;
}

static const char *probe_group_of(const char *text)
{
	struct probe_selector selector;

	if (!text || !probe_selector_parse(&selector, text))
		return NULL;
	probe_selector_free(&selector);
	return probe_groups[selector.kind];
}

static int run_list(struct options *options, struct error *err)
{
	struct listing listing = { 0 };
	struct target_request target = { 0 };
	int failed = target_ids_read(&target, options, "pid", err);

	for (int i = 0; i < MAX(options->operand_count, 1) && !failed; i++) {
		size_t before = listing.out.size;

		listing.selector = options->operands[i];
		if (!listing.selector && options_count(options, "pid"))
			listing.selector = probe_groups[PROBE_USDT];
		listing.probe_group = probe_group_of(listing.selector);
		failed = sources_list(source_types, &target, listing.selector, add_type, &listing, err);
		if (!failed && listing.selector && listing.out.size == before)
			failed = sources_refuse(source_types, &target, listing.selector, err);
		intern_clear(&listing.seen);
	}
	failed = failed ? failed : print_buffer(&listing.out, err);
	buffer_free(&listing.out);
	intern_free(&listing.seen);
	free(target.ids.items);
	return failed;
}

const struct command list_command = {
	.name = "list",
	.summary = "Show what can be traced, with each event's fields",
	.usage = "[-p PID] [SELECTOR...]",
	.examples = "  ktape list\n"
		    "  ktape list process 'open*'\n"
		    "  sudo ktape list tp:sched\n"
		    "  ktape list usdt:python3\n"
		    "  ktape list -p 4007\n"
		    "  ktape list 'uprobe:libc:*alloc' 'kprobe:vfs_*'\n"
		    "  ktape list uprobe:./shop:orders.c:67\n",
	.options =
		(const struct option_spec[]){
			{ "pid", 'p', "PID,...", "the USDT probes of running processes" }, { 0 } },
	.run = run_list,
};
