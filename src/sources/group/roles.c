#include "sources/group/roles.h"

#include "model/tags.h"
#include "syscall/table.h"

/* Of splice and its kin. */
#define SPLICE_DESTINATION_AT 2

static enum call_role role_of(const struct event_type *type)
{
	bool counts_bytes = type->ret.tag == TAG_BYTE_COUNT;
	int destination_at = tag_find(type, TAG_COPY_TO);

	switch (type->action) {
	case CALL_READ:
		return counts_bytes ? ROLE_RECEIVE : ROLE_RECEIVE_MANY;
	case CALL_WRITE:
		return counts_bytes ? ROLE_SEND : ROLE_SEND_MANY;
	case CALL_COPY:
		if (destination_at == SPLICE_DESTINATION_AT)
			return ROLE_SPLICE;
		return destination_at == 0 ? ROLE_SEND : ROLE_NONE;
	case CALL_SOCKET:
		return ROLE_SOCKET;
	case CALL_SOCKETPAIR:
		return ROLE_SOCKETPAIR;
	case CALL_BIND:
		return ROLE_BIND;
	case CALL_SEMGET:
		return ROLE_SEMGET;
	case CALL_MSGGET:
		return ROLE_MSGGET;
	case CALL_SHMGET:
		return ROLE_SHMGET;
	case CALL_SOCKETCALL:
		return ROLE_SOCKETCALL;
	case CALL_IPC:
		return ROLE_IPC;
	default:
		return ROLE_NONE;
	}
}

void call_roles_fill(volatile struct call_roles *roles)
{
	struct syscall_table *table = table_new(&(struct table_options){ 0 });
	struct call_form *const *forms = table->forms.items;

	for (size_t abi = 0; abi < CALL_ABI_COUNT; abi++)
		for (size_t number = 0; number < ROLE_NUMBERS; number++)
			roles->by_number[abi][number] =
				role_of(&forms[table->form_of_number[abi][number]]->type);
	for (size_t i = 0; i < table->variants.count; i++) {
		const struct variant *variant = &table->variants.items[i];
		enum call_action outer = forms[variant->key.plan]->type.action;

		if (variant->key.value >= ROLE_SUBCALLS)
			continue;
		if (outer == CALL_SOCKETCALL)
			roles->of_socketcall[variant->key.value] = role_of(&forms[variant->form]->type);
		else if (outer == CALL_IPC)
			roles->of_ipc[variant->key.value] = role_of(&forms[variant->form]->type);
	}
	table_free(table);
}
