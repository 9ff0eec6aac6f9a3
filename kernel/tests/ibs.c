// SPDX-License-Identifier: GPL-2.0-only
/* IBS's controls and samples, with the bits that the manual gives them. */
#include "arch/x86/ibs_control.h"
#include "arch/x86/ibs_sample.h"
#include "fixture.h"

#define USER	 0x08048123ULL
#define DATA	 0x0a000040ULL
#define PHYSICAL 0x12345040ULL
#define KERNEL	 0xffffffff81234567ULL

#define LOAD	    (IBS_DATA3_LOAD | IBS_DATA3_HAS_LINEAR | IBS_DATA3_HAS_PHYSICAL)
#define MISS(time)  (LOAD | IBS_DATA3_L1_MISS | (u64)(time) << 32)
#define SOURCE_DRAM 3

#define EVERYTHING (PFM_IBS_KERNEL | PFM_IBS_PHYSICAL)

static void an_op_control_has_a_whole_period_and_its_count(struct kunit *test)
{
	struct pfm_ibs_layout op = IBS_OP_LAYOUT;
	const u64 pmc = PFM_IBS_OP_ENABLE | PFM_IBS_KERNEL | PFM_IBS_OP_LOADS;

	KUNIT_EXPECT_EQ(test, pfm_ibs_aim(&op, pmc, 0x1001, 0x10),
			0x100000020101ULL);
	KUNIT_EXPECT_EQ(test, pfm_ibs_aim(&op, pmc, 1, 1), 0x8f00020009ULL);
	KUNIT_EXPECT_EQ(test, pfm_ibs_aim(&op, pmc, U64_MAX, 1ULL << 40),
			0x2ffffULL);

	op.period |= IBS_PERIOD_HIGH;
	KUNIT_EXPECT_EQ(test, pfm_ibs_max_period(&op), 0x7fffff0);
	KUNIT_EXPECT_EQ(test, pfm_ibs_aim(&op, pmc, 0x1234560, 0x1234560),
			0x1223456ULL);

	op.hides_count = true;
	KUNIT_EXPECT_EQ(test, pfm_ibs_aim(&op, pmc, 0x1234560, 0x1001),
			0x20101ULL);
}

static void a_fetch_control_counts_in_sixteens(struct kunit *test)
{
	const struct pfm_ibs_layout fetch = IBS_FETCH_LAYOUT;
	const u64 pmc = PFM_IBS_FETCH_ENABLE | PFM_IBS_FETCH_RANDOM;
	u64 control = pfm_ibs_aim(&fetch, pmc | PFM_IBS_BLANKS, 0x5000, 0x1ff8);

	KUNIT_EXPECT_EQ(test, control, pmc | 0x03000500);
	KUNIT_EXPECT_EQ(test, pfm_ibs_period(&fetch, control), 0x5000);
	KUNIT_EXPECT_EQ(test, pfm_ibs_count(&fetch, control), 0x3000);
}

/* Each example is the PMC, whether the sample is kept, and then its registers. */
static void which_ops_are_kept(struct kunit *test)
{
	const u64 slow = PFM_IBS_OP_SLOWER_THAN(40);
	const u64 only_kernel = PFM_IBS_KERNEL | PFM_IBS_NO_USER;
	const struct {
		u64 pmc;
		bool kept;
		u64 rip, data, data3, linear, target;
	} examples[] = {
		{ 0, true, USER },
		{ 0, false, KERNEL },
		{ 0, false, USER, IBS_DATA_NO_RIP },
		{ 0, false, USER, IBS_DATA_BRANCH, .target = KERNEL },
		{ 0, false, USER, 0, LOAD, KERNEL },
		{ 0, true, USER, .linear = KERNEL, .target = KERNEL },
		{ PFM_IBS_KERNEL, true, KERNEL },
		{ PFM_IBS_KERNEL, true, USER, IBS_DATA_NO_RIP },
		{ PFM_IBS_KERNEL, true, USER, 0, LOAD, KERNEL },
		{ only_kernel, true, KERNEL },
		{ only_kernel, false, USER },
		{ only_kernel, false, KERNEL, IBS_DATA_NO_RIP },
		{ PFM_IBS_OP_LOADS, false, USER },
		{ PFM_IBS_OP_LOADS, true, USER, 0, LOAD },
		{ PFM_IBS_OP_LOADS, false, USER, 0, IBS_DATA3_STORE },
		{ PFM_IBS_OP_STORES, false, USER, 0, LOAD },
		{ slow, false, USER, 0, MISS(40) },
		{ slow, true, USER, 0, MISS(41) },
		{ slow, false, USER, 0, MISS(41) & ~IBS_DATA3_L1_MISS },
		{ slow, false, USER, 0, IBS_DATA3_STORE },
		{ slow | PFM_IBS_OP_STORES, true, USER, 0, IBS_DATA3_STORE },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(examples); i++) {
		struct pfm_ibs_sample sample = {
			.data = { examples[i].rip, examples[i].data, 0,
				  examples[i].data3, examples[i].linear, 0,
				  examples[i].target },
		};

		KUNIT_EXPECT_EQ_MSG(test,
				    pfm_ibs_sift_op(examples[i].pmc, &sample),
				    examples[i].kept, "example %u", i);
	}
}

