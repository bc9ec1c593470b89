/* What the formats that hold a profile have in common: they add everything up, and write at the end. */
#pragma once

#include "analyze/profile/profile.h"
#include "base/stream.h"
#include "output/exporter.h"

typedef int profile_write_fn(struct stream *stream, const struct profile *profile, struct error *err);

struct sink *profile_export_open(const struct export_request *request, enum profile_detail detail,
				 profile_write_fn *write);
int profile_export_check(struct sink *sink, struct error *err);
