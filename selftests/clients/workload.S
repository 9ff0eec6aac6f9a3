/* SPDX-License-Identifier: MIT */
/*
 * What the outside clients measure: a whole program whose every instruction is
 * known. It runs one round of a loop for each byte on its standard input.
 * guest/expect.awk has the totals.
 */
#include "system_call.inc"

#define ITERATIONS 250000

	.globl	_start
_start:
	mov	$__NR_read, %eax
	xor	ARG1, ARG1
	mov	$byte, ARG2
	mov	$1, %edx
	SYSCALL
	cmp	$1, %eax
	jne	exit

	mov	$ITERATIONS, %eax
at_call:
	call	at_ret
at_dec:
	dec	%eax
at_jnz:
	jnz	at_call
	jmp	_start
at_ret:
	ret

exit:
	mov	$__NR_exit, %eax
	SYSCALL

	.lcomm	byte, 1
	.section .note.GNU-stack, "", @progbits
