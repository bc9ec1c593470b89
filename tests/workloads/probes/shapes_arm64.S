/* Functions whose shapes a compiler makes only now and then. */
#define FUNCTION(name) .globl name; .type name, %function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

	.text
FUNCTION(only_returns)
	ret
END(only_returns)

/* Its loop starts at its first instruction. */
FUNCTION(count_down)
	subs x0, x0, 1
	b.gt count_down
	add x0, x0, 7
	ret
END(count_down)

/* Code without bounds, to which a jump cannot be followed. */
.Lto_labs:
	b labs

FUNCTION(leaves_if_negative)
	cmp x0, 0
	b.lt .Lto_labs
	ret
END(leaves_if_negative)

FUNCTION(leaves_if_zero)
	cbz w0, .Lto_labs
	add x0, x0, 1
	ret
END(leaves_if_zero)

FUNCTION(leaves_if_bit_40)
	tbnz x0, 40, .Lto_labs
	mov x0, 0
	ret
END(leaves_if_bit_40)

/* Jumps to its second argument or, if that is 0, within itself. */
FUNCTION(jumps_indirectly)
	adr x16, 1f
	cmp x1, 0
	csel x16, x1, x16, ne
	br x16
1:	bti j
	mov x0, 5
	ret
END(jumps_indirectly)

/* The kernel cannot probe its first instruction. */
FUNCTION(starts_locked)
	yield
	ldr x0, [x0]
	add x0, x0, 1
	ret
END(starts_locked)

/* Its data would pass for a return and a jump. */
FUNCTION(holds_data)
	adr x0, 1f
	ldrb w0, [x0, 4]
	b 2f
1:	.word 0xd65f03c0, 0x140001c3
2:	ret
END(holds_data)

FUNCTION(loads_literals)
	nop
	ldr w0, 1f
	ldr s0, 2f
	fmov w1, s0
	add x0, x0, x1
	ret
1:	.word 0x14000100
2:	.word 0xd65f03c0
END(loads_literals)

/* As a linker leaves it, which works around an erratum. */
FUNCTION(takes_detour)
	add x0, x0, 1
	b 2f
1:	add x0, x0, 1
	ret
END(takes_detour)
2:	add x0, x0, 1
	b 1b

/* A breakpoint between its load and its store would make it loop for ever. */
FUNCTION(adds_exclusively)
	b 2f
1:	stxr w2, x1, [x0]
	cbz w2, 3f
2:	ldxr x1, [x0]
	add x1, x1, 2
	b 1b
3:	mov x0, x1
	ret
END(adds_exclusively)

#ifdef OWN_START
FUNCTION(_start)
	.cfi_undefined x30
	bti c
	mov x5, x0
	adr x0, main
	ldr x1, [sp]
	add x2, sp, 8
	mov x3, 0
	mov x4, 0
	mov x6, sp
	bl __libc_start_main
END(_start)
#endif

	/* GNU_PROPERTY_AARCH64_FEATURE_1_AND: it is fit for BTI and for pointer authentication. */
	.section .note.gnu.property, "a"
	.balign 8
	.word 4, 16, 5
	.asciz "GNU"
	.word 0xc0000000, 4, 3, 0

	.section .note.GNU-stack, "", %progbits
