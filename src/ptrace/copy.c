#include "ptrace/copy.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "ptrace/descriptors.h"
#include "sources/syscall/remote_memory.h"

#define VARIANT_DEPTH_MAX 4
#define USUAL_STRING_SZ 256
/* Of one call's items. The kernel allows an execve 6 MiB. */
#define RECORD_SZ_MAX (16 << 20)

/* A msghdr, in words, and the count that follows it in an mmsghdr. */
enum {
	HEADER_NAME,
	HEADER_NAME_SZ,
	HEADER_IOV,
	HEADER_IOV_COUNT,
	HEADER_CONTROL,
	HEADER_CONTROL_SZ,
	HEADER_FLAGS,
	HEADER_MOVED_SZ
};

static u64 variant_key(u32 plan, u32 value)
{
	return (u64)plan << 32 | value;
}

void call_plans_init(struct call_plans *plans, const struct syscall_table *table, bool names_descriptors)
{
	*plans = (struct call_plans){ .table = table, .names_descriptors = names_descriptors };
	for (size_t i = 0; i < table->variants.count; i++) {
		const struct variant *variant = &table->variants.items[i];

		map_put_number(&plans->variants, variant_key(variant->key.plan, variant->key.value),
			       variant->form);
	}
}

size_t task_read(s32 tid, u64 address, void *to, size_t size)
{
	return live_remote_memory.memory(tid, address, to, size);
}

static const struct call_plan *plan_at(const struct call_copy *copy, u32 index)
{
	return &copy->plans->table->forms.items[index]->plan;
}

/* A number of `size` bytes; 0 if it cannot be read. */
static u64 read_number(const struct call_copy *copy, u64 address, size_t size)
{
	u64 number = 0;

	return task_read(copy->tid, address, &number, size) == size ? number : 0;
}

/* Word `index` of bytes that have been read. */
static u64 word_in(const struct call_copy *copy, const void *bytes, size_t index)
{
	u64 word = 0;

	memcpy(&word, (const char *)bytes + index * copy->word_sz, copy->word_sz);
	return word;
}

/* Where the next item's bytes go. */
static char *item_room(struct call_copy *copy, size_t size)
{
	return buffer_room(&copy->record, sizeof(struct call_item_head) + ITEM_ALIGN(size)) +
	       sizeof(struct call_item_head);
}

static void item_keep(struct call_copy *copy, enum item_kind kind, u64 key, s32 number, size_t size)
{
	struct call_item_head *item = (struct call_item_head *)item_room(copy, size) - 1;

	*item = (struct call_item_head){
		.key = key, .number = number, .size = (u16)size, .kind = kind, .at_exit = copy->at_exit
	};
	copy->record.size += sizeof(*item) + ITEM_ALIGN(size);
}

static bool is_full(const struct call_copy *copy)
{
	return copy->record.size > RECORD_SZ_MAX;
}

static void add_memory(struct call_copy *copy, u64 address, u64 size)
{
	while (address && size && !is_full(copy)) {
		size_t piece = MIN(size, ITEM_PIECE_SZ),
		       got = task_read(copy->tid, address, item_room(copy, piece), piece);

		if (got)
			item_keep(copy, ITEM_MEMORY, address, 0, got);
		if (got < piece)
			return;
		address += piece;
		size -= piece;
	}
}

static void add_string(struct call_copy *copy, u64 address, u64 limit)
{
	for (u64 end = address + MAX(limit, 1); address && address < end && !is_full(copy);
	     address += ITEM_PIECE_SZ) {
		/* A byte more than is kept tells whether the string ends with this piece. */
		char *text = item_room(copy, ITEM_PIECE_SZ + 1);
		size_t got = task_read(copy->tid, address, text, USUAL_STRING_SZ);

		if (got == USUAL_STRING_SZ && !memchr(text, '\0', got))
			got += task_read(copy->tid, address + got, text + got, ITEM_PIECE_SZ + 1 - got);
		size_t length = strnlen(text, got);
		bool ended = length < got;

		if (!got)
			return;
		item_keep(copy, ITEM_STRING, address, ended, MIN(length, ITEM_PIECE_SZ));
		if (ended || got <= ITEM_PIECE_SZ)
			return;
	}
}

