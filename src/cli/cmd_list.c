#include "base/escape.h"
#include "base/intern.h"
#include "capture/sources.h"
#include "cli/command.h"

struct listing {
	const char *selector;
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

/* "usdt:PATH" and "tp:sched" stand for all that is below them. */
static bool is_asked_for(const char *selector, const char *name)
{
	size_t size = selector ? strlen(selector) : 0;

	return !selector || selector_matches(selector, name) ||
	       (!strncmp(name, selector, size) && name[size] == ':');
}

static void add_type(void *context, const struct event_type *type)
{
	struct listing *listing = context;
	struct buffer *out = &listing->out;
	bool added = false;

	if (is_asked_for(listing->selector, type->name))
		intern_add(&listing->seen, type->name, strlen(type->name), &added);
	if (!added)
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
}

static int run_list(struct options *options, struct error *err)
{
	struct listing listing = { 0 };
	int failed = 0;

	for (int i = 0; i < MAX(options->operand_count, 1) && !failed; i++) {
		size_t before = listing.out.size;

		listing.selector = options->operands[i];
		failed = sources_list(options, listing.selector, add_type, &listing, err);
		if (!failed && listing.selector && listing.out.size == before)
			failed = sources_refuse(options, listing.selector, err);
		intern_clear(&listing.seen);
	}
	failed = failed ? failed : print_buffer(&listing.out, err);
	buffer_free(&listing.out);
	intern_free(&listing.seen);
	return failed;
}

const struct command list_command = {
	.name = "list",
	.summary = "Show what can be traced, with each event's fields",
	.usage = "[SELECTOR...]",
	.examples = "  ktape list\n  ktape list process 'open*'\n  sudo ktape list tp:sched\n",
	.run = run_list,
};
