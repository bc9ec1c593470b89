#include "syscall/calls.h"

#include <stdlib.h>

#include "base/map.h"
#include "syscall/decode/decode.h"
#include "syscall/decode/file_records.h"

struct call_thread {
	s32 pid, tid;
	char comm[COMM_SZ];
	/* By slot: a mirror of the kernel side's known_files, as it stood when the call under way began. */
	struct map files;
	struct buffer parts; /* the items sent ahead by the call `parts_serial` */
	u32 parts_serial;
	const char *interrupted;
};

struct call_decoder {
	const struct syscall_table *table;
	const struct remote_memory *remote;
	struct map threads; /* by the task's address */
	struct call call;
	/* What the last event may point to. */
	ARRAY(struct open_file *) described;
	struct buffer spent_parts;
};

struct call_decoder *calls_new(const struct syscall_table *table, const struct remote_memory *remote)
{
	struct call_decoder *calls = NEW(struct call_decoder);

	calls->table = table;
	calls->remote = remote;
	calls->call.string_sz = table->options.string_sz;
	calls->call.vector_limit = table->options.vector_limit;
	calls->call.environment = table->options.environment;
	return calls;
}

static void thread_free(void *pointer)
{
	struct call_thread *thread = pointer;

	if (!thread)
		return;
	map_free(&thread->files, free);
	buffer_free(&thread->parts);
	free(thread);
}

static void release_last_event(struct call_decoder *calls)
{
	while (calls->described.count)
		free(calls->described.items[--calls->described.count]);
	if (calls->spent_parts.data)
		buffer_free(&calls->spent_parts);
}

void calls_free(struct call_decoder *calls)
{
	if (!calls)
		return;
	release_last_event(calls);
	map_free(&calls->threads, thread_free);
	arena_free(&calls->call.arena);
	free(calls->call.items.items);
	free(calls->described.items);
	free(calls);
}

static struct call_thread *thread_of(struct call_decoder *calls, const struct call_head *record)
{
	struct call_thread *thread = map_get(&calls->threads, record->task);

	if (!thread) {
		thread = NEW(struct call_thread);
		thread->pid = thread->tid = ID_UNKNOWN;
		map_put(&calls->threads, record->task, thread);
	}

	return thread;
}

static const struct open_file *recall_file(const struct call_decoder *calls, const struct call_thread *thread,
					   u64 fingerprint)
{
	const struct open_file *known = map_get(&thread->files, FILE_SLOT(fingerprint));

	if (known && known->fingerprint == fingerprint)
		return known;
	for (size_t i = calls->described.count; i--;)
		if (calls->described.items[i]->fingerprint == fingerprint)
			return calls->described.items[i];
	return NULL;
}

static const struct open_file *file_of(struct call_decoder *calls, const struct call_thread *thread,
				       const struct call_item_head *item)
{
	if (!item->size)
		return recall_file(calls, thread, item->key);
	struct open_file *file = open_file_new(item->key, item->number, item + 1, item->size);

	array_push(&calls->described, file);
	return file;
}

static inline void add_items(struct call_decoder *calls, const struct call_thread *thread, const char *bytes,
			     size_t size)
{
	for (size_t at = 0; at < size;) {
		const struct call_item_head *item = (const struct call_item_head *)(bytes + at);
		const struct open_file *file = item->kind == ITEM_FILE ? file_of(calls, thread, item) : NULL;

		array_push(&calls->call.items, (struct call_item){ .item = item, .file = file });
		at += sizeof(*item) + ITEM_ALIGN(item->size);
	}
}

/* In the order in which they were made, so that a file is described before it is recalled. */
static void gather_items(struct call_decoder *calls, const struct call_thread *thread,
			 const struct call_record *record, size_t size)
{
	size_t items_at = sizeof(*record) + record->arg_count * sizeof(u64);

	calls->call.items.count = calls->call.next_item = 0;
	add_items(calls, thread, (const char *)record + items_at, size - items_at);
	add_items(calls, thread, thread->parts.data, thread->parts.size);
}

/*
 * Keeps the files that the call described, in the order that the kernel side did. Those that they push out
 * take their place among what is released with this event.
 */
static void remember_files(struct call_decoder *calls, struct call_thread *thread)
{
	for (size_t i = 0; i < calls->described.count; i++) {
		struct open_file *file = calls->described.items[i];

		if (file->fingerprint) {
			calls->described.items[i] = map_get(&thread->files, FILE_SLOT(file->fingerprint));
			map_put(&thread->files, FILE_SLOT(file->fingerprint), file);
		}
	}
}

static struct value decode_arg(struct call *call, const struct slot_node *node)
{
	u64 number = call_arg(call, node->offset);

	if (node->slot->of_result && !call->succeeded)
		return (struct value){ 0 };
	if (node->slot->of_result)
		number = (u64)call->record->result;
	else if (node->width > call->word_sz)
		number |= call_arg(call, node->offset + 1) << 32;
	if (node->form == FORM_NUMBER)
		return node_number(node, number);
	call->at_exit = call->only_before = call->tail_unreadable = false;
	call->before = NULL;
	call->bytes_left = UINT64_MAX;
	return node_decode(call, node, (const u8 *)&number, sizeof(number));
}