/* What is sent through a socket is decoded by its protocol. */
static bool needs_descriptors(struct call_copy *copy)
{
	const struct call_form *form = copy->plans->table->forms.items[copy_record(copy)->plan];
	bool moves_data = form->type.action == CALL_READ || form->type.action == CALL_WRITE;

	return copy->plans->names_descriptors || (moves_data && (form->classes & CLASS_NETWORK));
}

static void add_fd(struct call_copy *copy, int fd)
{
	if (!needs_descriptors(copy) || is_full(copy))
		return;
	struct buffer file = { 0 };
	enum description outcome = descriptor_describe(&file, copy->plans->sockets, copy->pid, copy->tid, fd);

	if (outcome == DESCRIBED) {
		memcpy(item_room(copy, file.size), file.data, file.size);
		item_keep(copy, ITEM_FILE, 0, fd, file.size);
	} else if (outcome == NOT_OPEN) {
		item_keep(copy, ITEM_NO_FILE, 0, fd, 0);
	}
	buffer_free(&file);
}

/* Reads an array, and lowers `*count` to the elements that could be read. Free the result. */
static char *read_array(const struct call_copy *copy, u64 address, u64 *count, size_t unit_sz)
{
	size_t size = MIN(*count * unit_sz, RECORD_SZ_MAX);
	char *bytes = memory_new(size + 1, 1);

	*count = size ? task_read(copy->tid, address, bytes, size) / unit_sz : 0;
	return bytes;
}

static void add_fds(struct call_copy *copy, u64 address, u64 count, size_t unit_sz)
{
	char *elements = read_array(copy, address, &count, unit_sz);

	for (size_t i = 0; i < count; i++) {
		int fd;

		memcpy(&fd, elements + i * unit_sz, sizeof(fd));
		if (fd >= 0)
			add_fd(copy, fd);
	}
	free(elements);
}

static void add_fd_set(struct call_copy *copy, u64 address, u64 count)
{
	u64 size = (count + 7) / 8;

	add_memory(copy, address, size);
	if (copy->at_exit)
		return;
	char *bits = read_array(copy, address, &size, 1);

	for (size_t fd = 0; fd < MIN(count, size * 8); fd++)
		if (((u8)bits[fd / 8] >> (fd % 8)) & 1)
			add_fd(copy, (int)fd);
	free(bits);
}

static void add_strings(struct call_copy *copy, u64 address, u64 limit, bool only_count)
{
	char words[USUAL_STRING_SZ];

	for (u64 done = 0; done < limit;) {
		size_t count = task_read(copy->tid, address + done * copy->word_sz, words, sizeof(words)) /
			       copy->word_sz;

		if (!count)
			return;
		for (size_t i = 0; i < count && done < limit; i++, done++) {
			u64 string = word_in(copy, words, i);

			if (!string) {
				item_keep(copy, ITEM_COUNT, address, (s32)done, 0);
				add_memory(copy, address, only_count ? 0 : done * copy->word_sz);
				return;
			}
			if (!only_count)
				add_string(copy, string, ARGUMENT_SZ_MAX);
		}
	}
}

static void add_iovec_data(struct call_copy *copy, u64 address, u64 count, u64 moved_sz)
{
	char *vector = read_array(copy, address, &count, (size_t)2 * copy->word_sz);

	for (size_t i = 0; i < count; i++) {
		u64 size = MIN(word_in(copy, vector, 2 * i + 1), moved_sz);

		moved_sz -= size;
		add_memory(copy, word_in(copy, vector, 2 * i),
			   MIN(size, copy->plans->table->options.string_sz));
	}
	free(vector);
}

/* A cmsghdr is a word of length, a level and a type. */
static void add_passed_fds(struct call_copy *copy, u64 address, u64 size)
{
	size_t word_sz = copy->word_sz, header_sz = word_sz + 2 * sizeof(int);
	char *control = read_array(copy, address, &size, 1);

	for (u64 at = 0; at + header_sz <= size;) {
		u64 length = MIN(word_in(copy, control + at, 0), size - at);
		int kind[2];

		if (length < header_sz)
			break;
		memcpy(kind, control + at + word_sz, sizeof(kind));
		if (kind[0] == SOL_SOCKET && kind[1] == SCM_RIGHTS)
			add_fds(copy, address + at + header_sz, (length - header_sz) / sizeof(int),
				sizeof(int));
		at += roundup(length, word_sz);
	}
	free(control);
}

