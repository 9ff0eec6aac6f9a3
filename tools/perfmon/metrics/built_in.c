// SPDX-License-Identifier: MIT
/*
 * A processor's definitions are put together from a few lists, each of which ends with
 * an empty element. Selectors are written as raw codes, and named as in the makers'
 * manuals.
 */
#include <string.h>

#include <pfmlib/pmu/pmu.h>

#include "machine/pmu.h"
#include "metrics/built_in.h"
#include "util/alloc.h"
#include "util/base.h"

#define MAX_LISTS  8
#define MAX_MODELS 8

#define PART(part, text)                          \
	{                                         \
		.name = (part), .formula = (text) \
	}
#define RAW_EVENT(event, code) PART(event, code "@name\\=" event "@")

#define FLOPS(text, note)                                                   \
	{                                                                   \
		"flops", (text), GROUP_FLOPS, NULL,                         \
			"Floating-point operations; an FMA is two", (note), \
			false                                               \
	}

#define SHARE_IN(group, share, slots, meaning)                              \
	{                                                                   \
		(share), "(" slots ") / slots", (group), "100%", (meaning), \
			NULL, true                                          \
	}
#define SHARE(...)   SHARE_IN(GROUP_TOPDOWN, __VA_ARGS__)
#define SHARE_2(...) SHARE_IN(GROUP_TOPDOWN_2, __VA_ARGS__)

#define RETIRING    "Slots that did useful work"
#define SPECULATION "Slots lost to wrong guesses"
#define FRONTEND    "Slots that waited for instructions"
#define BACKEND	    "Slots that waited for memory or a unit"

/* A processor that has flops has this too. */
static const struct definition gflops = {
	"gflops",   "flops / duration_time / 1e9",   GROUP_FLOPS,
	"1GFLOP/s", "Billions of flops in a second", NULL,
	false
};

static const struct definition core2_flops[] = {
	RAW_EVENT("simd_comp_inst_retired.packed_single", "r01ca"),
	RAW_EVENT("simd_comp_inst_retired.packed_double", "r04ca"),
	RAW_EVENT("simd_comp_inst_retired.scalar", "r0aca"),
	FLOPS("simd_comp_inst_retired.scalar + 2 * simd_comp_inst_retired.packed_double + "
	      "4 * simd_comp_inst_retired.packed_single",
	      NULL),
	{},
};

static const struct definition sandy_bridge_flops[] = {
	RAW_EVENT("fp_comp_ops_exe.sse_scalar", "ra010"),
	RAW_EVENT("fp_comp_ops_exe.sse_packed_double", "r1010"),
	RAW_EVENT("fp_comp_ops_exe.sse_packed_single", "r4010"),
	RAW_EVENT("simd_fp_256.packed_double", "r0211"),
	RAW_EVENT("simd_fp_256.packed_single", "r0111"),
	FLOPS("fp_comp_ops_exe.sse_scalar + 2 * fp_comp_ops_exe.sse_packed_double + "
	      "4 * (fp_comp_ops_exe.sse_packed_single + simd_fp_256.packed_double) + "
	      "8 * simd_fp_256.packed_single",
	      "This processor counts an operation each time that it is tried, so flops is "
	      "too high if operands miss the cache."),
	{},
};

/* Instructions that do equally many operations share a counter, so four will do. */
static const struct definition broadwell_flops[] = {
	RAW_EVENT("fp_arith_inst_retired.scalar", "r03c7"),
	RAW_EVENT("fp_arith_inst_retired.128b_packed_double", "r04c7"),
	RAW_EVENT("fp_arith_inst_retired.4_flops", "r18c7"),
	FLOPS("fp_arith_inst_retired.scalar + 2 * fp_arith_inst_retired.128b_packed_double + "
	      "4 * fp_arith_inst_retired.4_flops + widest",
	      NULL),
	{},
};

/* One of these two lists follows broadwell_flops, and defines its "widest". */
static const struct definition avx2[] = {
	RAW_EVENT("fp_arith_inst_retired.256b_packed_single", "r20c7"),
	PART("widest", "8 * fp_arith_inst_retired.256b_packed_single"),
	{},
};

