// SPDX-License-Identifier: MIT
/* The fast read gives true counts, whatever happens to the counters. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "common.h"
#include "kselftest_harness.h"

#define TURNS 100

FIXTURE(self)
{
	int fd;
	struct pfm_fast *fast;
};

FIXTURE_SETUP(self)
{
	self->fd = self_context();
	self->fast = open_fast(self->fd, both_pmds, 2);
	ASSERT_EQ(!rdpmc_forbidden(), uses_rdpmc(self->fast));
	must(pfm_start(self->fd, NULL));
}

FIXTURE_TEARDOWN(self)
{
	pfm_fast_close(self->fast);
	close(self->fd);
}

/* Whether each of @reads reads has advanced by the work since the last. */
static bool follows(const struct pfm_fast *fast, workload_t *work,
		    unsigned long turns, uint64_t insns, int reads)
{
	uint64_t last[2], now[2];

	must(pfm_fast_read(fast, last, 2));
	while (reads--) {
		work(turns);
		must(pfm_fast_read(fast, now, 2));
		if (!within_a_read(now[0] - last[0], turns * insns) ||
		    !within_a_read(now[1] - last[1], turns))
			return false;
		memcpy(last, now, sizeof(last));
	}
	return true;
}

static bool follows_spin(const struct pfm_fast *fast, int reads)
{
	return follows(fast, spin, TURNS, SPIN_INSNS, reads);
}

/* Whether a fast read lies between two system calls' reads. */
static bool agrees(int fd, const struct pfm_fast *fast)
{
	uint64_t before = read_pmd(fd, 0, PMD_INSNS), count;

	must(pfm_fast_read(fast, &count, 1));
	return before < count && count < read_pmd(fd, 0, PMD_INSNS);
}

TEST_F(self, counts_a_loop)
{
	EXPECT_TRUE(follows(self->fast, spin, 100000, SPIN_INSNS, 3));
	EXPECT_TRUE(agrees(self->fd, self->fast));
}

TEST_F(self, makes_no_system_call)
{
	uint64_t counts[2];
	int failures = 0;

	if (rdpmc_forbidden())
		SKIP(return, "RDPMC is forbidden");
	/* The mapping keeps the context, and any ioctl now fails. */
	must(dup2(must(open("/dev/null", O_RDONLY)), self->fd));
	for (int i = 0; i < 1000; i++)
		failures -= pfm_fast_read(self->fast, counts, 2);
	/* A read that is preempted twice over does take the ioctl. */
	EXPECT_LE(failures, 2);
	EXPECT_GT(counts[0], 1000u);
}

TEST_F(self, stopped_is_exact)
{
	uint64_t counts[2];

	must(pfm_stop(self->fd));
	write_pmd(self->fd, 0, PMD_INSNS, 0);
	write_pmd(self->fd, 0, PMD_BRANCHES, 0);
	run_counted(self->fd, spin, TURNS);
	switch_away();
	must(pfm_fast_read(self->fast, counts, 2));
	EXPECT_TRUE(count_is(counts[0], TURNS * SPIN_INSNS + COUNTED_INSNS));
	EXPECT_TRUE(count_is(counts[1], TURNS + COUNTED_BRANCHES));
	EXPECT_EQ(!rdpmc_forbidden(), uses_rdpmc(self->fast));
}

TEST_F(self, unloaded_keeps_its_counts)
{
	uint64_t count;

	spin(TURNS);
	must(pfm_unload_context(self->fd));
	EXPECT_FALSE(uses_rdpmc(self->fast));
	must(pfm_fast_read(self->fast, &count, 1));
	EXPECT_EQ(read_pmd(self->fd, 0, PMD_INSNS), count);
	EXPECT_GE(count, (uint64_t)TURNS * SPIN_INSNS);
}

TEST_F(self, a_second_handle_leaves_the_first_right)
{
	struct pfm_fast *second = open_fast(self->fd, both_pmds, 2);

	EXPECT_TRUE(follows_spin(self->fast, 10));
	pfm_fast_close(self->fast);
	self->fast = second;
	switch_away();
	EXPECT_EQ(!rdpmc_forbidden(), uses_rdpmc(second));
	EXPECT_TRUE(follows_spin(second, 10));
}

TEST_F(self, counting_goes_on_after_the_close)
{
	uint64_t before = read_pmd(self->fd, 0, PMD_INSNS);

	pfm_fast_close(self->fast);
	self->fast = NULL;
	switch_away();
	spin(TURNS);
	EXPECT_GT(read_pmd(self->fd, 0, PMD_INSNS),
		  before + TURNS * SPIN_INSNS);
}

