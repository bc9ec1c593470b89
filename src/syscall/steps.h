/* Works out what the kernel side must copy for the decoder to find all that a call's slots lead to. */
#pragma once

#include "syscall/form.h"

void steps_plan(struct call_form *form, const struct table_options *options);
