/*
 * Writes JSON a member at a time. Each function adds the comma where one is due, so the caller adds only the
 * closing brackets. With a NULL `key` it adds an array's element. A key is not escaped.
 */
#pragma once

#include "base/buffer.h"

/* The caller adds the value. */
void json_key(struct buffer *out, const char *key);
void json_open(struct buffer *out, const char *key, char bracket);
void json_number(struct buffer *out, const char *key, s64 number);
void json_unsigned(struct buffer *out, const char *key, u64 number);
void json_flag(struct buffer *out, const char *key, bool flag);
/* null if `text` is NULL. */
void json_text(struct buffer *out, const char *key, const char *text);
