/* Functions whose shapes a compiler makes only now and then. */
#define FUNCTION(name) .globl name; .type name, @function; name: .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

	.text
FUNCTION(only_returns)
	ret
END(only_returns)

/* Its loop starts at its first instruction. */
FUNCTION(count_down)
	dec %rdi
	jg count_down
	lea 7(%rdi), %rax
	ret
END(count_down)

FUNCTION(leaves_if_negative)
	test %rdi, %rdi
	js labs@PLT
	mov %rdi, %rax
	ret
END(leaves_if_negative)

/* Jumps to its second argument or, if that is 0, within itself. */
FUNCTION(jumps_indirectly)
	lea 1f(%rip), %rax
	test %rsi, %rsi
	cmovnz %rsi, %rax
	jmp *%rax
1:	mov $5, %eax
	ret
END(jumps_indirectly)

FUNCTION(starts_locked)
	lock incq (%rdi)
	mov (%rdi), %rax
	ret
END(starts_locked)

FUNCTION(holds_data)
	movzbl 1f(%rip), %eax
	jmp 2f
1:	.byte 0xc3, 0x06
2:	ret
END(holds_data)

	.section .note.GNU-stack, "", @progbits
