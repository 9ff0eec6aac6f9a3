// SPDX-License-Identifier: MIT
/*
 * The tool translates the data sources of IBS that the model never gives: those of
 * other cores, other nodes and devices, and those of generations that it lacks. The
 * sources are written as numbers from AMD's manuals, and read back through perf's union.
 */
#include <linux/perf_event.h>

#include <pfmlib/pmu/ibs.h>

#include "record/ibs_source.h"

/* This defines ARRAY_SIZE only if the tool has not, so it must come second. */
#include <kselftest_harness.h>

enum data3 {
	LOAD = 1 << 0 | 1 << 17, /* with a valid address, as is the next */
	STORE = 1 << 1 | 1 << 17,
	TLB1_MISS = 1 << 2,
	TLB2_MISS = 1 << 3,
	L1_MISS = 1 << 7,
	UNCACHED = 1 << 14,
	LOCKED = 1 << 15,
	IN_FLIGHT = 1 << 16,
	L2_MISS = 1 << 20 | L1_MISS,
};

enum data2 {
	OTHER_NODE = 1 << 4,
	OWNED = 1 << 5,
	ZEN4_CXL = 1 << 6,
};

enum fetch {
	FETCHED = 1 << (50 - 48),
	CODE_L1_MISS = 1 << (51 - 48),
	CODE_TLB1_MISS = 1 << (55 - 48),
	CODE_L2_MISS = 1 << (58 - 48) | CODE_L1_MISS,
	CODE_L3_MISS = 1 << (61 - 48) | CODE_L2_MISS,
};

#define LEVEL_UNCACHED 8

static const struct pfmlib_cpu k10 = { .family = 0x10 },
			       zen2 = { .family = 0x17, .model = 0x31 },
			       milan = { .family = 0x19, .model = 0x01 },
			       zen4 = { .family = 0x19,
					.model = 0x11,
					.ibs_caps = IBS_CAP_L3_MISSES };

static union perf_mem_data_src op(const struct pfmlib_cpu *cpu, uint32_t data3,
				  uint32_t data2)
{
	struct ibs_format format = ibs_format_of(cpu);

	return (union perf_mem_data_src){
		ibs_translate_op(&format, data3 | data2 << 22)
	};
}

static union perf_mem_data_src fetch(const struct pfmlib_cpu *cpu,
				     uint32_t source)
{
	struct ibs_format format = ibs_format_of(cpu);

	return (union perf_mem_data_src){ ibs_translate_fetch(&format,
							      source) };
}

#define EXPECT_FIELD(source, field, value) \
	EXPECT_EQ((unsigned int)(source).field, value)

