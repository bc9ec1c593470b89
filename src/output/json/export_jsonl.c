#include <sys/stat.h>

#include "output/exporter.h"
#include "output/json/host_files.h"
#include "output/json/json_lines.h"

/* One that is not there yet is a directory unless its name has an extension. */
static bool means_directory(const char *name)
{
	struct stat st;

	if (!*name || !strcmp(name, "-"))
		return false;
	return stat(name, &st) ? !strchr(basename(name), '.') : S_ISDIR(st.st_mode);
}

static struct sink *jsonl_open(const struct export_request *request, struct error *err)
{
	const char *host = request->host, *extension = strrchr(request->name, '.');

	if (request->fd < 0)
		return host_files_new(request->name, host);
	if (host)
		error_fill(err, ERROR_USAGE, "--host names a part of a directory; give -o DIR/");
	else if (extension && (!strcmp(extension, ".gz") || !strcmp(extension, ".zst")))
		error_fill(err, ERROR_USAGE,
			   "a single file is not compressed; pipe it through gzip, or give -o DIR/");
	else
		return json_lines_new(request->fd, request->name);
	return NULL;
}

const struct exporter jsonl_exporter = {
	.name = "jsonl",
	.means_directory = means_directory,
	.open = jsonl_open,
};
