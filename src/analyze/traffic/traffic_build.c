/* Keeps, of each event, what bears on requests. */
#include "analyze/traffic/traffic_build.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "analyze/traffic/connections.h"
#include "analyze/traffic/framing.h"
#include "analyze/traffic/owners.h"
#include "analyze/traffic/turns.h"
#include "base/clock.h"

#define DOORBELL_SZ_MAX 8
/* After a transfer of this size, the next is more of the same message, however it begins. */
#define BULK_SZ 1024
/* A write is moved past no more transfers than this. */
#define OVERTAKEN_MAX 4096

static struct traffic_thread *thread_of(struct socket_traffic *self, const struct timeline_thread *thread)
{
	while (self->threads.count <= thread->index)
		array_push(&self->threads, (struct traffic_thread){ 0 });
	struct traffic_thread *own = &self->threads.items[thread->index];

	if (!own->process)
		own->process = map_get(&self->processes, (u32)thread->pid);
	if (!own->process)
		map_put(&self->processes, (u32)thread->pid, own->process = NEW(struct traffic_process));
	return own;
}

/* One event, and whose it is. */
struct traffic_event {
	const struct event *event;
	const struct timeline_thread *thread;
	u64 ts, end;
};

static struct transfer *add_transfer(struct socket_traffic *self, const struct traffic_event *call,
				     enum transfer_kind kind, struct connection *connection)
{
	/* An event that came late must not upset the order. */
	u64 end_ns = MAX(call->end,
			 self->transfers.count ? self->transfers.items[self->transfers.count - 1].end : 0);

	thread_of(self, call->thread);
	if (connection)
		connection->pid = call->thread->pid;
	array_push(&self->transfers, (struct transfer){ .ts = call->ts,
							.end = end_ns,
							.kind = kind,
							.connection = connection,
							.thread = call->thread });
	return &self->transfers.items[self->transfers.count - 1];
}

/* The first data among these fields, however deep: a buffer, or that of a message's first iovec. */
static const struct value *first_data(const struct field *fields, const struct value *values, u32 count)
{
	const struct value *found = NULL;

	for (u32 i = 0; i < count && !found; i++) {
		if (values[i].state != VALUE_SET)
			continue;
		if (fields[i].type == FIELD_BYTES && values[i].size)
			found = &values[i];
		else if (fields[i].type == FIELD_STRUCT)
			found = first_data(fields[i].members, values[i].items, fields[i].member_count);
		else if (fields[i].type == FIELD_ARRAY)
			found = first_data(fields[i].members, values[i].items, MIN(values[i].size, 1));
	}
	return found;
}

/* Most turns of a connection begin as the last did, and so share its copy. */
static const u8 *keep_head(struct socket_traffic *self, const u8 *last, const struct value *bytes)
{
	u8 size = (u8)MIN(bytes->size, UINT8_MAX);

	if (last && last[0] == size && !memcmp(last + 1, bytes->bytes, size))
		return last;
	u8 *head = arena_alloc(&self->arena, 1 + (size_t)size);

	head[0] = size;
	memcpy(head + 1, bytes->bytes, size);
	return head;
}

static void read_framing(struct socket_traffic *self, struct transfer *transfer, const struct value *bytes,
			 u64 size)
{
	struct connection *connection = transfer->connection;
	enum transfer_kind kind = transfer->kind;
	bool is_answer = connection->side == (kind == TRANSFER_READ ? SIDE_ASKS : SIDE_ANSWERS);

	if (connection->last_kind == kind && connection->last_sz >= BULK_SZ)
		return;
	if (connection->last_kind != kind || !connection->last_sz) {
		if (framing_is_http2(bytes, size))
			connection->order = ORDER_MULTIPLEXED;
		connection->is_tls |= framing_is_tls(bytes);
	}
	if (!is_answer)
		transfer->head = connection->heads[kind] = keep_head(self, connection->heads[kind], bytes);
}

/*
 * A write may wake the peer and be preempted by it, so that another thread reads the reply before the write
 * ends. It is moved in front of that read. Returns whether it was.
 */
static bool put_before_reply(struct socket_traffic *self)
{
	struct transfer *items = self->transfers.items;
	size_t last = self->transfers.count - 1, place = last;
	struct transfer write = items[last];

	if (write.connection->last_read_ns <= write.ts)
		return false;
	for (size_t at = last; at-- && last - at < OVERTAKEN_MAX && items[at].end > write.ts &&
			       items[at].thread != write.thread;)
		if (items[at].connection == write.connection && items[at].kind == TRANSFER_READ)
			place = at;
	write.end = items[place].end;
	memmove(&items[place + 1], &items[place], (last - place) * sizeof(*items));
	items[place] = write;
	return place < last;
}

/* A poll says how many descriptors are ready, and a loop then reads that many. */
static enum ready_place take_ready_place(struct traffic_thread *thread, const struct connection *connection)
{
	if (!thread->ready_left || (connection && connection == thread->last_read))
		return READY_UNKNOWN;
	thread->last_read = connection;
	return thread->ready_left-- == thread->ready_count ? READY_FIRST : READY_LATER;
}

