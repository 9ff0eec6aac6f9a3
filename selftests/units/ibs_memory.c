// SPDX-License-Identifier: MIT
/* The loads and the stores that IBS samples, against the model's caches. */
#include "../module/support/case.h"
#include "support/ibs.h"
#include "support/lines.h"

/* A period has to outlast the end of its NMI, and any double of that. */
#define CYCLES (model_option("pmu-nmi-double=on") ? 7001 : 3001)

#define SLOWER 100 /* than any cache */

/* The stores bring its pages in. */
static void new_array(void)
{
	map_lines();
	store_lines(LINES);
}

static int accesses(uint32_t flags, uint64_t bits)
{
	int fd = empty_ring_context(flags, 0);

	new_array();
	sample_bare_ops(fd, bits, CYCLES);
	load_on(fd, gettid());
	return fd;
}

static uint32_t data3(const struct pfm_ring_sample *sample)
{
	return PFM_IBS_SOURCE_DATA3(sample->data_source);
}

static uint32_t source(const struct pfm_ring_sample *sample)
{
	return PFM_IBS_SOURCE_DATA2(sample->data_source) & DATA2_SOURCE;
}

/* A line's second load joins the miss of its first, which Zen 3 gets wrong. */
static bool has_erratum_1293(void)
{
	return model_option("model=1,");
}

/* The array is larger than the L2 cache, so a pass seldom finds a line there. */
static void load_often(unsigned long passes)
{
	while (passes--)
		load_lines_twice(LINES);
}

CASE(loads_while_the_thread_migrates_in_company)
{
	int fd, inside = 0, firsts = 0, seconds = 0, total = 0;
	const struct pfm_ring_sample *sample;
	struct pfm_ring_smpl_hdr *rings;
	unsigned int cpus = 0;
	pid_t bouncer;

	keep_company();
	fd = accesses(PFM_FL_SHARE, PFM_IBS_OP_LOADS);
	rings = map_rings(fd);
	bouncer = bounce(gettid());
	for (int run = 0; run < MAX_RUNS && cpus != BOTH_CPUS; run++) {
		run_counted(fd, load_often, 10);
		for (; (sample = next_sample(rings)); total++) {
			cpus |= 1 << sample->cpu;
			ASSERT_EQ(sample->flags, EXACT_FLAGS);
			ASSERT_TRUE(data3(sample) & DATA3_LOAD);
			ASSERT_GT(sample->instr_latency, sample->data_latency);
			inside += is_first_access(sample->data_addr) ||
				  is_second_access(sample->data_addr);
			if (!sample->data_latency)
				continue;
			ASSERT_TRUE(data3(sample) & DATA3_L1_MISS);
			firsts += is_first_access(sample->data_addr) &&
				  source(sample);
			seconds += is_second_access(sample->data_addr) &&
				   !source(sample) == has_erratum_1293();
		}
	}
	kill_and_reap(bouncer);
	printf("# %d of %d loads are in the array\n", inside, total);
	EXPECT_EQ(cpus, BOTH_CPUS);
	EXPECT_GE(inside, total * 99 / 100);
	EXPECT_GE(firsts, total / 3);
	EXPECT_GE(seconds, total / 3);
}

/* touch() loads one word of the stack again and again. */
CASE(a_hit_has_no_latency_and_no_source)
{
	int fd = accesses(0, PFM_IBS_OP_LOADS), hits = 0;
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;

	run_counted(fd, load_often, 1);
	run_counted(fd, touch, 50 * CYCLES);
	while ((sample = next_sample(rings))) {
		if (!IN_WORKLOAD(touch, sample->ip) ||
		    data3(sample) & DATA3_L1_MISS)
			continue;
		hits++;
		ASSERT_LT((uintptr_t)&hits - sample->data_addr, PAGE_BYTES);
		ASSERT_EQ(sample->data_latency | source(sample), 0);
	}
	EXPECT_GE(hits, 50 * TOUCH_LOADS);
}

/*
 * Only the first pass over an array finds its lines in no cache, and so has slow
 * loads. That gives about ten samples, so it takes many arrays to rule out chance.
 */
static void load_nth_array(int fd, int n)
{
	if (n)
		new_array();
	run_counted(fd, load_often, 4);
}

CASE(a_threshold_keeps_only_slow_loads)
{
	int fd = accesses(0, PFM_IBS_OP_SLOWER_THAN(SLOWER)), count = 0;
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;

	pin_thread(0, 0);
	for (int n = 0; n < MAX_ARRAYS; n++) {
		load_nth_array(fd, n);
		while ((sample = next_sample(rings))) {
			ASSERT_GT(sample->data_latency, SLOWER);
			count += is_first_access(sample->data_addr) &&
				 source(sample) == SOURCE_DRAM;
		}
	}
	EXPECT_GE(count, MAX_ARRAYS * (LINES / CYCLES));
}

static void load_and_store(unsigned long passes)
{
	while (passes--) {
		load_lines_twice(LINES);
		store_lines(LINES);
	}
}

CASE(the_filters_choose_loads_or_stores)
{
	static const uint64_t filters[] = { 0, PFM_IBS_OP_LOADS,
					    PFM_IBS_OP_STORES,
					    PFM_IBS_OP_LOADS |
						    PFM_IBS_OP_STORES };

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		int fd = accesses(0, filters[i]);
		int loads = 0, stores = 0, others = 0;
		struct pfm_ring_smpl_hdr *rings = map_rings(fd);
		const struct pfm_ring_sample *sample;

		run_counted(fd, load_and_store, 4);
		while ((sample = next_sample(rings))) {
			loads += !!(data3(sample) & DATA3_LOAD);
			stores += data3(sample) & DATA3_STORE &&
				  is_first_access(sample->data_addr);
			if (data3(sample))
				continue;
			others++;
			ASSERT_EQ(sample->data_addr | sample->data_source |
					  sample->data_latency |
					  sample->instr_latency,
				  0);
		}
		EXPECT_EQ(loads > 0, filters[i] != PFM_IBS_OP_STORES);
		EXPECT_EQ(stores > 0, filters[i] != PFM_IBS_OP_LOADS);
		EXPECT_EQ(others > 0, !filters[i]);
		must(pfm_unload_context(fd));
	}
}

CASE(the_hardware_can_keep_to_misses_of_the_l3_cache)
{
	const struct pfm_ring_sample *sample;
	struct pfm_ring_smpl_hdr *rings;
	int fd, count = 0;

	if (!(ibs_caps() & CAPS_L3_MISSES)) {
		EXPECT_REFUSED(try_pmc(new_context(0), 0, PMC_OP,
				       PFM_IBS_OP_L3_MISSES),
			       EINVAL, "0x10000");
		return;
	}
	pin_thread(0, 0);
	fd = accesses(0, PFM_IBS_OP_L3_MISSES);
	rings = map_rings(fd);
	for (int n = 0; n < MAX_ARRAYS; n++)
		load_nth_array(fd, n);
	for (; (sample = next_sample(rings)); count++)
		ASSERT_EQ(source(sample), SOURCE_DRAM);
	EXPECT_GE(count, MAX_ARRAYS * (LINES / CYCLES));
}

TEST_HARNESS_MAIN
