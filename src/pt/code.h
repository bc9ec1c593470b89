/* The traced processes' code: its bytes for libipt, and its functions for us. Each is read when first met. */
#pragma once

#include <intel-pt.h>

#include "unwind/address_spaces.h"

/* A function. It lasts as long as the `code`. */
struct routine {
	const char *name; /* or NULL */
	const char *file;
	u32 name_sz;
	u64 offset; /* of its start in the file, if it is `bounded` */
	u64 family; /* the same for all the parts that a compiler has split it into */
	bool bounded, is_stub, is_setjmp;
};

/* An address in a process. */
struct code_location {
	const struct routine *routine; /* NULL if the code is missing */
	const char *file;	       /* NULL if nothing is mapped there */
	u64 low, high;		       /* of the routine; only this address if it is not bounded */
	u8 instruction_sz;	       /* code.c's own */
};

struct view {
	struct pt_image *image;
	/* The rest is code.c's own. */
	struct pt_code *code;
	s32 pid;
	struct map places;
	struct arena arena;
};

struct pt_code *code_new(const struct address_spaces *spaces);
void code_free(struct pt_code *code);
/* It lasts, with its places, until code_forget(). */
struct view *code_view(struct pt_code *code, s32 pid);
/* Call it when the process's mappings change. */
void code_forget(struct pt_code *code, s32 pid);

struct code_location *view_find_place(struct view *view, u64 ip);
/* The address after the instruction at `ip`. */
u64 view_after(struct view *view, u64 ip, enum pt_exec_mode mode);
/* Whether these bytes end at `ip`. */
bool view_follows(struct view *view, u64 ip, const char *bytes, size_t size);

static inline struct code_location *view_place(struct view *view, u64 ip)
{
	struct code_location *place = map_get(&view->places, ip);

	return place ? place : view_find_place(view, ip);
}
