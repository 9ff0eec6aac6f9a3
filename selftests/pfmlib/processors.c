// SPDX-License-Identifier: MIT
/* What the library makes of processors that exist here only as CPUID values. */
#include <cpuid.h>
#include <fnmatch.h>

#include "harness.h"

#define INTEL signature_INTEL_ebx
#define AMD   signature_AMD_ebx

/* Leaf 0xa, with seven architectural events and 48-bit counters. */
#define PMU(version, general, fixed)                                       \
	.leaf_a = { 7 << 24 | 48 << 16 | (general) << 8 | (version), 0, 0, \
		    (fixed) }
#define NO_ANY_THREAD 0x8000
#define HYBRID	      .features = 1 << 15
#define SIX_COUNTERS  .amd_features = 1 << 23

/* @signature is EAX of leaf 1, as the vendors' revision guides print it. */
static struct processor {
	uint32_t vendor, signature;
	uint32_t leaf_a[4];
	uint32_t features, amd_features, amd_v2_counters;
} current;

static void cpuid(uint32_t leaf, uint32_t regs[4])
{
	memset(regs, 0, 4 * sizeof(*regs));
	switch (leaf) {
	case 0:
		regs[1] = current.vendor;
		break;
	case 1:
		regs[0] = current.signature;
		break;
	case 7:
		regs[3] = current.features;
		break;
	case 0xa:
		memcpy(regs, current.leaf_a, sizeof(current.leaf_a));
		break;
	case 0x80000001:
		regs[2] = current.amd_features;
		break;
	case 0x80000022:
		regs[0] = current.amd_v2_counters != 0;
		regs[1] = current.amd_v2_counters;
		break;
	}
}

static pfm_err_t become(struct processor processor)
{
	struct pfmlib_cpu cpu;

	current = processor;
	pfmlib_identify(cpuid, &cpu);
	return pfmlib_choose(&cpu);
}

#define CPU(its_vendor, ...) \
	((struct processor){ .vendor = (its_vendor), .signature = __VA_ARGS__ })

static pfm_err_t parse(const char *text)
{
	struct pfm_event_spec spec;

	return pfm_parse_event(text, &spec);
}

TEST(tables_and_counters)
{
	const struct {
		struct processor processor;
		const char *table;
		unsigned long counters;
	} cases[] = {
#ifdef __i386__
		{ CPU(INTEL, 0x619), "ppro", 0x3 },
		{ CPU(INTEL, 0x652), "pii", 0x3 },
		{ CPU(INTEL, 0x6b4), "p6", 0x3 },
		{ CPU(INTEL, 0x6d8), "pm", 0x3 },
		{ CPU(INTEL, 0x6e8, PMU(1, 2, 0)), "coreduo", 0x3 },
#endif
		{ CPU(INTEL, 0x6f6, PMU(2, 2, 0)), "core", 0x70003 },
		{ CPU(INTEL, 0x106c2, PMU(3, 2, 1)), "atom", 0x10003 },
		{ CPU(INTEL, 0x106f0, PMU(3, 4, 3)), "nhm", 0x1ff7000f },
		{ CPU(INTEL, 0x206e6, PMU(3, 4, 3)), "nhm_ex", 0x7000f },
		{ CPU(INTEL, 0x206c2, PMU(3, 4, 3)), "wsm_dp", 0x1ff7000f },
		{ CPU(INTEL, 0x206f2, PMU(3, 4, 3)), "wsm_dp", 0x7000f },
		{ CPU(INTEL, 0x306c3, PMU(3, 8, 3)), "hsw", 0x700ff },
		{ CPU(INTEL, 0x506e3, PMU(1, 3, 3)), "skl", 0x7 },
		{ CPU(INTEL, 0x50654, PMU(4, 4, 3)), "skx", 0x7000f },
		{ CPU(INTEL, 0x50657, PMU(4, 4, 3)), "clx", 0x7000f },
		{ CPU(INTEL, 0x806f8, PMU(5, 8, 4)), "spr", 0xf00ff },
		{ CPU(INTEL, 0x90672, PMU(5, 6, 3), HYBRID), "ix86arch",
		  0x7003f },
		{ CPU(INTEL, 0xd06d0, PMU(5, 8, 4)), "ix86arch", 0xf00ff },
		{ CPU(INTEL, 0x400f10, PMU(6, 20, 3)), "ix86arch", 0x7ffff },
		{ CPU(AMD, 0xf4a), "amd64_k8_revc", 0xf },
		{ CPU(AMD, 0x40f33), "amd64_k8_revf", 0xf },
		{ CPU(AMD, 0x100f42), "amd64_fam10h_shanghai", 0xf },
		{ CPU(AMD, 0x600f20, SIX_COUNTERS), "amd64_fam15h_interlagos",
		  0x3f },
		{ CPU(AMD, 0x800f11, SIX_COUNTERS), "amd64_fam17h_zen1", 0x3f },
		{ CPU(AMD, 0x870f10), "amd64_fam17h_zen2", 0xf },
		{ CPU(AMD, 0xa20f10, SIX_COUNTERS), "amd64_fam19h_zen3", 0x3f },
		{ CPU(AMD, 0xa60f12, SIX_COUNTERS, .amd_v2_counters = 5),
		  "amd64_fam19h_zen4", 0x1f },
		{ CPU(AMD, 0xc00f00, SIX_COUNTERS, .amd_v2_counters = 6),
		  "amd64", 0x3f },
	};
	pfmlib_regmask_t counters;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(0, become(cases[i].processor));
		EXPECT_STREQ(cases[i].table, pfmlib_pmu.model->table);
		ASSERT_EQ(0, pfm_get_impl_counters(&counters));
		EXPECT_EQ(cases[i].counters, counters.bits[0]);
		EXPECT_EQ(0, parse("instructions") ?: parse("r00c0"));
	}
}

