/* SPDX-License-Identifier: MIT */
/* Code whose events are known from its source. selftest.h has the numbers. */
#include <asm/unistd.h>

#ifdef __x86_64__
#define AX		%rax
#define BP		%rbp
#define SP		%rsp
#define TURNS		%rdx
#define ARGUMENT	%rdi
#define SYSCALL		syscall
#else
#define AX		%eax
#define BP		%ebp
#define SP		%esp
#define TURNS		%edx
#define ARGUMENT	4(%esp)
#define SYSCALL		int $0x80
#endif

.macro	function name
	.globl	\name, \name\()_end
	.type	\name, @function
	.p2align 4
\name:
.endm

.macro	end name
	ret
\name\()_end:
	.size	\name, . - \name
	int3
.endm

/* A loop's first three instructions, and the two that end each turn. */
.macro	turns from=ARGUMENT
	mov	\from, TURNS
	test	TURNS, TURNS
	jz	2f
1:
.endm

.macro	again
	dec	TURNS
	jnz	1b
2:
.endm

.macro	nops count
	.rept	\count
	nop
	.endr
.endm

.macro	idle name, insns
function \name
	turns
	nops	(\insns-2)
	again
end \name
.endm

	.text

idle spin, 10
idle spin_twin, 10
/* Within one page, so that an emulator need not split the turn. */
	.p2align 9
idle sprint, 500

/* The return address is the one word that is sure to be there. */
function touch
	turns
	mov	(SP), AX
	mov	AX, (SP)
	mov	(SP), AX
	again
end touch

function syscalls
	turns
	mov	$__NR_getpid, %eax
	SYSCALL
	again
end syscalls

.macro	caller name, callee
function \name
	mov	ARGUMENT, AX
	push	BP
	mov	SP, BP
	push	AX
	call	\callee
	leave
end \name
.endm

caller nest_outer, .Lnest_middle
	.p2align 4
.Lnest_middle:
caller nest_middle, .Lnest_inner
	.p2align 4
.Lnest_inner:
function nest_inner
	mov	ARGUMENT, AX
	push	BP
	mov	SP, BP
	turns	AX
	nops	8
	again
	leave
end nest_inner

/*
 * long between_ioctls(int fd, long first, long second, workload_t *work,
 *		       unsigned long turns)
 *
 * Seven instructions of its own lie between the two, the second system call
 * included. Returns 0 if both succeeded.
 */
function between_ioctls
#ifdef __x86_64__
	push	%rbx
	push	%r12
	push	%r13
	push	%r14
	push	%r15
	mov	%edi, %ebx
	mov	%rdx, %r12
	mov	%rcx, %r13
	mov	%r8, %r14
	xor	%edx, %edx
	mov	$__NR_ioctl, %eax
	syscall

	mov	%rax, %r15
	mov	%r14, %rdi
	call	*%r13
	mov	%ebx, %edi
	mov	%r12, %rsi
	mov	$__NR_ioctl, %eax
	syscall

	or	%r15, %rax
	pop	%r15
	pop	%r14
	pop	%r13
	pop	%r12
	pop	%rbx
#else
	push	%ebx
	push	%esi
	mov	12(%esp), %ebx
	mov	16(%esp), %ecx
	xor	%edx, %edx
	mov	$__NR_ioctl, %eax
	int	$0x80

	mov	%eax, %esi
	push	28(%esp)
	call	*28(%esp)
	pop	%ecx
	mov	20(%esp), %ecx
	mov	$__NR_ioctl, %eax
	int	$0x80

	or	%esi, %eax
	pop	%esi
	pop	%ebx
#endif
end between_ioctls

	.section .note.GNU-stack, "", @progbits