static bool is_empty(const struct field *field, struct value value)
{
	return value.state == VALUE_POINTER ||
	       (value.state == VALUE_SET && field->type == FIELD_ARRAY && !value.size);
}

static const struct value *decode_args(struct call *call, const struct call_form *form)
{
	struct value *args = call_values(call, form->type.field_count);
	u64 present = form->present ? form->present(call, NULL) : EVERY_MEMBER;
	bool unreadable = call->record->call.flags & CALL_ARGS_UNREADABLE;

	for (u32 i = 0, count = form->type.field_count; i < count; i++) {
		const struct slot_node *node = &form->args[i];
		struct value value = { 0 };

		if (unreadable)
			value = value_unreadable(0);
		else if ((present >> i) & 1)
			value = decode_arg(call, node);
		if ((node->slot->flags & (FIELD_AFTER | FIELD_GLUED)) &&
		    is_empty(&form->type.fields[i], value))
			value = (struct value){ 0 };
		if ((node->slot->flags & FIELD_INSTEAD) && value.state != VALUE_SET)
			value = (struct value){ 0 };
		args[i] = value;
	}
	return args;
}

static void decode_call(struct call_decoder *calls, const struct call_thread *thread,
			const struct call_record *record, struct event *event)
{
	const struct call_form *form = calls->table->forms.items[record->plan];
	const struct call_head *head = &record->call;
	struct call *call = &calls->call;
	bool failed = record->result < 0 && record->result >= -ERRNO_MAX;

	arena_reset(&call->arena);
	call->record = record;
	call->tid = thread->tid;
	call->interrupted = thread->interrupted;
	call->word_sz = abi_word_sz(record->abi);
	call->ended = head->kind == CALL_ENDED && !(head->flags & CALL_NO_RESULT);
	call->succeeded = call->ended && !failed;
	call->remote = head->flags & CALL_MEMORY_UNREAD ? calls->remote : NULL;
	const struct value *args = decode_args(call, form);
	struct value ret = { 0 };

	call->at_exit = true;
	if (call->succeeded && form->ret.form == FORM_NUMBER)
		ret = node_number(&form->ret, (u64)record->result);
	else if (call->succeeded)
		ret = node_decode(call, &form->ret, (const u8 *)&record->result, sizeof(record->result));
	*event = (struct event){
		.type = &form->type,
		.ts = record->start_ns,
		.dur = MAX(head->time_ns, record->start_ns) - record->start_ns,
		.cpu = head->kind == CALL_ENDED ? head->cpu : ID_UNKNOWN,
		.pid = thread->pid,
		.tid = thread->tid,
		.flags = (head->kind == CALL_UNFINISHED ? EVENT_UNFINISHED : 0) |
			 (head->flags & CALL_BEGAN_EARLIER ? EVENT_BEGAN_EARLIER : 0),
		.args = args,
		.ret = ret,
		.error = call->ended && failed ? (u32)-record->result : 0,
	};
	memcpy(event->comm, thread->comm, COMM_SZ);
	if (call->items.count && call->items.items[0].item->kind == ITEM_STACK)
		event->stack_id = call->items.items[0].item->key;
	const struct call_depths *depths = calls->table->options.depths;
	const struct call_item_head *ip = depths && depths->with_ip ? call_find(call, ITEM_IP, 0) : NULL;

	event->ip = ip ? ip->key : 0;
}

bool calls_take(struct call_decoder *calls, const struct call_head *record, size_t size, struct event *event)
{
	release_last_event(calls);
	if (record->kind == CALL_TASK_GONE) {
		thread_free(map_remove(&calls->threads, record->task));
		return false;
	}
	struct call_thread *thread = thread_of(calls, record);

	if (record->kind == CALL_TASK_NAMED) {
		const struct task_name_record *name = (const struct task_name_record *)record;

		thread->pid = name->pid;
		thread->tid = name->tid;
		memcpy(thread->comm, name->comm, COMM_SZ);
		return false;
	}
	if (thread->parts_serial != record->serial)
		thread->parts.size = 0;
	thread->parts_serial = record->serial;
	if (record->kind == CALL_PART) {
		size_t item_sz = size - sizeof(*record);

		memcpy(buffer_room(&thread->parts, ITEM_ALIGN(item_sz)), record + 1, item_sz);
		thread->parts.size += ITEM_ALIGN(item_sz);
		return false;
	}
	gather_items(calls, thread, (const struct call_record *)record, size);
	decode_call(calls, thread, (const struct call_record *)record, event);
	if (record->kind == CALL_UNFINISHED)
		return true;
	remember_files(calls, thread);
	if (thread->parts.data) {
		calls->spent_parts = thread->parts;
		thread->parts = (struct buffer){ 0 };
	}
	if (event->error == ERESTART_RESTARTBLOCK &&
	    strcmp(event->type->name, "syscall:restart_syscall") != 0)
		thread->interrupted = event_type_in_group(event->type, "syscall");
	return true;
}
