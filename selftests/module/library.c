// SPDX-License-Identifier: MIT
/* libperfmon: version 3, both versions on one descriptor, and its own errors. */
#include "support/case.h"

#define TURNS 10000

static int write_one(int fd, int type, unsigned int reg, uint64_t value)
{
	pfarg_pmr_t pmr = { .reg_num = reg, .reg_value = value };

	return pfm_write(fd, 0, type, &pmr, sizeof(pmr));
}

CASE(version_3_counts)
{
	pfarg_pmr_t pmcs[] = {
		{ .reg_num = 0, .reg_value = event_select(EVENT_INSNS) },
		{ .reg_num = 1, .reg_value = event_select(EVENT_BRANCHES) },
	};
	pfarg_pmr_t pmds[] = { { .reg_num = 0 }, { .reg_num = 1 } };
	int fd = must(pfm_create(0, NULL));
	pfarg_set_info_t info = {};

	must(pfm_write(fd, 0, PFM_RW_PMC, pmcs, sizeof(pmcs)));
	must(pfm_write(fd, 0, PFM_RW_PMD, pmds, sizeof(pmds)));
	must(pfm_attach(fd, 0, gettid()));
	must(pfm_set_state(fd, 0, PFM_ST_START));
	spin(TURNS);
	must(pfm_set_state(fd, 0, PFM_ST_STOP));
	spin(TURNS);
	must(pfm_attach(fd, 0, PFM_NO_TARGET));
	EXPECT_EQ(info_of(fd).state, 0);

	must(pfm_read(fd, 0, PFM_RW_PMD, pmds, sizeof(pmds)));
	EXPECT_WITHIN(pmds[0].reg_value, TURNS * SPIN_INSNS, 100);
	EXPECT_WITHIN(pmds[1].reg_value, TURNS * SPIN_BRANCHES, 100);
	must(pfm_getinfo_sets(fd, 0, &info, sizeof(info)));
	EXPECT_EQ(info.set_runs, 1);
	EXPECT_GT(info.set_duration, 0);

	EXPECT_EQ(insns(fd), pmds[0].reg_value);
	EXPECT_EQ(set_info(fd, 0).set_act_duration, info.set_duration);
}

/* The two versions have the attributes at different offsets. */
CASE(version_3_samples)
{
	pfm_dfl_smpl_arg_t arg = { .buf_size = 4096 };
	int fd = must(pfm_create(PFM_FL_SMPL_FMT, NULL, PFM_DFL_SMPL_NAME, &arg,
				 sizeof(arg)));
	const pfm_dfl_smpl_hdr_t *hdr = map_buffer(fd, 4096);
	const struct {
		pfm_dfl_smpl_entry_t entry;
		uint64_t branches;
	} *samples = (const void *)(hdr + 1);
	pfarg_pmd_attr_t attr = {
		.reg_num = PMD_INSNS,
		.reg_flags = PFM_REGFL_RANDOM,
		.reg_short_reset = -PERIOD,
		.reg_random_mask = 0x2,
		.reg_smpl_pmds = { 1 << PMD_BRANCHES },
		.reg_reset_pmds = { 1 << PMD_BRANCHES },
	};

	must(write_one(fd, PFM_RW_PMC, 0, event_select(EVENT_INSNS)));
	must(write_one(fd, PFM_RW_PMC, 1, event_select(EVENT_BRANCHES)));
	must(pfm_write(fd, 0, PFM_RW_PMD_ATTR, &attr, sizeof(attr)));
	/* This leaves the attributes as they are. */
	must(write_one(fd, PFM_RW_PMD, PMD_INSNS, -PERIOD));
	must(pfm_attach(fd, 0, gettid()));
	run_counted(fd, spin, TURNS_FOR(10));

	ASSERT_EQ(hdr->hdr_count, 10);
	EXPECT_WITHIN(samples[9].branches, (PERIOD - SKID_MAX) / SPIN_INSNS,
		      2 * SKID_MAX / SPIN_INSNS);
	must(pfm_read(fd, 0, PFM_RW_PMD_ATTR, &attr, sizeof(attr)));
	EXPECT_TRUE(-attr.reg_last_value == PERIOD ||
		    -attr.reg_last_value == PERIOD + 2);
	EXPECT_EQ(attr.reg_value, insns(fd));
}