static struct pfm_ibs_sample op_with(u64 data3)
{
	return (struct pfm_ibs_sample){
		.data = { USER, 77 << 16, SOURCE_DRAM, data3, DATA, PHYSICAL,
			  KERNEL },
	};
}

static void a_load_is_summarized(struct kunit *test)
{
	struct pfm_ibs_sample sample = op_with(MISS(200));
	const struct pfm_precise *precise = &sample.precise;

	KUNIT_ASSERT_TRUE(test, pfm_ibs_sift_op(PFM_IBS_PHYSICAL, &sample));
	KUNIT_EXPECT_EQ(test, sample.data[IBS_OP_PHYSICAL], PHYSICAL);
	KUNIT_ASSERT_TRUE(test, pfm_ibs_sift_op(0, &sample));
	KUNIT_EXPECT_EQ(test, sample.data[IBS_OP_PHYSICAL], 0);
	KUNIT_EXPECT_EQ(test, precise->ip, USER);
	KUNIT_EXPECT_EQ(test, precise->data_addr, DATA);
	KUNIT_EXPECT_EQ(test, precise->data_latency, 200);
	KUNIT_EXPECT_EQ(test, precise->instr_latency, 77);
	KUNIT_EXPECT_EQ(test, PFM_IBS_SOURCE_DATA2(precise->data_source),
			SOURCE_DRAM);
	KUNIT_EXPECT_EQ(test, PFM_IBS_SOURCE_DATA3(precise->data_source),
			MISS(0));
}

static void stale_registers_are_zeroed_even_for_root(struct kunit *test)
{
	struct pfm_ibs_sample sample = op_with(MISS(200) & ~IBS_DATA3_LOAD);
	const u64 expected[IBS_MAX_DATA] = { USER, 77 << 16 };

	KUNIT_ASSERT_TRUE(test, pfm_ibs_sift_op(EVERYTHING, &sample));
	KUNIT_EXPECT_MEMEQ(test, sample.data, expected, sizeof(expected));
}

static void erratum_1293_leaves_the_source_unknown(struct kunit *test)
{
	const u64 joined = MISS(200) | IBS_DATA3_JOINED_MISS;
	struct pfm_ibs_sample sample = op_with(joined);

	pfm_ibs_sift_op(0, &sample);
	KUNIT_EXPECT_EQ(test, sample.data[IBS_OP_DATA2], SOURCE_DRAM);
	sample.has_erratum_1293 = true;
	pfm_ibs_sift_op(0, &sample);
	KUNIT_EXPECT_EQ(test, sample.data[IBS_OP_DATA2], 0);
	KUNIT_EXPECT_EQ(test, sample.data[IBS_OP_DATA3],
			joined | IBS_DATA3_L2_MISS);
}

static void which_fetches_are_kept(struct kunit *test)
{
	struct pfm_ibs_sample sample = {
		.control = IBS_FETCH_HAS_PHYSICAL | 9ULL << 32,
		.data = { KERNEL, PHYSICAL },
	};

	KUNIT_EXPECT_TRUE(test, pfm_ibs_sift_fetch(EVERYTHING, &sample));
	KUNIT_EXPECT_EQ(test, sample.data[IBS_FETCH_PHYSICAL], PHYSICAL);
	KUNIT_EXPECT_EQ(test, sample.precise.data_latency, 9);
	KUNIT_EXPECT_FALSE(test, pfm_ibs_sift_fetch(0, &sample));
	sample.data[IBS_FETCH_LINEAR] = USER;
	KUNIT_EXPECT_TRUE(test, pfm_ibs_sift_fetch(0, &sample));
	KUNIT_EXPECT_EQ(test, sample.data[IBS_FETCH_PHYSICAL], 0);
	sample.data[IBS_FETCH_LINEAR] = 0;
	KUNIT_EXPECT_FALSE(test, pfm_ibs_sift_fetch(EVERYTHING, &sample));
}

PFM_SUITE(ibs, KUNIT_CASE(an_op_control_has_a_whole_period_and_its_count),
	  KUNIT_CASE(a_fetch_control_counts_in_sixteens),
	  KUNIT_CASE(which_ops_are_kept), KUNIT_CASE(a_load_is_summarized),
	  KUNIT_CASE(stale_registers_are_zeroed_even_for_root),
	  KUNIT_CASE(erratum_1293_leaves_the_source_unknown),
	  KUNIT_CASE(which_fetches_are_kept));
