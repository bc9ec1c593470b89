/* io_uring: one record when an operation is submitted, and one for each of its completions. */
#pragma once

#include "bpf/records.h"

enum uring_kind {
	URING_SUBMITTED,
	URING_COMPLETED,
	URING_PATH_RECORD, /* of the operation that is submitted next with this key */
};

enum {
	URING_ENTRY_UNREADABLE = 1, /* only the opcode and the user's data are known */
	URING_DESCRIBED = 2,	    /* a struct file_info follows */
};

/* What the fields of a submission mean, by opcode. The user side fills the table. */
enum {
	OP_TAKES_FD = 1,
	OP_TAKES_PATH = 2,
	OP_GIVES_FD = 4,
	OP_HAS_LENGTH = 8,
	OP_HAS_OFFSET = 16,
	OP_WANTED = 32,
};
#define URING_OPCODE_COUNT 256
#define URING_FIXED_FILE 1 /* IOSQE_FIXED_FILE */
#define URING_CQE_MORE 2   /* IORING_CQE_F_MORE */

struct uring_record {
	struct record_head head;
	__u64 key; /* the same in all records of one operation */
	__u64 user_data, offset;
	__s32 fd, result;
	__u32 length, completion_flags;
	__u8 opcode, entry_flags;
	__u8 padding[6];
};
