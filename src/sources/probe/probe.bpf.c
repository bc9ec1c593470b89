/*
 * USDT, uprobe and kprobe sites. One program serves them all: its cookie names the site, which says what
 * to read.
 *
 * Context: in a process the program may sleep, so it can fault in a page that was never touched, and any
 * number of its runs overlap on one CPU. That rules out per-CPU scratch: a hit's state is on the task's own
 * stack, and the user side pairs entries with exits. In the kernel, runs of one program never overlap on a
 * CPU, since the kernel skips the second.
 *
 * A first pass finds each text's size and brings its pages in, and a second copies it straight into the ring,
 * so a reservation is not held across a wait for the disk.
 */
#include "arch/arch.bpf.h"
#include "bpf/hook.bpf.h"
#include "bpf/query/query.bpf.h"
#include "sources/stack/send.bpf.h"

#include "sources/probe/query_records.h"

#define STEPS_MAX 4096
#define TRAP_SIGNAL 5
#define GO_STACK_TOP 8 /* in a goroutine's descriptor, which cgo fixes */

const volatile bool in_kernel, with_stacks, never;
/* Set only while every site is attached, so that no entry lacks its exits. */
bool running;
struct loss lost_hits, lost_calls;
__u32 drops[PROBE_OWNER_SLOTS];

RING_OF_LONG_RECORDS(ring)

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct probe_site);
} sites SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct probe_fetch);
} fetches SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct probe_step);
} steps SEC(".maps");

/* By pid and tid: how often a thread had been switched out when it began a new program. */
struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, THREAD_POINTER_LAGS ? 4096 : 1);
	__type(key, __u64);
	__type(value, __u64);
} exec_switches SEC(".maps");

/* Computes one number. */
struct machine {
	__u64 stack[PROBE_STACK_MAX]; /* the top comes first */
};

/* All that a hit keeps on the stack, of which older verifiers allow 512 bytes. */
struct hit {
	union {
		struct machine machine;
		struct ring_room room; /* from the reservation until the texts are copied */
	};
	__u64 registers; /* the address of pt_regs */
	union {
		__u64 result;	/* of an fexit program */
		__u64 stack_id; /* at any other site, or 0 */
	};

	__u64 address;
	__u32 first, used, left, flags;
	struct probe_value values[PROBE_FIELDS_MAX];
};

static __always_inline long read_at_once(void *to, __u32 size, __u64 address)
{
	__u64 is_in_kernel = address >> 63;

	/*
	 * A test of the address itself would give it a range, which the verifier follows through every loop.
	 */
	barrier_var(is_in_kernel);
	if (is_in_kernel)
		return bpf_probe_read_kernel(to, size, (void *)address);
	return bpf_probe_read_user(to, size, (void *)address);
}

static __always_inline long read_memory(void *to, __u32 size, __u64 address)
{
	return in_kernel ? read_at_once(to, size, address) : bpf_copy_from_user(to, size, (void *)address);
}

static __always_inline __u64 padded(__u64 size)
{
	return (size + PROBE_TEXT_STEP - 1) & -PROBE_TEXT_STEP;
}

static __always_inline void push(struct machine *machine, __u64 number)
{
#pragma unroll
	for (__u32 i = PROBE_STACK_MAX - 1; i; i--)
		machine->stack[i] = machine->stack[i - 1];
	machine->stack[0] = number;
}

static __always_inline __u64 pop(struct machine *machine)
{
	__u64 top = machine->stack[0];

#pragma unroll
	for (__u32 i = 1; i < PROBE_STACK_MAX; i++)
		machine->stack[i - 1] = machine->stack[i];
	return top;
}

/* 0 while it is not known. */
static __always_inline __u64 current_thread_pointer(void)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (THREAD_POINTER_LAGS) {
		__u64 ids = bpf_get_current_pid_tgid();
		const __u64 *at_exec = bpf_map_lookup_elem(&exec_switches, &ids);

		if (at_exec && *at_exec == switch_count(task))
			return 0;
	}
	return thread_pointer(task);
}

