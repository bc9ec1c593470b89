/* Turns a selector into the probes of one file. */
#pragma once

#include "probe/choice.h"
#include "probe/files.h"

int usdt_choose(struct choice *choice, struct probed_file *file, struct error *err);
/* `file` is one of those that `files` has found. */
int functions_choose(struct choice *choice, const struct probed_files *files, struct probed_file *file,
		     struct error *err);
/* Call it once every file has been through usdt_choose(). */
int usdt_check_fields(const struct choice *choice, struct error *err);
/* For a selector that has matched nothing: fails with the nearest names. */
int functions_refuse(struct choice *choice, const struct probed_files *files, struct error *err);
