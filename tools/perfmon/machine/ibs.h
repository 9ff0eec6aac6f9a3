/* SPDX-License-Identifier: MIT */
/*
 * What the samples of AMD's instruction-based sampling (IBS) say about memory.
 *
 * IBS has two units. One tags an op, which is an instruction or a part of one, and
 * follows it until it retires. The other tags a fetch of code. A sample's data_source
 * has bits of the unit's registers, which Documentation/amd.md describes.
 */
#ifndef MACHINE_IBS_H
#define MACHINE_IBS_H

#include <perfmon/perfmon.h>
#include <pfmlib/pmu/ibs.h>

#include "util/base.h"

/* These are in PFM_IBS_SOURCE_DATA3() of an op. */
#define IBS_LOAD	   BIT(0)
#define IBS_STORE	   BIT(1)
#define IBS_L1_TLB_MISS	   BIT(2)
#define IBS_L2_TLB_MISS	   BIT(3)
#define IBS_L1_MISS	   BIT(7)
#define IBS_UNCACHED	   BIT(14)
#define IBS_LOCKED	   BIT(15)
#define IBS_LINE_IN_FLIGHT BIT(16) /* an earlier miss had asked for the line */
#define IBS_HAS_ADDRESS	   BIT(17)
#define IBS_L2_MISS	   BIT(20) /* only from Zen on */

/* These are in PFM_IBS_SOURCE_DATA2() of a load that has missed the L2 cache. */
#define IBS_ORIGIN	GENMASK(2, 0)
#define IBS_REMOTE_NODE BIT(4)
#define IBS_LINE_OWNED	BIT(5)	      /* and not modified */
#define IBS_ORIGIN_HIGH GENMASK(7, 6) /* only from Zen 4 on */

/* These are in the data_source of a fetch. */
#define IBS_FETCH_COMPLETE    BIT(2)
#define IBS_FETCH_L1_MISS     BIT(3)
#define IBS_FETCH_L1_TLB_MISS BIT(7)
#define IBS_FETCH_L2_TLB_MISS BIT(8)
#define IBS_FETCH_L2_MISS     BIT(10) /* only from Zen on */
#define IBS_FETCH_L3_MISS     BIT(13) /* only from Zen 4 on */

/**
 * ibs_is_blank() - tell whether a sample of IBS only stands for one that was dropped
 * @sample: the sample
 *
 * IBS tags ops of every kind and in every mode, and the module drops those that were
 * not asked for. It leaves a blank, so that the pace of the samples stays right.
 */
static inline bool ibs_is_blank(const struct pfm_ring_sample *sample)
{
	return !sample->ip;
}

#endif /* MACHINE_IBS_H */
