/* A list as -e takes it: split, matched against events, and read as probes with fields. */
#include "fuzz.h"
#include "model/selector.h"
#include "probe/fields.h"

/* A probe, or one end of START..END. */
static void check_probe(struct probe_selector probe)
{
	struct probe_fields fields = { 0 };
	struct arena arena = { 0 };
	struct error err = { 0 };

	probe.end = NULL;
	fuzz_require(probe_selector_matches(&probe, probe.name));
	if (probe.fields && probe_fields_parse(&fields, &probe, &arena, &err))
		fuzz_require(*err.text);
	fuzz_require(fields.count <= NAMED_FIELDS_MAX);
	arena_free(&arena);
}

static void read_as_probe(const char *text)
{
	struct probe_selector selector;

	if (!probe_selector_parse(&selector, text))
		return;
	check_probe(selector);
	if (selector.end)
		check_probe(*selector.end);
	probe_selector_free(&selector);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const char *const events[] = { "syscall:openat", "sched:switch", "usdt:gc:work",
					      "uprobe:std::vector<int>::at", "lost" };
	char *list = fuzz_text(data, size);
	struct selection selection = { 0 };
	struct error err = { 0 };

	if (selection_add(&selection, list, &err))
		fuzz_require(*err.text);
	selection_default(&selection, "syscall,process");
	for (size_t i = 0; i < COUNT_OF(events); i++)
		selection_wants(&selection, events[i]);
	for (size_t i = 0; i < selection.selectors.count; i++)
		read_as_probe(selection.selectors.items[i].text);
	selection_free(&selection);
	free(list);
	return 0;
}
