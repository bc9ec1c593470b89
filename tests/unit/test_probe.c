/* The parsers behind probes: selectors, notes, operands and instructions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "model/probe_selector.h"
#include "model/selector.h"
#include "probe/flow.h"
#include "probe/usdt.h"

#ifdef __aarch64__
#include "arch/arm64/registers.h"
#else
#include "arch/x86/registers.h"
#endif

#define SITE 0x1000
#define TABLE 0x5000

static const char *or_none(const char *text)
{
	return text ? text : "-";
}

static void selectors_are_split(void **state)
{
	/* The text, then its path, name, parameters and fields. */
	static const char *const cases[][5] = {
		{ "usdt:./a.so:p:n(x=str(arg0,arg1))", "./a.so", "p:n", "-", "(x=str(arg0,arg1))" },
		{ "usdt:/odd:dir/a:p:n", "/odd:dir/a", "p:n", "-", "-" },
		{ "usdt:liba.so.1:n", "liba.so.1", "*:n", "-", "-" },
		{ "usdt:p:n ()", "-", "p:n", "-", "()" },
		{ "usdt::p:n", "-", "p:n", "-", "-" },
		{ "usdt:python3", "python3", "*", "-", "-" },
		{ "usdt", "-", "*", "-", "-" },
		{ "uprobe:a:ns::f", "a", "ns::f", "-", "-" },
		{ "uprobe:ns::f[abi:cxx11](retval)", "-", "ns::f[abi:cxx11]", "-", "(retval)" },
		{ "uprobe:a:T::f(std::string) const(arg1)", "a", "T::f", "(std::string) const", "(arg1)" },
		{ "uprobe:a:T::operator()", "a", "T::operator()", "-", "-" },
		{ "uprobe:a:net/http.(*Client).Do", "a", "net/http.(*Client).Do", "-", "-" },
		{ "uprobe:./a", "./a", "*", "-", "-" },
		{ "kprobe:vfs_read(count)", "-", "vfs_read", "-", "(count)" },
		{ "uprobe:../a:dir/f.c:12(x)", "../a", "dir/f.c:12", "-", "(x)" },
		{ "uprobe:f.c:12", "-", "f.c:12", "-", "-" },
		{ "uprobe:a:ns::f+0x10(x)", "a", "ns::f+0x10", "-", "(x)" },
		{ "uprobe:a:operator+", "a", "operator+", "-", "-" },
		{ "uprobe:a:f(o->id,batch)", "a", "f", "-", "(o->id,batch)" },
		{ "uprobe:a:f(int)(x)", "a", "f", "(int)", "(x)" },
		{ "uprobe:a:main.glob..func1", "a", "main.glob..func1", "-", "-" },
		{ "usdt:a/../b:p:n(x=arg0)..m(y=arg0)", "a/../b", "p:n", "-", "(x=arg0)..m(y=arg0)" },
	};
	struct probe_selector selector;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_true(probe_selector_parse(&selector, cases[i][0]));
		assert_string_equal(or_none(selector.path), cases[i][1]);
		assert_string_equal(selector.name, cases[i][2]);
		assert_string_equal(or_none(selector.parameters), cases[i][3]);
		assert_string_equal(or_none(selector.fields), cases[i][4]);
		probe_selector_free(&selector);
	}
	assert_false(probe_selector_parse(&selector, "usdtx:a"));
	assert_false(probe_selector_parse(&selector, "syscall:uprobe"));
}

