// SPDX-License-Identifier: GPL-2.0-only
/*
 * A unit that the core has never heard of. It has no hardware, but is otherwise
 * a whole unit in one file: a control, a counter, and a branch stack that is 32
 * deep, with three words in each entry. Its register numbers are far above any
 * real unit's, so these cases also show that nothing in the core is limited to
 * one word.
 */
#include <linux/vmalloc.h>

#include "cpu/units.h"
#include "fixture.h"

#define PMC_CONTROL	    200
#define CONTROL_ENABLE	    BIT_ULL(0)
#define CONTROL_SEES_KERNEL BIT_ULL(1)
#define CONTROL_SAMPLES	    BIT_ULL(2)

/*
 * The counter's PMD lies among the records, so that a sample has to interleave
 * the two kinds.
 */
#define WORDS	    (3 * 32)
#define PMD_FIRST   (PFM_MAX_PMDS - WORDS - 1)
#define PMD_COUNTER (PMD_FIRST + WORDS / 2)
#define PMD_LAST    (PFM_MAX_PMDS - 1)

/* The counter advances by this much between any start and the next stop. */
#define EVENTS_PER_RUN 7

static unsigned int counter;

static bool stack_prepare(struct pfm_program *program)
{
	if (!(program->pmcs[PMC_CONTROL] & CONTROL_ENABLE))
		return false;
	program->unit_counters |= BIT(counter);
	return true;
}

static const char *stack_privileged(unsigned int pmc, u64 value)
{
	return value & CONTROL_SEES_KERNEL ? "seeing the kernel" : NULL;
}

static void stack_start(struct pfm_run *run)
{
}

/* Each run adds the number of its PMD to each record. */
static void stack_stop(struct pfm_run *run)
{
	for (unsigned int n = PMD_FIRST; n <= PMD_LAST; n++)
		if (n != PMD_COUNTER)
			run->records[pfm_pmu.pmds[n].record] += n;
	run->counters[counter].events = EVENTS_PER_RUN;
	if (run->program->pmcs[PMC_CONTROL] & CONTROL_SAMPLES)
		run->overflowed |= BIT(counter);
}

static const struct pfm_unit stack_unit = {
	.name = "deep stack",
	.privileged = stack_privileged,
	.prepare = stack_prepare,
	.start = stack_start,
	.stop = stack_stop,
};

static const struct pfm_unit *stack_detect(void)
{
	const struct pfm_counter limits = { .max_period = S32_MAX,
					    .pmd = PMD_COUNTER };
	const struct pfm_reg reg = { .name = "STACK",
				     .role = "stack",
				     .width = 64 };

	pfm_pmu_add_pmc(PMC_CONTROL, &reg);
	counter = pfm_pmu.nr_counters;
	pfm_pmu_add_counter(&reg, &limits);
	for (unsigned int n = PMD_FIRST; n <= PMD_LAST; n++)
		if (n != PMD_COUNTER)
			pfm_pmu_add_record(n, &reg);
	return &stack_unit;
}

static struct pfm_pmu *real_pmu;

/* The description may change, because no context exists between two suites. */
static int add_unit(struct kunit_suite *suite)
{
	real_pmu = vmalloc(sizeof(*real_pmu));
	if (!real_pmu)
		return -ENOMEM;
	*real_pmu = pfm_pmu;
	pfm_pmu_add_unit(stack_detect);
	return pfm_units_init();
}

static void remove_unit(struct kunit_suite *suite)
{
	if (real_pmu)
		pfm_pmu = *real_pmu;
	vfree(real_pmu);
}

static int control(struct kunit *test, u64 value)
{
	struct pfarg_pmr pmr = { PMC_CONTROL, .reg_value = value };

	return pfm_apply_pmc(file_of(test), &pmr);
}

/*
 * Write the counter, with a reset value of 0, and enable the unit in a loaded
 * context.
 */
static void set_up(struct kunit *test, struct pfarg_pmd *pmd, u64 bits)
{
	pmd->reg_num = PMD_COUNTER;
	KUNIT_ASSERT_EQ(test, pfm_apply_pmd_v2(file_of(test), pmd), 0);
	KUNIT_ASSERT_EQ(test, control(test, CONTROL_ENABLE | bits), 0);
	pfm_test_load(test);
}

static void run_once(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, start(test), 0);
	KUNIT_ASSERT_EQ(test, stop(test), 0);
}

