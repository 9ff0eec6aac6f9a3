/* SPDX-License-Identifier: MIT */
/*
 * void marked(unsigned long turns, unsigned long mark)
 *
 * Call getpid() in each turn. Meanwhile the top of the stack holds the mark, and
 * so does each register that the loop and the system call leave alone.
 */
#include <asm/unistd.h>

#ifdef __x86_64__
#define SAVED	%rbx, %rbp, %r12, %r13, %r14, %r15
#define BACK	%r15, %r14, %r13, %r12, %rbp, %rbx
#define MARKED	%rbx, %rdi, %rbp, %r8, %r9, %r10, %r12, %r13, %r14, %r15
#define MARK	%rsi
#define TURNS	%rdx
#define SYSCALL	syscall
#else
#define SAVED	%ebx, %ebp, %esi, %edi
#define BACK	%edi, %esi, %ebp, %ebx
#define MARKED	%ebx, %ecx, %edi, %ebp
#define MARK	%esi
#define TURNS	%edx
#define SYSCALL	int $0x80
#endif

	.text
	.globl	marked, marked_loop, marked_loop_end
	.type	marked, @function
marked:
	.irp	reg, SAVED
	push	\reg
	.endr
#ifdef __x86_64__
	mov	%rdi, TURNS
#else
	mov	20(%esp), TURNS
	mov	24(%esp), MARK
#endif
	.irp	reg, MARKED
	mov	MARK, \reg
	.endr
	push	MARK
	mov	$__NR_getpid, %eax
	SYSCALL
marked_loop:
	mov	$__NR_getpid, %eax
	SYSCALL
	dec	TURNS
	jnz	marked_loop
marked_loop_end:
	pop	MARK
	.irp	reg, BACK
	pop	\reg
	.endr
	ret
	.size	marked, . - marked

	.section .note.GNU-stack, "", @progbits