/* Returns whether it failed. */
static __always_inline long run_step(struct machine *machine, __u64 registers, __u32 key,
				     const bool may_sleep)
{
	const struct probe_step *step = bpf_map_lookup_elem(&steps, &key);

	if (!machine || !step)
		return 1;
	__u64 operand = step->operand;

	if (step->op <= STEP_THREAD_POINTER) {
		if (step->op == STEP_REGISTER) {
			operand += peek_word(registers + step->word * sizeof(long));
		} else if (step->op == STEP_THREAD_POINTER) {
			__u64 base = current_thread_pointer();

			if (!base)
				return 1;
			operand += base;
		}
		push(machine, operand);
	} else if (step->op == STEP_LOAD) {
		__u64 word = 0;
		__u32 size = ((step->size - 1) & 7) + 1;
		__u64 address = machine->stack[0] + operand;

		if (may_sleep ? read_memory(&word, size, address) : read_at_once(&word, size, address))
			return 1;
		machine->stack[0] = word;
	} else if (step->op == STEP_BITS) {
		machine->stack[0] = probe_keep_bits(step, machine->stack[0]);
	} else {
		if (!step->is_immediate)
			operand = pop(machine);
		if (step->op == STEP_DIVIDE && !operand)
			return 1;
		machine->stack[0] = probe_combine(step->op, machine->stack[0], operand);
	}
	return 0;
}

/*
 * These are global, so that the verifier goes through each only once: a bpf_loop inside the others would
 * multiply its work. It lets no kprobe call one that can sleep, even on a dead path, so there are two sets.
 */
