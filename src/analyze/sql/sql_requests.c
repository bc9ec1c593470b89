#include "analyze/sql/sql_requests.h"

#include <stdlib.h>

#include "analyze/timeline/timeline_build.h"
#include "analyze/traffic/traffic_build.h"

enum {
	REQUEST_TS,
	REQUEST_DUR,
	REQUEST_PID,
	REQUEST_TID,
	REQUEST_COMM,
	REQUEST_SIDE,
	REQUEST_PORT,
	REQUEST_ADDRESS,
	REQUEST_PEER,
	REQUEST_SOCKET,
	REQUEST_FIRST_BYTES,
	REQUEST_ACCEPT_DUR,
	REQUEST_UNREAD_DUR,
	REQUEST_OVERLAP,
	REQUEST_UNFINISHED,
	REQUEST_BEGAN_EARLIER,
	REQUEST_SIDE_INFERRED,
	REQUEST_CROSSES_LOSS,
};

const struct sql_column sql_request_columns[] = {
	{ "ts", "INTEGER", REQUEST_TS },
	{ "dur", "INTEGER", REQUEST_DUR },
	{ "pid", "INTEGER", REQUEST_PID },
	{ "tid", "INTEGER", REQUEST_TID },
	{ "comm", "TEXT", REQUEST_COMM },
	{ "side", "TEXT", REQUEST_SIDE },
	{ "port", "INTEGER", REQUEST_PORT },
	{ "address", "TEXT", REQUEST_ADDRESS },
	{ "peer", "TEXT", REQUEST_PEER },
	{ "socket", "TEXT", REQUEST_SOCKET },
	{ "first_bytes", "TEXT", REQUEST_FIRST_BYTES },
	{ "accept_dur", "INTEGER", REQUEST_ACCEPT_DUR },
	{ "unread_dur", "INTEGER", REQUEST_UNREAD_DUR },
	{ "overlap", "TEXT", REQUEST_OVERLAP },
	{ "unfinished", "INTEGER", REQUEST_UNFINISHED },
	{ "began_earlier", "INTEGER", REQUEST_BEGAN_EARLIER },
	{ "side_inferred", "INTEGER", REQUEST_SIDE_INFERRED },
	{ "crosses_loss", "INTEGER", REQUEST_CROSSES_LOSS },
	{ 0 },
};

struct sql_requests {
	struct timeline *timeline;
	struct socket_traffic traffic;
	size_t rows_taken;
	struct buffer first_bytes;
};

void sql_requests_free(struct sql_requests *self)
{
	if (!self)
		return;
	traffic_free(&self->traffic);
	sink_free(&self->timeline->sink);
	buffer_free(&self->first_bytes);
	free(self);
}

struct sql_requests *sql_requests_read(struct event_passes *passes, void *pass, const struct trace_info *info,
				       struct error *err)
{
	struct sql_requests *self = NEW(struct sql_requests);
	struct event event;

	self->traffic.timeline = self->timeline = timeline_new();
	struct sink *sink = &self->timeline->sink;
	int status = sink_start(sink, info, err) ? -1 : 1;

	while (status > 0 && (status = passes->next(pass, &event, err)) > 0) {
		if (sink->event(sink, &event, err))
			status = -1;
		traffic_add(&self->traffic, &event);
	}
	if (status || sink_finish(sink, err)) {
		sql_requests_free(self);
		return NULL;
	}
	traffic_finish(&self->traffic);
	return self;
}

int sql_requests_next(struct sql_requests *self)
{
	return ++self->rows_taken <= self->traffic.requests.count;
}

static struct cell connection_cell(const struct connection *connection, int id)
{
	switch (id) {
	case REQUEST_SIDE:
		return cell_text(connection_side_names[connection->side]);
	case REQUEST_PORT:
		return connection_server(connection)->port ? cell_int(connection_server(connection)->port)
							   : NULL_CELL;
	case REQUEST_ADDRESS:
		return cell_text(connection_server(connection)->address);
	case REQUEST_PEER:
		return cell_text(connection->remote.address);
	case REQUEST_SOCKET:
		return cell_text(connection->call.object);
	case REQUEST_OVERLAP:
		return cell_text(connection_order_names[connection->order]);
	default:
		return cell_int(connection->side_inferred);
	}
}

struct cell sql_requests_cell(struct sql_requests *self, int id)
{
	const struct request *request = self->traffic.requests.items[self->rows_taken - 1];
	const struct timeline_thread *thread = request->last->thread;
	/* Where requests overlap, a turn is not one of them, and its length is nobody's. */
	bool is_timed = request->first->connection->order == ORDER_TURNS,
	     is_queued = is_timed && !request_asks(request);

	switch (id) {
	case REQUEST_TS:
		return cell_int((s64)(self->timeline->info.start_ns + request->ts));
	case REQUEST_DUR:
		return is_timed ? cell_int((s64)request_length(request)) : NULL_CELL;
	case REQUEST_PID:
		return cell_id(thread->pid);
	case REQUEST_TID:
		return cell_id(thread->tid);
	case REQUEST_COMM:
		return cell_comm(thread_actor_at(thread, request->last->end)->comm);
	case REQUEST_FIRST_BYTES:
		self->first_bytes.size = 0;
		request_add_first_bytes(&self->first_bytes, request);
		return cell_text(request->first->head ? buffer_text(&self->first_bytes) : NULL);
	case REQUEST_ACCEPT_DUR:
		return is_queued ? cell_int((s64)request_accept_ns(request)) : NULL_CELL;
	case REQUEST_UNREAD_DUR:
		return is_queued ? cell_int((s64)request_unread_ns(request)) : NULL_CELL;
	case REQUEST_UNFINISHED:
		return cell_int(!request->answered);
	case REQUEST_BEGAN_EARLIER:
		return cell_int(request->began_earlier);
	case REQUEST_CROSSES_LOSS:
		return cell_int(timeline_lost_between(self->timeline, request->ts, request->end));
	default:
		return connection_cell(request->first->connection, id);
	}
}