static bool is_doorbell(const struct value *fd)
{
	const struct value *path = &fd[FD_PATH];

	return fd[FD_NUMBER].i > STDERR_FILENO && path->state == VALUE_SET &&
	       (value_equals(path, "anon_inode:[eventfd]") ||
		(path->size > strlen("pipe:") && !memcmp(path->bytes, "pipe:", strlen("pipe:"))));
}

static void take_bytes(struct socket_traffic *self, const struct traffic_event *call, enum transfer_kind kind,
		       enum field_tag tag)
{
	const struct event *event = call->event;
	const struct value *fd = tag_value(event, tag, FIELD_FD, FIELD_FD);
	u64 size = call_result(event);

	if (!fd || !size)
		return;
	struct connection *connection = connections_find(self, fd->items);

	if (!connection) {
		if (self->connections.count && kind == TRANSFER_WRITE && size <= DOORBELL_SZ_MAX &&
		    is_doorbell(fd->items))
			add_transfer(self, call, TRANSFER_DOORBELL, NULL);
		return;
	}
	const struct value *bytes = first_data(event->type->fields, event->args, event->type->field_count);
	struct traffic_thread *thread = thread_of(self, call->thread);

	if (bytes && framing_is_tls_alert(bytes, size))
		return;
	struct transfer *transfer = add_transfer(self, call, kind, connection);

	if (bytes)
		read_framing(self, transfer, bytes, size);
	if (kind == TRANSFER_READ) {
		const char *name = event_type_in_group(event->type, "syscall") ?: event->type->name;

		if (strcmp(name, connection->call.name) != 0)
			connection->call.name = intern_text(&self->texts, name);
		transfer->place = take_ready_place(thread, connection);
		transfer->unread_ns = thread->unread_ns;
		connection->last_read_ns = transfer->end;
	}
	connection->reads += kind == TRANSFER_READ;
	connection->writes += kind == TRANSFER_WRITE;
	if (kind == TRANSFER_WRITE && put_before_reply(self))
		return;
	connection->last_kind = kind;
	connection->last_sz = size;
}

static void take_opening(struct socket_traffic *self, const struct traffic_event *call,
			 const struct value *fd, enum transfer_kind kind)
{
	struct connection *connection = fd ? connections_find(self, fd->items) : NULL;

	if (!connection || connection->side || connection->reads + connection->writes)
		return;
	connection->side = kind == TRANSFER_ACCEPT ? SIDE_ANSWERS : SIDE_ASKS;
	add_transfer(self, call, kind, connection);
}

static void take_accept(struct socket_traffic *self, const struct traffic_event *call,
			const struct value *listener)
{
	const struct event *event = call->event;

	if (listener)
		connections_add_listener(self, listener->items);
	if (event->type->ret.type != FIELD_FD || event->ret.state != VALUE_SET || event->error)
		return;
	take_ready_place(thread_of(self, call->thread), NULL);
	take_opening(self, call, &event->ret, TRANSFER_ACCEPT);
}

static void take_poll(struct socket_traffic *self, const struct traffic_event *call)
{
	const struct event *event = call->event;
	const struct value *timeout = tag_number(event, TAG_TIMEOUT_MS);
	const struct value *watched = tag_value(event, TAG_WATCHED, FIELD_ARRAY, FIELD_ARRAY);
	struct traffic_thread *thread = thread_of(self, call->thread);
	struct poll_call poll = { .ts = call->ts, .end = call->end };

	if (thread->polls.count && poll.ts < thread->polls.items[thread->polls.count - 1].end)
		return;
	if (timeout && timeout->i > 0)
		poll.deadline_ns = poll.ts + timeout->u * NS_PER_MS;
	array_push(&thread->polls, poll);
	thread->multiplexes |= watched ? watched->size > 1 : tag_find(event->type, TAG_WATCHED) < 0;
	thread->ready_left = thread->ready_count = call_result(event);
	thread->last_read = NULL;
}

static void take_call(struct socket_traffic *self, const struct traffic_event *call, enum call_action action)
{
	const struct event *event = call->event;
	const struct value *fd = tag_value(event, TAG_DESCRIPTOR, FIELD_FD, FIELD_FD);
	struct connection *connection;

	switch (action) {
	case CALL_READ:
	case CALL_WRITE:
		take_bytes(self, call, action == CALL_READ ? TRANSFER_READ : TRANSFER_WRITE, TAG_DESCRIPTOR);
		break;
	case CALL_COPY:
		take_bytes(self, call, TRANSFER_READ, TAG_COPY_FROM);
		take_bytes(self, call, TRANSFER_WRITE, TAG_COPY_TO);
		break;
	case CALL_CONNECT:
		if (!event->error || event->error == EINPROGRESS)
			take_opening(self, call, fd, TRANSFER_CONNECT);
		break;
	case CALL_ACCEPT:
		take_accept(self, call, fd);
		break;
	case CALL_CLOSE:
		if (fd && (connection = connections_find(self, fd->items)))
			connection->closed_ns = call->end;
		break;
	case CALL_POLL:
		self->uses_uring |= !strcmp(event->type->name, "syscall:io_uring_enter");
		take_poll(self, call);
		break;
	default:
		break;
	}
}

