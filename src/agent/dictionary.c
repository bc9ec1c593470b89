/* Field numbers are those of opentelemetry/proto/profiles/v1development/profiles.proto, v1.11.0. */
#include "agent/dictionary.h"

#include "base/escape.h"
#include "base/protobuf.h"

#define TEXT_SZ_MAX 2048
#define ENTRY_HEAD_SZ 4

/* A collector refuses a whole request for one string that is not UTF-8, such as a thread's name cut short. */
static void add_text(struct buffer *out, const char *bytes, size_t size, bool cut)
{
	escape_text(out, bytes, MIN(size, TEXT_SZ_MAX), ESCAPE_BARE);
	buffer_add_text(out, cut || size > TEXT_SZ_MAX ? "..." : "");
}

static void add_text_field(struct buffer *out, struct value text)
{
	size_t start = protobuf_begin(out, 1);

	add_text(out, text.bytes, text.size, text.cut);
	protobuf_end(out, start);
}

/* An AnyValue, as field 2. */
static void add_value(struct buffer *out, enum field_type type, struct value value)
{
	size_t start = protobuf_begin(out, 2);

	if (type == FIELD_BOOL || type == FIELD_INT)
		protobuf_number(out, type == FIELD_BOOL ? 2 : 3, value.u);
	else
		add_text_field(out, value);
	protobuf_end(out, start);
}

void otlp_add_attribute(struct buffer *out, const char *key, enum field_type type, struct value value)
{
	size_t start = protobuf_begin(out, 1);

	add_text_field(out, value_text(key));
	add_value(out, type, value);
	protobuf_end(out, start);
}

/* Enters what has been written to the table's buffer. */
static u32 enter(struct dictionary *dict, enum otlp_table table)
{
	struct buffer *entry = &dict->entries[table];
	bool added;
	u32 index = intern_add(&dict->tables[table], buffer_text(entry), entry->size, &added);

	dict->size += added ? entry->size + ENTRY_HEAD_SZ : 0;
	entry->size = 0;
	return index;
}

static void add_unless_zero(struct buffer *out, u32 field, u64 number)
{
	if (number)
		protobuf_number(out, field, number);
}

void dictionary_clear(struct dictionary *dict)
{
	map_clear(&dict->known);
	dict->size = 0;
	for (enum otlp_table table = 0; table < OTLP_TABLE_COUNT; table++) {
		intern_clear(&dict->tables[table]);
		enter(dict, table);
	}
}

void dictionary_free(struct dictionary *dict)
{
	map_free(&dict->known, NULL);
	for (enum otlp_table table = 0; table < OTLP_TABLE_COUNT; table++) {
		intern_free(&dict->tables[table]);
		buffer_free(&dict->entries[table]);
	}
}

void dictionary_write(const struct dictionary *dict, struct buffer *out)
{
	for (enum otlp_table table = 0; table < OTLP_TABLE_COUNT; table++)
		for (size_t i = 0; i < dict->tables[table].entries.count; i++)
			protobuf_bytes(out, table + 1, dict->tables[table].entries.items[i].bytes,
				       dict->tables[table].entries.items[i].size);
}

u32 dictionary_string(struct dictionary *dict, const char *text)
{
	if (!text)
		return 0;
	add_text(&dict->entries[OTLP_STRINGS], text, strlen(text), false);
	return enter(dict, OTLP_STRINGS);
}

u32 dictionary_attribute(struct dictionary *dict, const char *key, enum field_type type, struct value value)
{
	protobuf_number(&dict->entries[OTLP_ATTRIBUTES], 1, dictionary_string(dict, key));
	add_value(&dict->entries[OTLP_ATTRIBUTES], type, value);
	return enter(dict, OTLP_ATTRIBUTES);
}

static void add_text_attribute(struct dictionary *dict, struct buffer *out, u32 field, const char *key,
			       const char *text)
{
	if (!text)
		return;
	size_t list = protobuf_begin(out, field);

	buffer_add_varint(out, dictionary_attribute(dict, key, FIELD_STRING, value_text(text)));
	protobuf_end(out, list);
}

static u64 key_in(enum otlp_table table, u32 process)
{
	return hash_mix(0, ((u64)table << 32) | process);
}

static u32 remember(struct dictionary *dict, u64 key, u32 index)
{
	map_put_number(&dict->known, key, (u64)index + 1);
	return index;
}

