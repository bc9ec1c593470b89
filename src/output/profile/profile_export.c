#include "output/profile/profile_export.h"

#include <stdlib.h>

struct profile_export {
	struct sink sink;
	struct profile profile;
	struct stream stream;
	profile_write_fn *write;
};

static int export_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	profile_start(&((struct profile_export *)sink)->profile, info);
	return 0;
}

static int export_event(struct sink *sink, const struct event *event, struct error *err)
{
	profile_add(&((struct profile_export *)sink)->profile, event);
	return 0;
}

int profile_export_check(struct sink *sink, struct error *err)
{
	return profile_check_filled(&((struct profile_export *)sink)->profile, err);
}

static int export_finish(struct sink *sink, struct error *err)
{
	struct profile_export *self = (struct profile_export *)sink;

	return self->write(&self->stream, &self->profile, err) ? -1 : stream_flush(&self->stream, err);
}

static void export_free(struct sink *sink)
{
	struct profile_export *self = (struct profile_export *)sink;

	profile_free(&self->profile);
	buffer_free(&self->stream.buf);
	free(self);
}

struct sink *profile_export_open(const struct export_request *request, enum profile_detail detail,
				 profile_write_fn *write)
{
	struct profile_export *self = NEW(struct profile_export);

	*self = (struct profile_export){
		.sink = { .start = export_start,
			  .event = export_event,
			  .finish = export_finish,
			  .free = export_free },
		.profile = { .request = request->profile, .detail = detail },
		.stream = { .fd = request->fd, .name = request->name },
		.write = write,
	};
	return &self->sink;
}
