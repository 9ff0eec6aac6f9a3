/* SPDX-License-Identifier: MIT */
/* These are probe_loop() of probe.h, and its callers. */

#ifdef __x86_64__
#define ITERATIONS %rdi
#else
#define ITERATIONS %edx
#endif

.macro	function name
	.globl	\name
	.type	\name, @function
\name:
.endm

.macro	end name
	.size	\name, . - \name
.endm

/* Call a function with our own argument. */
.macro	pass_on callee
#ifdef __x86_64__
	call	\callee
#else
	push	4(%esp)
	call	\callee
	pop	%eax
#endif
.endm

	.text
	.globl	probe_loop_start, probe_loop_branch, probe_loop_end

/*
 * Each iteration is LOOP_INSNS instructions. The branch does not follow the decrement,
 * or silicon would fuse the two, and a precise sample might name either.
 */
function probe_loop
.Lloop:
#ifndef __x86_64__
	mov	4(%esp), ITERATIONS
#endif
probe_loop_start:
	add	$1, %eax
	dec	ITERATIONS
	not	%ecx
probe_loop_branch:
	jnz	probe_loop_start
	ret
probe_loop_end:
end probe_loop

function probe_inner
.Linner:
	pass_on	.Lloop
.Lreturn:
	ret
end probe_inner

function probe_outer
	call	.Lreturn
	pass_on	.Linner
	ret
end probe_outer

	.section .note.GNU-stack, "", @progbits
