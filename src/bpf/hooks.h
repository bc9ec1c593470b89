/* Chooses between the two forms of the programs in bpf/hook.bpf.h, and attaches either. */
#pragma once

#include <bpf/libbpf.h>

#include "base/error.h"

/* Whether the kernel may take the CPU from a program that runs with preemption on. */
bool hooks_may_be_preempted(void);
/* The name of the tracepoint of a hook or a tp_btf program. NULL for any other program. */
const char *hooks_tracepoint(const struct bpf_program *program);
/* Before loading: gives a hook the tp_btf form, on the tracepoint `name`. Returns -1 and sets errno, or 0. */
int hooks_use_btf(struct bpf_program *program, const char *name);
/* Before loading: the same for each of the object's hooks that is to be loaded, on its own tracepoint. */
int hooks_use_btf_in(struct bpf_object *object);
/* As bpf_program__attach(), for any program. */
struct bpf_link *hooks_attach(const struct bpf_program *program);
/* `tracepoint` is SUBSYSTEM/NAME. */
struct bpf_link *hooks_attach_classic(const struct bpf_program *program, const char *tracepoint);
/*
 * As bpf_link__destroy(). The kernel takes about a tenth of a second to let go of a classic program or a
 * kprobe, so this goes on in a thread, beside the others and the end of the trace.
 */
void hooks_detach_aside(struct bpf_link *link);
/* As bpf_link__destroy(), but aside for a classic program. */
void hooks_detach(struct bpf_link *link);
void hooks_await_detached(void);
