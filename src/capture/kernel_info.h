/* What several sources need to know of the running kernel. Each part is set up when it is first asked for. */
#pragma once

#include "capture/source.h"
#include "symbols/kallsyms.h"
#include "symbols/kernel_symbolizer.h"

struct kernel_info *kernel_info_new(struct capture *capture);
void kernel_info_free(struct kernel_info *kernel);
/* Once the objects are loaded, and before any source starts. */
int kernel_info_start(struct kernel_info *kernel, struct error *err);
/* Between two rounds of the merge. The symbolizer's frames last until then. */
void kernel_info_poll(struct kernel_info *kernel, u64 now_ns);

/* Whether the kernel has the tracepoint of a hook or a tp_btf program. True for any other program. */
bool kernel_info_can_attach(struct kernel_info *kernel, const struct bpf_program *program);
/* Before an object that includes capture/interrupt.bpf.h is loaded: makes current_context() work in it. */
int kernel_info_share_interrupts(struct kernel_info *kernel, struct bpf_object *object, struct error *err);
/* From addresses to names. NULL on failure. */
struct kernel_symbolizer *kernel_info_symbolizer(struct kernel_info *kernel, struct error *err);
/* From names to addresses. NULL, with a note, where the kernel hides those. */
const struct kallsyms *kernel_info_kallsyms(struct kernel_info *kernel);
