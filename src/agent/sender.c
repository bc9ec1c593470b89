/* Every request that is added is in the end counted once, as sent or as dropped. */
#include "agent/sender.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/random.h>

#include "agent/client.h"
#include "base/clock.h"

#define BACKOFF_NS_MIN NS_PER_S
#define BACKOFF_NS_MAX (30 * NS_PER_S)
#define FAREWELL_NS (5 * NS_PER_S)
/* Trouble that goes on is logged this often. */
#define REMIND_EVERY_NS (60 * NS_PER_S)

struct export_payload {
	STAILQ_ENTRY(export_payload) link;
	u64 added_ns, sample_count;
	size_t size;
	char body[];
};

struct total {
	u64 requests, samples;
};

struct sender {
	const struct otlp_settings *settings;
	log_fn *log;
	struct client *client;
	pthread_t thread;
	bool has_thread;

	pthread_mutex_t lock; /* over the rest */
	pthread_cond_t changed;
	STAILQ_HEAD(, export_payload) queue; /* the oldest first; not the one being sent */
	size_t queued_sz;
	u64 end_ns; /* 0 until sender_finish() */
	u64 backoff_ns, retry_at_ns;
	u64 asked_until_ns; /* the collector's own wish, which holds at the end too */
	struct total sent, dropped;
	u64 rejected_profiles;
	bool in_trouble;
	int logged_cause;
	u64 cause_due_ns, drops_due_ns; /* when each may be logged again */
};

/* For lines that could otherwise come with each request. */
static bool is_due(u64 *due_ns)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	if (now_ns < *due_ns)
		return false;
	*due_ns = now_ns + REMIND_EVERY_NS;
	return true;
}

static void count(struct total *total, struct export_payload *request)
{
	total->requests++;
	total->samples += request->sample_count;
	free(request);
}

static struct export_payload *take_oldest(struct sender *self)
{
	struct export_payload *request = STAILQ_FIRST(&self->queue);

	STAILQ_REMOVE_HEAD(&self->queue, link);
	self->queued_sz -= sizeof(*request) + request->size;
	return request;
}

static void drop_oldest(struct sender *self, const char *why)
{
	count(&self->dropped, take_oldest(self));
	if (is_due(&self->drops_due_ns))
		self->log("dropping the oldest profiles, since %s; %" PRIu64 " samples dropped so far", why,
			  self->dropped.samples);
}

/* A request that is larger than the whole queue still gets its turn if it is the newest. */
static void trim(struct sender *self)
{
	while (self->queued_sz > self->settings->queue_sz && STAILQ_NEXT(STAILQ_FIRST(&self->queue), link))
		drop_oldest(self, "the queue is full (--queue-size)");
}

static void log_reply(struct sender *self, const struct reply *reply)
{
	static const char *const sequels[] = { "", "; trying again", "; dropping what it refuses" };
	const char *collector = self->settings->collector;

	if (reply->verdict == VERDICT_ACCEPTED && self->in_trouble) {
		self->log("%s takes profiles again; %" PRIu64 " samples dropped so far", collector,
			  self->dropped.samples);
		self->cause_due_ns = self->drops_due_ns = 0;
	}
	self->in_trouble = reply->verdict != VERDICT_ACCEPTED;
	if (!reply->cause)
		return;
	if (reply->cause != self->logged_cause)
		self->cause_due_ns = 0;
	self->logged_cause = reply->cause;
	if (!is_due(&self->cause_due_ns))
		return;
	if (reply->verdict == VERDICT_DROP)
		self->log("%s %s%s, %" PRIu64 " samples so far", collector, reply->text,
			  sequels[reply->verdict], self->dropped.samples);
	else
		self->log("%s %s%s", collector, reply->text, self->end_ns ? "" : sequels[reply->verdict]);
}

/* Up to half is added at random, so that the agents of a fleet do not all come back at once. */
static void back_off(struct sender *self, u64 asked_ns)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC), random = now_ns;

	(void)!getrandom(&random, sizeof(random), GRND_INSECURE);
	self->backoff_ns = self->backoff_ns ? MIN(2 * self->backoff_ns, BACKOFF_NS_MAX)
			   : asked_ns	    ? asked_ns
					    : BACKOFF_NS_MIN;
	self->backoff_ns = MAX(self->backoff_ns, asked_ns);
	self->retry_at_ns = now_ns + self->backoff_ns + random % (self->backoff_ns / 2 + 1);
	self->asked_until_ns = now_ns + asked_ns;
}

