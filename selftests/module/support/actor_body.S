/* SPDX-License-Identifier: MIT */
/*
 * long actor_clone(unsigned long flags, unsigned long *before)
 *
 * @before points into a struct actor, and is the child's stack pointer. The
 * child runs no instruction but these and spin()'s: see ACTOR_INSNS.
 */
#include <asm/unistd.h>

	.text
	.globl	actor_clone
	.type	actor_clone, @function
actor_clone:
#ifdef __x86_64__
	lea	20(%rsi), %rdx		/* running */
	mov	%rdx, %r10
	mov	$__NR_clone, %eax
	syscall
	test	%eax, %eax
	jz	1f
	ret

1:	mov	(%rsp), %rdi		/* before */
	call	spin
	lea	16(%rsp), %rdi		/* hold */
	xor	%esi, %esi		/* FUTEX_WAIT */
	mov	$1, %edx
	xor	%r10d, %r10d
	mov	$__NR_futex, %eax
	syscall

	mov	8(%rsp), %rdi		/* after */
	call	spin
	xor	%edi, %edi
	mov	$__NR_exit, %eax
	syscall
#else
	push	%ebx
	push	%edi
	mov	12(%esp), %ebx
	mov	16(%esp), %ecx
	lea	12(%ecx), %edx		/* running */
	mov	%edx, %edi
	mov	$__NR_clone, %eax
	int	$0x80
	test	%eax, %eax
	jz	1f
	pop	%edi
	pop	%ebx
	ret

1:	push	(%esp)			/* before */
	call	spin
	lea	12(%esp), %ebx		/* hold */
	xor	%ecx, %ecx		/* FUTEX_WAIT */
	mov	$1, %edx
	xor	%esi, %esi
	mov	$__NR_futex, %eax
	int	$0x80

	push	8(%esp)			/* after */
	call	spin
	xor	%ebx, %ebx
	mov	$__NR_exit, %eax
	int	$0x80
#endif
	.size	actor_clone, . - actor_clone

/* Each test carries the spinner, so that it needs no file beside it. */
	.section .rodata
	.globl	spinner_image, spinner_image_end
spinner_image:
	.incbin	SPINNER
spinner_image_end:

	.section .note.GNU-stack, "", @progbits
