// SPDX-License-Identifier: GPL-2.0-only
/* What may be written to a register. */
#include <asm/perf_event.h>

#include "fixture.h"

static int write_pmc(struct kunit *test, u16 n, u32 flags, u64 value)
{
	struct pfarg_pmr pmr = { n, 0, flags, value };

	return pfm_apply_pmc(file_of(test), &pmr);
}

static void only_available_registers(struct kunit *test)
{
	for (u16 n = 0; n <= PFM_MAX_PMCS; n++) {
		bool pmc = pfm_pmc(n);
		bool pmd = pfm_pmd(n);
		struct pfarg_pmr pmr = { n };

		if (!pmc)
			EXPECT_REFUSED(test, write_pmc(test, n, 0, 0), -EINVAL,
				       "not available");
		if (!pmd)
			EXPECT_REFUSED(test,
				       pfm_apply_pmd_value(file_of(test), &pmr),
				       -EINVAL, "not available");
	}
}

static void reserved_bits_take_their_defaults(struct kunit *test)
{
	const struct pfm_reg *reg = &pfm_pmu.pmcs[0];
	const u64 *value = &ctx_of(test)->sets[0]->programs->pmcs[0];
	u64 event = 0xc0 | ARCH_PERFMON_EVENTSEL_USR;

	KUNIT_EXPECT_EQ(test, write_pmc(test, 0, 0, reg->reserved | event), 0);
	KUNIT_EXPECT_EQ(test, *value, event | ARCH_PERFMON_EVENTSEL_INT);
	KUNIT_EXPECT_EQ(test, write_pmc(test, 0, PFM_REGFL_NO_EMUL64, event),
			0);
	KUNIT_EXPECT_EQ(test, *value, event);
}

static void flags_suit_the_register(struct kunit *test)
{
	struct pfarg_pmr pmr = { .reg_flags = PFM_REGFL_NO_EMUL64 };

	EXPECT_REFUSED(test, write_pmc(test, 0, PFM_REGFL_RANDOM, 0), -EINVAL,
		       "flags 0x2");
	EXPECT_REFUSED(test, pfm_apply_pmd_value(file_of(test), &pmr), -EINVAL,
		       "flags 0x4");
}

static void kernel_mode_is_privileged(struct kunit *test)
{
	const struct pfm_set *set = ctx_of(test)->sets[0];

	KUNIT_EXPECT_EQ(test, write_pmc(test, 1, 0, ARCH_PERFMON_EVENTSEL_OS),
			0);
	KUNIT_EXPECT_TRUE(test, set->privileged);
	KUNIT_EXPECT_EQ(test, set->privileged_pmcs[0], BIT(1));

	file_of(test)->caller.opener_capable = false;
	EXPECT_REFUSED(test, write_pmc(test, 0, 0, ARCH_PERFMON_EVENTSEL_OS),
		       -EPERM, "PMC0");
	KUNIT_EXPECT_EQ(test, set->programs->pmcs[0], pfm_pmu.pmcs[0].dfl);
	KUNIT_EXPECT_EQ(test, write_pmc(test, 1, 0, ARCH_PERFMON_EVENTSEL_USR),
			0);
	KUNIT_EXPECT_FALSE(test, set->privileged);
}

static void bitmaps_put_pmds_in_use(struct kunit *test)
{
	struct pfarg_pmd pmd = { .reg_smpl_pmds = { BIT(1), BIT(3) } };
	struct pfm_file *f = file_of(test);

	EXPECT_REFUSED(test, pfm_apply_pmd_v2(f, &pmd), -EINVAL, "PMD67");
	KUNIT_EXPECT_EQ(test, f->ctx->sets[0]->used, 0);
	pmd.reg_smpl_pmds[1] = 0;
	KUNIT_EXPECT_EQ(test, pfm_apply_pmd_v2(f, &pmd), 0);
	KUNIT_EXPECT_EQ(test, f->ctx->sets[0]->used, BIT(0) | BIT(1));
}

PFM_SUITE(registers, KUNIT_CASE(only_available_registers),
	  KUNIT_CASE(reserved_bits_take_their_defaults),
	  KUNIT_CASE(flags_suit_the_register),
	  KUNIT_CASE(kernel_mode_is_privileged),
	  KUNIT_CASE(bitmaps_put_pmds_in_use));
