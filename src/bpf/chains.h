/*
 * Attaches the chained programs of bpf/hook.bpf.h: the first on a tracepoint for real, and the others behind
 * it.
 */
#pragma once

#include <bpf/libbpf.h>

#include "base/base.h"

bool chains_take(const struct bpf_object *object, const struct bpf_program *program);
/* It will run after those that joined earlier. Returns -1 and sets errno, or 0. */
int chains_join(const struct bpf_object *object, const struct bpf_program *program);
/*
 * For all the object's programs. A chain runs on until the last of its members has left: taking one out would
 * wait for a grace period.
 */
void chains_leave(const struct bpf_object *object);
/* The program that is attached for this one, and that the kernel may skip: often the program itself. */
const struct bpf_program *chains_leader(const struct bpf_program *program);
/* Once every object has left. */
void chains_forget(void);
