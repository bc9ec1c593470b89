/* Opens, loads and attaches BPF objects, and says what to do when the kernel refuses. */
#pragma once

#include <bpf/libbpf.h>

#include "base/error.h"

/* Call before any use of libbpf. Its own messages appear only where KTAPE_DEBUG is set. */
void loader_init(void);
int loader_check_btf(struct error *err);
int loader_check_privilege(struct error *err);
/* Whether it loads a program for this user, and is new enough. */
int loader_check_kernel(struct error *err);
/* Before loading: has the object use the map `fd` for its map `name`, if it has one. */
int loader_share_map(struct bpf_object *object, const char *name, int fd, struct error *err);
/* `classic` is the form of its hooks. `what` is a noun for messages. */
int loader_load(struct bpf_object_skeleton *skeleton, bool classic, const char *what, struct error *err);
int loader_attach(struct bpf_object_skeleton *skeleton, const char *what, struct error *err);
/* In the reverse order of attaching, so that no program outlasts one that it counts on. */
void loader_detach(struct bpf_object_skeleton *skeleton);
/* Runs an attached iterator program over all that it iterates. What it writes is dropped. */
int loader_iterate(struct bpf_link *link, struct error *err);
/* The same, but it stops to call `pause` whenever the program has written LOADER_PAUSE_SZ bytes. */
#define LOADER_PAUSE_SZ 256
int loader_iterate_pausing(struct bpf_link *link, void (*pause)(void *context), void *context,
			   struct error *err);
/* How often the kernel has skipped the program, since it was already running on that CPU. */
u64 loader_misses(const struct bpf_program *program);