/*
 * A mapping is a segment of a file, at the address that it was linked for: back ends look a location's
 * address up as such, and processes can share locations. The protocol allows none without a build id.
 */
static u32 mapping_of(struct dictionary *dict, const struct frame *frame, const struct file_origin *origin,
		      u32 process)
{
	u64 key = hash_text(hash_text(hash_mix(key_in(OTLP_MAPPINGS, process), origin->start), frame->file),
			    frame->build_id);
	u64 known = map_get_number(&dict->known, key);
	struct buffer *out = &dict->entries[OTLP_MAPPINGS];

	if (known)
		return (u32)known - 1;
	if (origin->gnu || origin->htlhash) {
		add_unless_zero(out, 1, origin->start);
		add_unless_zero(out, 2, origin->end);
		add_unless_zero(out, 3, origin->offset);
		protobuf_number(out, 4, dictionary_string(dict, frame->file));
		add_text_attribute(dict, out, 5, "process.executable.build_id.gnu", origin->gnu);
		add_text_attribute(dict, out, 5, "process.executable.build_id.htlhash", origin->htlhash);
	}
	return remember(dict, key, enter(dict, OTLP_MAPPINGS));
}

/* Code with no name gets no line if it has an address: that is how a back end knows to look it up. */
static void add_line(struct dictionary *dict, struct buffer *out, const struct frame *frame, bool mapped)
{
	struct buffer *function = &dict->entries[OTLP_FUNCTIONS], label = { 0 };

	if (mapped && !frame->function && !frame->source)
		return;
	if (!frame->function)
		frame_label(&label, frame);
	protobuf_number(function, 1,
			dictionary_string(dict, label.size ? buffer_text(&label) : frame->function));
	add_unless_zero(function, 3, dictionary_string(dict, frame->source));
	buffer_free(&label);
	size_t start = protobuf_begin(out, 3);

	protobuf_number(out, 1, enter(dict, OTLP_FUNCTIONS));
	add_unless_zero(out, 2, frame->line);
	protobuf_end(out, start);
}

/* `frames` are those inlined at one address, and last the one that holds them. */
static u32 location_of(struct dictionary *dict, const struct event *event, const struct frame *const *frames,
		       u32 count, u32 process)
{
	const struct frame *outer = frames[count - 1];
	struct buffer *out = &dict->entries[OTLP_LOCATIONS];
	bool kernel = outer->flags & FRAME_KERNEL;
	u64 key = key_in(OTLP_LOCATIONS, process), known;

	for (u32 i = 0; i < count; i++)
		key = hash_mix(key, frames[i]->id);
	if ((known = map_get_number(&dict->known, key)))
		return (u32)known - 1;
	struct file_origin origin =
		outer->file ? dict->origins->of_file(dict->origins, event, outer) : (struct file_origin){ 0 };
	u32 mapping = outer->file ? mapping_of(dict, outer, &origin, process) : 0;
	/* The kernel's frames are in no segment, and its addresses are a secret of the machine. */
	bool has_address = mapping && origin.end;

	add_unless_zero(out, 1, mapping);
	add_unless_zero(out, 2, has_address ? outer->offset - origin.offset + origin.start : 0);
	for (u32 i = 0; i < count; i++)
		add_line(dict, out, kernel && !frames[i]->function ? &(struct frame){ 0 } : frames[i],
			 has_address);
	add_text_attribute(dict, out, 4, "profile.frame.type",
			   outer->runtime ? outer->runtime
			   : kernel	  ? "kernel"
					  : "native");
	return remember(dict, key, enter(dict, OTLP_LOCATIONS));
}

u32 dictionary_stack(struct dictionary *dict, const struct event *event, u32 process)
{
	const struct stack *stack = event->stack;
	struct buffer *out = &dict->entries[OTLP_STACKS];

	if (!stack || !stack->depth)
		return 0;
	u64 key = hash_mix(key_in(OTLP_STACKS, process), stack->id),
	    known = map_get_number(&dict->known, key);

	if (known)
		return (u32)known - 1;
	size_t list = protobuf_begin(out, 1);

	for (u32 first = 0, at = 0; at < stack->depth; at++) {
		if ((stack->frames[at]->flags & FRAME_INLINED) && at + 1 < stack->depth)
			continue;
		buffer_add_varint(out,
				  location_of(dict, event, stack->frames + first, at + 1 - first, process));
		first = at + 1;
	}
	protobuf_end(out, list);
	return remember(dict, key, enter(dict, OTLP_STACKS));
}
