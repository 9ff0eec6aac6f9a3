/* SPDX-License-Identifier: MIT */
/* A call chain that takes one branch of each kind. units.h describes it. */

#ifdef __x86_64__
#define AX		%rax
#define CX		%rcx
#define TURNS		%rdx
#define ARGUMENT	%rdi
#define FAR_RETURN	lretq
#define POINTER		.quad
#else
#define AX		%eax
#define CX		%ecx
#define TURNS		%edx
#define ARGUMENT	4(%esp)
#define FAR_RETURN	lret
#define POINTER		.long
#endif

.macro	address label, base
	lea	(\label - \base)(CX), AX
.endm

/* The nops keep each branch's source apart from the last one's target. */
.macro	chain name
	.text
	.globl	\name, \name\()_end, \name\()_branches
	.type	\name, @function
\name:
	mov	ARGUMENT, TURNS
	call	1f
1:	pop	CX
10:	nop
11:	call	20f
12:	address	22f, 1b
13:	call	*AX
	address	15f, 1b
14:	jmp	*AX
	int3
15:	nop
16:	jmp	17f
	int3
17:	mov	%cs, %eax
	push	AX
	address	19f, 1b
	push	AX
18:	FAR_RETURN
	int3
19:	dec	TURNS
30:	jnz	10b
	ret
20:	nop
21:	ret
22:	nop
	ret
\name\()_end:
	.size	\name, . - \name

	.data
	.p2align 3
\name\()_branches:
	POINTER	30b, 10b
	POINTER	11b, 20b
	POINTER	13b, 22b
	POINTER	21b, 12b
	POINTER	14b, 15b
	POINTER	16b, 17b
	POINTER	18b, 19b
.endm

chain chain
chain chain_twin

	.section .note.GNU-stack, "", @progbits
