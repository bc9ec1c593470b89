/* Small pieces of prose for text outputs. All that they add is safe for a terminal. */
#pragma once

#include "base/buffer.h"

#define SCREEN_COLUMNS 100

/* "812 ns", "45.2 us", "300.1 ms", "1.203 s" */
void phrase_time(struct buffer *out, u64 ns);
/* "512 B", "1.5 MiB" */
void phrase_size(struct buffer *out, u64 bytes);
/* "12,345" */
void phrase_count(struct buffer *out, u64 count);
/* "97.6%" */
void phrase_share(struct buffer *out, u64 part, u64 whole);
/* A target's text. If it has over `limit` bytes its middle is left out; 0 is no limit. */
void phrase_name(struct buffer *out, const char *text, size_t limit);
/* Likewise for a command line, without the program's directory. A long one keeps its first input file. */
void phrase_command(struct buffer *out, const char *command, size_t limit);
/* The columns that text takes, at one for each character. */
size_t phrase_width(const char *text, size_t size);
/* Adds `text` and a newline, broken at spaces to fit the screen. Later lines are indented by `hang`. */
void phrase_wrap(struct buffer *out, const char *text, size_t column, size_t hang);