TEST_F_TIMEOUT(self, across_switches, TIME_LIMIT)
{
	struct rusage usage;

	start_neighbour();
	do {
		ASSERT_TRUE(follows(self->fast, spin, 1, SPIN_INSNS, 10000));
		must(getrusage(RUSAGE_THREAD, &usage));
	} while (usage.ru_nivcsw < 200);
	EXPECT_TRUE(agrees(self->fd, self->fast));
}

TEST_F(self, across_migrations)
{
	if (nr_cpus() < 2)
		SKIP(return, "there is one CPU");
	for (int i = 0; i < 20; i++) {
		pin_thread(0, i);
		ASSERT_TRUE(agrees(self->fd, self->fast));
		ASSERT_TRUE(follows_spin(self->fast, 2));
	}
	EXPECT_EQ(!rdpmc_forbidden(), uses_rdpmc(self->fast));
}

TEST_F(self, carries_into_high_bits)
{
	static const int bits[] = { 31, 32, 40, 47, 48, 63 };
	const uint64_t approach = 50 * TURNS * SPIN_INSNS;

	for (size_t i = 0; i < ARRAY_SIZE(bits); i++) {
		write_pmd(self->fd, 0, PMD_INSNS, (1ull << bits[i]) - approach);
		ASSERT_TRUE(follows_spin(self->fast, 100));
		ASSERT_TRUE(agrees(self->fd, self->fast));
		ASSERT_GT(read_pmd(self->fd, 0, PMD_INSNS), 1ull << bits[i]);
	}
}

/* A counter that takes only 31 bits wraps at least this often. */
TEST_F_TIMEOUT(self, across_a_hardware_wrap, TIME_LIMIT)
{
	const unsigned long turns = 1000;

	EXPECT_TRUE(follows(self->fast, sprint, turns, SPRINT_INSNS,
			    (1ull << 31) / (turns * SPRINT_INSNS) + 10));
	EXPECT_TRUE(agrees(self->fd, self->fast));
}

/* One counter samples, and another shows where in its period it must be. */
TEST(across_overflow_resets)
{
	const int64_t period = 10007;
	pfm_dfl_smpl_arg_t arg = { .buf_size = 1 << 16 };
	pfarg_pmd_t sampler = { .reg_num = 0,
				.reg_value = -period,
				.reg_short_reset = -period };
	int fd = must(pfm_create(PFM_FL_SMPL_FMT, NULL, PFM_DFL_SMPL_NAME, &arg,
				 sizeof(arg)));
	struct pfm_fast *fast;
	uint64_t counts[2];

	count_event(fd, 0, 0, EVENT_INSNS);
	count_event(fd, 0, 1, EVENT_INSNS);
	must(pfm_write_pmds(fd, &sampler, 1));
	load_on(fd, gettid());
	fast = open_fast(fd, both_pmds, 2);
	must(pfm_start(fd, NULL));
	do {
		int64_t left;

		must(pfm_fast_read(fast, counts, 2));
		left = (int64_t)counts[0];
		ASSERT_GE(left, -period);
		ASSERT_LT(left, READ_INSNS);
		/* The second counter is read a little after the first. */
		ASSERT_TRUE(count_within((counts[1] - left) % period, 0, 100));
	} while (counts[1] < 500 * (uint64_t)period);
}

TEST(masked_by_an_overflow)
{
	pfarg_pmd_t pmd = { .reg_num = PMD_INSNS,
			    .reg_flags = PFM_REGFL_OVFL_NOTIFY,
			    .reg_value = -10000,
			    .reg_long_reset = 1ull << 40 };
	int fd = self_context();
	struct pfm_fast *fast = open_fast(fd, both_pmds, 2);
	uint64_t counts[2];

	must(pfm_write_pmds(fd, &pmd, 1));
	must(pfm_start(fd, NULL));
	spin(10000);
	must(pfm_fast_read(fast, counts, 2));
	EXPECT_EQ(read_pmd(fd, 0, PMD_INSNS), counts[0]);
	EXPECT_EQ(read_pmd(fd, 0, PMD_BRANCHES), counts[1]);

	must(pfm_restart(fd));
	must(pfm_fast_read(fast, counts, 1));
	EXPECT_TRUE(count_within(counts[0], 1ull << 40, READ_INSNS));
	EXPECT_TRUE(follows_spin(fast, 10));
}

