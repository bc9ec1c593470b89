/* Turns a selector into the probes of one file. */
#pragma once

#include "probe/choice.h"
#include "probe/files.h"

int usdt_choose(struct choice *choice, struct probed_file *file, struct error *err);
int functions_choose(struct choice *choice, struct probed_file *file, struct error *err);
/* Call it once every file has been through usdt_choose(). */
int usdt_check_fields(const struct choice *choice, struct error *err);
/* For a selector that has matched nothing: gives the file's functions to choice_offer(). */
void functions_offer(struct choice *choice, struct probed_file *file);
