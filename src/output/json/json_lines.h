/* Events as JSON, one object a line. */
#pragma once

#include "model/sink.h"

struct sink *json_lines_new(int fd, const char *name);
