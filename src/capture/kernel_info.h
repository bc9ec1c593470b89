/* What several of the kernel's groups need, made once and only if one asks. */
#pragma once

#include "capture/source.h"
#include "symbols/kallsyms.h"

void groundwork_free(struct groundwork *ground);

/* Whether the running kernel has the tracepoint of a hook or a tp_btf program. True for any other program. */
bool groundwork_can_attach(struct capture *capture, const struct bpf_program *program);
/* Before an object that includes capture/interrupt.bpf.h is loaded: makes current_cause() work in it. */
int groundwork_share_interrupts(struct capture *capture, struct bpf_object *object, struct error *err);
/* NULL, with a note, where the kernel hides its symbols. */
const struct kallsyms *groundwork_kallsyms(struct capture *capture);
