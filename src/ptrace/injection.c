#include "ptrace/injection.h"

#include <stdlib.h>

const struct injection *injections_judge(const struct injections *injections, struct map *counts, u32 abi,
					 u32 number)
{
	u64 key = injection_key(abi, number), place = map_get_number(&injections->rule_of_call, key);

	if (!place)
		return NULL;
	const struct injection *rule = &injections->rules.items[place - 1];
	u64 count = map_get_number(counts, key) + 1;

	map_put_number(counts, key, count);
	if (count < rule->first || (rule->last && count > rule->last))
		return NULL;
	return (count - rule->first) % rule->step ? NULL : rule;
}

void injections_free(struct injections *injections)
{
	for (size_t i = 0; i < injections->rules.count; i++) {
		for (size_t arg = 0; arg < CALL_ARG_COUNT; arg++) {
			buffer_free(&injections->rules.items[i].entry_pokes[arg]);
			buffer_free(&injections->rules.items[i].exit_pokes[arg]);
		}
	}
	free(injections->rules.items);
	map_free(&injections->rule_of_call, NULL);
}
