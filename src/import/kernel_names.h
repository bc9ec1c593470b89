/*
 * The kernel's code as the file describes it. Modules and BPF programs come and go, so today's kallsyms is
 * believed only where the file agrees with it.
 */
#pragma once

#include "import/importer.h"
#include "symbols/kernel_symbolizer.h"

struct kernel_names *kernel_names_new(struct importer *importer, struct error *err);
void kernel_names_free(struct kernel_names *names);
/* Of the kernel's own text, or of a module. */
void kernel_names_take_mapping(struct kernel_names *names, const char *path, u64 start, u64 size, u64 offset);
/* The body of a KSYMBOL record. */
void kernel_names_take_symbol(struct kernel_names *names, struct cursor body);
/* It lasts until the next KSYMBOL record. */
const struct frame *kernel_names_frame(struct kernel_names *names, u64 address);
/* Says why the kernel's frames have no names, if that is so. */
int kernel_names_finish(struct kernel_names *names, struct error *err);
