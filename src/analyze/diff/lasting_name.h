/* Names for files and sockets that are the same from one run to the next. */
#pragma once

#include "base/buffer.h"

/* Adds a name of descriptor_name() less its inode, pid or client's port: "pipe", "TCP 10.0.0.2:5432". */
void lasting_name(struct buffer *out, const char *name);