static void add_messages(struct call_copy *copy, u64 address, u64 count, size_t unit_sz, u64 moved_sz)
{
	char *headers = read_array(copy, address, &count, unit_sz);

	for (const char *header = headers; header < headers + count * unit_sz; header += unit_sz) {
		u64 vector = word_in(copy, header, HEADER_IOV),
		    control = word_in(copy, header, HEADER_CONTROL);
		u64 vector_count = MIN(word_in(copy, header, HEADER_IOV_COUNT),
				       copy->plans->table->options.vector_limit);
		u64 control_sz = MIN(word_in(copy, header, HEADER_CONTROL_SZ), CONTROL_SZ_MAX);

		if (copy->at_exit && unit_sz > (size_t)HEADER_MOVED_SZ * copy->word_sz)
			moved_sz = (u32)word_in(copy, header, HEADER_MOVED_SZ);
		add_memory(copy, word_in(copy, header, HEADER_NAME),
			   MIN((u32)word_in(copy, header, HEADER_NAME_SZ), SOCKADDR_SZ_MAX));
		add_memory(copy, control, control_sz);
		add_memory(copy, vector, vector_count * 2 * copy->word_sz);
		add_iovec_data(copy, vector, vector_count, moved_sz);
		add_passed_fds(copy, control, control_sz);
	}
	free(headers);
}

static void add_dirent_count(struct call_copy *copy, u64 address, u64 size, size_t length_at)
{
	u64 read_sz = size, at = 0;
	char *entries = read_array(copy, address, &read_sz, 1);
	s32 count = 0;

	for (u16 length = 1; length && at + length_at + sizeof(length) <= read_sz; at += length, count++)
		memcpy(&length, entries + at + length_at, sizeof(length));
	if (size && at >= size)
		item_keep(copy, ITEM_COUNT, address, count, 0);
	free(entries);
}

static u64 operand(const struct call_copy *copy, u32 from)
{
	return (from & 7) <= FROM_RESULT ? copy->operands[from & 7] : 0;
}

static u64 step_count(const struct call_copy *copy, const struct plan_step *step)
{
	u64 count = operand(copy, step->count_from);

	if (step->count_from == FROM_LIMIT)
		return step->limit;
	if (step->count_from & FROM_POINTED)
		count = read_number(copy, count, sizeof(int));
	return MIN(step->count_from & FROM_INT ? (u32)count : count, step->limit);
}

static void run_step(struct call_copy *copy, const struct plan_step *step)
{
	u64 address = operand(copy, step->arg);

	if (step->op == STEP_FD) {
		if ((int)address >= 0 || ((int)address == AT_FDCWD && (step->flags & STEP_CWD)))
			add_fd(copy, (int)address);
		return;
	}
	if (!address)
		return;
	address += step->offset;
	if (step->flags & STEP_THROUGH)
		address = read_number(copy, address, copy->word_sz);
	u64 count = step_count(copy, step);
	u64 moved_sz = step->flags & STEP_AT_EXIT ? copy->operands[FROM_RESULT] : UINT64_MAX;

	/* With no default, so that the compiler asks for each new kind of step. */
	switch ((enum step_op)step->op) {
	case STEP_NONE:
	case STEP_FD:
		break;
	case STEP_STRING:
		add_string(copy, address, count);
		break;
	case STEP_BYTES:
		add_memory(copy, address, count * step->unit_sz);
		break;
	case STEP_TYPED_BYTES:
		add_memory(copy, address, copy->word_sz + count);
		break;
	case STEP_FDS:
		add_fds(copy, address, count, step->unit_sz);
		break;
	case STEP_FD_SET:
		add_fd_set(copy, address, count);
		break;
	case STEP_STRINGS:
	case STEP_COUNT:
		add_strings(copy, address, count, step->op == STEP_COUNT);
		break;
	case STEP_IOVEC:
		add_iovec_data(copy, address, count, moved_sz);
		break;
	case STEP_DIRENTS:
		add_dirent_count(copy, address, count, step->unit_sz);
		break;
	case STEP_MESSAGES:
		add_messages(copy, address, count, step->unit_sz, moved_sz);
		break;
	}
}

