/* One call as the kernel side sent it: its registers, and the memory and files in its items. */
#pragma once

#include "base/arena.h"
#include "syscall/decode/call_records.h"
#include "syscall/decode/files.h"

/* Reaches into a thread that was found blocked, where the kernel side could not. */
struct remote_memory {
	/* Returns how many bytes it read. */
	size_t (*memory)(s32 tid, u64 address, void *to, size_t size);
	/* Returns the length of the descriptor's path, or 0. */
	size_t (*path)(s32 tid, int fd, char *to, size_t size);
};

struct call_item {
	const struct call_item_head *item; /* its bytes follow it */
	const struct open_file *file;	   /* of an ITEM_FILE, unless its description was lost */
};

struct call {
	const struct call_record *record;
	s32 tid;
	ARRAY(struct call_item) items;
	size_t next_item; /* where a search starts: items are asked for much in the order that they come in */
	struct arena arena;		    /* for the values of this one call */
	const struct remote_memory *remote; /* NULL unless the call is CALL_MEMORY_UNREAD */
	u32 string_sz, vector_limit;
	u8 word_sz;
	bool environment; /* is kept */
	bool ended, succeeded;
	const char *interrupted; /* the name of the thread's last call that a signal put off, or NULL */

	/* Where the decoder is. */
	bool at_exit;
	u64 bytes_left;	  /* of those that the call moved through iovecs */
	u64 part_sz;	  /* of the last buffer or iovec */
	const u8 *before; /* the structure being decoded, as it was at entry; or NULL */
	size_t struct_sz; /* how much of it there is, for its `present` */
	u32 name_room;	  /* that was offered for the address of the message being decoded */
	bool only_before;
	bool tail_unreadable; /* of the extensible structure being decoded */
};

/* Up to `size` bytes; the value is cut if there are fewer, and unreadable if there are none. */
struct value call_memory(struct call *call, u64 address, size_t size);
/* One that runs into memory that cannot be read is unreadable, unless `least_sz` bytes come before that. */
struct value call_string(struct call *call, u64 address, size_t least_sz);
struct value call_fd(struct call *call, int fd, bool may_be_cwd);
/* NULL if the descriptor was not described. */
const struct open_file *call_file(struct call *call, int fd);
/* The array, cut, with one more element that says where its memory could not be read. */
struct value call_array_faulted(struct call *call, struct value array, u64 address);
/* NULL if there is none. ITEM_IP and ITEM_EXEC_* are found whatever the key. */
const struct call_item_head *call_find(struct call *call, enum item_kind kind, u64 key);
/* The bytes of `first` and of the pieces that continue it. */
struct value call_join(struct call *call, const struct call_item_head *first, size_t size);

static inline struct value *call_values(struct call *call, size_t count)
{
	return arena_alloc(&call->arena, count * sizeof(struct value));
}

/* Takes the text over, and releases the buffer. Absent if it is empty. */
static inline struct value call_text(struct call *call, struct buffer *text)
{
	struct value value = { 0 };

	if (text->size)
		value = value_bytes(arena_copy(&call->arena, text->data, text->size), text->size);
	buffer_free(text);
	return value;
}

static inline u64 call_arg(const struct call *call, u32 index)
{
	return index < call->record->arg_count ? ((const u64 *)(call->record + 1))[index] : 0;
}

/* A number of 1, 2, 4 or 8 bytes. */
static inline u64 load_number(const u8 *bytes, size_t width)
{
	u64 number = 0;
	u32 half = 0;

	if (width == 8) {
		memcpy(&number, bytes, 8);
		return number;
	}
	if (width == 4) {
		memcpy(&half, bytes, 4);
		return half;
	}
	return width == 2 ? bytes[0] | ((u64)bytes[1] << 8) : bytes[0];
}
