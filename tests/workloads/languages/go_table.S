/* A .gopclntab as Go 1.MINOR lays it out, for main.outer, with main.inlined in it, and runtime.mcall. */
	.text
	.globl _start
_start:	.skip 64

	.macro function start, name, indexes
	.long \start, \name - names, 0, 0
	.long sizes - values, file_numbers - values, lines - values, 3, 0
#if MINOR >= 20
	.long 1 /* its first line */
#endif
	.byte 0, 0, 0, 4
	.long 0, 0, \indexes
	.long -1, -1, -1, 0
	.endm

	.section .gopclntab, "a"
table:	.long 0xfffffff0 + MINOR / 20
	.byte 0, 0, 1, 8
	.quad 2, 1, _start, names - table, units - table, files - table, values - table, functions - table
names:
outer:	.asciz "main.outer"
inlined:
	.asciz "main.inlined"
mcall:	.asciz "runtime.mcall"
units:	.long 0
files:	.asciz "/main.go"
values:	.byte 0
sizes:	.byte 2, 4, 48, 28, 0
file_numbers:
	.byte 2, 32, 0
lines:	.byte 20, 8, 10, 8, 7, 16, 0
indexes:
	.byte 0, 8, 2, 8, 1, 16, 0
functions:
	.long 0, first - functions, 32, second - functions, 64
first:	function 0, outer, (indexes - values)
second:	function 32, mcall, 0

	.section .rodata
#if MINOR >= 20
tree:	.long 0, inlined - names, 4, 1
#else
tree:	.long 0, 0, 9, inlined - names, 4
#endif

	.section .noptrdata, "aw"
	.quad table, names
	.skip 20 * 8
	.quad _start
	.skip (15 + MINOR / 20 * 2) * 8
	.quad tree
