/*
 * No installed header has Ruby's own structures, and builds come without debug information. So this is an
 * extension that looks through the running interpreter for values that it knows. The few offsets that it
 * takes as given lead to those values, or it fails.
 */
#include <fcntl.h>
#include <pthread.h>
#include <ruby.h>
#include <ruby/version.h>
#include <unistd.h>

#include "report.h"

#define SEARCH_SZ 1024
#define FIRST_LINE 1000
#define LABEL "block in probe"
#define PROGRAM "def probe\n tap do\n  a = rand\n  b = a + 1\n  measure(b)\n end\nend\nprobe\n"
#define THREAD_RACTOR_AT 24
#define THREAD_MACHINE_AT 32
#define STATE_FRAME_AT 16
#define FRAME_ISEQ_AT 16
#define ISEQ_BODY_AT 16

/* The first offset from `from` on, in steps of a word, at which the condition on `at` holds. */
#define SEARCH(from, condition) \
	({ \
		long at = (from); \
		while (!(condition)) \
			if ((at += 8) > SEARCH_SZ) \
				rb_raise(rb_eRuntimeError, "nowhere: %s", #condition); \
		at; \
	})

_Static_assert(RUBY_T_MASK == 0x1f && RUBY_T_STRING == 5 && RSTRING_NOEMBED == 1 << 13 &&
		       RARRAY_EMBED_FLAG == 1 << 13,
	       "as in walker.bpf.h");

/* 0 where nothing is mapped. It goes through a pipe, since an emulator has no process_vm_readv(). */
static long word(long address)
{
	static int ends[2];
	long value = 0;

	if (!ends[1] && pipe2(ends, O_NONBLOCK))
		rb_sys_fail("pipe2");
	if (write(ends[1], (void *)address, sizeof(value)) > 0)
		read(ends[0], &value, sizeof(value));
	return value;
}

static int type_of(long object)
{
	return word(object) & RUBY_T_MASK;
}

static bool is_label(long object)
{
	return object > 4096 && type_of(object) == RUBY_T_STRING && RSTRING_LEN(object) == strlen(LABEL) &&
	       word((long)RSTRING_PTR(object)) == word((long)LABEL);
}

static bool is_line(long address)
{
	return (unsigned)word(address) - FIRST_LINE < 10;
}

static bool holds(long object, long value)
{
	for (long at = 0; at < 128; at += 8)
		if (word(object + at) == value)
			return true;
	return false;
}

/* There is one thread and one Ractor, so each list is a ring of its head and one link. */
static long measure_threads(void)
{
	long thread = (long)DATA_PTR(rb_thread_current()), self = (long)pthread_self();
	long ractor = word(thread + THREAD_RACTOR_AT), machine = word(thread + THREAD_MACHINE_AT);
	long groups =
		SEARCH(0, word(word(machine + at)) == machine + at && word(machine + at) - ractor < 4096UL);
	long state = SEARCH(THREAD_MACHINE_AT + 8,
			    holds(word(thread + at), thread) && !holds(word(thread + at), self));

	IS(threads.root_groups, groups);
	IS(threads.group_next, 0);
	IS(threads.group_threads, word(thread) - word(machine + groups));
	IS(threads.thread_next, 0);
	if (holds(thread, self)) {
		IS(threads.thread_id, SEARCH(0, word(thread + at) == self));
	} else {
		long native = SEARCH(THREAD_MACHINE_AT + 8, holds(word(thread + at), self));

		IS(threads.thread_native, native);
		IS(threads.thread_id, SEARCH(0, word(word(thread + native) + at) == self));
	}
	IS(threads.thread_state, state);
	IS(threads.state_frame, STATE_FRAME_AT);
	return word(thread + state);
}

static void measure_body(long body)
{
	long label = SEARCH(0, is_label(word(body + at)));
	long entries = SEARCH(label, is_line(word(body + at))), first = word(body + entries), entry_sz = 4;

	while (entry_sz < 64 && !(is_line(first + entry_sz) && is_line(first + 2 * entry_sz)))
		entry_sz += 4;
	IS(body_code, 8);
	IS(body_path, label - 16);
	IS(body_label, label);
	IS(body_entries, entries);
	IS(body_entry_count, entries + 16);
	IS(body_ranks, entries + 24);
	IS(entry_sz, entry_sz);
}

static VALUE measure(VALUE self, VALUE unused)
{
	IS(major, RUBY_API_VERSION_MAJOR);
	IS(minor, RUBY_API_VERSION_MINOR);
	long frame = word(measure_threads() + STATE_FRAME_AT);
	long frame_sz = SEARCH(40, type_of(word(frame + at + FRAME_ISEQ_AT)) == RUBY_T_IMEMO);

	IS(state_stack, 0);
	IS(state_stack_words, 8);
	IS(frame_sz, frame_sz);
	IS(frame_pc, 0);
	IS(frame_iseq, FRAME_ISEQ_AT);
	IS(frame_environment, 32);
	IS(iseq_body, ISEQ_BODY_AT);
	measure_body(word(word(frame + frame_sz + FRAME_ISEQ_AT) + ISEQ_BODY_AT));
#if RUBY_API_VERSION_CODE < 30300
	AT(string_length, struct RString, as.heap.len);
#else
	AT(string_length, struct RString, len);
#endif
	AT(string_pointer, struct RString, as.heap.ptr);
	AT(string_embedded, struct RString, as.embed.ary);
	AT(array_pointer, struct RArray, as.heap.ptr);
	AT(array_embedded, struct RArray, as.ary);
	return Qnil;
}

void Init_measure(void)
{
	rb_define_global_function("measure", measure, 1);
	rb_funcall(rb_mKernel, rb_intern("eval"), 4, rb_str_new_cstr(PROGRAM),
		   rb_const_get(rb_cObject, rb_intern("TOPLEVEL_BINDING")), rb_str_new_cstr("probe.rb"),
		   INT2FIX(FIRST_LINE));
}