TEST(each_source_has_its_level)
{
	static const struct {
		const struct pfmlib_cpu *cpu;
		uint32_t data3, data2;
		unsigned int level, remote;
	} cases[] = {
		{ &zen4, LOAD, 0, PERF_MEM_LVLNUM_L1, 0 },
		{ &zen4, STORE | L1_MISS, 0, PERF_MEM_LVLNUM_L2, 0 },
		/* The source means nothing after a hit in the L2 cache. */
		{ &zen4, LOAD | L1_MISS, 3, PERF_MEM_LVLNUM_L2, 0 },
		{ &zen4, LOAD | L2_MISS, 1, PERF_MEM_LVLNUM_L3, 0 },
		{ &zen4, LOAD | L2_MISS, 2, PERF_MEM_LVLNUM_ANY_CACHE, 1 },
		{ &zen4, LOAD | L2_MISS, 3, PERF_MEM_LVLNUM_RAM, 0 },
		{ &zen4, LOAD | L2_MISS, 3 | OTHER_NODE, PERF_MEM_LVLNUM_RAM,
		  1 },
		{ &zen4, LOAD | L2_MISS, 4, PERF_MEM_LVLNUM_NA, 0 },
		{ &zen4, LOAD | L2_MISS, 5, PERF_MEM_LVLNUM_ANY_CACHE, 1 },
		{ &zen4, LOAD | L2_MISS, 6, PERF_MEM_LVLNUM_PMEM, 0 },
		{ &zen4, LOAD | L2_MISS, ZEN4_CXL, PERF_MEM_LVLNUM_CXL, 0 },
		{ &zen4, LOAD | L2_MISS, ZEN4_CXL | OTHER_NODE,
		  PERF_MEM_LVLNUM_CXL, 1 },
		{ &zen4, LOAD | UNCACHED, 0, LEVEL_UNCACHED, 0 },
		{ &zen4, LOAD | UNCACHED | L1_MISS, 7, PERF_MEM_LVLNUM_IO, 0 },
		{ &zen4, STORE | L2_MISS, 0, PERF_MEM_LVLNUM_NA, 0 },
		{ &zen2, LOAD | L2_MISS, 2, PERF_MEM_LVLNUM_ANY_CACHE, 0 },
		{ &zen2, LOAD | L2_MISS, 4, PERF_MEM_LVLNUM_ANY_CACHE, 1 },
		{ &zen2, LOAD | L2_MISS, 3 | ZEN4_CXL, PERF_MEM_LVLNUM_RAM, 0 },
		{ &milan, LOAD | L2_MISS | IN_FLIGHT, 0, PERF_MEM_LVLNUM_LFB,
		  0 },
		/* Family 0x10 has no bit for the L2 cache. */
		{ &k10, LOAD | L1_MISS, 0, PERF_MEM_LVLNUM_L2, 0 },
		{ &k10, LOAD | L1_MISS, 1, PERF_MEM_LVLNUM_L3, 0 },
		{ &k10, LOAD | L1_MISS, 3 | OTHER_NODE, PERF_MEM_LVLNUM_RAM,
		  1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		union perf_mem_data_src source =
			op(cases[i].cpu, cases[i].data3, cases[i].data2);

		EXPECT_FIELD(source, mem_lvl_num, cases[i].level)
		TH_LOG("in case %zu", i);
		EXPECT_FIELD(source, mem_remote, cases[i].remote)
		TH_LOG("in case %zu", i);
	}
	EXPECT_FIELD(op(&k10, STORE | L1_MISS, 0), mem_lvl,
		     PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS);
}

/* "perf c2c" looks for these. */
TEST(a_modified_line_of_another_core_is_a_hitm)
{
	const uint32_t miss = LOAD | L2_MISS;

	EXPECT_FIELD(op(&zen4, miss, 1), mem_snoop, PERF_MEM_SNOOP_HITM);
	EXPECT_FIELD(op(&zen4, miss, 5), mem_snoop, PERF_MEM_SNOOP_HITM);
	EXPECT_FIELD(op(&zen2, miss, 2), mem_snoop, PERF_MEM_SNOOP_HITM);
	EXPECT_FIELD(op(&zen4, miss, 1 | OWNED), mem_snoop, PERF_MEM_SNOOP_NA);
	EXPECT_FIELD(op(&zen4, miss, 3), mem_snoop, PERF_MEM_SNOOP_NA);
	/* Zen 3 does not record the state. */
	EXPECT_FIELD(op(&milan, miss, 2), mem_snoop, PERF_MEM_SNOOP_NA);
}

TEST(an_op_has_its_kind_its_tlb_and_its_lock)
{
	EXPECT_FIELD(op(&zen4, 0, 0), mem_op, PERF_MEM_OP_NA);
	EXPECT_FIELD(op(&zen4, STORE, 0), mem_op, PERF_MEM_OP_STORE);
	EXPECT_FIELD(op(&zen4, LOAD | STORE, 0), mem_op, PERF_MEM_OP_LOAD);
	EXPECT_FIELD(op(&zen4, LOAD | TLB1_MISS, 0), mem_dtlb,
		     PERF_MEM_TLB_L2 | PERF_MEM_TLB_HIT);
	EXPECT_FIELD(op(&zen4, LOAD | TLB1_MISS | TLB2_MISS, 0), mem_dtlb,
		     PERF_MEM_TLB_L2 | PERF_MEM_TLB_MISS);
	EXPECT_FIELD(op(&zen4, LOAD & ~STORE, 0), mem_dtlb, PERF_MEM_TLB_NA);
	EXPECT_FIELD(op(&zen4, LOAD | LOCKED, 0), mem_lock,
		     PERF_MEM_LOCK_LOCKED);
}

TEST(a_fetch_tells_as_much_as_its_generation_knows)
{
	EXPECT_FIELD(fetch(&zen4, CODE_L1_MISS), mem_lvl, PERF_MEM_LVL_NA);
	EXPECT_FIELD(fetch(&zen4, FETCHED | CODE_L1_MISS), mem_lvl,
		     PERF_MEM_LVL_L2 | PERF_MEM_LVL_HIT);
	EXPECT_FIELD(fetch(&zen4, FETCHED | CODE_L2_MISS), mem_lvl,
		     PERF_MEM_LVL_L3 | PERF_MEM_LVL_HIT);
	EXPECT_FIELD(fetch(&zen4, FETCHED | CODE_L3_MISS), mem_lvl,
		     PERF_MEM_LVL_L3 | PERF_MEM_LVL_MISS);
	EXPECT_FIELD(fetch(&zen2, FETCHED | CODE_L2_MISS), mem_lvl,
		     PERF_MEM_LVL_L2 | PERF_MEM_LVL_MISS);
	EXPECT_FIELD(fetch(&k10, FETCHED | CODE_L1_MISS), mem_lvl,
		     PERF_MEM_LVL_L1 | PERF_MEM_LVL_MISS);
	EXPECT_FIELD(fetch(&milan, FETCHED), mem_lvl, PERF_MEM_LVL_NA);
	EXPECT_FIELD(fetch(&k10, FETCHED | CODE_TLB1_MISS), mem_dtlb,
		     PERF_MEM_TLB_L2 | PERF_MEM_TLB_HIT);
}

TEST_HARNESS_MAIN
