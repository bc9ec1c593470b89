#include "runtimes/dotnet/metadata.h"

#include "runtimes/common/records.h"

#define PE_HEADER_AT 0x3c
#define PE_OPTIONAL_AT 24
#define PE_64_MAGIC 0x20b
#define PE_SECTION_SZ 40
#define PE_SECTIONS_MAX 96
#define CLI_DIRECTORY 14
#define CLI_HEADER_SZ 72
#define METADATA_MAGIC 0x424a5342
#define STREAMS_MAX 8
#define NESTING_MAX 16

enum {
	TYPE_DEF = 2,
	FIELD = 4,
	METHOD_DEF = 6,
	NESTED_CLASS = 0x29
};
/* Which heaps have indexes of four bytes. */
enum {
	WIDE_STRINGS = 1,
	WIDE_GUIDS = 2,
	WIDE_BLOBS = 4
};

/*
 * The columns of each table, up to the last that is read: 2 or 4 bytes; an index of a string, GUID or blob;
 * or a capital letter for an index into other tables.
 */
static const char *const columns[NESTED_CLASS + 1] = {
	"2sggg", "Rss", "4ssDFM",    "F",   "2sb",  "M",   "422sbP", "P",    "22s", "TD",  "Lsb",
	"2Cb",	 "AUb", "Hb",	     "2Sb", "24T",  "4F",  "b",	     "TE",   "E",   "2sD", "TQ",
	"Q",	 "2sb", "2MN",	     "TOO", "s",    "b",   "2WsX",   "4F",   "44",  "4",   "422224bss",
	"4",	 "444", "22224bssb", "4Y",  "444Y", "4sb", "44ssI",  "44sI", "TT",
};

/* An index has a tag in its lowest bits if it may be into several tables. */
static const struct {
	u8 tag_bits;
	u64 tables; /* a bit for each */
} indexes[] = {
	['T' - 'A'] = { 0, 1 << TYPE_DEF },
	['F' - 'A'] = { 0, 1 << FIELD },
	['M' - 'A'] = { 0, 1 << METHOD_DEF },
	['P' - 'A'] = { 0, 1 << 8 },	     /* Param */
	['E' - 'A'] = { 0, 1 << 0x14 },	     /* Event */
	['Q' - 'A'] = { 0, 1 << 0x17 },	     /* Property */
	['X' - 'A'] = { 0, 1 << 0x1a },	     /* ModuleRef */
	['Y' - 'A'] = { 0, (u64)1 << 0x23 }, /* AssemblyRef */
	['D' - 'A'] = { 2, 0x8000006 },	     /* TypeDefOrRef */
	['C' - 'A'] = { 2, 0x800110 },	     /* HasConstant */
	['A' - 'A'] = { 5, 0x1dc90c924757 }, /* HasCustomAttribute */
	['H' - 'A'] = { 1, 0x110 },	     /* HasFieldMarshal */
	['S' - 'A'] = { 2, 0x100000044 },    /* HasDeclSecurity */
	['L' - 'A'] = { 3, 0xc000046 },	     /* MemberRefParent */
	['N' - 'A'] = { 1, 0x900000 },	     /* HasSemantics */
	['O' - 'A'] = { 1, 0x440 },	     /* MethodDefOrRef */
	['W' - 'A'] = { 1, 0x50 },	     /* MemberForwarded */
	['I' - 'A'] = { 2, 0xc800000000 },   /* Implementation */
	['U' - 'A'] = { 3, 0x440 },	     /* CustomAttributeType */
	['R' - 'A'] = { 2, 0x804000003 },    /* ResolutionScope */
};

static u32 column_size(const struct metadata *self, char column)
{
	if (column == '2' || column == '4')
		return (u32)(column - '0');
	if (column >= 'a')
		return self->heap_flags & (column == 's'   ? WIDE_STRINGS
					   : column == 'g' ? WIDE_GUIDS
							   : WIDE_BLOBS)
			       ? 4
			       : 2;
	for (unsigned table = 0; table < METADATA_TABLE_COUNT; table++)
		if (((indexes[column - 'A'].tables >> table) & 1) &&
		    self->tables[table].row_count >> (16 - indexes[column - 'A'].tag_bits))
			return 4;
	return 2;
}

/* Of the first `count` columns of a table. */
static u32 columns_size(const struct metadata *self, unsigned table, size_t count)
{
	u32 size = 0;

	for (size_t i = 0; i < count; i++)
		size += column_size(self, columns[table][i]);
	return size;
}

static void read_tables(struct metadata *self, struct remote_memory *memory, u64 stream)
{
	u64 present = remote_word(memory, stream + 8), at = stream + 24;

	self->heap_flags = (u8)remote_number(memory, stream + 6, 1);
	for (unsigned table = 0; table < METADATA_TABLE_COUNT; table++) {
		bool is_present = (present >> table) & 1;

		self->tables[table].row_count = is_present ? remote_u32(memory, at) : 0;
		at += is_present ? sizeof(u32) : 0;
	}
	for (unsigned table = 0; table < COUNT_OF(columns); table++) {
		self->tables[table].address = at;
		self->tables[table].row_sz = columns_size(self, table, strlen(columns[table]));
		at += (u64)self->tables[table].row_sz * self->tables[table].row_count;
	}
}

