#include "agent/reporter.h"

#include <stdio.h>
#include <stdlib.h>

#include "agent/batch.h"
#include "agent/dictionary.h"
#include "base/clock.h"
#include "model/loss.h"

/* gRPC servers take 4 MiB unless told otherwise. The rest is room for the stack that crosses this. */
#define REQUEST_SZ ((size_t)2 << 20)
/* An interval's last events come a little after its end. */
#define SETTLE_NS (100 * NS_PER_MS)
#define LOG_LOSS_EVERY_NS (60 * NS_PER_S)

struct reporter {
	struct sink sink;
	const struct otlp_settings *settings;
	struct sender *sender;
	struct origins *origins;
	log_fn *log;
	const struct trace_info *info;
	struct buffer host;
	/*
	 * Waits go in requests of their own, so that a back end which refuses those still takes the samples.
	 */
	struct batch *samples, *waits;
	u64 from_ns, due_ns;
	struct loss_totals losses;
	u64 loss_due_ns;
	bool loss_unsaid;
};

static bool has_key(const otlp_pairs *pairs, size_t from, const char *key)
{
	for (size_t i = from; i < pairs->count; i++)
		if (!strcmp(pairs->items[i].key, key))
			return true;
	return false;
}

static void read_machine_id(char *id, int size)
{
	FILE *file = fopen("/etc/machine-id", "re");

	if (!file || !fgets(id, size, file) || strspn(id, "0123456789abcdef") != (size_t)size - 1)
		*id = '\0';
	if (file)
		(void)fclose(file);
}

/* A key may be there only once. The user's value wins over the machine's, but not over a process's. */
static void describe_host(struct reporter *self)
{
	static const char own_keys[] =
		" process.pid process.executable.path process.executable.name container.id ";
	const otlp_pairs *given = &self->settings->attributes;
	const char *machine = self->info->machine;
	char id[33];

	read_machine_id(id, sizeof(id));
	const struct otlp_pair found[] = {
		{ "host.name", self->info->host },
		{ "host.id", id },
		{ "host.arch", !strcmp(machine, "x86_64")    ? "amd64"
			       : !strcmp(machine, "aarch64") ? "arm64"
							     : machine },
		{ "os.type", "linux" },
		{ "os.version", self->info->kernel },
	};

	for (size_t i = 0; i < COUNT_OF(found); i++)
		if (*found[i].value && !has_key(given, 0, found[i].key))
			otlp_add_attribute(&self->host, found[i].key, FIELD_STRING,
					   value_text(found[i].value));
	for (size_t i = 0; i < given->count; i++) {
		const struct otlp_pair *pair = &given->items[i];
		char *word = memory_format(" %s ", pair->key);

		if (strstr(own_keys, word))
			self->log("each process has its own %s, so that of OTEL_RESOURCE_ATTRIBUTES is left "
				  "out",
				  pair->key);
		else if (!has_key(given, i + 1, pair->key))
			otlp_add_attribute(&self->host, pair->key, FIELD_STRING, value_text(pair->value));
		free(word);
	}
}

static int reporter_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct reporter *self = (struct reporter *)sink;
	const struct otlp_settings *settings = self->settings;

	self->info = info;
	self->from_ns = info->start_ns;
	self->due_ns = info->start_ns + settings->interval_ns;
	self->samples = batch_new(info, &self->host, self->origins);
	self->waits = batch_new(info, &self->host, self->origins);
	describe_host(self);
	self->log("sampling at %u Hz, and sending to %s over %s %s TLS", info->sample_hz, settings->collector,
		  settings->grpc ? "gRPC" : "HTTP", settings->tls ? "with" : "without");
	return 0;
}

static void send_batch(struct reporter *self, struct batch *batch, u64 to_ns)
{
	size_t sample_count = batch_sample_count(batch);
	struct buffer message = { 0 };

	if (sample_count) {
		batch_write(batch, self->from_ns, to_ns, &message);
		sender_add(self->sender, &message, sample_count);
	}
	buffer_free(&message);
}

static void send_batches(struct reporter *self, u64 to_ns)
{
	send_batch(self, self->samples, to_ns);
	send_batch(self, self->waits, to_ns);
	self->from_ns = to_ns;
}

/* Ends the interval if `now_ns` is past it. */
static void advance(struct reporter *self, u64 now_ns)
{
	if (now_ns < self->due_ns)
		return;
	send_batches(self, self->due_ns);
	self->from_ns = now_ns - (now_ns - self->due_ns) % self->settings->interval_ns;
	self->due_ns = self->from_ns + self->settings->interval_ns;
}

static void log_loss(struct reporter *self)
{
	for (enum loss_cause cause = 0; cause < LOSS_CAUSE_COUNT; cause++) {
		struct buffer line = { 0 };

		if (loss_totals_describe(&self->losses, cause, &line))
			self->log("%s%s", buffer_text(&line),
				  cause == LOSS_BUFFER_FULL ? "; give a larger --buffer-size" : "");
		buffer_free(&line);
	}
	self->loss_unsaid = false;
	self->loss_due_ns = self->info->pair_ns + LOG_LOSS_EVERY_NS;
}

static int reporter_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct reporter *self = (struct reporter *)sink;

	if (event->type == &note_event_type)
		self->log("%.*s", (int)event->args->size, event->args->bytes);
	if (event->type == &lost_event_type) {
		loss_totals_add(&self->losses, event);
		self->loss_unsaid = true;
	}
	advance(self, event_end(event));
	struct batch *batch = event->type == &wait_blocked_type ? self->waits : self->samples;

	batch_add(batch, event);
	if (batch_size(batch) >= REQUEST_SZ)
		send_batches(self, MAX(event_end(event), self->from_ns));
	return 0;
}

static int reporter_tick(struct sink *sink, struct error *err)
{
	struct reporter *self = (struct reporter *)sink;

	advance(self, self->info->pair_ns - MIN(self->info->pair_ns, SETTLE_NS));
	if (self->loss_unsaid && self->info->pair_ns >= self->loss_due_ns)
		log_loss(self);
	return 0;
}

static int reporter_finish(struct sink *sink, struct error *err)
{
	struct reporter *self = (struct reporter *)sink;

	send_batches(self, MAX(self->info->pair_ns, self->from_ns));
	if (self->loss_unsaid)
		log_loss(self);
	sender_finish(self->sender);
	return 0;
}

static void reporter_free(struct sink *sink)
{
	struct reporter *self = (struct reporter *)sink;

	sender_free(self->sender);
	batch_free(self->samples);
	batch_free(self->waits);
	loss_totals_free(&self->losses);
	buffer_free(&self->host);
	free(self);
}

struct sink *reporter_new(const struct otlp_settings *settings, struct sender *sender,
			  struct origins *origins, log_fn *log)
{
	struct reporter *self = NEW(struct reporter);

	*self = (struct reporter){ .sink = { .start = reporter_start,
					     .event = reporter_event,
					     .tick = reporter_tick,
					     .finish = reporter_finish,
					     .free = reporter_free, },
				   .settings = settings,
				   .sender = sender,
				   .origins = origins,
				   .log = log, };
	return &self->sink;
}
