/* What the walkers of interpreters are told about a process, and what they add to its stack records. */
#pragma once

#include "bpf/records.h"

#define WALK_FRAMES_MAX 1024
#define WALK_TEXTS_SZ (96 << 10)
#define WALK_NAME_SZ_MAX 1024
#define WALK_LINES_SZ_MAX 16384
#define WALK_LAYOUT_WORDS 36
#define WALK_CODE_SZ 64

#define WALK_SPARE_SLOTS 8 /* for walks that are preempted, or asleep */

enum walker {
	WALKER_NONE,
	WALKER_PYTHON,
	WALKER_PERL,
	WALKER_PHP,
	WALKER_RUBY,
	WALKER_GO, /* reads labels, and where the other stack is: the frames are on the stack */
	/*
	 * For these the recorder reads the frames. A walk's texts are the code around the instruction
	 * pointer.
	 */
	WALKER_CODE,
	WALKER_V8,
};

/* A list of groups (interpreters, Ractors), each with a list of threads. Offsets count from the links. */
struct thread_layout {
	__s32 root_groups, group_next, group_threads;
	__s32 thread_next, thread_id;
	__s32 thread_native;		 /* if not 0, a pointer to what holds the id */
	__s32 thread_state, state_frame; /* a thread that runs code has a pointer at the end of these */
};

/* A value of the map `walked`, whose keys are pids. */
struct walked_process {
	__u64 root; /* the address of the variable where a walk starts */
	__u32 walker;
	__s32 layout[WALK_LAYOUT_WORDS]; /* the runtime's own structure */
};

enum text_coding {
	TEXT_UNREAD,
	TEXT_LATIN1 = 1, /* these three are the size of a character */
	TEXT_UCS2 = 2,
	TEXT_UCS4 = 4,
	TEXT_BYTES,
};

struct walk_text {
	__u32 at; /* among the texts */
	__u16 size;
	__u8 coding;
	__u8 cut;
};

enum walk_frame_kind {
	WALK_FUNCTION,
	WALK_TOP_LEVEL, /* code outside any function */
	WALK_EVAL,
};

/*
 * A run is the frames that one call of the interpreter's loop serves; the innermost is number 0. For a Go
 * label, `scope` is the key and `name` the value.
 */
struct walk_frame {
	__u64 anchor; /* in a run's last frame: an address in that call's part of the native stack, or 0 */
	__u32 line;   /* with `lines`, the first of the function */
	__u32 instruction;
	__u32 run, kind;
	struct walk_text name, scope, source, lines;
};

/* It is followed by the frames, the innermost first, and those by the texts. */
struct walk_head {
	__u64 root;
	__u32 frame_count, texts_sz;
	__u32 run; /* of the frame being read, and in the end how many have ended */
	__u32 whole;
};
