/* A format of `ktape export`. The file export_NAME.c defines NAME_exporter, and the build finds it by that.
 */
#pragma once

#include "base/options.h"
#include "model/sink.h"

struct export_request {
	int fd;		  /* stays the caller's; -1 for a format that writes a folder */
	const char *name; /* of the file or folder */
	const struct options *options;
};

struct exporter {
	const char *name;
	bool binary, folder;
	bool (*means_folder)(const char *name); /* for a format that writes either; may be NULL */
	const struct option_spec *options;	/* may be NULL */
	struct sink *(*open)(const struct export_request *request, struct error *err);
};
