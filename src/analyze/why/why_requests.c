#include "analyze/why/why_requests.h"

#include "analyze/why/critical_path.h"
#include "base/sort.h"

/* A median request is the mean of this many around the median, or of the middle fifth if that is fewer. */
#define MEDIAN_REQUESTS 32

static bool is_wanted(const struct why *self, const struct request *request, enum connection_side side)
{
	const struct connection *connection = request->first->connection;
	const struct timeline_thread *reader = request->first->thread, *writer = request->last->thread;

	return connection->side == side &&
	       (!self->request.port || connection_server(connection)->port == self->request.port) &&
	       why_wants_time(&self->request, request->ts, request->end) &&
	       (why_wants_thread(&self->request, reader->pid, reader->tid) ||
		why_wants_thread(&self->request, writer->pid, writer->tid));
}

bool why_has_requests(const struct why *self)
{
	for (size_t i = 0; i < self->traffic.requests.count; i++) {
		const struct request *request = self->traffic.requests.items[i];

		if (is_wanted(self, request, SIDE_ANSWERS) && request->first->connection->local.address)
			return true;
	}
	return false;
}

/* A port that listens on every address is one service. A port that is asked may be on many machines. */
static u64 service_key(const struct connection *connection)
{
	const struct endpoint *server = connection_server(connection);

	return connection->side == SIDE_ANSWERS && server->port ? server->port : (uintptr_t)server->address;
}

static struct service *service_of(struct why *self, struct map *by_key, const struct connection *connection)
{
	struct service *service = map_get(by_key, service_key(connection));

	if (!service) {
		service = NEW(struct service);
		service->connection = connection;
		map_put(by_key, service_key(connection), service);
		array_push(&self->services, service);
	}
	return service;
}

static void offer(struct why *self, const struct request *request, struct service *service)
{
	struct subject subject = {
		.kind = SUBJECT_REQUEST,
		.thread = request->last->thread,
		.from_ns = request->ts,
		.to_ns = request->end,
		.unfinished = !request->answered,
		.began_earlier = request->began_earlier,
		.request = request,
		.service = service,
	};

	if (why_has_room(self, request_length(request)))
		why_insert_subject(self, subject);
}

static void gather(struct why *self, enum connection_side side)
{
	struct map by_key = { 0 }, counted = { 0 };

	for (size_t i = 0; i < self->traffic.requests.count; i++) {
		const struct request *request = self->traffic.requests.items[i];
		const struct connection *connection = request->first->connection;

		if (!is_wanted(self, request, side))
			continue;
		struct service *service = service_of(self, &by_key, connection);

		if (connection->order != ORDER_TURNS) {
			service->connections[connection->order] +=
				!map_get_number(&counted, (uintptr_t)connection);
			map_put_number(&counted, (uintptr_t)connection, true);
			continue;
		}
		if (request->answered)
			array_push(&service->answered, request);
		else
			service->unanswered++;
		offer(self, request, service);
	}
	map_free(&by_key, NULL);
	map_free(&counted, NULL);
}

static int by_length(const void *first, const void *second)
{
	const struct request *a = *(const struct request *const *)first,
			     *b = *(const struct request *const *)second;

	return ascending(request_length(a), request_length(b)) ?: ascending(a->ts, b->ts);
}

static int by_count(const void *first, const void *second)
{
	const struct service *a = *(struct service *const *)first, *b = *(struct service *const *)second;

	return descending(a->answered.count, b->answered.count)
		       ?: strcmp(a->connection->call.object, b->connection->call.object);
}

static int explain_absence(const struct why *self, struct error *err)
{
	if (!self->timeline->seen[KIND_SYSCALL])
		return error_set(
			err, "the recording has no syscall events, which show requests; record without -e");
	if (self->traffic.requests.count && self->request.port)
		return error_set(err, "no request went to port %u; ktape why --requests lists the ports",
				 self->request.port);
	if (self->traffic.requests.count)
		return error_set(err, "the recording has no request in that process, thread and time");
	if (self->traffic.uses_uring && !self->timeline->seen[KIND_URING])
		return error_set(err, "the recording has no request, but those through io_uring need -e "
				      "io_uring to be seen");
	return error_set(
		err,
		"the recording has no request over a TCP or Unix socket; ktape why --tid explains a thread");
}

int why_choose_requests(struct why *self, struct error *err)
{
	bool overlaps = false;

	gather(self, SIDE_ANSWERS);
	if (!self->services.count)
		gather(self, SIDE_ASKS);
	if (!self->services.count)
		return explain_absence(self, err);
	for (size_t i = 0; i < self->services.count; i++) {
		struct service *service = self->services.items[i];

		array_sort(&service->answered, by_length);
		overlaps |= service->connections[ORDER_PIPELINED] || service->connections[ORDER_MULTIPLEXED];
	}
	array_sort(&self->services, by_count);
	if (overlaps)
		array_push(&self->notes, "The requests of a pipelined or multiplexed connection cannot be "
					 "told apart, and are left out.");
	if (self->timeline->losses.count)
		array_push(&self->notes,
			   "Events were lost, so some requests may be missing, or joined to the next.");
	return 0;
}

static void find_median(const struct why *self, struct service *service)
{
	size_t total = service->answered.count, count = MAX(MIN(total / 5, MEDIAN_REQUESTS), 1);

	for (size_t i = 0; i < count; i++) {
		const struct request *request = service->answered.items[(total - count) / 2 + i];
		struct path_question question = {
			.thread = request->last->thread,
			.request = request,
			.from_ns = request->ts,
			.to_ns = request->end,
		};
		struct explanation explanation;

		critical_path_explain(&explanation, &self->traffic, &question);
		for (size_t at = 0; at < explanation.causes.count; at++) {
			const struct cause *cause = &explanation.causes.items[at];

			map_put_number(&service->median_ns, cause->key,
				       map_get_number(&service->median_ns, cause->key) +
					       MAX(cause->ns / count, 1));
		}
		explanation_free(&explanation);
	}
}

void why_compare_request(struct why *self, struct subject *subject)
{
	struct service *service = subject->service;
	struct explanation *explanation = &subject->explanation;
	struct map spent = { 0 };

	if (!service_has_median(service))
		return;
	if (!service->median_ns.count)
		find_median(self, service);
	/* Causes that differ only in their stacks share the median's time, the longest first. */
	for (size_t i = 0; i < explanation->causes.count; i++) {
		struct cause *cause = &explanation->causes.items[i];
		u64 spent_ns = map_get_number(&spent, cause->key),
		    usual_ns = map_get_number(&service->median_ns, cause->key);

		cause->median_ns = usual_ns - MIN(usual_ns, spent_ns);
		map_put_number(&spent, cause->key, spent_ns + cause->ns);
	}
	explanation_sort(explanation);
	map_free(&spent, NULL);
}

void why_free_services(struct why *self)
{
	for (size_t i = 0; i < self->services.count; i++) {
		free(self->services.items[i]->answered.items);
		map_free(&self->services.items[i]->median_ns, NULL);
		free(self->services.items[i]);
	}
	free(self->services.items);
}
