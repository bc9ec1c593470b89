/* The names that a probe's fields can use at one site. */
#pragma once

#include "probe/fields.h"
#include "probe/values/function.h"

enum scope_kind {
	SCOPE_OF_CALL,	  /* a function's entry, whose argN and retval are the calling convention's */
	SCOPE_OF_INLINED, /* the entry of an inlined call, which has no result */
	SCOPE_OF_PLACE,
};

struct probe_scope;

/* Returns 1 if it has filled in `object`, 0 for a name that is none of its own, or -1. */
typedef int own_name_fn(void *context, struct probe_scope *scope, const struct term *name,
			struct object *object, struct error *err);

struct probe_scope {
	/* Set these, and zero the rest. Of `frame`, set all but the arena and what follows the slide. */
	const struct probe_selector *selector;
	enum scope_kind kind;
	struct probed_frame frame;
	struct die instance; /* the function or inlined call whose variables are meant; else the innermost */
	bool is_entry;	     /* of that instance, in SCOPE_OF_PLACE */
	bool in_go;
	bool is_clone;	       /* the compiler has changed what it takes */
	own_name_fn *own_name; /* is asked first; may be NULL */
	void *context;

	struct arena arena;
	bool is_loaded;
	struct debuginfo *info;
	struct scopes blocks; /* from `instance` inwards */
	struct signature signature;
	u64 entry, prologue_end;
	bool is_unusual;    /* its calling convention */
	bool met_unsettled; /* a name was asked for that can be read only behind the prologue */
};

typedef void variable_fn(void *context, const char *name, bool is_parameter);

/* Reads DWARF. The other functions do that only when a name needs it. */
void scope_load(struct probe_scope *scope);
/* Moves it to another instruction of its function. */
void scope_move(struct probe_scope *scope, u64 address);
void scope_release(struct probe_scope *scope);
struct arena *scope_arena(struct probe_scope *scope);
/* Returns as an own_name_fn does. */
int scope_find(struct probe_scope *scope, const struct term *name, struct object *object, struct error *err);
/* For a name that it has not found: fails with the nearest. `nearest` may have been offered some. */
int scope_refuse(struct probe_scope *scope, const struct term *name, struct nearest *nearest,
		 struct error *err);
/* The parameters, and then the local variables from the outermost on. */
void scope_list(struct probe_scope *scope, variable_fn *found, void *context);
/* Adds argN for each argument of a call. */
void scope_add_args(struct probe_scope *scope, struct probe_fields *fields);