#define DEFINE_RUN_STEPS(name, may_sleep) \
	__noinline long name##_step(struct machine *machine, __u64 registers, __u32 key) \
	{ \
		return run_step(machine, registers, key, may_sleep); \
	} \
	__noinline long name##_steps(struct machine *machine, __u64 registers, __u32 first, __u32 count) \
	{ \
		for (__u32 i = 0; i < PROBE_STEPS_MAX && i != count; i++) \
			if (name##_step(machine, registers, first + i)) \
				return 1; \
		return !count; \
	}

DEFINE_RUN_STEPS(run_user, true)
DEFINE_RUN_STEPS(run_kernel, false)

/* Leaves the number in hit->address. */
static __always_inline bool fetch_number(struct hit *hit, const struct probe_number *how)
{
	if (in_kernel ? run_kernel_steps(&hit->machine, hit->registers, how->first, how->count)
		      : run_user_steps(&hit->machine, hit->registers, how->first, how->count))
		return false;
	hit->address = hit->machine.stack[0];
	return true;
}

static __always_inline long advance(struct hit *hit, __u64 size)
{
	hit->address += size;
	hit->left -= size;
	return !hit->left;
}

static __always_inline long give_up(struct hit *hit)
{
	hit->flags = GOT_UNREADABLE;
	return 1;
}

static __always_inline __u64 within_page(const struct hit *hit)
{
	__u64 size = ARCH_PAGE_SZ_MIN - hit->address % ARCH_PAGE_SZ_MIN;

	return size < hit->left ? size : hit->left;
}

static long touch_page(__u32 index, struct hit *hit)
{
	__u8 byte;

	return read_memory(&byte, 1, hit->address) ? give_up(hit) : advance(hit, within_page(hit));
}

/* Stops after the step that holds a NUL. Looking for the very byte would cost the verifier a branch each. */
static long seek_end(__u32 index, struct hit *hit)
{
	__u64 words[PROBE_TEXT_STEP / 8], size = within_page(hit), zeros = 0;

	__builtin_memset(words, 0xff, sizeof(words));
	barrier_var(size);
	if (size > sizeof(words))
		size = sizeof(words);
	if (read_memory(words, size, hit->address))
		return give_up(hit);
#pragma unroll
	for (__u32 i = 0; i < PROBE_TEXT_STEP / 8; i++)
		zeros |= (words[i] - 0x0101010101010101) & ~words[i];
	return advance(hit, size) || (zeros & 0x8080808080808080);
}

static long measure_field(__u64 index, struct hit *hit)
{
	__u32 key = hit->first + index;
	const struct probe_fetch *fetch = bpf_map_lookup_elem(&fetches, &key);
	struct probe_value *value = &hit->values[index % PROBE_FIELDS_MAX];

	hit->flags = 0;
	if (!fetch || !fetch_number(hit, &fetch->value)) {
		value->flags = GOT_UNREADABLE;
		return 0;
	}
	__u64 start = value->number = hit->address;

	if (fetch->form == FORM_NUMBER)
		return 0;
	hit->left = fetch->limit;
	if (fetch->form == FORM_SIZED) {
		if (!fetch_number(hit, &fetch->length) ||
		    (fetch->length_is_signed && (__s64)hit->address < 0)) {
			value->flags = GOT_UNREADABLE;
			return 0;
		}
		if (hit->address > fetch->limit)
			hit->flags = GOT_CUT;
		else
			hit->left = hit->address;
		hit->address = start;
	}
	if (hit->left && !start)
		hit->flags = GOT_NULL;
	else if (hit->left && fetch->form == FORM_SIZED)
		bpf_loop(STEPS_MAX, touch_page, hit, 0);
	else if (hit->left)
		bpf_loop(STEPS_MAX, seek_end, hit, 0);
	value->flags = hit->flags;
	value->size = hit->address - start;
	hit->used += padded(hit->address - start);
	return 0;
}

static long copy_step(__u32 index, struct hit *hit)
{
	__u64 size = hit->left;

	barrier_var(size);
	if (size > ARCH_PAGE_SZ_MIN)
		size = ARCH_PAGE_SZ_MIN;
	if (read_memory(ring_slice(&ring_shape, &hit->room, hit->used), size, hit->address))
		return give_up(hit);
	hit->used += size;
	return advance(hit, size);
}

static long copy_field(__u64 index, struct hit *hit)
{
	struct probe_value *value = &hit->values[index % PROBE_FIELDS_MAX];
	__u32 end = hit->used + padded(value->size);

	if (!value->size)
		return 0;
	hit->address = value->number;
	hit->left = value->size;
	hit->flags = value->flags;
	bpf_loop(STEPS_MAX, copy_step, hit, 0);
	value->flags = hit->flags;
	hit->used = end;
	return 0;
}

static __always_inline __u32 *drops_of(__u64 owner)
{
	return &drops[probe_owner_slot(owner)];
}

static __always_inline __u64 owner_of(struct pt_regs *regs, const struct probe_site *site)
{
	return regs && site->in_go ? regs_goroutine(regs) : bpf_get_current_task();
}

/* What a call's entry and its exit have in common. */
static __always_inline __u64 frame_at(const struct probe_site *site, __u64 owner, __u64 sp)
{
	__u64 top = 0;

	if (in_kernel)
		return site->role == SITE_RETURN ? sp_before_return(sp) : sp;
	/* Go moves a stack to grow it, but a frame keeps its distance from the top. */
	if (site->in_go)
		bpf_probe_read_user(&top, sizeof(top), (void *)owner + GO_STACK_TOP);
	return sp + site->popped_sz - top;
}

static __always_inline void place_call(struct probe_record *record, struct pt_regs *regs, struct hit *hit,
				       const struct probe_site *site)
{
	/* Read once: clang would keep its address, and the verifier refuses an address inside the context. */
	__u64 sp = regs_sp(regs);

	if (!in_kernel && site->entry_sp.count && fetch_number(hit, &site->entry_sp))
		sp = hit->address;
	record->sp = frame_at(site, record->owner, sp);
	if (!in_kernel)
		regs_read_caller(&record->caller, regs, sp);
}

/* `regs` is NULL where the context holds none. */
static __always_inline void send(void *ctx, struct pt_regs *regs, struct hit *hit,
				 const struct probe_site *site, __u32 kind)
{
	bool begins = kind <= SITE_ENTRY;
	__u64 count = begins ? site->count : kind == SITE_RETURN ? site->exit_count : 0;

	barrier_var(count);
	if (count > PROBE_FIELDS_MAX)
		return;
	__builtin_memset(hit->values, 0, sizeof(hit->values));
	hit->first = begins ? site->first : site->exit_first;
	hit->used = 0;
	bpf_loop(count, measure_field, hit, 0);

	__u32 values_sz = count * sizeof(struct probe_value), texts_sz = hit->used;

	hit->used = sizeof(struct probe_record) + values_sz;
	struct probe_record *record = ring_reserve_room(&hit->room, hit->used + texts_sz, 0);

	if (!record) {
		/* A call whose exit is dropped is still reported, so only its entry counts as a loss. */
		if (begins)
			loss_add(site->is_usdt ? &lost_hits : &lost_calls, DROP_RING_FULL);
		if (kind >= SITE_ENTRY)
			__sync_fetch_and_add(drops_of(owner_of(regs, site)), 1);

		return;
	}
	if (texts_sz)
		bpf_loop(count, copy_field, hit, 0);
	record->site = bpf_get_attach_cookie(ctx);
	record->stack_id = regs ? hit->stack_id : 0;
	if (kind >= SITE_ENTRY) {
		record->owner = owner_of(regs, site);
		record->drops = *drops_of(record->owner);
		record->sp = (__u64)ctx;

		if (regs)
			place_call(record, regs, hit, site);
	}
	head_fill(&record->head, bpf_get_current_task_btf(), kind);
	record->head.flags = regs ? 0 : PROBE_FROM_TRAMPOLINE;
	bpf_probe_read_kernel(record + 1, values_sz, hit->values);
	ring_close(record, RING_COMMITTED);
}

static __always_inline bool jump_leaves(struct pt_regs *regs, struct hit *hit, const struct probe_site *site)
{
	if (!(site->taken & (1U << regs_condition(regs))))
		return false;
	return !site->tested.count || (fetch_number(hit, &site->tested) && hit->address >= site->leaves_from);
}

static __always_inline const struct probe_site *site_if_traced(void *ctx)
{
	if (!running || !is_traced(bpf_get_current_task_btf()))
		return NULL;
	__u32 key = bpf_get_attach_cookie(ctx);

	return bpf_map_lookup_elem(&sites, &key);
}

/* This and send_stack() are calls of their own, so that their frames are not on the stack together. */
static __noinline void send_site(struct pt_regs *regs, const struct probe_site *site, __u64 stack_id)
{
	struct hit hit;

	hit.machine = (struct machine){ 0 };
	hit.registers = as_number((__u64)regs);
	hit.stack_id = stack_id;
	hit.address = hit.left = hit.flags = 0;
	__u32 kind = site->role;

	if (kind < SITE_LEAVE || jump_leaves(regs, &hit, site))
		send(regs, regs, &hit, site, kind);
}

static __noinline __u64 send_stack(struct pt_regs *regs, const struct probe_site *site)
{
	if (!in_kernel)
		return stack_send_user(STACK_OF_PROBE);
	return stack_send_both(regs, STACK_OF_PROBE, site->starts_function ? regs_link(regs) : 0);
}

/*
 * A query sees a hit first. It reads only the fields that it needs, and never sleeps for one: a hit whose
 * page is missing is left to the user side. A call that is dropped or counted at its entry is remembered, so
 * that its return is dropped too.
 */
struct hit_work {
	__u32 is_claimed, unknown;
	struct machine machine;
	struct hit_subject subject;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, QUERY_SLOTS);
	__type(key, __u32);
	__type(value, struct hit_work);
} query_hits SEC(".maps");

