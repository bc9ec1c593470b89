/* bpf. Each command takes a structure that has grown, of which the caller passes a part. */
#include "syscall/rows/rows.h"

#define OBJECT_NAME_SZ 16

/* clang-format off */
#define ATTRIBUTES(...) SLOTS({ "uattr", ADDRESS }, \
	{ "attr", IN(TYPE(STRUCT_OF(__VA_ARGS__))), SIZED(INT_ARG(2)), INSTEAD(1) }, { "size", UINT })
#define TEXT64 STRING, .width = 8
#define ELEMENT { "map_fd", FD }, { "key", ADDRESS64, AT(8, 8) }
#define ATTACHMENT { "target_fd", FD }, { "attach_bpf_fd", FD }, { "attach_type", ENUM(bpf_attach) }

static const struct slot version = { "version", .flags = FIELD_BARE, .strace = "kern_version=KERNEL_VERSION(%)", STRUCT_OF(
	{ "major", UNSIGNED(2), AT(2, 2), .strace = "%" }, { "minor", UNSIGNED(1), AT(1, 1), .strace = "%" },
	{ "patch", UNSIGNED(1), AT(0, 0), .strace = "%" }) };

const struct row bpf_rows[] = {
	{ "bpf", SLOTS({ "cmd", ENUM(bpf) }, { "uattr", ADDRESS }, { "size", UINT }), VARIANTS(ARG(0),
		{ "BPF_MAP_CREATE", ATTRIBUTES({ "map_type", ENUM(bpf_map) }, { "key_size", UINT }, { "value_size", UINT },
			{ "max_entries", UINT }, { "map_flags", FLAGS(bpf_map_flag) }, { "inner_map_fd", INT },
			{ "numa_node", UINT, .flags = FIELD_NONZERO }, { "map_name", CHARS(OBJECT_NAME_SZ) }, { "map_ifindex", UINT }, { "btf_fd", INT },
			{ "btf_key_type_id", UINT }, { "btf_value_type_id", UINT }, { "btf_vmlinux_value_type_id", UINT },
			{ "map_extra", U64 }), GIVES(FD) },
		{ "BPF_MAP_LOOKUP_ELEM BPF_MAP_UPDATE_ELEM BPF_MAP_LOOKUP_AND_DELETE_ELEM",
			ATTRIBUTES(ELEMENT, { "value", ADDRESS64 }, { "flags", NAMED(8, bpf_update) }) },
		{ "BPF_MAP_DELETE_ELEM", ATTRIBUTES(ELEMENT) },
		{ "BPF_MAP_GET_NEXT_KEY", ATTRIBUTES(ELEMENT, { "next_key", ADDRESS64 }) },
		{ "BPF_MAP_LOOKUP_BATCH BPF_MAP_LOOKUP_AND_DELETE_BATCH BPF_MAP_UPDATE_BATCH BPF_MAP_DELETE_BATCH", ATTRIBUTES(
			{ "in_batch", ADDRESS64 }, { "out_batch", ADDRESS64 }, { "keys", ADDRESS64 }, { "values", ADDRESS64 },
			{ "count", UINT }, { "map_fd", FD }, { "elem_flags", NAMED(8, bpf_update) }, { "flags", HEX(8) }) },
		{ "BPF_PROG_TEST_RUN", ATTRIBUTES({ "prog_fd", FD }, { "data_size_in", UINT, AT(8, 8) }, { "data_size_out", UINT },
			{ "data_in", ADDRESS64 }, { "data_out", ADDRESS64 }, { "repeat", UINT }) },
		{ "BPF_PROG_QUERY", ATTRIBUTES({ "target_fd", FD }, { "attach_type", ENUM(bpf_attach) }, { "query_flags", HEX(4) },
			{ "prog_ids", ADDRESS64, AT(16, 16) }, { "prog_cnt", UINT }) },
		{ "BPF_PROG_BIND_MAP", ATTRIBUTES({ "prog_fd", FD }, { "map_fd", FD }, { "flags", HEX(4) }) },
		{ "BPF_LINK_UPDATE", ATTRIBUTES({ "link_fd", FD }, { "new_prog_fd", FD }, { "flags", HEX(4) }, { "old_prog_fd", INT }) },
		{ "BPF_LINK_DETACH", ATTRIBUTES({ "link_fd", FD }) },
		{ "BPF_MAP_FREEZE", ATTRIBUTES({ "map_fd", FD }) },
		{ "BPF_PROG_LOAD", ATTRIBUTES({ "prog_type", ENUM(bpf_program) }, { "insn_cnt", UINT }, { "insns", ADDRESS64 },
			{ "license", TEXT64 }, { "log_level", UINT }, { "log_size", UINT }, { "log_buf", ADDRESS64 },
			{ "kern_version", INLINE(&version) }, { "prog_flags", FLAGS(bpf_load) }, { "prog_name", CHARS(OBJECT_NAME_SZ) },
			{ "prog_ifindex", UINT }, { "expected_attach_type", ENUM(bpf_attach) }, { "prog_btf_fd", INT },
			{ "func_info_rec_size", UINT }, { "func_info", ADDRESS64 }, { "func_info_cnt", UINT }, { "line_info_rec_size", UINT },
			{ "line_info", ADDRESS64 }, { "line_info_cnt", UINT }, { "attach_btf_id", UINT }, { "attach_prog_fd", INT },
			{ "core_relo_cnt", UINT }, { "fd_array", ADDRESS64 }, { "core_relos", ADDRESS64 }, { "core_relo_rec_size", UINT },
			{ "log_true_size", UINT }, { "prog_token_fd", INT }, { "fd_array_cnt", UINT }, { "signature", ADDRESS64 },
			{ "signature_size", UINT }, { "keyring_id", INT }), GIVES(FD) },
		{ "BPF_OBJ_PIN", ATTRIBUTES({ "pathname", TEXT64 }, { "bpf_fd", FD }, { "file_flags", FLAGS(bpf_map_flag) }) },
		{ "BPF_OBJ_GET", ATTRIBUTES({ "pathname", TEXT64 }, { "bpf_fd", INT }, { "file_flags", FLAGS(bpf_map_flag) }), GIVES(FD) },
		{ "BPF_PROG_ATTACH BPF_PROG_DETACH", ATTRIBUTES(ATTACHMENT, { "attach_flags", HEX(4) }) },
		{ "BPF_OBJ_GET_INFO_BY_FD", ATTRIBUTES({ "bpf_fd", FD }, { "info_len", UINT }, { "info", ADDRESS64 }) },
		{ "BPF_PROG_GET_NEXT_ID BPF_MAP_GET_NEXT_ID BPF_BTF_GET_NEXT_ID BPF_LINK_GET_NEXT_ID", ATTRIBUTES({ "start_id", UINT }) },
		{ "BPF_MAP_GET_FD_BY_ID BPF_PROG_GET_FD_BY_ID BPF_BTF_GET_FD_BY_ID BPF_LINK_GET_FD_BY_ID",
			ATTRIBUTES({ "id", UINT }), GIVES(FD) },
		{ "BPF_RAW_TRACEPOINT_OPEN", ATTRIBUTES({ "name", TEXT64 }, { "prog_fd", FD }), GIVES(FD) },
		{ "BPF_BTF_LOAD", ATTRIBUTES({ "btf", ADDRESS64 }, { "btf_log_buf", ADDRESS64 }, { "btf_size", UINT },
			{ "btf_log_size", UINT }, { "btf_log_level", UINT }), GIVES(FD) },
		{ "BPF_LINK_CREATE", ATTRIBUTES({ "prog_fd", FD }, { "target_fd", INT }, { "attach_type", ENUM(bpf_attach) },
			{ "flags", HEX(4) }), GIVES(FD) },
		{ "BPF_ITER_CREATE", ATTRIBUTES({ "link_fd", FD }, { "flags", HEX(4) }), GIVES(FD) }), .classes = CLASS_DESC },
	{ 0 },
};
