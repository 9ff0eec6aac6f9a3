/* SPDX-License-Identifier: MIT */
/* The loops of known.c. Each instruction that a test looks for has a symbol. */
#include <asm/unistd.h>

#ifdef __x86_64__
#define TURNS	%rdi
#define FIRST	%rsi
#define SECOND	%rdx
#define OFFSET	%rcx
#define SYSCALL	syscall
#else
#define TURNS	%edi
#define FIRST	%esi
#define SECOND	%edx
#define OFFSET	%ecx
#define SYSCALL	int $0x80
#endif

.macro	at name
	.globl	\name
	.type	\name, @function
\name:
.endm

.macro	begin name
at \name
#ifndef __x86_64__
	push	%edi
	push	%esi
	mov	12(%esp), TURNS
	mov	16(%esp), FIRST
	mov	20(%esp), SECOND
#endif
.endm

.macro	finish name
at \name\()_end
#ifndef __x86_64__
	pop	%esi
	pop	%edi
#endif
	ret
.endm

	.text

/* Each turn loads from the next line of one array, and stores to that of the other. */
begin scan
	xor	OFFSET, OFFSET
1:
at scan_top
	add	$64, %cx
at scan_load
	mov	(FIRST, OFFSET), %eax
at scan_after_load
	nop
at scan_store
	mov	%eax, (SECOND, OFFSET)
at scan_after_store
	dec	TURNS
at scan_branch
	jnz	1b
finish scan

/* Each turn has every type of near branch. It calls FIRST, and jumps to SECOND. */
begin mix
	nop
1:
at direct_call
	call	.Lleaf
at indirect_call
	call	*FIRST
at indirect_jump
	jmp	*SECOND
at direct_jump
	jmp	2f
	nop
2:
at mix_count
	test	TURNS, TURNS
at forward
	jnz	3f
	nop
3:
at mix_last
	dec	TURNS
at backward
	jnz	1b
finish mix

.Lleaf:
at leaf
	ret

/* Each turn loads from one array, stores to the other, and makes a system call. */
begin call_kernel
1:	mov	(FIRST), %eax
	mov	%eax, (SECOND)
	mov	$__NR_getppid, %eax
at kernel_entry
	SYSCALL
at kernel_exit
	dec	TURNS
	jnz	1b
finish call_kernel

/*
 * Each turn spends 70, 20 and 10 instructions in three places. No branch lies between
 * them, so a sample that skids leaves its place.
 */
begin split
	nop
1:
at split_70
	.rept	70
	nop
	.endr
at split_20
	.rept	20
	nop
	.endr
at split_10
	.rept	10
	nop
	.endr
at split_turn
	dec	TURNS
	jnz	1b
finish split

at known_loops_end
	int3

	.section .note.GNU-stack, "", @progbits
