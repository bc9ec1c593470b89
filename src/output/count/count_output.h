/* A count's table, as text and as JSON. */
#pragma once

#include "analyze/count/counts.h"

void count_text_add(struct buffer *out, const struct count_table *table);
/* A line for each row. */
void count_json_add(struct buffer *out, const struct count_table *table);
