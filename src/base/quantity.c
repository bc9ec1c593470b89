#include "base/quantity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789."

struct unit {
	const char *names; /* each between spaces */
	u64 factor;
};

/* Reads a decimal number and one of `units`, which end with an entry of no names. NULL if there is none. */
static const char *read_part(const char *text, const struct unit *units, long double *number)
{
	text += strspn(text, SPACES);
	text += *text == '+';
	size_t digit_count = strspn(text, DIGITS);
	char *end;
	long double amount = strtold(text, &end);

	if (!digit_count || end != text + digit_count)
		return NULL;
	const char *name = end + strspn(end, SPACES);
	size_t name_sz = strcspn(name, SPACES DIGITS);
	char *word = memory_format(" %.*s ", (int)name_sz, name);

	while (units->names && !(units->factor && strcasestr(units->names, word)))
		units++;
	free(word);
	/* A decimal fraction is not exact in binary, and 0.1s must be a whole number of nanoseconds. */
	*number = units->factor == 1 ? amount : roundl(amount * units->factor);
	return units->names && *number < 0x1p64L ? name + name_sz + strspn(name + name_sz, SPACES) : NULL;
}

static bool read_whole(const char *text, const struct unit *units, long double *number)
{
	const char *rest = read_part(text, units, number);

	return rest && !*rest;
}

bool quantity_plain(const char *text, long double *number)
{
	static const struct unit units[] = { { "  ", 1 }, { 0 } };

	return read_whole(text, units, number);
}

bool quantity_size(const char *text, long double *bytes)
{
	static const struct unit units[] = {
		{ "  B ", 1 },
		{ " K KB KiB ", (u64)1 << 10 },
		{ " M MB MiB ", (u64)1 << 20 },
		{ " G GB GiB ", (u64)1 << 30 },
		{ " T TB TiB ", (u64)1 << 40 },
		{ 0 },
	};

	return read_whole(text, units, bytes);
}

bool quantity_time(const char *text, u64 unit_ns, long double *ns)
{
	static const struct unit units[] = {
		{ " ns ", 1 },
		{ " us µs usec ", NS_PER_US },
		{ " ms msec ", NS_PER_MS },
		{ " s sec secs second seconds ", NS_PER_S },
		{ " m min mins minute minutes ", 60 * NS_PER_S },
		{ " h hour hours ", 3600 * NS_PER_S },
		{ " d day days ", 86400 * NS_PER_S },
		{ 0 },
	};
	long double part;

	if (read_whole(text, (const struct unit[]){ { "  ", unit_ns }, { 0 } }, ns))
		return true;
	for (*ns = 0; (text = read_part(text, units, &part));) {
		*ns += part;
		if (!*text)
			return *ns < 0x1p64L;
	}
	return false;
}
