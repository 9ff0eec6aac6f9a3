/* SPDX-License-Identifier: GPL-2.0-only */
/* Acting on an overflow, and on the restart that answers one. */
#ifndef _PFM_CPU_OVERFLOW_H
#define _PFM_CPU_OVERFLOW_H

#include <linux/types.h>

struct pfm_member;
struct pt_regs;

void pfm_overflow(struct pfm_member *member, unsigned long counters,
		  struct pt_regs *regs);
bool pfm_member_restart(struct pfm_member *member);

#endif /* _PFM_CPU_OVERFLOW_H */