/* Lets go of the lock meanwhile. Returns false if the request is back in the queue. */
static bool send_oldest(struct sender *self)
{
	struct export_payload *request = take_oldest(self);
	struct reply reply;

	pthread_mutex_unlock(&self->lock);
	client_send(self->client, request->body, request->size, &reply);
	pthread_mutex_lock(&self->lock);
	if (reply.verdict == VERDICT_RETRY) {
		STAILQ_INSERT_HEAD(&self->queue, request, link);
		self->queued_sz += sizeof(*request) + request->size;
		back_off(self, reply.delay_ns);
	} else {
		count(reply.verdict == VERDICT_ACCEPTED ? &self->sent : &self->dropped, request);
		self->rejected_profiles += reply.rejected_profiles;
		self->backoff_ns = 0;
	}
	log_reply(self, &reply);
	trim(self);
	return reply.verdict != VERDICT_RETRY;
}

static void wait_until(struct sender *self, u64 until_ns)
{
	pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC,
			       &(struct timespec){ .tv_sec = (time_t)(until_ns / NS_PER_S),
						   .tv_nsec = (long)(until_ns % NS_PER_S) });
}

static void *run(void *context)
{
	struct sender *self = context;

	pthread_mutex_lock(&self->lock);
	while (!self->end_ns) {
		const struct export_payload *oldest = STAILQ_FIRST(&self->queue);
		u64 now_ns = clock_ns(CLOCK_MONOTONIC);

		if (!oldest)
			pthread_cond_wait(&self->changed, &self->lock);
		else if (now_ns < self->retry_at_ns)
			wait_until(self, self->retry_at_ns);
		else if (self->backoff_ns && now_ns - oldest->added_ns > self->settings->retry_ns)
			drop_oldest(self, "they have waited too long (--retry-for)");
		else
			send_oldest(self);
	}
	while (!STAILQ_EMPTY(&self->queue) &&
	       MAX(clock_ns(CLOCK_MONOTONIC), self->asked_until_ns) < self->end_ns)
		if (clock_ns(CLOCK_MONOTONIC) < self->asked_until_ns)
			wait_until(self, self->asked_until_ns);
		else if (!send_oldest(self))
			break;
	pthread_mutex_unlock(&self->lock);
	return NULL;
}

struct sender *sender_new(const struct otlp_settings *settings, log_fn *log, struct error *err)
{
	struct sender *self = NEW(struct sender);
	sigset_t all, before;

	*self = (struct sender){
		.settings = settings,
		.log = log,
		.client = client_new(settings, err),
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
	};
	STAILQ_INIT(&self->queue);
	/* Signals are for the thread that captures. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int error = self->client ? pthread_create(&self->thread, NULL, run, self) : 0;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (error)
		error_fill(err, ERROR_FAILURE, "cannot start a thread: %s; check the limits of ulimit -a",
			   strerror(error));
	self->has_thread = self->client && !error;
	if (self->has_thread)
		return self;
	sender_free(self);
	return NULL;
}

void sender_add(struct sender *self, const struct buffer *message, u64 sample_count)
{
	struct buffer packed = { 0 };

	client_pack(self->client, message, &packed);
	struct export_payload *request = memory_resize(NULL, 1, sizeof(*request) + packed.size);

	*request = (struct export_payload){ .added_ns = clock_ns(CLOCK_MONOTONIC),
					    .sample_count = sample_count,
					    .size = packed.size };
	memcpy(request->body, packed.data, packed.size);
	buffer_free(&packed);
	pthread_mutex_lock(&self->lock);
	STAILQ_INSERT_TAIL(&self->queue, request, link);
	self->queued_sz += sizeof(*request) + request->size;
	trim(self);
	pthread_cond_signal(&self->changed);
	pthread_mutex_unlock(&self->lock);
}

static void end_thread(struct sender *self)
{
	if (self->has_thread) {
		pthread_mutex_lock(&self->lock);
		self->end_ns = clock_ns(CLOCK_MONOTONIC) + FAREWELL_NS;
		client_end_at(self->client, self->end_ns);
		pthread_cond_signal(&self->changed);
		pthread_mutex_unlock(&self->lock);
		pthread_join(self->thread, NULL);
	}
	self->has_thread = false;
	while (!STAILQ_EMPTY(&self->queue))
		count(&self->dropped, take_oldest(self));
}

void sender_finish(struct sender *self)
{
	end_thread(self);
	self->log("sent %" PRIu64 " samples in %" PRIu64 " requests, and dropped %" PRIu64 " in %" PRIu64
		  "; the collector rejected %" PRIu64 " profiles",
		  self->sent.samples, self->sent.requests, self->dropped.samples, self->dropped.requests,
		  self->rejected_profiles);
}

void sender_free(struct sender *self)
{
	if (!self)
		return;
	end_thread(self);
	client_free(self->client);
	free(self);
}
