/* The header for Ruby's JIT compiler is the only one installed that has the interpreter's structures. */
#include <rb_mjit_min_header-3.1.2.h>

/* That header has the system's expanded in it, so they cannot be included again. */
#define HAS_SYSTEM_HEADERS
#include "compare.h"
#include "runtimes/ruby/layout.c"

#define FROM_LINK(member, type, link, field) IS(member, offsetof(type, field) - offsetof(type, link))

_Static_assert(VM_FRAME_FLAG_FINISH == 0x20 && VM_FRAME_FLAG_CFRAME == 0x80 && RUBY_T_MASK == 0x1f &&
		       RUBY_T_STRING == 5 && RSTRING_NOEMBED == 1 << 13 &&
		       RSTRING_EMBED_LEN_MASK == 31 << 14 && RARRAY_EMBED_FLAG == 1 << 13 &&
		       offsetof(struct iseq_insn_info_entry, line_no) == 0,
	       "as in walk_ruby.h");

int main(void)
{
	const struct ruby_layout *layout = layout_find(ruby_layouts, 3, 1)->offsets;

	AT(threads.root_groups, rb_vm_t, ractor.set.n.next);
	FROM_LINK(threads.group_next, rb_ractor_t, vmlr_node, vmlr_node.next);
	FROM_LINK(threads.group_threads, rb_ractor_t, vmlr_node, threads.set.n.next);
	FROM_LINK(threads.thread_next, rb_thread_t, lt_node, lt_node.next);
	FROM_LINK(threads.thread_id, rb_thread_t, lt_node, thread_id);
	FROM_LINK(threads.thread_state, rb_thread_t, lt_node, ec);
	AT(threads.state_frame, rb_execution_context_t, cfp);
	AT(state_stack, rb_execution_context_t, vm_stack);
	AT(state_stack_words, rb_execution_context_t, vm_stack_size);
	IS(frame_sz, sizeof(rb_control_frame_t));
	AT(frame_pc, rb_control_frame_t, pc);
	AT(frame_iseq, rb_control_frame_t, iseq);
	AT(frame_environment, rb_control_frame_t, ep);
	AT(iseq_body, rb_iseq_t, body);
	AT(body_code, struct rb_iseq_constant_body, iseq_encoded);
	AT(body_path, struct rb_iseq_constant_body, location.pathobj);
	AT(body_label, struct rb_iseq_constant_body, location.label);
	AT(body_entries, struct rb_iseq_constant_body, insns_info.body);
	AT(body_entry_count, struct rb_iseq_constant_body, insns_info.size);
	AT(body_ranks, struct rb_iseq_constant_body, insns_info.succ_index_table);
	IS(entry_sz, sizeof(struct iseq_insn_info_entry));
	AT(string_length, struct RString, as.heap.len);
	AT(string_pointer, struct RString, as.heap.ptr);
	AT(string_embedded, struct RString, as.embed.ary);
	AT(array_pointer, struct RArray, as.heap.ptr);
	AT(array_embedded, struct RArray, as.ary);
	return VERDICT;
}
