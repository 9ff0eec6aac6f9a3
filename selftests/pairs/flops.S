/* SPDX-License-Identifier: MIT */
/* flops.h has the numbers. There must be at least one turn. */
	.text
	.globl	flops, flops_end
	.type	flops, @function
flops:
#ifdef __x86_64__
#define TURNS %rdi
#else
#define TURNS %edx
	mov	4(%esp), TURNS
#endif
	xorps	%xmm0, %xmm0
	xorps	%xmm1, %xmm1
1:	addps	%xmm0, %xmm0
	mulpd	%xmm1, %xmm1
	dec	TURNS
	jnz	1b
	ret
flops_end:
	.size	flops, . - flops

	.section .note.GNU-stack, "", @progbits
