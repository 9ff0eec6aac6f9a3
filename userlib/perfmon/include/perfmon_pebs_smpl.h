/* SPDX-License-Identifier: MIT */
/*
 * perfmon2 programs include this header for the "pebs" sampling format. The
 * format itself is defined in perfmon_v2.h.
 */
#ifndef PERFMON_PEBS_SMPL_H
#define PERFMON_PEBS_SMPL_H

#include "perfmon.h"

#define PFM_PEBS_SMPL_VERSION_MAJ PFM_VERSION_MAJOR(PFM_PEBS_SMPL_VERSION)
#define PFM_PEBS_SMPL_VERSION_MIN PFM_VERSION_MINOR(PFM_PEBS_SMPL_VERSION)

/*
 * This is a Pentium 4's record, for programs that choose a layout at run time.
 */
typedef struct {
	unsigned long eflags, ip, eax, ebx, ecx, edx, esi, edi, ebp, esp;
#ifdef __x86_64__
	unsigned long r8, r9, r10, r11, r12, r13, r14, r15;
#endif
} pfm_pebs_p4_smpl_entry_t;

#endif /* PERFMON_PEBS_SMPL_H */