struct settled_call {
	__u64 owner, frame;
	__u32 query, pid;
};

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 16384);
	__type(key, struct settled_call);
	__type(value, bool);
} query_calls SEC(".maps");

__noinline int fetch_for_query(struct hit_work *work, __u64 registers, __u32 first, __u32 slot)
{
	if (!query_config.is_on || !work)
		return 0;
	__u32 key = first + slot;
	const struct probe_fetch *fetch = bpf_map_lookup_elem(&fetches, &key);

	slot %= PROBE_FIELDS_MAX;
	if (!fetch || run_kernel_steps(&work->machine, registers, fetch->value.first, fetch->value.count))
		work->unknown |= 1U << slot;
	work->subject.values[slot].number = work->machine.stack[0];
	if (!fetch || fetch->form != FORM_SIZED)
		return 0;
	if (run_kernel_steps(&work->machine, registers, fetch->length.first, fetch->length.count))
		work->unknown |= 1U << slot;
	work->subject.values[slot].length = work->machine.stack[0];
	return 0;
}

static __always_inline bool settle_fields(struct hit_work *work, __u64 registers,
					  const struct probe_site *site)
{
	work->unknown = 0;
	head_fill(&work->subject.head, bpf_get_current_task_btf(), site->role);
#pragma nounroll
	for (__u32 slot = 0; slot < PROBE_FIELDS_MAX && slot < site->count; slot++)
		if ((site->query_slots >> slot) & 1)
			fetch_for_query(work, registers, site->first, slot);
	return query_settle(site->query, as_number((__u64)&work->subject), 0, work->unknown, 0);
}

