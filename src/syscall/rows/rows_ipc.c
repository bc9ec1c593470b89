/* System V IPC, and POSIX message queues. */
#include <asm/sembuf.h>
#include <fcntl.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define IPC_CALL_BITS 0xffff /* the others hold a version */
#define IPC_COMMAND_BITS 0xff

static u64 queue_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 1) & O_CREAT ? EVERY_MEMBER : BIT(0) | BIT(1);
}

/* A message is a word of type, and then text. The count that the call has is of the text alone. */
static struct value decode_message(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	u64 address = load_number(bytes, size), text_sz = node_count(call, node, bytes);
	struct value memory = call_memory(call, address, call->word_sz + MIN(text_sz, call->string_sz));
	struct value *members = call_values(call, 2);

	if (memory.state != VALUE_SET || memory.size < call->word_sz)
		return value_unreadable(address);
	members[0] = node_decode(call, node->members, (const u8 *)memory.bytes, memory.size);
	members[1] = value_bytes(memory.bytes + call->word_sz, memory.size - call->word_sz);
	members[1].cut = members[1].size < text_sz;
	return value_items(members, 2);
}

/* clang-format off */
#define KEY { "key", FLAGS(ipc_key) }
#define MESSAGE(moment, from) .form = FORM_WALKED, .type = FIELD_STRUCT, .step = STEP_TYPED_BYTES, .when = (moment), \
	.count = (from), .decode = decode_message, .members = SLOTS({ "mtype", LONG }, { "mtext", .form = FORM_CUSTOM, .type = FIELD_BYTES })
#define OPERATIONS { "semid", INT }, { "tsops", VECTOR(WHEN_ENTRY, &operation, INT_ARG(2)) }, { "nsops", UINT }
#define QUEUE_ROWS(end, time) \
	{ "mq_timedsend" end, SLOTS({ "mqdes", FD }, { "u_msg_ptr", IN_BYTES(ARG(2)) }, { "msg_len", ULONG }, { "msg_prio", UINT }, \
		{ "u_abs_timeout", IN(time) }), .classes = CLASS_DESC }, \
	{ "mq_timedreceive" end, SLOTS({ "mqdes", FD }, { "u_msg_ptr", OUT_BYTES(RESULT) }, { "msg_len", ULONG }, \
		{ "u_msg_prio", OUT(BOXED(UINT)) }, { "u_abs_timeout", IN(time) }), .classes = CLASS_DESC }, \
	{ "semtimedop" end, SLOTS(OPERATIONS, { "timeout", IN(time) }), .classes = CLASS_IPC }
/* A 32-bit program picks the layout of these structures with IPC_64, so only a 64-bit one's are shown. */
#define STATE(name, type) .select_mask = IPC_COMMAND_BITS, VARIANTS(ARG(1), \
	{ "IPC_STAT " name, SLOTS({ "state", OUT(type) }), .abis = ONLY_NATIVE }, { "IPC_SET", SLOTS({ "state", IN(type) }), .abis = ONLY_NATIVE })
#define QUEUE_ATTRIBUTES(table) .size = { 64, 32 }, STRUCT_OF({ "mq_flags", NAMED(WIDTH_LONG, table) }, \
	{ "mq_maxmsg", LONG }, { "mq_msgsize", LONG }, { "mq_curmsgs", LONG })
#define CALL(name, call, ...) { name, .becomes = (call), MOVED(__VA_ARGS__) }

static const struct slot permissions = { "perm", .size = { 48, 36 }, STRUCT_OF({ "uid", UID, AT(4, 4) }, { "gid", UID },
	{ "mode", MODE, AT(20, 20) }, { "key", UINT, AT(0, 0) }, { "cuid", UID, AT(12, 12) }, { "cgid", UID }) };
static const struct slot segment = { "shmid_ds", STRUCT_OF({ "shm_perm", INLINE(&permissions) }, { "shm_segsz", U64 },
	{ "shm_cpid", INT, AT(80, 0) }, { "shm_lpid", INT }, { "shm_nattch", U64 }, { "shm_atime", S64, AT(56, 0) },
	{ "shm_dtime", S64 }, { "shm_ctime", S64 }) };
static const struct slot queue = { "msqid_ds", STRUCT_OF({ "msg_perm", INLINE(&permissions) }, { "msg_stime", S64 },
	{ "msg_rtime", S64 }, { "msg_ctime", S64 }, { "msg_qnum", U64, AT(80, 0) }, { "msg_qbytes", U64 }, { "msg_lspid", INT },
	{ "msg_lrpid", INT }) };
static const struct slot semaphores = { "semid_ds", STRUCT_OF({ "sem_perm", INLINE(&permissions) }, { "sem_otime", S64 },
	{ "sem_ctime", S64, NATIVE_AT(semid64_ds, sem_ctime) }, { "sem_nsems", U64, NATIVE_AT(semid64_ds, sem_nsems) }) };
static const struct slot operation = { "sembuf", STRUCT_OF({ "sem_num", UNSIGNED(2) }, { "sem_op", SIGNED(2) },
	{ "sem_flg", NAMED(2, sem) }) };
