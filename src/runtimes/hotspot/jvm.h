/* One process's HotSpot, and what its methods and its code cache tell. */
#pragma once

#include "runtimes/common/code_reader.h"
#include "runtimes/hotspot/layout.h"

#define JVM_FRAME_TYPE "jvm"

struct jvm {
	struct code_context *context;
	struct remote_memory *memory;
	struct hotspot_exports exports;
	bool has_layout;
	struct hotspot_layout layout;
	u64 unloaded_counter, sought_ns; /* its address, and when that was last looked for */
	u64 unloaded_count, unloaded_ns; /* when that was first seen */
	bool callee_is_java;		 /* of the frame before the present one */
};

/* The kinds of key in the context's cache. */
enum {
	JVM_METHOD,
	JVM_BYTECODE,
	JVM_BLOB,
	JVM_SITE,
};

/* Call it before a frame is named. */
void jvm_check_unloading(struct jvm *jvm);
/* For what has just been read: a stack from before this time may be of a class that was in its place. */
u64 jvm_last_unloading(struct jvm *jvm);
/* Whether the present stack can have a name that was read with that time. */
bool jvm_can_name(const struct jvm *jvm, u64 named_from_ns);

struct java_method {
	const char *name, *source;
	u64 code, code_sz; /* its bytecodes */
	struct cursor lines;
};

/* NULL if there is no Method at that address. */
const struct java_method *java_method_at(struct jvm *jvm, u64 address);
/* `index` is that of a bytecode; -1 stands for the method's entry. */
struct frame java_frame(const struct jvm *jvm, const struct java_method *method, s64 index);
/* For an interpreted frame. No names unless `bytecode` is the address of one of that method's. */
struct named_frames java_name_bytecode(struct jvm *jvm, u64 method, u64 mirror, u64 bytecode);
/* A number of HotSpot's CompressedReadStream. */
u32 java_take_number(const struct jvm *jvm, struct cursor *stream);

enum blob_kind {
	BLOB_STUB,
	BLOB_INTERPRETER,
	BLOB_COMPILED,
	BLOB_NATIVE_WRAPPER,
};

/* A CodeBlob: one piece of the code cache. */
struct blob {
	u64 address, identity;
	u64 seen_ns;	     /* the time of the last stack for which it was there */
	u64 trusted_from_ns; /* earlier stacks may be of the code that it replaced */
	u64 named_from_ns;
	enum blob_kind kind;
	u64 start, end, frame_complete; /* addresses in its code */
	u64 frame_sz;			/* 0 if it has no fixed one */
	u64 deopt_handlers[2], original_pc_at;
	struct named_frames name;
};

struct code_site {
	struct blob *blob;
	struct named_frames names;
	bool follows_call;
	bool is_described; /* exactly, as each call of Java code is */
};

bool jvm_has_code_at(struct jvm *jvm, u64 pc);
/* NULL if there is no code, or other code than at the time of the stack. */
const struct code_site *jvm_site_at(struct jvm *jvm, u64 pc, bool was_stopped);