/* Returns whether the hit need not be sent. */
static __noinline bool settle_site(struct pt_regs *regs, const struct probe_site *site)
{
	__u64 registers = as_number((__u64)regs), sp = regs_sp(regs);
	struct settled_call call = { .owner = owner_of(regs, site),
				     .query = site->query,
				     .pid = bpf_get_current_pid_tgid() >> 32 };
	struct hit_work *work = site->role <= SITE_ENTRY ? query_claim(&query_hits) : NULL;
	bool is_settled = false;

	if (work) {
		if (!in_kernel &&
		    !run_kernel_steps(&work->machine, registers, site->entry_sp.first, site->entry_sp.count))
			sp = work->machine.stack[0];
		is_settled = settle_fields(work, registers, site);
		query_release(work);
	}
	if (site->role != SITE_ENTRY && site->role != SITE_RETURN)
		return is_settled;
	call.frame = frame_at(site, call.owner, sp);
	if (is_settled) {
		bpf_map_update_elem(&query_calls, &call, &is_settled, BPF_ANY);
		return true;
	}
	/* At an entry, what is there is of a call that never returned. */
	bool was_settled = bpf_map_lookup_elem(&query_calls, &call);

	if (was_settled)
		bpf_map_delete_elem(&query_calls, &call);
	return was_settled && site->role == SITE_RETURN;
}

static __always_inline int on_site(struct pt_regs *regs)
{
	const struct probe_site *site = site_if_traced(regs);

	if (!site || (query_config.is_on && site->query && settle_site(regs, site)))
		return 0;
	send_site(regs, site, with_stacks && site->role <= SITE_ENTRY ? send_stack(regs, site) : 0);
	return 0;
}

/*
 * From Linux 6.13 a frame of 64 bytes or more is moved to a stack of the CPU's, which overlapping runs would
 * overwrite. The verifier spares any program that has a tail call, even one that it finds to be dead. A live
 * one would need a kind of map that a program which sleeps may not have.
 */
static __always_inline void keep_stack_in_task(void *ctx)
{
	if (never)
		bpf_tail_call(ctx, NULL, 0);
}

SEC("uprobe.s")
int on_uprobe(struct pt_regs *regs)
{
	keep_stack_in_task(regs);
	return on_site(regs);
}

SEC("kprobe")
int on_kprobe(struct pt_regs *regs)
{
	return on_site(regs);
}

/*
 * A kretprobe follows only a few calls at a time, on the whole machine. This follows any number, but while it
 * is preempted it is skipped on that CPU.
 */
SEC("fexit")
int on_fexit(void *ctx)
{
	const struct probe_site *site = site_if_traced(ctx);
	struct hit hit;

	if (!site)
		return 0;
	bpf_get_func_ret(ctx, &hit.result);
	/* A return's fields read no register but this one. */
	hit.machine = (struct machine){ 0 };
	hit.registers = as_number((__u64)&hit.result) - RESULT_WORD * sizeof(long);
	hit.address = hit.left = hit.flags = 0;
	send(ctx, NULL, &hit, site, SITE_RETURN);
	return 0;
}

/* The calls that a task is in when it ends, or runs another program, will never return. */
static __always_inline void send_gone(struct task_struct *task, __u16 kind)
{
	struct probe_record record = { .owner = bpf_get_current_task() };

	if (!running || !is_traced(task))
		return;
	record.drops = *drops_of(record.owner);
	record.sp = regs_sp(user_regs(task));
	head_fill(&record.head, task, kind);
	ring_send(RING_OF(ring), &record, sizeof(record));
}

TASK_HOOK("sched/sched_process_exit", on_exit)
{
	struct task_struct *task = bpf_get_current_task_btf();

	send_gone(task, BPF_CORE_READ(task, signal, live.counter) ? PROBE_THREAD_GONE : PROBE_PROCESS_GONE);
}

TASK_HOOK("sched/sched_process_exec", on_exec)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (THREAD_POINTER_LAGS) {
		__u64 ids = bpf_get_current_pid_tgid(), switches = switch_count(task);

		bpf_map_update_elem(&exec_switches, &ids, &switches, BPF_ANY);
	}
	send_gone(task, PROBE_PROCESS_GONE);
}

SEC("tp_btf/signal_deliver")
int BPF_PROG(on_signal, int signal)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct probe_record record = { 0 };

	if (signal != TRAP_SIGNAL || !running || !is_traced(task))
		return 0;
	record.sp = regs_breakpoint(user_regs(task));
	bpf_probe_read_user(&record.caller, sizeof(record.caller), (void *)record.sp);
	head_fill(&record.head, task, PROBE_TRAPPED);
	ring_send(RING_OF(ring), &record, sizeof(record));
	return 0;
}
