/* A report as one page. docs/report.md describes it, and page/web/ has its sources. */
#pragma once

#include "output/report/page_events.h"

struct page_request {
	const char *file; /* the recording's name, for the commands that the page suggests */
	bool is_filtered; /* by --where or the like, before the report saw the events */
	size_t rows;	  /* of each table */
};

/* `events` must be finished and its report concluded. It serves for one page. */
void report_html_add(struct buffer *out, struct page_events *events, const struct page_request *request);
