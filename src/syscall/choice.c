#include "syscall/choice.h"

bool table_choose(struct syscall_table *table, struct selection *selection)
{
	bool any = false;

	for (size_t i = 1; i < table->forms.count; i++) {
		if (selection_wants(selection, table->forms.items[i]->type.name)) {
			table->forms.items[i]->plan.flags |= PLAN_WANTED;
			any = true;
		}
	}
	return any;
}

void table_find_needed(const struct syscall_table *table, bool needed[PLAN_COUNT_MAX])
{
	for (size_t i = 1; i < table->forms.count; i++)
		needed[i] = table->forms.items[i]->plan.flags & PLAN_WANTED;
	for (size_t i = 0; i < table->variants.count; i++)
		needed[table->variants.items[i].key.plan] |= needed[table->variants.items[i].form];
}