/* Its thread goes on with other things while an operation is under way, so one counts at its completion. */
static void take_operation(struct socket_traffic *self, struct traffic_event *call)
{
	static const struct {
		const char *start;
		enum call_action action;
	} actions[] = { { "io_uring:recv", CALL_READ },	    { "io_uring:read", CALL_READ },
			{ "io_uring:send", CALL_WRITE },    { "io_uring:write", CALL_WRITE },
			{ "io_uring:accept", CALL_ACCEPT }, { "io_uring:connect", CALL_CONNECT },
			{ "io_uring:close", CALL_CLOSE } };

	for (size_t i = 0; i < COUNT_OF(actions); i++) {
		if (strncmp(call->event->type->name, actions[i].start, strlen(actions[i].start)) != 0)
			continue;
		if (actions[i].action == CALL_READ || actions[i].action == CALL_ACCEPT)
			call->ts = call->end;
		take_call(self, call, actions[i].action);
	}
}

static void take_goroutine(struct socket_traffic *self, const struct traffic_event *call)
{
	const struct value *address = tag_number(call->event, TAG_GOROUTINE);
	bool preempted = tag_flag(call->event, TAG_IN_INTERRUPT);

	if (!address)
		return;
	add_transfer(self, call, preempted ? TRANSFER_PREEMPTED : TRANSFER_GOROUTINE, NULL)->goroutine =
		address->u;
	thread_of(self, call->thread)->runs_go = true;
}

void traffic_add(struct socket_traffic *self, const struct event *event)
{
	enum event_kind kind = event->type->kind;

	if ((kind != KIND_SYSCALL && kind != KIND_URING && kind != KIND_UNREAD && kind != KIND_GOROUTINE) ||
	    (event->flags & EVENT_UNFINISHED))
		return;
	struct traffic_event call = {
		.event = event,
		.thread = timeline_thread(self->timeline, event->tid),
		.ts = timeline_time(self->timeline, event->ts),
	};

	if (!call.thread)
		return;
	call.end = MAX(call.ts, timeline_time(self->timeline, event_end(event)));
	if (kind == KIND_SYSCALL) {
		take_call(self, &call, event->type->action);
		if (call.thread->index < self->threads.count)
			self->threads.items[call.thread->index].unread_ns = 0;
	} else if (kind == KIND_URING) {
		take_operation(self, &call);
	} else if (kind == KIND_UNREAD) {
		thread_of(self, call.thread)->unread_ns = event->dur;
	} else {
		take_goroutine(self, &call);
	}
}

/* A pair of sockets within one process that is only ever written one way. */
static bool serves_as_doorbell(const struct connection *connection)
{
	return !connection->is_tcp && !connection->side && connection->peer &&
	       connection->peer->pid == connection->pid && !(connection->reads && connection->writes);
}

void traffic_finish(struct socket_traffic *self)
{
	for (size_t i = 0; i < self->transfers.count; i++) {
		struct transfer *transfer = &self->transfers.items[i];
		struct traffic_thread *thread = thread_of(self, transfer->thread);

		if (transfer->connection && serves_as_doorbell(transfer->connection)) {
			transfer->connection = NULL;
			if (transfer->kind == TRANSFER_READ)
				continue;
			transfer->kind = TRANSFER_DOORBELL;
		}
		array_push(&thread->transfers, transfer);
		if (transfer->connection)
			array_push(&transfer->connection->transfers, transfer);
		else if (transfer->kind == TRANSFER_DOORBELL)
			array_push(&thread->process->doorbells, transfer);
	}
	connections_choose_sides(self);
	turns_find(self);
	owners_find(self);
}

static void process_free(void *memory)
{
	struct traffic_process *process = memory;

	free(process->doorbells.items);
	free(process->open.items);
	free(process);
}

void traffic_free(struct socket_traffic *self)
{
	for (size_t i = 0; i < self->connections.count; i++)
		free(self->connections.items[i]->transfers.items);
	for (size_t i = 0; i < self->threads.count; i++) {
		free(self->threads.items[i].transfers.items);
		free(self->threads.items[i].polls.items);
	}
	free(self->transfers.items);
	free(self->connections.items);
	free(self->requests.items);
	free(self->threads.items);
	map_free(&self->connection_by_path, NULL);
	map_free(&self->connection_by_ends, NULL);
	map_free(&self->listening_ports, NULL);
	map_free(&self->processes, process_free);
	intern_free(&self->texts);
	arena_free(&self->arena);
}
