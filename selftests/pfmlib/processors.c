// SPDX-License-Identifier: MIT
/* What the library makes of processors that exist here only as CPUID values. */
#include <cpuid.h>
#include <fnmatch.h>

#include "harness.h"

#define INTEL signature_INTEL_ebx
#define AMD   signature_AMD_ebx
#define HYGON 0x6f677948

/* Leaf 0xa, with seven architectural events and 48-bit counters. */
#define PMU(version, general, fixed)                                       \
	.leaf_a = { 7 << 24 | 48 << 16 | (general) << 8 | (version), 0, 0, \
		    (fixed) }
#define NO_ANY_THREAD	  0x8000
#define HYBRID		  .features = 1 << 15
#define VIRTUAL		  .hypervisor = 1U << 31
#define SIX_COUNTERS	  .amd_features = 1 << 23
#define IBS(caps)	  .amd_features = 1 << 10, .ibs_caps = (caps)
#define SIX_AND_IBS(caps) .amd_features = 1 << 23 | 1 << 10, .ibs_caps = (caps)

/* @signature is EAX of leaf 1, as the vendors' revision guides print it. */
static struct processor {
	uint32_t vendor, signature;
	uint32_t leaf_a[4];
	uint32_t hypervisor, features, amd_features, amd_v2_counters;
	uint32_t ibs_caps;
	bool has_lbr_v2;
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
		regs[2] = current.hypervisor;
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
	case 0x8000001b:
		regs[0] = current.ibs_caps;
		break;
	case 0x80000022:
		regs[0] = (current.amd_v2_counters != 0) | current.has_lbr_v2
								   << 1;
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

/* Returns what the library makes of an event, or zeroes if it refuses it. */
static struct pfm_event_traits traits_of(const char *text)
{
	struct pfm_event_traits traits = { 0 };
	struct pfm_event_spec spec;

	if (!pfm_parse_event(text, &spec))
		pfm_get_event_traits(&spec, &traits);
	return traits;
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
		{ CPU(INTEL, 0x6f6, PMU(2, 2, 0), VIRTUAL), "core", 0x3 },
		{ CPU(INTEL, 0x10661, PMU(2, 2, 0)), "core", 0x70003 },
		{ CPU(INTEL, 0x106c2, PMU(3, 2, 1)), "atom", 0x70003 },
		{ CPU(INTEL, 0x106c2, PMU(3, 2, 1), VIRTUAL), "atom", 0x10003 },
		{ CPU(INTEL, 0x70650, PMU(3, 2, 3)), "slm", 0x70003 },
		{ CPU(INTEL, 0x606a6, PMU(5, 8, 1)), "icx", 0x100ff },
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
		{ CPU(INTEL, 0x90672, PMU(5, 8, 4)), "adl_glc", 0xf00ff },
		{ CPU(INTEL, 0x400f10, PMU(6, 20, 3)), "ix86arch", 0x7ffff },
		{ CPU(AMD, 0xf4a), "amd64_k8_revc", 0xf },
		{ CPU(AMD, 0x40f33), "amd64_k8_revf", 0xf },
		{ CPU(AMD, 0x100f42), "amd64_fam10h_shanghai", 0xf },
		{ CPU(AMD, 0x600f20, SIX_COUNTERS), "amd64_fam15h_interlagos",
		  0x3f },
		{ CPU(AMD, 0x800f11, SIX_COUNTERS), "amd64_fam17h_zen1", 0x3f },
		{ CPU(AMD, 0x850f00, SIX_COUNTERS), "amd64_fam17h_zen1", 0x3f },
		{ CPU(AMD, 0x840f00, SIX_COUNTERS), "amd64_fam17h_zen2", 0x3f },
		{ CPU(AMD, 0xa10f11, SIX_COUNTERS), "amd64_fam19h_zen4", 0x3f },
		{ CPU(HYGON, 0x900f01, SIX_COUNTERS), "amd64", 0x3f },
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
		EXPECT_STREQ(cases[i].table,
			     pfmlib_strings + pfmlib_pmu.table->name);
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

TEST(on_a_hybrid_the_old_calls_have_what_its_cores_share)
{
	ASSERT_EQ(0, become(CPU(INTEL, 0x90672, PMU(5, 6, 3), HYBRID)));
	EXPECT_EQ(0, parse("cache-misses") ?: parse("ref-cycles"));
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("r0151"));
	EXPECT_REASON("use pfm_open_events()");
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("cpu_atom/instructions/"));
	EXPECT_REASON("use pfm_open_events()");
}

