/* Tells the frames of a program from those of what it is built on. */
#pragma once

#include "model/stack.h"

/* Whether it is of the kernel, or of a language's standard library or runtime. */
bool frame_is_plumbing(const struct frame *frame);

/* Whether it is of the kernel or of libc, which every program has. */
bool frame_is_system(const struct frame *frame);