CASE(version_3_restarts_and_switches_sets)
{
	pfarg_set_desc_t sets[] = {
		{ .set_id = 0, .set_flags = PFM_SETFL_OVFL_SWITCH },
		{ .set_id = 9 },
	};
	pfarg_pmd_attr_t attr = {
		.reg_flags = PFM_REGFL_OVFL_NOTIFY,
		.reg_value = -PERIOD,
		.reg_long_reset = -PERIOD,
		.reg_ovfl_swcnt = 1,
	};
	pfarg_set_info_t info = { .set_id = 9 };
	int fd = must(pfm_create(0, NULL));

	must(pfm_create_sets(fd, 0, sets, sizeof(sets)));
	must(write_one(fd, PFM_RW_PMC, 0, event_select(EVENT_INSNS)));
	must(pfm_write(fd, 0, PFM_RW_PMD_ATTR, &attr, sizeof(attr)));
	must(pfm_attach(fd, 0, gettid()));
	run_counted(fd, spin, TURNS_FOR(1));
	EXPECT_EQ(next_message(fd).msg_type, PFM_MSG_OVFL);
	EXPECT_EQ(pfm_set_state(fd, 0, PFM_ST_RESTART), 0);
	must(pfm_getinfo_sets(fd, 0, &info, sizeof(info)));
	EXPECT_EQ(info.set_runs, 1);
	EXPECT_EQ(pfm_unload_context(fd), 0);
}

CASE(version_3_refusals)
{
	pfarg_pmd_attr_t attr = { .reg_smpl_pmds[300 / PFM_BPL] =
					  1ull << 300 % PFM_BPL };
	pfarg_set_desc_t set = {};
	pfarg_set_info_t info = {};
	int fd = counting_context(0);
	pfarg_pmr_t pmr = {};

	EXPECT_REFUSED(write_one(fd, PFM_RW_PMC, 300, 0), EINVAL, "PMC300");
	EXPECT_REFUSED(write_one(fd, PFM_RW_PMD, 300, 0), EINVAL, "PMD300");
	EXPECT_REFUSED(pfm_write(fd, 0, PFM_RW_PMD_ATTR, &attr, sizeof(attr)),
		       EINVAL, "PMD300");
	attr.reg_set = 77;
	EXPECT_REFUSED(pfm_read(fd, 0, PFM_RW_PMD_ATTR, &attr, sizeof(attr)),
		       EINVAL, "set 77");

	EXPECT_REFUSED(write_one(fd, 4, 0, 0), EINVAL, "type");
	EXPECT_REFUSED(pfm_write(fd, 0, PFM_RW_PMD, &pmr, 0), EINVAL, "size");
	EXPECT_REFUSED(pfm_read(fd, 0, PFM_RW_PMC, &pmr, sizeof(pmr)), EINVAL,
		       "type");
	EXPECT_REFUSED(pfm_read(fd, 0, PFM_RW_PMD, &pmr, sizeof(pmr) + 1),
		       EINVAL, "size");
	EXPECT_REFUSED(pfm_set_state(fd, 0, 0), EINVAL, "state");
	EXPECT_REFUSED(pfm_create_sets(fd, 0, &set, 1), EINVAL, "size");
	EXPECT_REFUSED(pfm_getinfo_sets(fd, 0, &info, 1), EINVAL, "size");
	EXPECT_REFUSED(pfm_read(fd, 0, PFM_RW_PMD, &pmr, SIZE_MAX - 15), E2BIG,
		       "arg_mem_max");

	EXPECT_REFUSED(pfm_write(fd, 1, PFM_RW_PMD, &pmr, sizeof(pmr)), EINVAL,
		       "flags");
	EXPECT_REFUSED(pfm_read(fd, 1, PFM_RW_PMD, &pmr, sizeof(pmr)), EINVAL,
		       "flags");
	EXPECT_REFUSED(pfm_set_state(fd, 1, PFM_ST_STOP), EINVAL, "flags");
	EXPECT_REFUSED(pfm_attach(fd, 1, gettid()), EINVAL, "flags");
}

CASE(not_a_context)
{
	int null = must(open("/dev/null", O_RDWR));

	EXPECT_REFUSED(pfm_stop(null), EBADF, "not a perfmon context");
	EXPECT_REFUSED(pfm_stop(-1), EBADF, "not a perfmon context");
}

CASE(a_failed_create_leaves_no_descriptor)
{
	int lowest = must(dup(STDERR_FILENO));

	close(lowest);
	EXPECT_REFUSED(pfm_create_context(NULL, NULL, NULL, 0), EFAULT, "NULL");
	EXPECT_REFUSED(pfm_create(0x40, NULL), EINVAL, "flag");
	EXPECT_REFUSED(pfm_create(0, (pfarg_sinfo_t *)8), EFAULT, "sinfo");
	EXPECT_EQ(pfm_create(0, NULL), lowest);
}

static void *fail_differently(void *arg)
{
	pfm_stop(-1);
	return arg;
}

CASE(each_thread_has_its_own_reason)
{
	pthread_t thread;

	EXPECT_REFUSED(pfm_create(0x40, NULL), EINVAL, "flag");
	ASSERT_EQ(pthread_create(&thread, NULL, fail_differently, NULL), 0);
	pthread_join(thread, NULL);
	EXPECT_NE(strstr(pfm_reason(), "flag"), NULL);
}

TEST_HARNESS_MAIN
