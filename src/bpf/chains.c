#include "bpf/chains.h"

#include <bpf/bpf.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "bpf/hooks.h"

struct chain_member {
	const struct bpf_object *object;
	const struct bpf_program *program, *leader;
	int next_fd;	       /* of the map that it jumps by */
	struct bpf_link *link; /* of a leader, while its chain runs */
	bool has_left;
};

/* Of all chains, in the order in which they joined. */
static ARRAY(struct chain_member) members;

static const struct bpf_map *find_next_map(const struct bpf_object *object, const struct bpf_program *program)
{
	char *name = memory_format("%s_next", bpf_program__name(program));
	const struct bpf_map *map = bpf_object__find_map_by_name(object, name);

	free(name);
	return map;
}

bool chains_take(const struct bpf_object *object, const struct bpf_program *program)
{
	return find_next_map(object, program);
}

static int set_next(const struct chain_member *member, const struct bpf_program *next)
{
	int fd = next ? bpf_program__fd(next) : -1;
	u32 key = 0;

	return next ? bpf_map_update_elem(member->next_fd, &key, &fd, BPF_ANY)
		    : bpf_map_delete_elem(member->next_fd, &key);
}

/* The last of the members before `end` that still runs on the program's tracepoint, or NULL. */
static struct chain_member *find_before(size_t end, const struct bpf_program *program)
{
	while (end--) {
		struct chain_member *member = &members.items[end];

		if ((member->link || !member->has_left) &&
		    !strcmp(hooks_tracepoint(member->program), hooks_tracepoint(program)))
			return member;
	}
	return NULL;
}

static const struct bpf_program *find_after(size_t at)
{
	for (size_t i = at + 1; i < members.count; i++)
		if (!members.items[i].has_left && members.items[i].leader == members.items[at].leader)
			return members.items[i].program;
	return NULL;
}

int chains_join(const struct bpf_object *object, const struct bpf_program *program)
{
	const struct chain_member *last = find_before(members.count, program);
	struct chain_member member = {
		.object = object,
		.program = program,
		.leader = last ? last->leader : program,
		.next_fd = bpf_map__fd(find_next_map(object, program)),
		.link = last ? NULL : hooks_attach(program),
	};

	if (last ? set_next(last, program) : !member.link)
		return -1;
	array_push(&members, member);
	return 0;
}

void chains_leave(const struct bpf_object *object)
{
	for (size_t at = members.count; at--;) {
		struct chain_member *member = &members.items[at];

		if (member->object == object && !member->has_left) {
			member->has_left = true;
			if (!member->link)
				set_next(find_before(at, member->program), find_after(at));
		}
		if (member->link && member->has_left && !find_after(at)) {
			hooks_detach(member->link);
			member->link = NULL;
		}
	}
}

const struct bpf_program *chains_leader(const struct bpf_program *program)
{
	for (size_t i = 0; i < members.count; i++)
		if (members.items[i].program == program)
			return members.items[i].leader;
	return program;
}

void chains_forget(void)
{
	free(members.items);
	memset(&members, 0, sizeof(members));
}