TEST(each_hybrid_has_its_kinds_of_core)
{
	static const struct {
		uint32_t signature;
		const char *kinds;
	} cases[] = {
		{ 0x90672, " adl_glc f00ff adl_grt 7003f" },
		{ 0xb06a2, " adl_glc f00ff adl_grt 7003f" },
		{ 0xa06a4, " redwood_cove f00ff crestmont 700ff" },
		{ 0xb06d1, " lion_cove f03ff skymont 7700ff" },
		{ 0xc0662, " lion_cove f03ff skymont 7700ff" },
		{ 0xc0652, " lion_cove f03ff skymont 7700ff crestmont 700ff" },
		/* Of Panther Lake we know only what CPUID says. */
		{ 0xc06c2, " ix86arch 7003f ix86arch 7003f" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct pfmlib_text text = { 0 };

		ASSERT_EQ(0, become(CPU(INTEL, cases[i].signature, PMU(5, 6, 3),
					HYBRID)));
		for_each_kind(kind, pfmlib_all_kinds()) {
			const struct pfmlib_pmu *pmu = pfmlib_kind(kind);

			pfmlib_add(&text, " %s %" PRIx64,
				   pfmlib_strings + pmu->table->name,
				   pmu->general | pmu->fixed);
		}
		EXPECT_STREQ(cases[i].kinds, text.s);
	}
}

/* The limits are those of arch/x86/events/intel/core.c in Linux. */
TEST(a_model_without_names_has_its_constraints)
{
	static const uint32_t golden_cove[] = { 0x90672, 0x906a3, 0xb0671,
						0xb06a2, 0xb06f2, 0xd0670,
						0xa06d1, 0xa06e1 };
	static const uint32_t gracemont[] = { 0xb06e0, 0xa06f3, 0xb0664,
					      0xd06d0 };

	for (size_t i = 0; i < ARRAY_SIZE(golden_cove); i++) {
		ASSERT_EQ(0, become(CPU(INTEL, golden_cove[i], PMU(5, 8, 4))));
		EXPECT_EQ(0x0f, traits_of("r0151").pmds);
		EXPECT_EQ(0x0f, traits_of("r81d0").pmds);
		EXPECT_EQ(0x01, traits_of("r04a4").pmds);
		EXPECT_EQ(0xff, traits_of("r01ae").pmds);
		EXPECT_EQ(0x0f, traits_of("r012a:offcore=0x10001").pmds);
	}
	for (size_t i = 0; i < ARRAY_SIZE(gracemont); i++) {
		ASSERT_EQ(0, become(CPU(INTEL, gracemont[i], PMU(5, 6, 3))));
		EXPECT_EQ(0x3f, traits_of("r81d0").pmds);
		EXPECT_EQ(0x3f, traits_of("r02b7:offcore=0x10001").pmds);
		EXPECT_EQ(0x03, traits_of("r05d0").pmds);
	}
}

TEST(an_unknown_core_is_given_only_safe_counters)
{
	ASSERT_EQ(0, become(CPU(INTEL, 0x400f10, PMU(6, 8, 4))));
	EXPECT_EQ(0xff, traits_of("branches").pmds);
	EXPECT_EQ(0xff, traits_of("cache-misses").pmds);
	EXPECT_EQ(0x100ff, traits_of("instructions").pmds);
	EXPECT_EQ(0x0f, traits_of("r0479").pmds);
	EXPECT_EQ(0x08, traits_of("r01b1").pmds);

	/* Only the module can say that such a core has a unit. */
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("instructions:p"));

	FORCE("ix86arch");
	EXPECT_EQ(0x04, traits_of("r0148").pmds);
	EXPECT_EQ(0x01, traits_of("r08a4").pmds);
}

