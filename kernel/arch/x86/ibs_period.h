/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How an IBS unit's runs add up to periods, and what its counter shows of that.
 * This is pure logic.
 */
#ifndef _PFM_X86_IBS_PERIOD_H
#define _PFM_X86_IBS_PERIOD_H

#include "ibs.h"

/* These are for the start of a run. */
u64 pfm_ibs_distance(const struct pfm_ibs *ibs, struct pfm_run *run, u64 least);
u64 pfm_ibs_control_for(const struct pfm_ibs *ibs, const struct pfm_run *run,
			u64 distance, u32 nth);

bool pfm_ibs_ends_period(const struct pfm_ibs *ibs, const struct pfm_run *run,
			 u64 events);

/* One of these puts the @events of a run into its counter, at the stop. */
void pfm_ibs_advance(const struct pfm_ibs *ibs, struct pfm_run *run,
		     u64 events);
void pfm_ibs_overflow(const struct pfm_ibs *ibs, struct pfm_run *run,
		      u64 events, u64 control);
void pfm_ibs_repeat(const struct pfm_ibs *ibs, struct pfm_run *run, u64 events);

#endif /* _PFM_X86_IBS_PERIOD_H */
