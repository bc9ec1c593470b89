/* An ELF file's DWARF, as probes use it: lines, inlined calls, and every variable that they can read. */
#include "fuzz.h"
#include "probe/sites/file_probes.h"

static const char *const selectors[] = {
	"uprobe:orders.c:67",
	"uprobe:settle:5(o->who->name,o->state,o->delta,g=o->grid[1][batch],counts[1],settled,turn)",
	"uprobe:settle(batch,x=*o->next,retval)",
	"uprobe:taxed",
	"uprobe:walk:6(x=*(steps+i),far)",
	"uprobe:by_value(p.z,escapes)",
	"uprobe:foreign..unrolled:4",
	"uprobe:walk+3",
	"uprobe:shop::Cart::add:3(what,note,owner,users,code,opened)",
};

struct input {
	struct probed_files files;
	struct probed_file file;
};

static int choose(void *context, struct choice *choice, struct error *err)
{
	struct input *input = context;

	return functions_choose(choice, &input->files, &input->file, err);
}

static void ignore_type(void *context, const struct event_type *type)
{
}

static void ignore_note(struct note_sink *notes, const char *text)
{
}

/* The kernel side trusts these. */
static void check(const struct probe_plan *plan)
{
	for (size_t i = 0; i < plan->steps.count; i++) {
		const struct probe_step *step = &plan->steps.items[i];

		fuzz_require(step->word < ARCH_REGS_WORDS && step->left < 64 && step->right < 64);
		fuzz_require(step->op != STEP_LOAD || (step->size >= 1 && step->size <= 8));
	}
	for (size_t i = 0; i < plan->fetches.count; i++)
		fuzz_require(plan->fetches.items[i].value.count <= PROBE_STEPS_MAX);
}

static void plan_probes(struct input *input, const char *text)
{
	struct selection selection = { 0 };
	struct probe_trace trace = { .selection = &selection,
				     .notes = &(struct note_sink){ .add = ignore_note } };
	struct probe_plan plan = { .string_sz = 64 };
	struct error err = { 0 };

	selection_add(&selection, text, &err);
	if (choices_run(&trace, 1U << PROBE_UPROBE, &plan, choose, input, &err))
		fuzz_require(*err.text);
	check(&plan);
	plan_free(&plan);
	selection_free(&selection);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct input input = { .file = { .binary = binary_new(image_from_bytes(data, size), NULL, "input"),
					 .path = "input" } };
	struct error err;

	if (!input.file.binary)
		return 0;
	for (size_t i = 0; i < COUNT_OF(selectors); i++)
		plan_probes(&input, selectors[i]);
	choices_list("uprobe:settle:5", 1U << PROBE_UPROBE, choose, &input, ignore_type, NULL, &err);
	map_free(&input.file.taken_sites, NULL);
	map_free(&input.file.taken_functions, NULL);
	binary_free(input.file.binary);
	return 0;
}
