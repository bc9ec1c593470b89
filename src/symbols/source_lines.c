#include "symbols/source_lines.h"

#include "symbols/dwarf/debuginfo.h"
#include "symbols/dwarf/line_table.h"

size_t source_lines_at(struct debuginfo *info, u64 address, struct source_place places[INLINED_DEPTH_MAX])
{
	struct source_place *place = places + INLINED_DEPTH_MAX - 1;
	struct scopes scopes;

	debuginfo_begin(info);
	struct unit *unit = debuginfo_unit_at(info, address);

	if (!unit)
		return 0;
	struct line_table *table = line_table_with_rows(unit);

	debuginfo_scopes_at(info, address, &scopes);
	*place = (struct source_place){ .directory = table->directory };
	if (scopes.count)
		place->function = die_symbol_name(scopes.items);
	for (const struct die *call = scopes.items; call < scopes.items + scopes.count && place > places;
	     call++) {
		if (call->tag != DW_TAG_inlined_subroutine)
			continue;
		place->file = die_path(call, DW_AT_call_file);
		place->line = (u32)die_number(call, DW_AT_call_line, 0);
		*--place = (struct source_place){ .function = die_symbol_name(call),
						  .directory = table->directory };
	}
	const struct line_row *row = place > places ? line_table_row_at(table, address) : NULL;

	if (row && row->line) {
		place->file = line_table_path(table, row->file);
		place->line = row->line;
	}
	size_t count = (size_t)(places + INLINED_DEPTH_MAX - place);

	memmove(places, place, count * sizeof(*place));
	return count;
}
