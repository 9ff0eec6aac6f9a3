/* SPDX-License-Identifier: MIT */
/* These are the loops of probe.h, and the callers of probe_loop(). */

#ifdef __x86_64__
#define ITERATIONS %rdi
#define BUFFER	   %rsi
#define MASK	   %rdx
#define OFFSET	   %rcx
#else
#define ITERATIONS %edx
#define BUFFER	   %esi
#define MASK	   %edi
#define OFFSET	   %ecx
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
	.globl	probe_walk_load, probe_walk_store, probe_walk_end
	.globl	probe_long_loop_end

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

/*
 * Five times a line's number, and one more, is the next line's. That reaches each line
 * of the buffer, in an order that no prefetcher follows. The decrement is kept apart
 * from the branch here too.
 */
function probe_walk
#ifndef __x86_64__
	push	BUFFER
	push	MASK
	mov	12(%esp), ITERATIONS
	mov	16(%esp), BUFFER
	mov	20(%esp), MASK
#endif
	xor	OFFSET, OFFSET
1:	lea	64(OFFSET, OFFSET, 4), OFFSET
	and	MASK, OFFSET
probe_walk_load:
	mov	(BUFFER, OFFSET), %eax
	not	%eax
	dec	ITERATIONS
probe_walk_store:
	mov	%eax, (BUFFER, OFFSET)
	jnz	1b
probe_walk_end:
#ifndef __x86_64__
	pop	MASK
	pop	BUFFER
#endif
	ret
end probe_walk

/* Some cores replay a short loop from a buffer, and do not fetch it again. */
function probe_long_loop
#ifndef __x86_64__
	mov	4(%esp), ITERATIONS
#endif
1:	.rept	512
	mov	$0x12345678, %eax
	.endr
	dec	ITERATIONS
	jnz	1b
	ret
probe_long_loop_end:
end probe_long_loop

	.section .note.GNU-stack, "", @progbits