/* For socketcall, ipc and their like. Returns whether all could be read. */
static bool move_args(struct call_copy *copy, const struct call_plan *plan)
{
	u64 moved[CALL_ARG_COUNT];
	bool good = true;

	for (size_t i = 0; i < CALL_ARG_COUNT; i++) {
		u8 from = plan->arg_from[i];
		u32 word = 0;

		if (from & ARG_IN_MEMORY(0, 0))
			good &= task_read(copy->tid, operand(copy, from >> 4) + (from & 15) * sizeof(word),
					  &word, sizeof(word)) == sizeof(word);
		else
			word = (u32)operand(copy, from);
		moved[i] = word;
	}
	memcpy(copy->operands, moved, sizeof(moved));
	return good;
}

static void choose_variant(struct call_copy *copy, struct call_record *record)
{
	for (int depth = 0; depth < VARIANT_DEPTH_MAX; depth++) {
		const struct call_plan *plan = plan_at(copy, record->plan);

		if ((plan->flags & PLAN_MOVES_ARGS) && !move_args(copy, plan))
			record->call.flags |= CALL_ARGS_UNREADABLE;
		if (!(plan->flags & PLAN_HAS_VARIANTS) || (record->call.flags & CALL_ARGS_UNREADABLE))
			return;
		u32 value = operand(copy, plan->variant_arg) & plan->variant_mask;
		u64 variant = map_get_number(&copy->plans->variants, variant_key(record->plan, value));

		if (!variant)
			return;
		record->plan = (u16)variant;
	}
}

const struct call_plan *copy_entry(struct call_copy *copy, u32 abi, u64 number, const u64 *args,
				   u64 stack_pointer)
{
	const struct syscall_table *table = copy->plans->table;
	struct call_record record = {
		.call.kind = CALL_ENDED,
		.number = (s32)number,
		.plan = (u32)number < CALL_NUMBER_LIMIT ? table->form_of_number[abi][(u32)number]
							: table->unknown[abi],
		.abi = (u8)abi,
	};

	copy->word_sz = abi ? sizeof(u32) : sizeof(u64);
	copy->at_exit = false;
	for (size_t i = 0; i < CALL_ARG_COUNT; i++)
		copy->operands[i] = abi ? (u32)args[i] : args[i];
	choose_variant(copy, &record);
	const struct call_plan *plan = plan_at(copy, record.plan);

	if (!(plan->flags & PLAN_WANTED))
		return NULL;
	if (plan->flags & PLAN_READS_STACK)
		copy->operands[0] = stack_pointer;
	record.arg_count = plan->arg_count;
	copy->record.size = 0;
	buffer_add(&copy->record, &record, sizeof(record));
	buffer_add(&copy->record, copy->operands, plan->arg_count * sizeof(u64));
	for (size_t i = 0; i < plan->entry_step_count && !(record.call.flags & CALL_ARGS_UNREADABLE); i++)
		run_step(copy, &plan->steps[i]);
	return plan;
}

void copy_ip(struct call_copy *copy, u64 ip)
{
	const struct call_depths *depths = copy->plans->table->options.depths;

	if (depths && depths->with_ip)
		item_keep(copy, ITEM_IP, ip, 0, 0);
}

void copy_exit(struct call_copy *copy, s64 result)
{
	struct call_record *record = copy_record(copy);
	const struct call_plan *plan = plan_at(copy, record->plan);

	if (record->abi && (u32)result >= (u32)-ERRNO_MAX)
		result = (s32)result;
	bool failed = result < 0 && result >= -ERRNO_MAX;

	record->result = result;
	copy->operands[FROM_RESULT] = (u64)result;
	copy->at_exit = true;
	if (record->call.flags & CALL_ARGS_UNREADABLE)
		return;
	for (size_t i = plan->entry_step_count; i < plan->step_count; i++)
		if (!failed || !(plan->steps[i].flags & STEP_ON_SUCCESS))
			run_step(copy, &plan->steps[i]);
}
