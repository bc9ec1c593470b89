#include <stdlib.h>

#include "probe/flow.h"
#include "probe/sites/file_probes.h"
#include "probe/usdt.h"
#include "probe/values/evaluate.h"

#define NOP_SZ_MAX 10

struct site_args {
	struct operand operands[USDT_ARGS_MAX];
	size_t count;
};

static int find_argument(void *context, struct probe_scope *scope, const struct term *name,
			 struct object *object, struct error *err)
{
	const struct site_args *args = context;

	if (name->arg < 0) {
		binary_download(scope->frame.binary, WAIT_FULLY);
		return 0;
	}
	*object = (struct object){ .type = { .kind = TYPE_VOID } };
	if ((size_t)name->arg < args->count) {
		const struct operand *operand = &args->operands[name->arg];
		struct type type = type_integer(operand->size, operand->is_signed);

		type.kind = operand->is_float ? TYPE_FLOAT : type.kind;
		*object = object_of_operand(&scope->arena, operand, type);
	}
	return 1;
}

/* A breakpoint anywhere else would be in the middle of something, and a note may be damaged. */
static bool is_nop(const struct image *image, u64 address)
{
	struct flow flow = { 0 };

	flow_add(&flow, image, address, address + NOP_SZ_MAX);
	bool found = flow.steps.count && flow.steps.items->is_padding && flow.steps.items->can_be_probed;

	free(flow.steps.items);
	return found;
}

static int add_site(struct choice *choice, struct probed_file *file, const struct usdt_site *site,
		    const char *name, struct error *err)
{
	const struct image *image = binary_image(file->binary);
	struct site_args args = { 0 };
	struct probe_scope scope = {
		.selector = &choice->selector,
		.kind = SCOPE_OF_PLACE,
		.frame = { .binary = file->binary, .pc = site->address, .site = site->address },
		.own_name = find_argument,
		.context = &args,
	};
	struct probe_fields defaults = { 0 };
	struct probe_point point = { 0 };
	struct probe *probe;

	args.count = usdt_operands(file->binary, site, args.operands);
	choice->most_args = MAX(choice->most_args, args.count);
	if (!choice_accept(choice, name) || choice_is_taken(choice, &file->taken_sites, site->address))
		return 0;
	if (!image_offset_of(image, site->address, &point.offset) || !is_nop(image, site->address))
		return error_set(err, "%s has no code for its probe %s; name the program, not its debug file",
				 file->path, name);
	if (site->semaphore && !image_offset_of(image, site->semaphore, &point.semaphore_offset))
		return error_set(err,
				 "the kernel cannot reach the semaphore of %s in %s; put it in the "
				 "section .probes",
				 name, file->path);
	for (size_t i = 0; i < args.count; i++)
		probe_fields_add_arg(&defaults, (int)i, NULL, &choice->plan->arena);
	struct probe_request request = {
		.name = name,
		.shape = SHAPE_INSTANT,
		.fields = &defaults,
		.resolve = scope_resolve,
		.context = &scope,
		.fd = image->fd,
	};

	int failed = choice_add(choice, request, file->path, &probe, err);

	point.probe = probe;
	if (probe)
		plan_add_site(choice->plan, SITE_HIT, point);
	scope_release(&scope);
	return failed;
}

/* DTrace writes gc__begin as gc-begin, and so do the JVM's own documents. */
static bool matches(const struct probe_selector *selector, const char *name)
{
	struct buffer dashed = { 0 };

	for (const char *at = name; *at; at++) {
		bool is_dash = at[0] == '_' && at[1] == '_';

		buffer_add_char(&dashed, is_dash ? '-' : *at);
		at += is_dash;
	}
	bool found = probe_selector_matches(selector, name) ||
		     probe_selector_matches(selector, buffer_text(&dashed));

	buffer_free(&dashed);
	return found;
}

int usdt_choose(struct choice *choice, struct probed_file *file, struct error *err)
{
	struct usdt_site site;
	int failed = 0;
	u64 base;

	for (struct cursor notes = usdt_notes(binary_image(file->binary), &base);
	     !failed && usdt_next(&notes, base, &site);) {
		char *name = memory_format("%s:%s", site.provider, site.name);

		if (matches(&choice->selector, name))
			failed = add_site(choice, file, &site, name, err);
		else
			choice_offer(choice, name);
		free(name);
	}
	return failed;
}

static bool is_beyond(const struct term *name, const void *choice)
{
	return name->arg >= (int)((const struct choice *)choice)->most_args;
}

/* Under a glob, probes that lack an argument just leave its field out. It is a mistake if all do. */
int usdt_check_fields(const struct choice *choice, struct error *err)
{
	for (u32 i = 0; i < 2 * choice->fields.count; i++) {
		const struct probe_field *field = &choice->fields.items[i / 2];
		const struct term *term =
			term_find_name(i % 2 ? field->length : field->value, is_beyond, choice);

		if (term)
			return probe_refuse_at(&choice->selector, term->at, err,
					       "the probe has %zu argument%s, counted from arg0",
					       choice->most_args, choice->most_args == 1 ? "" : "s");
	}
	return 0;
}
