/* A count's table, as text and as JSON. */
#pragma once

#include "analyze/count/counts.h"

void count_text_add(struct buffer *out, const struct count_table *table);
/* A line for each row. */
void count_json_add(struct buffer *out, const struct count_table *table);
/* In decimal. */
void count_add_number(struct buffer *out, __int128 number);