static const struct definition avx512[] = {
	RAW_EVENT("fp_arith_inst_retired.8_flops", "r60c7"),
	RAW_EVENT("fp_arith_inst_retired.512b_packed_single", "r80c7"),
	PART("widest",
	     "8 * fp_arith_inst_retired.8_flops + 16 * fp_arith_inst_retired.512b_packed_single"),
	{},
};

static const struct definition crestmont_flops[] = {
	RAW_EVENT("fp_flops_retired.all", "r03c8"),
	FLOPS("fp_flops_retired.all", NULL),
	{},
};

#define AMD_FLOPS(code)                                    \
	((const struct definition[]){                      \
		RAW_EVENT("fp_ret_sse_avx_ops.all", code), \
		FLOPS("fp_ret_sse_avx_ops.all", NULL),     \
		{} })

/*
 * Up to Skylake, a core's threads share its four slots. A thread has half of them, and
 * the other half too while its sibling is idle. Only the privileged may count the cycles
 * in which either thread recovers from a wrong guess; others make do with their own.
 */
static const struct definition four_wide[] = {
	RAW_EVENT("uops_retired.retire_slots", "r02c2"),
	RAW_EVENT("uops_issued.any", "r010e"),
	RAW_EVENT("idq_uops_not_delivered.core", "r019c"),
	RAW_EVENT("cpu_clk_unhalted.one_thread_active", "r023c"),
	RAW_EVENT("cpu_clk_unhalted.ref_xclk", "r013c"),
	PART("slots",
	     "2 * cycles * (1 + cpu_clk_unhalted.one_thread_active / cpu_clk_unhalted.ref_xclk) "
	     "if #smt_on else 4 * cycles"),
	PART("recovering",
	     "2 * int_misc.recovery_cycles_any if #smt_on & has_event(r20003c) "
	     "else 4 * int_misc.recovery_cycles"),
	SHARE("tma_retiring", "uops_retired.retire_slots", RETIRING),
	SHARE("tma_bad_speculation",
	      "uops_issued.any - uops_retired.retire_slots + recovering",
	      SPECULATION),
	SHARE("tma_frontend_bound", "idq_uops_not_delivered.core", FRONTEND),
	SHARE("tma_backend_bound",
	      "slots - idq_uops_not_delivered.core - uops_issued.any - recovering",
	      BACKEND),
	{},
};

static const struct definition sandy_bridge_recovery[] = {
	RAW_EVENT("int_misc.recovery_cycles", "r100030d"),
	RAW_EVENT("int_misc.recovery_cycles_any", "r120030d"),
	{},
};

static const struct definition skylake_recovery[] = {
	RAW_EVENT("int_misc.recovery_cycles", "r010d"),
	RAW_EVENT("int_misc.recovery_cycles_any", "r20010d"),
	{},
};

/* The later cores count three shares, and wrong guesses have had the rest. */
static const struct definition three_shares[] = {
	PART("guessed", "max(slots - retired - unfetched - stalled, 0)"),
	SHARE("tma_retiring", "retired", RETIRING),
	SHARE("tma_bad_speculation", "guessed", SPECULATION),
	SHARE("tma_frontend_bound", "unfetched", FRONTEND),
	SHARE("tma_backend_bound", "stalled", BACKEND),
	{},
};

/*
 * From Ice Lake on, the big cores have the metrics register. Its fractions are coarse, so
 * their sum stands for the slots. Where a hypervisor hides it, general counters will do.
 */
#define OR_COUNTED(part, from_register, counted) \
	PART(part,                               \
	     from_register " if has_event(topdown\\-retiring) else " counted)

static const struct definition big_core[] = {
	RAW_EVENT("topdown.slots_p", "r01a4"),
	RAW_EVENT("topdown.backend_bound_slots", "r02a4"),
	RAW_EVENT("uops_retired.slots", "r02c2"),
	RAW_EVENT("idq_bubbles.core", "r019c"),
	OR_COUNTED("slots",
		   "topdown\\-retiring + topdown\\-bad\\-spec + "
		   "topdown\\-fe\\-bound + topdown\\-be\\-bound",
		   "topdown.slots_p"),
	OR_COUNTED("retired", "topdown\\-retiring", "uops_retired.slots"),
	OR_COUNTED("frontend", "topdown\\-fe\\-bound", "idq_bubbles.core"),
	OR_COUNTED("backend", "topdown\\-be\\-bound",
		   "topdown.backend_bound_slots"),
	PART("unfetched", "max(frontend - dropped, 0)"),
	{},
};