static void its_counter_and_records_add_up(struct kunit *test)
{
	set_up(test, &(struct pfarg_pmd){}, 0);
	run_once(test);
	run_once(test);
	for (unsigned int n = PMD_FIRST; n <= PMD_LAST; n++)
		KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, n),
				2 * (n == PMD_COUNTER ? EVENTS_PER_RUN : n));
}

static void it_can_cause_a_sample_of_the_whole_stack(struct kunit *test)
{
	struct pfm_dfl_smpl_arg arg = { .buf_size = PAGE_SIZE };
	const struct pfm_dfl_smpl_entry *entry;
	const struct pfm_dfl_smpl_hdr *hdr;
	struct pfarg_pmd pmd = {};
	const u64 *values;

	pfm_test_format(test, PFM_DFL_SMPL_NAME, &arg, sizeof(arg));
	for (unsigned int n = PMD_FIRST; n <= PMD_LAST; n++)
		pfm_abi_set_bit(n, pmd.reg_smpl_pmds);
	pfm_abi_set_bit(PMD_LAST, pmd.reg_reset_pmds);
	set_up(test, &pmd, CONTROL_SAMPLES);
	run_once(test);

	hdr = ctx_of(test)->common.buffer->memory;
	entry = (const void *)(hdr + 1);
	values = (const void *)(entry + 1);
	KUNIT_ASSERT_EQ(test, hdr->hdr_count, 1);
	KUNIT_EXPECT_EQ(test, hdr->hdr_cur_offs,
			sizeof(*hdr) + sizeof(*entry) +
				(WORDS + 1) * sizeof(u64));
	KUNIT_EXPECT_EQ(test, entry->ovfl_pmd, PMD_COUNTER);
	for (unsigned int n = PMD_FIRST; n <= PMD_LAST; n++)
		KUNIT_EXPECT_EQ(test, values[n - PMD_FIRST],
				n == PMD_COUNTER ? EVENTS_PER_RUN : n);

	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, PMD_LAST), 0);
	KUNIT_EXPECT_EQ(test, pfm_test_read(test, 0, PMD_LAST - 1),
			PMD_LAST - 1);
}

static void its_overflow_is_reported_by_its_number(struct kunit *test)
{
	struct pfarg_pmd pmd = { .reg_flags = PFM_REGFL_OVFL_NOTIFY,
				 .reg_value = -EVENTS_PER_RUN };
	u64 expected[PFM_PMD_BV] = {};
	struct pfarg_setinfo info = {};
	struct pfarg_ovfl_msg msg;

	set_up(test, &pmd, 0);
	run_once(test);
	pfm_abi_set_bit(PMD_COUNTER, expected);
	KUNIT_ASSERT_TRUE(test, pfm_message_peek(&ctx_of(test)->common.messages,
						 &msg));
	KUNIT_EXPECT_MEMEQ(test, msg.msg_ovfl_pmds, expected, sizeof(expected));
	KUNIT_ASSERT_EQ(test, pfm_fill_set_info_v2(file_of(test), 0, &info), 0);
	KUNIT_EXPECT_MEMEQ(test, info.set_ovfl_pmds, expected,
			   sizeof(expected));
	KUNIT_EXPECT_NE(test, info.set_avail_pmcs[PMC_CONTROL / 64], 0);
}

static void it_decides_what_is_privileged(struct kunit *test)
{
	const struct pfm_set *set = ctx_of(test)->sets[0];

	KUNIT_EXPECT_EQ(test, control(test, CONTROL_SEES_KERNEL), 0);
	KUNIT_EXPECT_TRUE(test, set->privileged);
	file_of(test)->caller.opener_capable = false;
	EXPECT_REFUSED(test, control(test, CONTROL_SEES_KERNEL), -EPERM,
		       "PMC200: seeing the kernel");
	KUNIT_EXPECT_EQ(test, control(test, CONTROL_ENABLE), 0);
	KUNIT_EXPECT_FALSE(test, set->privileged);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(its_counter_and_records_add_up),
	KUNIT_CASE(it_can_cause_a_sample_of_the_whole_stack),
	KUNIT_CASE(its_overflow_is_reported_by_its_number),
	KUNIT_CASE(it_decides_what_is_privileged),
	{}
};

static struct kunit_suite unit_suite = {
	.name = "perfmon_unit",
	.suite_init = add_unit,
	.suite_exit = remove_unit,
	.init = pfm_test_init,
	.exit = pfm_test_exit,
	.test_cases = cases,
};

kunit_test_suite(unit_suite);