static void selectors_find_their_events(void **state)
{
	static const struct {
		const char *selector, *event;
		bool matches;
	} cases[] = {
		{ "uprobe:a:ns::f", "uprobe:ns::f[abi:cxx11]", true },
		{ "uprobe:Box::get", "uprobe:Box<std::pair<int, int> >::get<long>", true },
		{ "uprobe:Box<int>::get", "uprobe:Box<long>::get", false },
		{ "uprobe:Box::g*", "uprobe:Box<int>::get", true },
		{ "uprobe:operator<", "uprobe:operator<<", false },
		{ "uprobe:operator<", "uprobe:operator< <int>", true },
		{ "usdt:./a:p:begin(x=arg0)..end", "usdt:p:begin..end", true },
		{ "usdt:p:begin..p:end", "usdt:p:begin..end", true },
		{ "usdt:p:begin..other", "usdt:p:begin..end", false },
		{ "usdt:p:begin", "usdt:p:begin..end", false },
		{ "uprobe:./a:f.c:1..f.c:9", "uprobe:f.c:1..9", true },
		{ "kprobe:f:1..9", "kprobe:f:1..9", true },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		if (selector_matches(cases[i].selector, cases[i].event) != cases[i].matches)
			fail_msg("%s and %s", cases[i].selector, cases[i].event);
}

static void only_outer_commas_part_a_list(void **state)
{
	static const char *const parts[] = { "uprobe:a:operator<<", "uprobe:a:f<int, g<a, b> >(arg0,arg1)",
					     "kprobe:f(a->b,c)", "read" };
	char *list = memory_format("%s,%s,%s,%s", parts[0], parts[1], parts[2], parts[3]);
	struct selection selection = { 0 };
	struct error err;

	assert_int_equal(selection_add(&selection, list, &err), 0);
	assert_int_equal(selection.selectors.count, COUNT_OF(parts));
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		assert_string_equal(selection.selectors.items[i].text, parts[i]);
	selection_free(&selection);
	free(list);
}

static bool find_table(void *context, const char *name, bool thread_local, s64 *value)
{
	*value = thread_local ? -16 : TABLE;
	return !strcmp(name, "table");
}

static struct operand parse(const char *text)
{
	struct operand operand;

	assert_int_equal(operands_parse(text,
					&(struct operand_place){ .address = SITE, .find_symbol = find_table },
					&operand, 1),
			 1);
	return operand;
}

static void operands_are_parsed(void **state)
{
	static const struct {
		const char *text;
		bool in_memory;
		u8 base, index, scale, size;
		s64 offset;
	} cases[] = {
#ifdef __aarch64__
		{ "1@x15", false, ARM64_X0 + 15, 0, 1, 1, 0 },
		{ "8@w1", false, ARM64_X0 + 1, 0, 1, 4, 0 },
		{ "%lr", false, ARM64_LR, 0, 1, 8, 0 },
		{ "4@wzr", false, 0, 0, 1, 4, 0 },
		{ "-4@-16", false, 0, 0, 1, 4, -16 },
		{ "-4@#0x10", false, 0, 0, 1, 4, 16 },
		{ "8@[sp, 16]", true, ARM64_SP, 0, 1, 8, 16 },
		{ "2@[x29, #-96]", true, ARM64_FP, 0, 1, 2, -96 },
		{ "8@[x0, x1]", true, ARM64_X0, ARM64_X0 + 1, 1, 8, 0 },
		{ "8@[x0, x1, lsl 3]", true, ARM64_X0, ARM64_X0 + 1, 8, 8, 0 },
		{ "4@[x0, w2, uxtw #2]", true, ARM64_X0, ARM64_X0 + 2, 4, 4, 0 },
		{ "8f@[x3, #:lo12:table+8]", true, ARM64_X0 + 3, 0, 1, 8, (TABLE + 8) % 4096 },
#else
		{ "1@%r15b", false, X86_R15, 0, 1, 1, 0 },
		{ "8@%esi", false, X86_SI, 0, 1, 4, 0 },
		{ "-4@$-0x10", false, 0, 0, 1, 4, -16 },
		{ "8@$table+8", false, 0, 0, 1, 8, TABLE + 8 },
		{ "2@-96(%rbp, %rax, 8)", true, X86_BP, X86_AX, 8, 2, -96 },
		{ "4@table-4(,%r9,4)", true, 0, X86_R9, 4, 4, TABLE - 4 },
		{ "8f@8+table(%rip)", true, X86_IP, 0, 1, 8, TABLE + 8 - SITE },
		{ "4@%fs:4+table@tpoff", true, 0, 0, 1, 4, -12 },
		{ "(%rsp)", true, X86_SP, 0, 1, 8, 0 },
#endif
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct operand operand = parse(cases[i].text);

		assert_true(operand.readable);
		assert_int_equal(operand.in_memory, cases[i].in_memory);
		assert_int_equal(operand.base, cases[i].base);
		assert_int_equal(operand.index, cases[i].index);
		assert_int_equal(operand.scale, cases[i].scale);
		assert_int_equal(operand.size, cases[i].size);
		assert_int_equal(operand.offset, cases[i].offset);
	}
}

static void doubtful_operands_are_unreadable(void **state)
{
#ifdef __aarch64__
	static const char *const cases[] = { "8f@d1",
					     "16f@[x0]",
					     "8@x31",
					     "8@x1x",
					     "4@[w0]",
					     "4@[x0, w1]",
					     "4@[x0, x1, lsl 4]",
					     "4@[x0, x1, sxtw]",
					     "4@[x0, 8]!",
					     "4@[x0, table]",
					     "4@[x0, :lo12:8]",
					     "4@[x0, #:lo12:.LANCHOR0]",
					     "8@[x0, :got_lo12:table]",
					     "4@[x0",
					     "8@table",
					     "%table",
					     "4@",
					     "@",
					     "%" };
#else
	static const char *const cases[] = { "8f@%xmm1",  "16f@(%rax)",
					     "3@%rax",	  "8@.LC0(%rip)",
					     "8@4(%rip)", "8@table@GOTPCREL(%rip)",
					     "4@(%eax)",  "4@(%rax,%rbx,3)",
					     "4@(%rax",	  "4@%gs:8",
					     "4@$1x",	  "4@table+table",
					     "4@",	  "@",
					     "%" };
#endif

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_false(parse(cases[i]).readable);
}

#ifdef __aarch64__
/* Most of these are too new for the assembler, or for the processors that the live tests have. */
static void only_safe_instructions_can_be_probed(void **state)
{
	static const struct {
		u32 word;
		bool can_be_probed;
	} code[] = {
		{ 0xd503245f, true },  /* bti c */
		{ 0xd503233f, true },  /* paciasp */
		{ 0xd50324ff, false }, /* pacm */
		{ 0xd503233f, false }, /* paciasp */
		{ 0xdac1a3fe, false }, /* paciasppc */
		{ 0x54000030, false }, /* bc.eq to the next */
		{ 0x19010440, false }, /* cpyfp [x0]!, [x1]!, x2! */
		{ 0x9c008000, false }, /* ldr q0, a literal far away */
		{ 0xc8a07c41, true },  /* cas x0, x1, [x2] */
		{ 0xc85f7c01, false }, /* ldxr x1, [x0] */
		{ 0xb5000061, false }, /* cbnz x1, to the clrex */
		{ 0xc8027c01, false }, /* stxr w2, x1, [x0] */
		{ 0xd65f03c0, true },  /* ret */
		{ 0xd5033f5f, true },  /* clrex */
		{ 0xd50323bf, false }, /* autiasp */
		{ 0xd65f0bff, false }, /* retaa */
	};
	u32 words[COUNT_OF(code)];
	struct flow flow = { 0 };

	for (size_t i = 0; i < COUNT_OF(code); i++)
		words[i] = code[i].word;
	flow_decode(&flow, cursor_over(words, sizeof(words)), SITE);
	assert_int_equal(flow.steps.count, COUNT_OF(code));
	for (size_t i = 0; i < COUNT_OF(code); i++)
		if (flow.steps.items[i].can_be_probed != code[i].can_be_probed)
			fail_msg("instruction %zu", i);
	free(flow.steps.items);
}
#endif

static void notes_are_read_whole_or_not_at_all(void **state)
{
	static const struct {
		u32 owner_sz, body_sz, type;
		char owner[8];
		u32 address[2], base[2], semaphore[2];
		char texts[12];
	} note = {
		.owner_sz = 8,
		.body_sz = 36,
		.type = 3,
		.owner = "stapsdt",
		.address = { 0x1100 },
		.base = { 0x2000 },
		.semaphore = { 0x3000 },
		.texts = "p\0name\0%rax",
	};
	struct cursor notes = cursor_over(&note, sizeof(note));
	struct usdt_site site;

	assert_true(usdt_next(&notes, 0x2010, &site));
	assert_int_equal(site.address, 0x1110);
	assert_int_equal(site.semaphore, 0x3010);
	assert_string_equal(site.name, "name");
	assert_string_equal(site.operands, "%rax");
	for (size_t size = 1; size < sizeof(note); size++) {
		void *bytes = memcpy(memory_new(size, 1), &note, size);

		notes = cursor_over(bytes, size);
		assert_false(usdt_next(&notes, 0, &site));
		free(bytes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(selectors_are_split),
		cmocka_unit_test(selectors_find_their_events),
		cmocka_unit_test(only_outer_commas_part_a_list),
		cmocka_unit_test(operands_are_parsed),
		cmocka_unit_test(doubtful_operands_are_unreadable),
#ifdef __aarch64__
		cmocka_unit_test(only_safe_instructions_can_be_probed),
#endif
		cmocka_unit_test(notes_are_read_whole_or_not_at_all),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
