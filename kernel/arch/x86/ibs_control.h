/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The control registers of the two IBS units, which have the same fields in
 * different places: APM, "Instruction-Based Sampling". This is pure logic.
 */
#ifndef _PFM_X86_IBS_CONTROL_H
#define _PFM_X86_IBS_CONTROL_H

#include <linux/bits.h>
#include <linux/types.h>

#include <perfmon_v2.h>

/* A period is a multiple of 16. Later op units have seven more bits for it. */
#define IBS_PERIOD	GENMASK_ULL(15, 0)
#define IBS_PERIOD_HIGH GENMASK_ULL(26, 20)
#define IBS_PERIOD_STEP 16

/* The hardware begins a period at a random count of up to 127. */
#define IBS_MIN_PERIOD 144

#define IBS_FETCH_COUNT	  GENMASK_ULL(31, 16)
#define IBS_FETCH_LATENCY GENMASK_ULL(47, 32)
#define IBS_FETCH_VALID	  BIT_ULL(49)

#define IBS_OP_VALID	      BIT_ULL(18)
#define IBS_OP_COUNT	      GENMASK_ULL(58, 32)
#define IBS_OP_LATENCY_FILTER GENMASK_ULL(63, 59)

/**
 * struct pfm_ibs_layout - one unit's control register, on this processor
 * @enable: the bit that makes the unit run
 * @valid: the bit that says it has taken a sample. It stands still until that
 *	is cleared
 * @options: the other bits that users may choose, besides the period
 * @period: the bits that say how far it counts before it takes a sample
 * @count: the bits that say how far it has counted
 * @count_shift: how far to the right those must be shifted to give events
 * @hides_count: true if the hardware lacks them, as the first op unit does
 */
struct pfm_ibs_layout {
	u64 enable;
	u64 valid;
	u64 options;
	u64 period;
	u64 count;
	u8 count_shift;
	bool hides_count;
};

/* Every processor with IBS has at least this much. */
#define IBS_FETCH_LAYOUT                                                  \
	{                                                                 \
		.enable = PFM_IBS_FETCH_ENABLE, .valid = IBS_FETCH_VALID, \
		.options = PFM_IBS_FETCH_RANDOM, .period = IBS_PERIOD,    \
		.count = IBS_FETCH_COUNT, .count_shift = 12,              \
	}
#define IBS_OP_LAYOUT                                               \
	{                                                           \
		.enable = PFM_IBS_OP_ENABLE, .valid = IBS_OP_VALID, \
		.period = IBS_PERIOD, .count = IBS_OP_COUNT,        \
		.count_shift = 32,                                  \
	}

u64 pfm_ibs_period(const struct pfm_ibs_layout *layout, u64 control);
u64 pfm_ibs_count(const struct pfm_ibs_layout *layout, u64 control);
u64 pfm_ibs_settings(const struct pfm_ibs_layout *layout, u64 control);
u64 pfm_ibs_with_count(const struct pfm_ibs_layout *layout, u64 control,
		       u64 count);
u64 pfm_ibs_aim(const struct pfm_ibs_layout *layout, u64 pmc, u64 period,
		u64 distance);

static inline u64 pfm_ibs_max_period(const struct pfm_ibs_layout *layout)
{
	return pfm_ibs_period(layout, layout->period);
}

#endif /* _PFM_X86_IBS_CONTROL_H */
