#include "sources/tp/tp_queue.h"

static void report_lost(struct tp_queue *queue, u64 total, u64 until_ns)
{
	struct capture *capture = queue->samples->capture;

	if (total <= queue->reported)
		return;
	losses_add(capture->losses, (struct lost){
					    .source = "tp",
					    .cause = LOSS_BUFFER_FULL,
					    .count = total - queue->reported,
					    .first_ns = MAX(queue->last_ns, capture->info.start_ns),
					    .last_ns = until_ns,
				    });
	queue->reported = total;
}

void tp_queue_report_last_losses(struct tp_queue *queue, u64 now_ns)
{
	queue->of_closed += tp_events_lost(&queue->events);
	report_lost(queue, queue->of_closed, now_ns);
}

static void queue_record(void *owner, const struct perf_event_header *record)
{
	struct tp_queue *queue = owner;
	u64 time_ns = tp_record_time(queue->samples, record);

	if (record->type != PERF_RECORD_SAMPLE) {
		queue->is_fenced = false;
	} else if (map_get_number(&queue->events.fence_ids, tp_sample_event_id(record))) {
		queue->is_fenced = !queue->is_fenced;
		return;
	} else if (queue->is_fenced) {
		return;
	}
	if (record->type == PERF_RECORD_LOST) {
		/* An id comes before the count. */
		queue->announced += ((const u64 *)(record + 1))[1];
		report_lost(queue, queue->announced, time_ns);
	} else if (record->type == PERF_RECORD_THROTTLE) {
		losses_add(queue->samples->capture->losses, (struct lost){
								    .source = "tp",
								    .cause = LOSS_THROTTLED,
								    .count = LOST_UNCOUNTED,
								    .first_ns = time_ns,
								    .last_ns = time_ns,
							    });
	} else {
		feed_lend(queue->event_feed, time_ns, record, record->size);
	}
	queue->last_ns = time_ns;
}

static void queue_name(void *owner, const struct perf_event_header *record)
{
	struct tp_queue *queue = owner;
	u64 time_ns = tp_record_time(queue->samples, record);

	/* No name can be trusted from the start of the gap, nor one that was learnt during it. */
	if (record->type == PERF_RECORD_LOST) {
		feed_lend(queue->name_feed, queue->named_ns, record, record->size);
		tp_samples_report_missed_forks(queue->samples, queue->named_ns, time_ns);
	}
	feed_lend(queue->name_feed, time_ns, record, record->size);
	queue->named_ns = time_ns;
}

void tp_queue_watch(struct tp_queue *queue)
{
	struct drain *drain = queue->samples->capture->drain;

	if (queue->events.ring.page)
		drain_wake_on(drain, queue->events.ring_fd);
	if (queue->names.ring.page)
		drain_wake_on(drain, queue->names.ring_fd);
}

void tp_queue_start(struct tp_queue *queue)
{
	struct capture *capture = queue->samples->capture;

	queue->name_feed = merge_add_feed(capture->merge, tp_samples_take, queue->samples);
	queue->event_feed = merge_add_feed(capture->merge, tp_samples_take, queue->samples);
	queue->name_channel =
		(struct perf_channel){ .ring = &queue->names.ring, .take = queue_name, .owner = queue };
	queue->event_channel =
		(struct perf_channel){ .ring = &queue->events.ring, .take = queue_record, .owner = queue };
	perf_channel_add(&queue->name_channel, capture->drain);
	perf_channel_add(&queue->event_channel, capture->drain);
	tp_queue_watch(queue);
}