TEST(no_pmu)
{
	unsigned int count;

	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, become(CPU(INTEL, 0x506e3)));
	EXPECT_REASON("virtual machine");
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, become(CPU(INTEL, 0xf41)));
	EXPECT_REASON("family 15, model 4");
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, become(CPU(AMD, 0x58c)));
	EXPECT_EQ(PFMLIB_ERR_NOINIT, pfm_get_num_events(&count));
}

TEST(what_cpuid_disowns_is_refused)
{
	struct processor nehalem = CPU(INTEL, 0x106a5, PMU(3, 4, 3));
	struct processor skylake = CPU(INTEL, 0x506e3, PMU(4, 4, 3));

	nehalem.leaf_a[1] = 0x44;
	ASSERT_EQ(0, become(nehalem));
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("BR_MISP_RETIRED:NEAR_CALL"));
	EXPECT_REASON("AAJ80");
	EXPECT_EQ(0, parse("branch-misses") ?: parse("ref-cycles"));

	skylake.leaf_a[1] = 0x10;
	skylake.leaf_a[3] |= NO_ANY_THREAD;
	ASSERT_EQ(0, become(skylake));
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("LLC_MISSES"));
	EXPECT_REASON("CPUID");
	EXPECT_EQ(PFMLIB_ERR_INVAL, parse("cycles:t"));
}

TEST(a_hybrid_has_only_what_its_cores_share)
{
	ASSERT_EQ(0, become(CPU(INTEL, 0x90672, PMU(5, 6, 3), HYBRID)));
	EXPECT_EQ(0, parse("cache-misses") ?: parse("ref-cycles"));
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("r0151"));
	EXPECT_REASON("two kinds of core");
}

TEST(every_pmu_has_the_aliases_that_it_has_events_for)
{
	static const struct {
		const char *alias, *except;
	} aliases[] = {
		{ "cycles", "" },
		{ "instructions", "" },
		{ "branches", "" },
		{ "branch-misses", "" },
		{ "cache-references", "amd64?(_k7|_fam16h)" },
		{ "cache-misses", "amd64?(_k7|_fam16h)" },
		{ "L1-dcache-misses", "@(ix86arch|amd64)" },
		{ "L1-icache-misses", "@(ix86arch|amd64)" },
		{ "iTLB-misses", "@(ix86arch|amd64)" },
		{ "dTLB-misses", "@(ix86arch|amd64|ppro|pii|p6|pm)" },
	};

	for (unsigned int t = 0; t < pfmlib_nr_tables; t++) {
		const char *table = pfmlib_strings + pfmlib_tables[t].name;
		const char *alias, *event;
		unsigned int i;

		if (strstr(table, "_unc"))
			continue;
		FORCE(table);
		for (i = 0; i < ARRAY_SIZE(aliases); i++) {
			bool has =
				fnmatch(aliases[i].except, table, FNM_EXTMATCH);

			EXPECT_EQ(has ? 0 : PFMLIB_ERR_NOTSUPP,
				  parse(aliases[i].alias))
			TH_LOG("%s on %s", aliases[i].alias, table);
		}
		for (i = 0; !pfm_get_event_alias(i, &alias, &event); i++)
			EXPECT_EQ(0, parse(alias) ?: parse(event));
		EXPECT_GE(i, 4);
	}
}

TEST_HARNESS_MAIN