/* One of these three lists follows big_core, with the corrections that Intel gives. */
static const struct definition ice_lake[] = {
	RAW_EVENT("int_misc.uop_dropping", "r100d"),
	RAW_EVENT("int_misc.clears_count", "r104010d"),
	PART("dropped", "int_misc.uop_dropping"),
	PART("stalled", "backend + 5 * int_misc.clears_count"),
	{},
};

static const struct definition golden_cove[] = {
	RAW_EVENT("int_misc.uop_dropping", "r10ad"),
	PART("dropped", "int_misc.uop_dropping"),
	PART("stalled", "backend"),
	{},
};

static const struct definition lion_cove[] = {
	PART("dropped", "0"),
	PART("stalled", "backend"),
	{},
};

/* At the second level, one part of a share is counted, and the other is the rest. */
static const struct definition big_retiring[] = {
	SHARE_2("tma_heavy_operations", "min(topdown\\-heavy\\-ops, retired)",
		"Useful work in several steps"),
	SHARE_2("tma_light_operations",
		"max(retired - topdown\\-heavy\\-ops, 0)",
		"Useful work in one step"),
	{},
};

static const struct definition second_level[] = {
	SHARE_2("tma_branch_mispredicts", "min(mispredicted, guessed)",
		"Wrong guesses of branches"),
	SHARE_2("tma_machine_clears", "max(guessed - mispredicted, 0)",
		"Other wrong guesses"),
	SHARE_2("tma_fetch_latency", "min(late, unfetched)",
		"The front end delivered nothing"),
	SHARE_2("tma_fetch_bandwidth", "max(unfetched - late, 0)",
		"It delivered too little"),
	{},
};

static const struct definition big_second_level[] = {
	PART("mispredicted", "topdown\\-br\\-mispredict"),
	PART("late", "max(topdown\\-fetch\\-lat - dropped, 0)"),
	SHARE_2("tma_memory_bound", "min(topdown\\-mem\\-bound, stalled)",
		"The back end waited for memory"),
	SHARE_2("tma_core_bound", "max(stalled - topdown\\-mem\\-bound, 0)",
		"It waited for a unit or a result"),
	{},
};

/* A small core splits its back end in another way, and does not split its useful work. */
static const struct definition small_second_level[] = {
	RAW_EVENT("topdown_bad_speculation.mispredict", "r0473"),
	RAW_EVENT("topdown_fe_bound.frontend_latency", "r7271"),
	RAW_EVENT("topdown_be_bound.alloc_restrictions", "r0174"),
	PART("mispredicted", "topdown_bad_speculation.mispredict"),
	PART("late", "topdown_fe_bound.frontend_latency"),
	SHARE_2("tma_resource_bound",
		"max(stalled - topdown_be_bound.alloc_restrictions, 0)",
		"A queue of the back end was full"),
	SHARE_2("tma_allocation_restriction",
		"min(topdown_be_bound.alloc_restrictions, stalled)",
		"It could not take those together"),
	{},
};

