#include "output/exporter.h"
#include "output/json_lines.h"

static struct sink *jsonl_open(const struct export_request *request, struct error *err)
{
	return json_lines_new(request->fd, request->name);
}

const struct exporter jsonl_exporter = { "jsonl", .open = jsonl_open };
