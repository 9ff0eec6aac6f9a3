/* SPDX-License-Identifier: MIT */
/*
 * What smpl_amd64_ibs measures: a whole program that copies words from one array to
 * another, round and round. guest/ibs.sh has the totals.
 */
#include "system_call.inc"

#define ITERATIONS 256000000
#define SIZE	   0x10000
#define STRIDE	   64

	.globl	_start
_start:
	mov	$ITERATIONS, %ecx
	xor	%eax, %eax

	/* The loop lies in one aligned block, so an iteration is one fetch. */
	.balign	32
at_load:
	mov	at_source(%eax), %edx
at_store:
	mov	%edx, at_copy(%eax)
	add	$STRIDE, %eax
	and	$SIZE - 1, %eax
	dec	%ecx
at_last:
	jnz	at_load

	mov	$__NR_exit, %eax
	xor	ARG1, ARG1
	SYSCALL

	.lcomm	at_source, SIZE
	.lcomm	at_copy, SIZE
	.section .note.GNU-stack, "", @progbits
