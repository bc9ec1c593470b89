/* Who is traced, and when that has ended. It owns the map `traced`, which every BPF object shares. */
#pragma once

#include <bpf/libbpf.h>

#include "bpf/records.h"
#include "target/request.h"

struct target;

struct target *target_new(void);
void target_free(struct target *target);
/* Starts to track tasks. A command is forked, and held. `request` must outlive the target. */
int target_open(struct target *target, const struct target_request *request, const sigset_t *mask,
		struct error *err);
/* Lets the command run. */
int target_release(struct target *target, struct error *err);
bool target_has_ended(struct target *target);

/* NULL for the BPF back end. Only that has the configuration, maps, programs and lists of tasks below. */
struct unprivileged *target_unprivileged(const struct target *target);
const struct shared_config *target_config(const struct target *target);
/* Tasks that did not fit in the map, and the program each of whose skips may have missed one. */
struct loss *target_untracked(const struct target *target);
const struct bpf_program *target_fork_program(const struct target *target);
/* Before loading: gives an object the maps by which it knows who is traced. */
int target_share_maps(const struct target *target, struct bpf_object *object, struct error *err);
/* A directory of the cgroup that is traced, or -1. */
int target_cgroup_fd(const struct target *target);
/* NULL if there is no command. */
const struct child *target_child(const struct target *target);
/* The command's pid if it has been let run and has not ended, or else 0. */
s32 target_running_command(struct target *target);
/* The command's pid if it is traced, and 0 if there is none or it only sets how long the trace lasts. */
s32 target_command_pid(const struct target *target);
/* The tasks that are traced now, which a held command is not; returns how many. Free `*tasks`. */
size_t target_tasks(struct target *target, struct listed_task **tasks);
/* The processes that have a traced task now, the held command among them; returns how many. Free `*pids`. */
size_t target_pids(struct target *target, s32 **pids);
/* Whether anyone has sent the command this signal since the last such question. */
bool target_command_got(struct target *target, int signal);
