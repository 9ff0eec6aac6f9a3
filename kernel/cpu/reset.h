/* SPDX-License-Identifier: GPL-2.0-only */
/* Giving counters their next periods, after they have overflowed. */
#ifndef _PFM_CPU_RESET_H
#define _PFM_CPU_RESET_H

struct pfm_member;

void pfm_reset_short(struct pfm_member *member, unsigned long overflowed);
void pfm_reset_long(struct pfm_member *member);

#endif /* _PFM_CPU_RESET_H */
