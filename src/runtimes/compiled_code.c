#include "runtimes/compiled_code.h"

#include <stdlib.h>

#define KEPT_SZ_MAX (4 << 20)

struct compiled_code {
	struct runtime_build build;
	u64 mapped_at;
	struct code_context context;
	const struct image *image; /* that the reader has; under a limit it may be dropped */
	void *state;		   /* NULL until it is opened */
};

struct compiled_code *compiled_code_new(const struct runtime_build *build, struct remote_memory memory,
					u64 mapped_at)
{
	struct compiled_code *code = NEW(struct compiled_code);

	*code = (struct compiled_code){
		.build = *build,
		.mapped_at = mapped_at,
		.context = { .memory = memory },
	};
	return code;
}

static void forget(struct compiled_code *code)
{
	arena_free(&code->context.arena);
	map_free(&code->context.cache, NULL);
	code->state = NULL;
}

void compiled_code_free(struct compiled_code *code)
{
	if (code)
		forget(code);
	free(code);
}

void compiled_code_begin(struct compiled_code *code, const struct address_space *space, u64 time_ns,
			 const struct walk_reader *walk)
{
	struct code_context *context = &code->context;

	context->memory.time_ns = time_ns;
	context->walk = walk;
	const struct mapping *mapping = address_space_find(space, code->mapped_at);
	struct binary *binary = mapping && mapping->file ? mapped_file_binary(mapping->file) : NULL;
	const struct image *image = binary ? binary_image(binary) : NULL;

	if (image != code->image || (context->arena.total_sz > KEPT_SZ_MAX && !context->memory.is_gone))
		forget(code);
	code->image = image;
	if (image && !code->state && !context->is_unreadable)
		code->state = code->build.runtime->reader->open(context, &code->build, image);
}

enum walk_result compiled_code_step(struct compiled_code *code, struct frame_walk *walk,
				    const struct mapping *mapping, struct named_frames *names)
{
	if (!code->state || code->context.is_unreadable)
		return STEP_UNDECIDED;
	return code->build.runtime->reader->step(code->state, walk, mapping, names);
}

enum code_trouble compiled_code_trouble(const struct compiled_code *code)
{
	const struct code_context *context = &code->context;

	if (context->memory.is_refused)
		return CODE_REFUSED;
	if (context->memory.is_gone && (context->is_unreadable || !context->memory.was_read))
		return CODE_GONE;
	return context->is_unreadable ? CODE_UNKNOWN_BUILD : CODE_READABLE;
}
