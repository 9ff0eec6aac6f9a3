// SPDX-License-Identifier: MIT
/* A unit that the model hides is unavailable, and the rest works. */
#include "../module/support/case.h"
#include "support/units.h"

#define RANGE(low, high) ((2ull << (high)) - (1ull << (low)))

static const struct unit {
	const char *hidden;
	uint64_t pmcs, pmds;
} units[] = {
	{ "pmu-pebs=off", RANGE(PMC_PEBS, PMC_LATENCY), 0 },
	{ "pmu-offcore=off", 1ull << PMC_OFFCORE_0, 0 },
	{ "pmu-uncore=off", RANGE(PMC_UNCORE_FIXED, PMC_UNCORE_MATCH),
	  RANGE(PMC_UNCORE_FIXED, PMC_UNCORE_MATCH - 1) },
	{ "pmu-lbr=off", 1ull << PMC_LBR, LBR_PMDS },
};

CASE(only_what_answers_is_offered)
{
	pfarg_sinfo_t sif;
	int fd = must(pfm_create(PFM_FL_SYSTEM_WIDE, &sif));

	for (const struct unit *u = units; u < units + ARRAY_SIZE(units); u++) {
		bool there = !model_option(u->hidden);

		EXPECT_EQ(sif.sif_avail_pmcs[0] & u->pmcs, there ? u->pmcs : 0);
		EXPECT_EQ(sif.sif_avail_pmds[0] & u->pmds, there ? u->pmds : 0);
		if (!there)
			EXPECT_REFUSED(try_pmc(fd, 0, __builtin_ctzll(u->pmcs),
					       1),
				       EINVAL, "not available");
	}
	EXPECT_EQ(!read_sysfs_text("formats/pebs/version"),
		  model_option("pmu-pebs=off"));
}

CASE(the_rest_works)
{
	int fd = counting_context(0);

	if (offers_pmc(PMC_LBR))
		write_pmc(fd, 0, PMC_LBR, LBR_NO_KERNEL);
	if (offers_pmc(PMC_PEBS))
		write_pmc(fd, 0, PMC_PEBS, PEBS_ON(PMD_INSNS));
	load_on(fd, gettid());
	run_counted(fd, spin, 1000);
	EXPECT_COUNT(insns(fd), 1000 * SPIN_INSNS + COUNTED_INSNS);
}

TEST_HARNESS_MAIN
