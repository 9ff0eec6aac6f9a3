/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Placing the samples of paced counters. The caller of each function that takes
 * a member is its owner, and the member is not counting.
 */
#ifndef _PFM_CPU_PACE_H
#define _PFM_CPU_PACE_H

#include "cpu/member.h"

u64 pfm_pace_steer(struct pfm_pace *pace, u64 events, u64 elapsed);
u64 pfm_pace_review_time(u32 interval);

void pfm_paces_begin(struct pfm_member *member, struct pfm_set *set, u32 nth);
u64 pfm_pace_next(struct pfm_member *member, unsigned int i, u64 period,
		  u64 carried);
void pfm_paces_review(struct pfm_member *member);
void pfm_paces_end(struct pfm_member *member);

#endif /* _PFM_CPU_PACE_H */
