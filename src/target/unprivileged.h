/* A target with no BPF: what ktape, the held command and the tracer process share in place of the maps. */
#pragma once

#include <linux/filter.h>
#include <stdatomic.h>

#include "target/request.h"

/* The command installs it just before its execve, unless `length` is 0. */
struct command_filter {
	_Atomic u16 length; /* back to 0 if the kernel refuses it */
	_Atomic bool is_installed;
	struct sock_filter code[BPF_MAXINSNS];
};

struct unprivileged {
	struct command_filter filter;
	bool has_tracer;
	_Atomic bool none_alive; /* of the tracer's tasks */
	_Atomic bool command_got[NSIG];
};

/* Zeroed memory that stays shared across a fork. Release it with munmap(). */
void *unprivileged_map_shared(size_t size, struct error *err);

/* It lies in such memory. */
struct unprivileged *unprivileged_new(struct error *err);
void unprivileged_free(struct unprivileged *shared);
/* A child_request's `before_exec`. */
void unprivileged_install_filter(void *shared);
bool unprivileged_none_alive(const struct unprivileged *shared, const struct target_request *request);