/* Two sets take turns on one counter, so their sum misses nothing. */
TEST(across_set_switches)
{
	pfarg_setdesc_t sets[2] = {};
	pfarg_pmr_t pmds[2] = {};
	int fd = new_context(0), switches = 0;
	uint64_t last[2], now[2];
	struct pfm_fast *fast;

	for (int set = 0; set < 2; set++) {
		sets[set].set_id = pmds[set].reg_set = set;
		sets[set].set_flags = PFM_SETFL_TIME_SWITCH;
		sets[set].set_timeout = PFM_MIN_TIMEOUT;
		must(pfm_create_evtsets(fd, &sets[set], 1));
		count_event(fd, set, 0, EVENT_INSNS);
	}
	load_on(fd, gettid());
	fast = open_fast(fd, pmds, 2);
	must(pfm_start(fd, NULL));

	must(pfm_fast_read(fast, last, 2));
	for (int active = 0; switches < 50; memcpy(last, now, sizeof(last))) {
		spin(1);
		must(pfm_fast_read(fast, now, 2));
		ASSERT_TRUE(now[0] >= last[0] && now[1] >= last[1]);
		ASSERT_TRUE(within_a_read(now[0] - last[0] + now[1] - last[1],
					  SPIN_INSNS));
		if (now[active] == last[active]) {
			active = !active;
			switches++;
		}
	}
	must(pfm_stop(fd));
	must(pfm_fast_read(fast, now, 2));
	EXPECT_EQ(read_pmd(fd, 0, 0), now[0]);
	EXPECT_EQ(read_pmd(fd, 1, 0), now[1]);
}

TEST(every_counter)
{
	const struct test_pmu *pmu = this_pmu();
	unsigned int count = pmu->nr_general + pmu->nr_fixed;
	pfarg_pmr_t pmds[PFM_FAST_MAX] = {};
	uint64_t counts[PFM_FAST_MAX];
	int fd = use_every_counter();
	struct pfm_fast *fast;

	/* A full page: each counter comes several times. */
	for (unsigned int i = 0; i < PFM_FAST_MAX; i++) {
		unsigned int n = i % count;

		pmds[i].reg_num = n < pmu->nr_general ?
					  n :
					  PMD_FIXED(n - pmu->nr_general);
		write_pmd(fd, 0, pmds[i].reg_num, (n + 1ull) << 50);
	}
	fast = open_fast(fd, pmds, PFM_FAST_MAX);
	spin(100000);
	must(pfm_fast_read(fast, counts, PFM_FAST_MAX));
	for (unsigned int i = 0; i < PFM_FAST_MAX; i++) {
		EXPECT_GT(counts[i], ((i % count + 1ull) << 50) + 10000);
		EXPECT_LT(counts[i], read_pmd(fd, 0, pmds[i].reg_num));
	}
}

static bool refused(const void *handle, int error)
{
	return !handle && errno == error && *pfm_reason();
}

TEST(refusals)
{
	const pfarg_pmr_t unused = { .reg_num = 100 },
			  no_set = { .reg_set = 7 };
	int fd = counting_context(0);
	uint64_t counts[PFM_FAST_MAX + 1];
	struct pfm_fast *fast;

	EXPECT_TRUE(refused(pfm_fast_open(fd, both_pmds, 2), EINVAL));
	load_on(fd, gettid());
	EXPECT_TRUE(refused(pfm_fast_open(fd, both_pmds, 0), EINVAL));
	EXPECT_TRUE(refused(pfm_fast_open(fd, both_pmds, 65), E2BIG));
	EXPECT_TRUE(refused(pfm_fast_open(fd, NULL, 1), EFAULT));
	EXPECT_TRUE(refused(pfm_fast_open(fd, &unused, 1), EINVAL));
	EXPECT_TRUE(refused(pfm_fast_open(fd, &no_set, 1), EINVAL));
	EXPECT_TRUE(refused(pfm_fast_open(-1, both_pmds, 2), EBADF));

	fast = open_fast(fd, both_pmds, 1);
	EXPECT_EQ(0, pfm_fast_read(fast, counts, 0));
	EXPECT_EQ(-1, pfm_fast_read(fast, counts, 2));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, pfm_fast_read(fast, counts, PFM_FAST_MAX + 1));
	EXPECT_EQ(-1, mprotect(&fast->page, sizeof(fast->page), PROT_WRITE));
}

TEST_HARNESS_MAIN
