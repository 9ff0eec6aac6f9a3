// SPDX-License-Identifier: GPL-2.0-only
/*
 * IBS has no filter for user or kernel mode, and it reveals physical addresses.
 * A register that does not apply to a sample may still hold an earlier one's
 * value, which can be anybody's. So nothing reaches a user but through here.
 */
#include "ibs_control.h"
#include "ibs_sample.h"
#include "x86.h"

/* A fetch's data_source has the flags of its control. */
#define FETCH_FLAGS GENMASK_ULL(63, 48)

#define SOURCE_DATA3 GENMASK(21, 0)
#define SOURCE_DATA2 GENMASK(31, 22)

static void locate(struct pfm_ibs_sample *sample, u64 ip)
{
	sample->precise = (struct pfm_precise){
		.ip = ip,
		.kernel = !ip || pfm_x86_is_kernel(ip),
		.exact = true,
	};
}

/* A sample that has no address could be of either mode, and so needs both. */
static bool is_in_wanted_mode(u64 pmc, const struct pfm_precise *precise)
{
	if (precise->kernel && !(pmc & PFM_IBS_KERNEL))
		return false;
	return (precise->kernel && precise->ip) || !(pmc & PFM_IBS_NO_USER);
}

bool pfm_ibs_sift_fetch(u64 pmc, struct pfm_ibs_sample *sample)
{
	u64 *data = sample->data, control = sample->control;

	if (!(pmc & PFM_IBS_PHYSICAL && control & IBS_FETCH_HAS_PHYSICAL))
		data[IBS_FETCH_PHYSICAL] = 0;
	locate(sample, data[IBS_FETCH_LINEAR]);
	sample->precise.data_source = FIELD_GET(FETCH_FLAGS, control);
	sample->precise.data_latency = FIELD_GET(IBS_FETCH_LATENCY, control);

	/* By erratum 1197, Zen 3 makes up fetches that have the address 0. */
	return sample->precise.ip && is_in_wanted_mode(pmc, &sample->precise);
}

static void zero_invalid_registers(u64 *data)
{
	const u64 missed_load = IBS_DATA3_LOAD | IBS_DATA3_L1_MISS;

	if (data[IBS_OP_DATA] & IBS_DATA_NO_RIP)
		data[IBS_OP_RIP] = 0;
	if (!(data[IBS_OP_DATA] & IBS_DATA_BRANCH))
		data[IBS_OP_TARGET] = 0;
	if (!(data[IBS_OP_DATA3] & (IBS_DATA3_LOAD | IBS_DATA3_STORE)))
		data[IBS_OP_DATA3] = 0;
	if ((data[IBS_OP_DATA3] & missed_load) != missed_load) {
		data[IBS_OP_DATA2] = 0;
		data[IBS_OP_DATA3] &= ~IBS_DATA3_MISS_LATENCY;
	}
	if (!(data[IBS_OP_DATA3] & IBS_DATA3_HAS_LINEAR))
		data[IBS_OP_LINEAR] = 0;
	if (!(data[IBS_OP_DATA3] & IBS_DATA3_HAS_PHYSICAL))
		data[IBS_OP_PHYSICAL] = 0;
}

/*
 * Zen 3 does not know where a prefetch found its data, nor an access that joined
 * an earlier miss. A miss of the L2 cache that has no source says just that.
 */
static void mend_erratum_1293(u64 *data)
{
	if (!(data[IBS_OP_DATA3] &
	      (IBS_DATA3_PREFETCH | IBS_DATA3_JOINED_MISS)))
		return;
	data[IBS_OP_DATA2] = 0;
	data[IBS_OP_DATA3] &= ~(IBS_DATA3_L2_MISS | IBS_DATA3_OPEN_REQUESTS);
	if (data[IBS_OP_DATA3] & IBS_DATA3_L1_MISS)
		data[IBS_OP_DATA3] |= IBS_DATA3_L2_MISS;
}

static void describe_access(const u64 *data, struct pfm_precise *precise)
{
	precise->data_addr = data[IBS_OP_LINEAR];
	precise->data_source = FIELD_PREP(SOURCE_DATA3, data[IBS_OP_DATA3]) |
			       FIELD_PREP(SOURCE_DATA2, data[IBS_OP_DATA2]);
	precise->data_latency =
		FIELD_GET(IBS_DATA3_MISS_LATENCY, data[IBS_OP_DATA3]);
	precise->instr_latency =
		FIELD_GET(IBS_DATA_TAG_TO_RETIRE, data[IBS_OP_DATA]);
}

static bool is_wanted_op(u64 pmc, u64 data3)
{
	u64 threshold = FIELD_GET(IBS_OP_THRESHOLD, pmc);

	if (!(pmc & IBS_OP_ACCESSES))
		return true;
	if (data3 & IBS_DATA3_STORE && pmc & PFM_IBS_OP_STORES)
		return true;
	if (threshold)
		return FIELD_GET(IBS_DATA3_MISS_LATENCY, data3) > threshold;
	return data3 & IBS_DATA3_LOAD && pmc & PFM_IBS_OP_LOADS;
}

/*
 * An op of user mode can show the kernel too. A system call branches there, and
 * a segment load reads the kernel's descriptor table.
 */
static bool reaches_kernel(const u64 *data)
{
	return pfm_x86_is_kernel(data[IBS_OP_LINEAR]) ||
	       pfm_x86_is_kernel(data[IBS_OP_TARGET]);
}

bool pfm_ibs_sift_op(u64 pmc, struct pfm_ibs_sample *sample)
{
	u64 *data = sample->data;

	zero_invalid_registers(data);
	if (sample->has_erratum_1293)
		mend_erratum_1293(data);
	if (!(pmc & PFM_IBS_PHYSICAL))
		data[IBS_OP_PHYSICAL] = 0;
	locate(sample, data[IBS_OP_RIP]);
	if (data[IBS_OP_DATA3])
		describe_access(data, &sample->precise);

	return is_in_wanted_mode(pmc, &sample->precise) &&
	       is_wanted_op(pmc, data[IBS_OP_DATA3]) &&
	       (pmc & PFM_IBS_KERNEL || !reaches_kernel(data));
}
