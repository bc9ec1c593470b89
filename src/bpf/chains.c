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

/* The last member on the program's tracepoint, or NULL. */
static const struct chain_member *find_last(const struct bpf_program *program)
{
	for (size_t at = members.count; at--;)
		if (!strcmp(hooks_tracepoint(members.items[at].program), hooks_tracepoint(program)))
			return &members.items[at];
	return NULL;
}

int chains_join(const struct bpf_object *object, const struct bpf_program *program)
{
	const struct chain_member *last = find_last(program);
	struct chain_member member = {
		.object = object,
		.program = program,
		.leader = last ? last->leader : program,
		.next_fd = bpf_map__fd(find_next_map(object, program)),
		.link = last ? NULL : hooks_attach(program),
	};
	int fd = bpf_program__fd(program);
	u32 key = 0;

	if (last ? bpf_map_update_elem(last->next_fd, &key, &fd, BPF_ANY) : !member.link)
		return -1;
	array_push(&members, member);
	return 0;
}

static bool is_in_use(const struct bpf_program *leader)
{
	for (size_t i = 0; i < members.count; i++)
		if (members.items[i].leader == leader && !members.items[i].has_left)
			return true;
	return false;
}

void chains_leave(const struct bpf_object *object)
{
	for (size_t at = members.count; at--;) {
		struct chain_member *member = &members.items[at];

		member->has_left |= member->object == object;
		if (member->link && !is_in_use(member->program)) {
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
