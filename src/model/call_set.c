#include "model/call_set.h"

#include "model/uapi_names.h"

size_t call_set_size(void)
{
	return native_call_names.count + compat_call_names.count;
}

const struct name *call_set_name(size_t index)
{
	return index < native_call_names.count ? &native_call_names.items[index]
					       : &compat_call_names.items[index - native_call_names.count];
}

bool call_set_has(const struct call_set *set, const char *name)
{
	size_t index = 0;

	while (index < call_set_size() && strcmp(call_set_name(index)->text, name) != 0)
		index++;
	return set->chosen[index];
}

void call_set_invert(struct call_set *set)
{
	for (size_t i = 0; i <= call_set_size(); i++)
		set->chosen[i] = !set->chosen[i];
}

int call_number(const char *name, bool is_compat)
{
	const struct names *calls = is_compat ? &compat_call_names : &native_call_names;

	for (u32 i = 0; i < calls->count; i++)
		if (!strcmp(calls->items[i].text, name))
			return (int)calls->items[i].value;
	return -1;
}
