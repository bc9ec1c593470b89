/* An ELF file's .gopclntab: names, lines and unwind rules, for the code from its entry on. */
#include "fuzz.h"
#include "symbols/go_table.h"

#define CODE_SZ 80

static void look_up(const struct go_table *table, u64 address, struct arena *arena)
{
	struct source_place places[INLINED_DEPTH_MAX];
	u64 start, end;
	const char *name = go_table_function(table, address, &start, &end);
	size_t count = go_table_lines(table, address, places);
	const struct unwind_rule *rule = go_table_rule(table, address, arena);

	fuzz_require(!name == !count && (name || !rule));
	fuzz_require(!name || (strlen(name) && start <= address && address < end));
	fuzz_require(!count || places[count - 1].function == name);
	fuzz_require(!rule || rule->frame.offset > 0);
	for (size_t i = 0; i < count; i++)
		fuzz_require(strlen(places[i].function) && (!places[i].file || strlen(places[i].file)));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct image *image = image_from_bytes(data, size);
	struct go_table *table = image ? go_table_new(image) : NULL;
	struct arena arena = { 0 };

	for (u64 offset = 0; table && offset < CODE_SZ; offset += 3)
		look_up(table, image->header.e_entry + offset - 1, &arena);
	arena_free(&arena);
	go_table_free(table);
	image_free(image);
	return 0;
}
