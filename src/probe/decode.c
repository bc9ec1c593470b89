#include "probe/decode.h"

static struct value float_value(u64 bits, u8 size)
{
	struct value value = value_uint(bits);
	float single;

	memcpy(&single, &bits, sizeof(single));
	if (size == sizeof(single))
		value.f = single;
	return value;
}

static struct value text_value(const struct probe_column *column, const struct probe_value *got,
			       const char *text)
{
	struct value value = value_bytes(text, got->size);

	value.cut = got->flags & GOT_CUT;
	if (column->form == FORM_STRING) {
		size_t size = strnlen(text, got->size);

		/* With no NUL it is too long, or another thread changed it while it was read. */
		value.cut = size == got->size && !(column->fills_limit && size == column->limit);
		value.size = (u32)MIN(size, column->limit);
	}
	return value;
}

static struct value decode_column(const struct probe_column *column, const struct probe_record *record,
				  u32 count)
{
	const struct probe_value *values = (const struct probe_value *)(record + 1);
	const struct probe_value *got = &values[column->slot];
	const char *text = (const char *)(values + count);

	if (column->absent)
		return (struct value){ 0 };
	if (column->is_optimized_out)
		return value_optimized_out();
	if (got->flags & GOT_UNREADABLE)
		return value_unreadable(got->number);
	if (got->flags & GOT_NULL)
		return value_pointer(0);
	if (column->form == FORM_NUMBER)
		return column->float_sz ? float_value(got->number, column->float_sz)
					: value_uint(got->number);
	for (; values < got; values++)
		text += roundup(values->size, PROBE_TEXT_STEP);
	return text_value(column, got, text);
}

void probe_decode(const struct probe *probe, const struct probe_record *record, bool at_exit,
		  struct value *args)
{
	for (u32 i = 0; i < probe->column_count; i++)
		if (probe->columns[i].at_exit == at_exit)
			args[i] = decode_column(&probe->columns[i], record,
						at_exit ? probe->site.exit_count : probe->site.count);
}

struct value probe_decode_result(const struct probe *probe, const struct probe_record *record)
{
	return decode_column(&probe->result, record, probe->site.exit_count);
}