/* An assembly with native code is mapped section by section. Another lies in memory as in its file. */
static u64 find_address(struct remote_memory *memory, u64 base, u32 relative, bool is_flat)
{
	u64 header = base + remote_u32(memory, base + PE_HEADER_AT);
	u64 section = header + PE_OPTIONAL_AT + remote_number(memory, header + 20, 2);

	if (!is_flat)
		return base + relative;
	for (u64 i = 0; i < MIN(remote_number(memory, header + 6, 2), PE_SECTIONS_MAX);
	     i++, section += PE_SECTION_SZ) {
		u32 offset = relative - remote_u32(memory, section + 12);

		if (offset < remote_u32(memory, section + 16))
			return base + remote_u32(memory, section + 20) + offset;
	}
	return 0;
}

static u64 find_root(struct remote_memory *memory, u64 base, bool is_flat)
{
	u64 optional = base + remote_u32(memory, base + PE_HEADER_AT) + PE_OPTIONAL_AT;
	u64 directories = optional + (remote_number(memory, optional, 2) == PE_64_MAGIC ? 112 : 96);
	u64 header = find_address(memory, base, remote_u32(memory, directories + CLI_DIRECTORY * sizeof(u64)),
				  is_flat);
	u64 root = find_address(memory, base, remote_u32(memory, header + 8), is_flat);

	return remote_u32(memory, header) == CLI_HEADER_SZ && remote_u32(memory, root) == METADATA_MAGIC
		       ? root
		       : 0;
}

bool metadata_open(struct metadata *self, struct remote_memory *memory, u64 base)
{
	u64 root = find_root(memory, base, false) ?: find_root(memory, base, true);
	u64 at = root + 16 + remote_u32(memory, root + 12), count = remote_number(memory, at + 2, 2);
	char name[32];

	*self = (struct metadata){ 0 };
	at += 4;
	for (u64 i = 0;
	     root && i < MIN(count, STREAMS_MAX) && remote_string(memory, at + 8, name, sizeof(name)); i++) {
		if (!strcmp(name, "#Strings"))
			self->strings = root + remote_u32(memory, at);
		else if (!strcmp(name, "#~"))
			read_tables(self, memory, root + remote_u32(memory, at));
		at += 8 + (strlen(name) / 4 + 1) * 4;
	}
	return self->strings && self->tables[METHOD_DEF].row_count;
}

/* Rows count from 1. */
static u32 read_cell(const struct metadata *self, struct remote_memory *memory, unsigned table, u32 row,
		     size_t column)
{
	u64 address = self->tables[table].address + (u64)(row - 1) * self->tables[table].row_sz;

	return (u32)remote_number(memory, address + columns_size(self, table, column),
				  column_size(self, columns[table][column]));
}

/* The last row of a sorted table that has no more than `value` in that column, or 0. */
static u32 find_row(const struct metadata *self, struct remote_memory *memory, unsigned table, size_t column,
		    u32 value)
{
	u32 low = 0, high = self->tables[table].row_count;

	while (low < high) {
		u32 middle = high - (high - low) / 2;

		if (read_cell(self, memory, table, middle, column) <= value)
			low = middle;
		else
			high = middle - 1;
	}
	return low;
}

static bool add_part(const struct metadata *self, struct remote_memory *memory, u32 index, struct buffer *out)
{
	char text[WALK_NAME_SZ_MAX];

	if (!remote_string(memory, self->strings + index, text, sizeof(text)))
		return false;
	buffer_printf(out, "%s%s", out->size && *text ? "." : "", text);
	return true;
}

static bool add_type(const struct metadata *self, struct remote_memory *memory, u32 type, int depth,
		     struct buffer *out)
{
	u32 nesting = find_row(self, memory, NESTED_CLASS, 0, type);
	bool is_nested = nesting && read_cell(self, memory, NESTED_CLASS, nesting, 0) == type;

	if (!type || depth == NESTING_MAX ||
	    (is_nested &&
	     !add_type(self, memory, read_cell(self, memory, NESTED_CLASS, nesting, 1), depth + 1, out)))
		return false;
	/* Its namespace, and its name. */
	return add_part(self, memory, read_cell(self, memory, TYPE_DEF, type, 2), out) &&
	       add_part(self, memory, read_cell(self, memory, TYPE_DEF, type, 1), out);
}

/* A type's last column has the first of its methods. */
bool metadata_name_method(const struct metadata *self, struct remote_memory *memory, u32 row,
			  struct buffer *out)
{
	return row && row <= self->tables[METHOD_DEF].row_count &&
	       add_type(self, memory, find_row(self, memory, TYPE_DEF, strlen(columns[TYPE_DEF]) - 1, row), 0,
			out) &&
	       add_part(self, memory, read_cell(self, memory, METHOD_DEF, row, 3), out);
}
