/* The group request. */
#include "base/clock.h"
#include "sources/group/group.h"
#include "sources/group/roles.h"
#include "sources/request/records.h"

#include "request.skel.h"

/* clang-format off */
static const struct group_kind kinds[REQUEST_KIND_COUNT] = {
	[REQUEST_UNREAD] = { .type = &request_unread_type, .programs = "on_call", .fields = {
		[UNREAD_FD] = { GROUP_AT(unread_record, fd) },
		[UNREAD_SIZE] = { GROUP_AT(unread_record, size) },
	} },
	[REQUEST_GOROUTINE] = { .type = &request_goroutine_type, .programs = "on_call on_signal", .fields = {
		[GOROUTINE_ADDRESS] = { GROUP_AT(goroutine_record, address) },
		[GOROUTINE_INTERRUPTED] = { GROUP_AT(goroutine_record, interrupted) },
	} },
};
/* clang-format on */

static void set_constants(struct group *group)
{
	struct request_bpf *bpf = group->object.memory;
	struct timespec tick = { 0 };

	clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
	bpf->rodata->tick_ns = (u64)tick.tv_nsec;
	bpf->rodata->min_wait_ns = group->capture->config->min_wait_ns;
	call_roles_fill(&bpf->rodata->roles);
}

static const struct group_type request_group = {
	.name = "request", GROUP_KINDS(kinds), .ring_sz = (size_t)512 << 10, .adjust = set_constants
};

GROUP_SOURCE(request, STAGE_EVENTS)
