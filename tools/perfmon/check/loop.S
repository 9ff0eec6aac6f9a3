/* SPDX-License-Identifier: MIT */
/* This is probe_loop() of probe.h. Each iteration is LOOP_INSNS instructions. */

#ifdef __x86_64__
#define ITERATIONS %rdi
#else
#define ITERATIONS %edx
#endif

	.text
	.globl	probe_loop, probe_loop_start, probe_loop_end
	.type	probe_loop, @function
probe_loop:
#ifndef __x86_64__
	mov	4(%esp), ITERATIONS
#endif
probe_loop_start:
	add	$1, %eax
	add	$1, %ecx
	dec	ITERATIONS
	jnz	probe_loop_start
	ret
probe_loop_end:
	.size	probe_loop, . - probe_loop

	.section .note.GNU-stack, "", @progbits
