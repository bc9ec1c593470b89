/* The sink that writes a recording. */
#pragma once

#include "model/sink.h"

/* A chunk is sealed when it holds this much, or has been open this long. */
#define WRITER_CHUNK_SZ ((size_t)1 << 20)
#define WRITER_CHUNK_NS (800 * NS_PER_MS)

/* `fd` stays the caller's; `name` is for messages. */
struct sink *writer_new(int fd, const char *name);
