/*
 * Leaves a function that has no unwind table, as in the vDSO and the PLT. Its frame pointer would not do: a
 * leaf keeps none, and a frame record does not tell where its frame ends. So this seeks a way to a return,
 * through both sides of each branch, and takes the registers that the function would have there.
 */
#include "arch/arm64/encoding.h"
#include "unwind/instructions.h"
#include "unwind/lookahead.h"

#define STEPS_MAX 1024
#define BRANCHES_MAX 64
#define WINDOW_SZ 1024
/* The head of the PLT does `stp x16, x30, [sp, #-16]!` for the loader, and jumps four instructions later. */
#define PLT_PUSH 0xa9bf7bf0
#define PLT_PUSH_SZ 16

/* Its pc is an offset in the file. */
struct path {
	struct lookahead ahead;
	bool has_called;
};

struct search {
	const struct image *image;
	u64 window_at;
	size_t window_sz;
	u8 window[WINDOW_SZ];
	unsigned steps, branch_count, pending_count;
	u64 branches[BRANCHES_MAX]; /* that have been passed */
	struct path pending[BRANCHES_MAX];
	struct path at_call; /* the first that was met */
};

static bool read_code(void *context, u64 offset, void *bytes, size_t size)
{
	struct search *search = context;

	if (offset < search->window_at || offset + size > search->window_at + search->window_sz) {
		search->window_at = offset & -(u64)WINDOW_SZ;
		search->window_sz = image_read(search->image, search->window_at, search->window, WINDOW_SZ);
	}
	if (offset - search->window_at + size > search->window_sz)
		return false;
	memcpy(bytes, search->window + (offset - search->window_at), size);
	return true;
}

/* Of b.cond, cbz, cbnz, tbz and tbnz. 0 for any other instruction. */
static u64 branch_distance(u32 word)
{
	if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000)
		return signed_field_of(word, 5, 19) * INSTRUCTION_SZ;
	return (word & 0x7e000000) == 0x36000000 ? signed_field_of(word, 5, 14) * INSTRUCTION_SZ : 0;
}

/* Keeps the other side for later. False if some path has been here before. */
static bool pass_branch(struct search *search, const struct path *path, u32 word)
{
	for (unsigned i = 0; i < search->branch_count; i++)
		if (search->branches[i] == path->ahead.pc)
			return false;
	if (search->branch_count == BRANCHES_MAX)
		return false;
	search->branches[search->branch_count++] = path->ahead.pc;
	if (!is_b(word)) {
		search->pending[search->pending_count] = *path;
		search->pending[search->pending_count++].ahead.pc += branch_distance(word);
	}
	return true;
}

/* Stubs and tail calls go through x16 or x17, and a switch through any other. */
static bool is_tail_call(u32 word)
{
	return is_br(word) && (base_of(word) == 16 || base_of(word) == 17);
}

static bool sets_frame_pointer(u32 word)
{
	return (word & 0xffc003ff) == 0x910003fd;
}

/* Returns whether the path leaves the function. */
static bool follow(struct search *search, struct path *path)
{
	struct lookahead *ahead = &path->ahead;
	u32 word;

	while (search->steps++ < STEPS_MAX && read_code(search, ahead->pc, &word, sizeof(word))) {
		u64 pc = ahead->pc;

		/* Behind a call that never returns comes another function. */
		if ((path->has_called && sets_frame_pointer(word)) ||
		    ((is_b(word) || branch_distance(word)) && !pass_branch(search, path, word)))
			return false;
		if (word == PLT_PUSH)
			return ahead->link && ahead->sp;
		enum lookahead_end end = machine_look_ahead(ahead);

		if (end == AHEAD_RETURNS || end == AHEAD_JUMPS)
			return (end == AHEAD_RETURNS || is_tail_call(word)) && ahead->link && ahead->sp;
		if (ahead->pc == pc)
			return false;
		if (end == AHEAD_CALLS) {
			path->has_called = true;
			ahead->link = 0;
			if (!search->at_call.has_called)
				search->at_call = *path;
		}
	}
	return false;
}

static bool find_return(struct search *search, struct path *path)
{
	while (!follow(search, path)) {
		if (!search->pending_count)
			return false;
		*path = search->pending[--search->pending_count];
	}
	return true;
}

static u64 pushed_by_plt(const u8 *code)
{
	for (s64 back = 1; back <= CODE_REACH / INSTRUCTION_SZ; back++)
		if (instruction_at(code, -back) == PLT_PUSH)
			return PLT_PUSH_SZ;
	return 0;
}

/* By its next call a function has its frame record, though that may not have been written yet. */
static enum walk_result leave_by_later_record(struct frame_walk *walk, const struct lookahead *ahead)
{
	u64 record = ahead->fp, end = MAX(record + 2 * sizeof(u64), walk_sp(walk));

	if (!record || walk_return(walk, lookahead_word(ahead, record + sizeof(u64)), end,
				   lookahead_word(ahead, record)) != STEP_MADE)
		return STEP_FAILED;
	walk->registers.sp_certainty = SP_AT_LEAST;
	return STEP_MADE;
}

enum walk_result machine_leave_code(struct frame_walk *walk, const struct code_place *place)
{
	if (!image_is_native(place->image))
		return STEP_FAILED;
	if (walk->registers.sp_certainty != SP_EXACT)
		return STEP_UNDECIDED;
	struct search search = { .image = place->image };
	struct path path = {
		.ahead = { .read = read_code,
			   .context = &search,
			   .raw = walk->raw,
			   .end = UINT64_MAX,
			   .steps_max = 1,
			   .pc = place->offset,
			   .sp = walk_sp(walk) + pushed_by_plt(place->code),
			   .fp = walk_fp(walk),
			   .link = walk_link(walk) },
		.has_called = !walk->was_stopped,
	};

	if (find_return(&search, &path) &&
	    walk_return(walk, path.ahead.link, path.ahead.sp, path.ahead.fp) == STEP_MADE)
		return STEP_MADE;
	if (!walk->was_stopped)
		return STEP_UNDECIDED;
	return search.at_call.has_called ? leave_by_later_record(walk, &search.at_call.ahead) : STEP_FAILED;
}
