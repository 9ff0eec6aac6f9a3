/* SPDX-License-Identifier: MIT */
/* How the workloads, which have no C library, make a system call. */

#include <asm/unistd.h>

#ifdef __x86_64__
#define ARG1	%edi
#define ARG2	%esi
#define SYSCALL	syscall
#else
#define ARG1	%ebx
#define ARG2	%ecx
#define SYSCALL	int $0x80
#endif