/* @all is the end of the events' names. */
#define SMALL_CORE(width, all, retiring, frontend, backend)           \
	{                                                             \
		RAW_EVENT("topdown_retiring." all, retiring),         \
			RAW_EVENT("topdown_fe_bound." all, frontend), \
			RAW_EVENT("topdown_be_bound." all, backend),  \
			PART("slots", #width " * cycles"),            \
			PART("retired", "topdown_retiring." all),     \
			PART("unfetched", "topdown_fe_bound." all),   \
			PART("stalled", "topdown_be_bound." all),     \
		{                                                     \
		}                                                     \
	}

static const struct definition tremont[] =
	SMALL_CORE(4, "all", "r00c2", "r0071", "r0074");
static const struct definition gracemont[] =
	SMALL_CORE(5, "all", "r00c2", "r0071", "r0074");
static const struct definition crestmont[] =
	SMALL_CORE(6, "all", "r0072", "r0071", "r0074");
static const struct definition skymont[] =
	SMALL_CORE(8, "all_p", "r02c2", "r019c", "r02a4");

static const struct definition zen[] = {
	RAW_EVENT("ex_ret_ops", "r00c1"),
	RAW_EVENT("de_src_op_disp.all", "r07aa"),
	RAW_EVENT("de_no_dispatch_per_slot.no_ops_from_frontend", "r1000001a0"),
	RAW_EVENT("de_no_dispatch_per_slot.backend_stalls", "r100001ea0"),
	RAW_EVENT("de_no_dispatch_per_slot.smt_contention", "r1000060a0"),
	SHARE("retiring", "ex_ret_ops", RETIRING),
	SHARE("bad_speculation", "de_src_op_disp.all - ex_ret_ops",
	      SPECULATION),
	SHARE("frontend_bound", "de_no_dispatch_per_slot.no_ops_from_frontend",
	      FRONTEND),
	SHARE("backend_bound", "de_no_dispatch_per_slot.backend_stalls",
	      BACKEND),
	SHARE("smt_contention", "de_no_dispatch_per_slot.smt_contention",
	      "Slots that the other thread had"),
	{},
};

#define ZEN_WIDTH(width) \
	((const struct definition[]){ PART("slots", #width " * cycles"), {} })

/* These are Intel's processors of family 6 that have only one kind of core. */
static const struct {
	uint8_t models[MAX_MODELS];
	const struct definition *lists[MAX_LISTS];
} intel[] = {
	/* Core 2 */
	{ { 15, 22, 23, 29 }, { core2_flops } },
	/* Sandy and Ivy Bridge */
	{ { 42, 45, 58, 62 },
	  { sandy_bridge_flops, four_wide, sandy_bridge_recovery } },
	/* Haswell */
	{ { 60, 63, 69, 70 }, { four_wide, sandy_bridge_recovery } },
	/* Broadwell */
	{ { 61, 71, 79, 86 },
	  { broadwell_flops, avx2, four_wide, sandy_bridge_recovery } },
	/* Skylake to Comet Lake */
	{ { 78, 94, 142, 158, 165, 166 },
	  { broadwell_flops, avx2, four_wide, skylake_recovery } },
	/* Skylake to Cooper Lake servers */
	{ { 85 }, { broadwell_flops, avx512, four_wide, skylake_recovery } },
	/* Ice to Rocket Lake */
	{ { 106, 108, 125, 126, 140, 141, 157, 167 },
	  { broadwell_flops, avx512, three_shares, big_core, ice_lake } },
	/* Sapphire to Granite Rapids */
	{ { 143, 207, 173, 174 },
	  { broadwell_flops, avx512, three_shares, big_core, golden_cove,
	    big_retiring, second_level, big_second_level } },
	/* Alder and Raptor Lake, without their small cores; early ones then have AVX-512 */
	{ { 151, 154, 183, 186, 191, 215 },
	  { broadwell_flops, avx512, three_shares, big_core, golden_cove,
	    big_retiring, second_level, big_second_level } },
	/* Tremont */
	{ { 134, 150, 156 }, { three_shares, tremont } },
	/* Gracemont */
	{ { 190 },
	  { three_shares, gracemont, second_level, small_second_level } },
	/* Crestmont */
	{ { 175, 182 },
	  { crestmont_flops, three_shares, crestmont, second_level,
	    small_second_level } },
	/* Clearwater Forest */
	{ { 221 }, { crestmont_flops } },
};

/* These are the cores of Intel's hybrids, by the encoder's names for them. */
static const struct {
	const char *core;
	const struct definition *lists[MAX_LISTS];
} hybrid[] = {
	{ "adl_glc",
	  { broadwell_flops, avx2, three_shares, big_core, golden_cove,
	    big_retiring, second_level, big_second_level } },
	{ "adl_grt",
	  { three_shares, gracemont, second_level, small_second_level } },
	{ "redwood_cove",
	  { broadwell_flops, avx2, three_shares, big_core, golden_cove,
	    big_retiring, second_level, big_second_level } },
	{ "crestmont",
	  { crestmont_flops, three_shares, crestmont, second_level,
	    small_second_level } },
	{ "lion_cove",
	  { broadwell_flops, avx2, three_shares, big_core, lion_cove,
	    big_retiring, second_level, big_second_level } },
	{ "skymont",
	  { crestmont_flops, three_shares, skymont, second_level,
	    small_second_level } },
};

/* The first line that has the processor's family and model is for it. */
static const struct {
	unsigned int family, first_model, last_model;
	const struct definition *lists[MAX_LISTS];
} amd[] = {
	{ 0x10, 0x00, 0xff, { AMD_FLOPS("r7f03") } },
	{ 0x15, 0x00, 0xff, { AMD_FLOPS("rff03") } },
	/* Zen to Zen 3, and Hygon's */
	{ 0x17, 0x00, 0xff, { AMD_FLOPS("rff03") } },
	{ 0x18, 0x00, 0xff, { AMD_FLOPS("rff03") } },
	{ 0x19, 0x00, 0x0f, { AMD_FLOPS("rff03") } },
	{ 0x19, 0x20, 0x5f, { AMD_FLOPS("rff03") } },
	/* Zen 4 */
	{ 0x19, 0x00, 0xff, { AMD_FLOPS("r1f03"), zen, ZEN_WIDTH(6) } },
	/* Zen 5 and 6 */
	{ 0x1a, 0x00, 0xff, { AMD_FLOPS("r0f03"), zen, ZEN_WIDTH(8) } },
};

/* Return: a kind of core's MAX_LISTS lists, of which the last may be NULL; or NULL. */
static const struct definition *const *find_lists(unsigned int kind)
{
	const struct pfmlib_cpu *cpu = &pfmlib_pmu.cpu;

	for (size_t i = 0; cpu->hybrid && i < ARRAY_SIZE(hybrid); i++)
		if (!strcmp(hybrid[i].core, pfmlib_kind(kind)->model->table))
			return hybrid[i].lists;
	for (size_t i = 0; i < ARRAY_SIZE(amd); i++)
		if (cpu->vendor == PFMLIB_AMD && cpu->family == amd[i].family &&
		    cpu->model >= amd[i].first_model &&
		    cpu->model <= amd[i].last_model)
			return amd[i].lists;
	if (cpu->vendor != PFMLIB_INTEL || cpu->family != 6 || cpu->hybrid ||
	    !cpu->model)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(intel); i++)
		if (memchr(intel[i].models, cpu->model, MAX_MODELS))
			return intel[i].lists;
	return NULL;
}

const struct definition *built_in_get(unsigned int kind, unsigned int index)
{
	const struct definition *const *lists = find_lists(kind);

	for (size_t i = 0; lists && i < MAX_LISTS && lists[i]; i++) {
		for (const struct definition *d = lists[i]; d->name; d++) {
			if (!index--)
				return d;
			if (!strcmp(d->name, "flops") && !index--)
				return &gflops;
		}
	}
	return NULL;
}

bool built_in_counts_apart(const char *event)
{
	return strstr(event, "cpu_clk_unhalted.");
}

char *built_in_why_not(const char *group)
{
	bool is_flops = !strcasecmp(group, GROUP_FLOPS);

	if (!is_flops && strcasecmp(group, GROUP_TOPDOWN) != 0)
		return NULL;
	if (pfmlib_pmu.cpu.hybrid)
		return xasprintf(
			"the events for %s are not known on this hybrid processor's cores; perf's tables may have them, as \"perfmon list metric\" shows",
			is_flops ? "flops" : "top-down");
	if (is_flops)
		return xasprintf(
			"%s has no events that add up to its floating-point operations; Intel's have from Broadwell on, and AMD's Zen has",
			pmu_name());
	return xasprintf(
		"%s has no events for top-down, which needs Intel's Sandy Bridge or AMD's Zen 4, or later; compare cycles with instructions, branch-misses and cache-misses",
		pmu_name());
}