TEST(zen_generations)
{
	static const struct {
		uint32_t signature;
		bool is_zen5;
	} family_1a[] = {
		{ 0xb20f40, true },  { 0xb30f00, false }, { 0xb40f40, true },
		{ 0xb50f00, false }, { 0xb70ff0, true },  { 0xbd0f70, true },
		{ 0xbd0f80, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(family_1a); i++) {
		ASSERT_EQ(0, become(CPU(AMD, family_1a[i].signature,
					SIX_COUNTERS)));
		EXPECT_EQ(family_1a[i].is_zen5, !strcmp(pfmlib_pmu.model->table,
							"amd64_fam1ah_zen5"));
		EXPECT_EQ(0xff60, traits_of("cache-references").selector);
		EXPECT_EQ(0x0964, traits_of("cache-misses").selector);
		EXPECT_EQ(0x0040, traits_of("L1-dcache-loads").selector);
		EXPECT_EQ(0xf045, traits_of("dTLB-load-misses").selector);
		EXPECT_EQ(0x100000120, traits_of("ref-cycles").selector);
	}

	FORCE("amd64_fam19h_zen3");
	EXPECT_EQ(0xff60, traits_of("cache-references").selector);
	EXPECT_EQ(PFMLIB_ERR_NOTSUPP, parse("ref-cycles"));
	FORCE("amd64_fam19h_zen4");
	EXPECT_EQ(0x100000120, traits_of("ref-cycles").selector);
}

TEST(cpuid_tells_of_amds_units)
{
	const struct {
		struct processor processor;
		uint64_t pmcs, pmds;
		bool has_ibs, counts_ops, filters_l3;
	} cases[] = {
		{ CPU(AMD, 0x100f23, IBS(0)), 0xff, 0xffff, true, false,
		  false },
		{ CPU(AMD, 0x100f42, IBS(0x1f)), 0xff, 0xffff, true, true,
		  false },
		{ CPU(AMD, 0x700f01, IBS(0xff)), 0xcf, 0x1ffcf, true, true,
		  false },
		{ CPU(HYGON, 0x900f01, SIX_AND_IBS(0x3ff)), 0xff, 0x1ffff, true,
		  true, false },
		{ CPU(AMD, 0xa10f11, SIX_AND_IBS(0xbff), .has_lbr_v2 = true),
		  0x400000ff, 0xffffffff8001ffff, true, true, true },
		/* A hypervisor may leave the leaf, and hide the feature. */
		{ CPU(AMD, 0xa10f11, SIX_COUNTERS, .ibs_caps = 0xbff), 0x3f,
		  0x3f, false, false, false },
		/* More counters would have the numbers of IBS. */
		{ CPU(AMD, 0xc00f00, SIX_AND_IBS(0xbff), .amd_v2_counters = 8),
		  0xff, 0xff, false, false, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		pfmlib_regmask_t pmcs, pmds;

		ASSERT_EQ(0, become(cases[i].processor));
		ASSERT_EQ(0,
			  pfm_get_impl_pmcs(&pmcs) ?: pfm_get_impl_pmds(&pmds));
		EXPECT_EQ(0,
			  memcmp(&cases[i].pmcs, pmcs.bits, sizeof(uint64_t)));
		EXPECT_EQ(0,
			  memcmp(&cases[i].pmds, pmds.bits, sizeof(uint64_t)));
		EXPECT_EQ(cases[i].has_ibs, !parse("cycles:p"));
		EXPECT_EQ(cases[i].counts_ops, !parse("r00c1:p"));
		EXPECT_EQ(cases[i].filters_l3, !parse("ibs_op/l3missonly=1/"));
	}
}

/* As in Linux, only Zen 5 has its filter for latency imply that for L3 misses. */
TEST(zen_5_has_more_ibs)
{
	static pfmlib_output_param_t regs;
	struct pfm_event_spec spec;

	ASSERT_EQ(0, become(CPU(AMD, 0xb40f40, SIX_AND_IBS(0x81bff))));
	ASSERT_EQ(0, pfm_parse_event("ibs_op/ldlat=128/", &spec));
	ASSERT_EQ(0, pfm_encode_events(&spec, 1, NULL, &regs));
	EXPECT_EQ(0x8001008000030000, regs.pfp_pmcs[0].reg_value);

	ASSERT_EQ(0, pfm_parse_event("r100000288", &spec));
	EXPECT_EQ(PFMLIB_ERR_NOASSIGN,
		  pfm_encode_events(&spec, 1, NULL, &regs));
	EXPECT_REASON("must follow a sampled ibs_fetch//");
}

/* The selectors are those of Intel's event lists, where libpfm4's differ. */
TEST(corrected_encodings)
{
	static const struct {
		const char *pmu, *event;
		uint64_t selector;
	} cases[] = {
		{ "atom", "BUS_TRANS_ANY:SELF", 0x4070 },
		{ "atom", "BUS_TRANS_MEM", 0x406f },
		{ "nhm", "MACRO_INSTS:FUSIONS_DECODED", 0x01a6 },
		{ "nhm_ex", "MACRO_INSTS:FUSIONS_DECODED", 0x01a6 },
		{ "ivb", "MOVE_ELIMINATION:INT_ELIMINATED", 0x0158 },
		{ "ivb_ep", "MOVE_ELIMINATION:INT_NOT_ELIMINATED", 0x0458 },
		{ "ivb", "MOVE_ELIMINATION:0x04", 0x0458 },
		{ "hsw", "L2_RQSTS:DEMAND_DATA_RD_HIT", 0xc124 },
		{ "hsw_ep", "L2_RQSTS:RFO_HIT", 0xc224 },
		{ "bdw", "L2_RQSTS:CODE_RD_HIT", 0xc424 },
		{ "bdw_ep", "L2_RQSTS:L2_PF_HIT", 0xd024 },
		{ "hsw", "L2_RQSTS:L2_PF_MISS", 0x3024 },
		{ "spr", "ARITH:IDIV_ACTIVE", 0x010008b0 },
		{ "spr", "ARITH:INT_DIVIDER_ACTIVE", 0x010008b0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FORCE(cases[i].pmu);
		EXPECT_EQ(cases[i].selector, traits_of(cases[i].event).selector)
		TH_LOG("%s on %s", cases[i].event, cases[i].pmu);
	}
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
		{ "cache-references", "" },
		{ "cache-misses", "" },
		{ "L1-dcache-misses", "@(ix86arch|adl_grt|crestmont)" },
		{ "L1-icache-misses", "ix86arch" },
		{ "iTLB-misses", "ix86arch" },
		{ "dTLB-misses", "@(ix86arch|ppro|pii|p6|pm)" },
	};

	for (unsigned int t = 0; t < pfmlib_nr_tables; t++) {
		const char *table = pfmlib_strings + pfmlib_tables[t].name;
		const char *alias, *event;
		unsigned int i;

		if (!stands_alone(table))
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
