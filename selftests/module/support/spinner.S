/* SPDX-License-Identifier: MIT */
/* A whole program, of SPINNER_INSNS instructions. */
#include <asm/unistd.h>

	.text
	.globl	_start
_start:
	mov	$100000, %edx
1:	dec	%edx
	jnz	1b
	mov	$__NR_exit, %eax
#ifdef __x86_64__
	xor	%edi, %edi
	syscall
#else
	xor	%ebx, %ebx
	int	$0x80
#endif

	.section .note.GNU-stack, "", @progbits