static const struct slot queue_attributes = { "mq_attr", QUEUE_ATTRIBUTES(nonblock) };
/* mq_open ignores the flags. */
static const struct slot first_attributes = { "mq_attr", QUEUE_ATTRIBUTES(unnamed) };

const struct row ipc_rows[] = {
	{ "shmget", SLOTS(KEY, { "size", ULONG }, { "shmflg", FLAGS(shm_get) }), .action = CALL_SHMGET, .classes = CLASS_IPC },
	{ "shmat", SLOTS({ "shmid", INT }, { "shmaddr", ADDRESS }, { "shmflg", FLAGS(shm_attach) }), GIVES(XLONG),
		.classes = CLASS_IPC | CLASS_MEMORY },
	{ "shmdt", SLOTS({ "shmaddr", ADDRESS }), .classes = CLASS_IPC | CLASS_MEMORY },
	{ "shmctl", SLOTS({ "shmid", INT }, { "cmd", FLAGS(shm_control) }, { "buf", ADDRESS }), STATE("SHM_STAT SHM_STAT_ANY", &segment),
		.classes = CLASS_IPC },
	{ "msgget", SLOTS(KEY, { "msgflg", FLAGS(ipc_get) }), .action = CALL_MSGGET, .classes = CLASS_IPC },
	{ "msgsnd", SLOTS({ "msqid", INT }, { "msgp", MESSAGE(WHEN_ENTRY, ARG(2)) }, { "msgsz", ULONG }, { "msgflg", FLAGS(msg) }),
		.classes = CLASS_IPC },
	{ "msgrcv", SLOTS({ "msqid", INT }, { "msgp", MESSAGE(WHEN_SUCCESS, RESULT) }, { "msgsz", ULONG }, { "msgtyp", LONG },
		{ "msgflg", FLAGS(msg) }), .classes = CLASS_IPC },
	{ "msgctl", SLOTS({ "msqid", INT }, { "cmd", FLAGS(msg_control) }, { "buf", ADDRESS }), STATE("MSG_STAT MSG_STAT_ANY", &queue),
		.classes = CLASS_IPC },
	{ "semget", SLOTS(KEY, { "nsems", INT }, { "semflg", FLAGS(ipc_get) }), .action = CALL_SEMGET, .classes = CLASS_IPC },
	{ "semop", SLOTS(OPERATIONS), .classes = CLASS_IPC },
	{ "semctl", SLOTS({ "semid", INT }, { "semnum", INT }, { "cmd", FLAGS(sem_control) }, { "arg", ADDRESS }),
		.select_mask = IPC_COMMAND_BITS, VARIANTS(ARG(2),
		{ "SETVAL", SLOTS({ "value", INT }) },
		{ "IPC_STAT SEM_STAT SEM_STAT_ANY", SLOTS({ "state", OUT(&semaphores) }), .abis = ONLY_NATIVE },
		{ "IPC_SET", SLOTS({ "state", IN(&semaphores) }), .abis = ONLY_NATIVE }), .classes = CLASS_IPC },

	/* ipc(call, first, second, third, ptr, fifth), as the kernel's ksys_ipc() takes it apart. */
	{ "ipc", SLOTS({ "call", ENUM(ipc_call) }, { "first", XLONG }, { "second", XLONG }, { "third", XLONG }, { "ptr", ADDRESS },
		{ "fifth", XLONG }), .select_mask = IPC_CALL_BITS, VARIANTS(ARG(0),
		CALL("SEMOP", "semop", 1, 4, 2),
		CALL("SEMTIMEDOP", "semtimedop", 1, 4, 2, 5),
		CALL("SEMGET", "semget", 1, 2, 3),
		CALL("SEMCTL", "semctl", 1, 2, 3, ARG_IN_MEMORY(4, 0)),
		CALL("MSGSND", "msgsnd", 1, 4, 2, 3),
		CALL("MSGRCV", "msgrcv", 1, ARG_IN_MEMORY(4, 0), 2, ARG_IN_MEMORY(4, 1), 3),
		CALL("MSGGET", "msgget", 1, 2),
		CALL("MSGCTL", "msgctl", 1, 2, 4),
		CALL("SHMAT", "shmat", 1, 4, 2),
		CALL("SHMDT", "shmdt", 4),
		CALL("SHMGET", "shmget", 1, 2, 3),
		CALL("SHMCTL", "shmctl", 1, 2, 4)), .action = CALL_IPC, .classes = CLASS_IPC },

	QUEUE_ROWS("", &timespec_type),
	QUEUE_ROWS("_time64", &timespec64_type),
	{ "mq_open", SLOTS({ "u_name", OBJECT_NAME }, { "oflag", FLAGS(open) }, { "mode", MODE }, { "u_attr", IN(&first_attributes) }),
		GIVES(FD), .present = queue_present, .classes = CLASS_DESC },
	{ "mq_unlink", SLOTS({ "u_name", OBJECT_NAME }) },
	{ "mq_notify", SLOTS({ "mqdes", FD }, { "u_notification", IN(&sigevent_type) }), .classes = CLASS_DESC },
	{ "mq_getsetattr", SLOTS({ "mqdes", FD }, { "u_mqstat", IN(&queue_attributes) }, { "u_omqstat", OUT(&queue_attributes) }),
		.classes = CLASS_DESC },
	{ 0 },
};
