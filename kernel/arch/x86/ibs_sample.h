/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What an IBS sample says, and how much of that its user may see. This is pure
 * logic.
 */
#ifndef _PFM_X86_IBS_SAMPLE_H
#define _PFM_X86_IBS_SAMPLE_H

#include "base/sample.h"

/* These are each unit's data registers, in the order of their PMDs. */
enum {
	IBS_FETCH_LINEAR,
	IBS_FETCH_PHYSICAL
};
enum {
	IBS_OP_RIP,
	IBS_OP_DATA,
	IBS_OP_DATA2,
	IBS_OP_DATA3,
	IBS_OP_LINEAR,
	IBS_OP_PHYSICAL,
	IBS_OP_TARGET,
	IBS_MAX_DATA
};

#define IBS_FETCH_HAS_PHYSICAL BIT_ULL(52)

#define IBS_DATA_TAG_TO_RETIRE GENMASK_ULL(31, 16)
#define IBS_DATA_BRANCH	       BIT_ULL(37)
#define IBS_DATA_NO_RIP	       BIT_ULL(38)

#define IBS_DATA3_LOAD		BIT_ULL(0)
#define IBS_DATA3_STORE		BIT_ULL(1)
#define IBS_DATA3_L1_MISS	BIT_ULL(7)
#define IBS_DATA3_JOINED_MISS	BIT_ULL(16)
#define IBS_DATA3_HAS_LINEAR	BIT_ULL(17)
#define IBS_DATA3_HAS_PHYSICAL	BIT_ULL(18)
#define IBS_DATA3_L2_MISS	BIT_ULL(20)
#define IBS_DATA3_PREFETCH	BIT_ULL(21)
#define IBS_DATA3_OPEN_REQUESTS GENMASK_ULL(31, 26)
#define IBS_DATA3_MISS_LATENCY	GENMASK_ULL(47, 32)

/* These are the module's filters in the op unit's PMC. */
#define IBS_OP_THRESHOLD PFM_IBS_OP_SLOWER_THAN(U16_MAX)
#define IBS_OP_ACCESSES \
	(PFM_IBS_OP_LOADS | PFM_IBS_OP_STORES | IBS_OP_THRESHOLD)

/**
 * struct pfm_ibs_sample - one tagged fetch or op
 * @control: the unit's control register
 * @data: its data registers, and zeroes for those that it lacks
 * @has_erratum_1293: true if some of its facts about misses cannot be trusted
 * @precise: receives what goes into a ring's sample. Its ip is 0, and it counts
 *	as the kernel's, if the hardware has not recorded one
 */
struct pfm_ibs_sample {
	u64 control;
	u64 data[IBS_MAX_DATA];
	bool has_erratum_1293;
	struct pfm_precise precise;
};

/*
 * Zero what is not valid in @sample, and what this PMC does not allow. Fill in
 * its summary. Return false if the PMC leaves the whole sample out.
 */
typedef bool pfm_ibs_sift_fn(u64 pmc, struct pfm_ibs_sample *sample);

pfm_ibs_sift_fn pfm_ibs_sift_fetch, pfm_ibs_sift_op;

#endif /* _PFM_X86_IBS_SAMPLE_H */
