// SPDX-License-Identifier: MIT
/* The calls that read the figures, and what marks leave alone in a program. */
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "../module/support/support.h"
#include "common.h"
#include "kselftest_harness.h"

/* clang-format off */
FIXTURE(figures) {};
/* clang-format on */

FIXTURE_SETUP(figures)
{
	use_events(FOUR_EVENTS);
}

FIXTURE_TEARDOWN(figures)
{
}

#define PASS(name, work)              \
	({                            \
		pfm_mark_begin(name); \
		work;                 \
		pfm_mark_end(name);   \
	})

TEST_F(figures, the_spread_is_that_of_the_passes)
{
	struct pfm_mark_figures f;

	PASS("a", NOPS(200));
	PASS("a", NOPS(100));
	PASS("a", NOPS(600));
	f = figures_of("a", " Instructions ");
	EXPECT_EQ(3, f.calls);
	EXPECT_EQ(900, f.total);
	EXPECT_EQ(100, f.min);
	EXPECT_EQ(600, f.max);
	EXPECT_LT(fabs(f.stddev -
		       sqrt((100 * 100 + 200 * 200 + 300 * 300) / 2)),
		  1e-9);
}

static __attribute__((noinline)) void sleep_for(unsigned int seconds)
{
	PASS("sleep", sleep(seconds));
}

/* The square of such a time needs more than 64 bits. */
TEST_F(figures, time_is_wall_time_in_nanoseconds)
{
	struct pfm_mark_figures f;

	sleep_for(5);
	sleep_for(7);
	sleep_for(9);
	f = figures_of("sleep", NULL);
	EXPECT_LT(fabs(f.total / 21e9 - 1), 0.01);
	EXPECT_LT(fabs(f.min / 5e9 - 1), 0.01);
	EXPECT_LT(fabs(f.max / 9e9 - 1), 0.01);
	EXPECT_LT(fabs(f.stddev / 2e9 - 1), 0.01);
}

#define THREADS 4

static atomic_int tids[THREADS];

static void *work(void *index)
{
	tids[(uintptr_t)index] = gettid();
	for (uintptr_t i = 0; i <= (uintptr_t)index; i++)
		PASS("work", NOPS(200));
	return NULL;
}

TEST_F(figures, a_thread_leaves_its_figures_and_frees_its_counters)
{
	long long before = read_sysfs("task_sessions_count");
	pthread_t threads[THREADS];
	struct pfm_mark_figures f;

	for (uintptr_t i = 0; i < THREADS; i++)
		ASSERT_EQ(0,
			  pthread_create(&threads[i], NULL, work, (void *)i));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	EXPECT_TRUE(passes_are("work", "instructions", 1 + 2 + 3 + 4, 200));
	for (int i = 0; i < THREADS; i++) {
		ASSERT_EQ(0,
			  pfm_mark_read("work", "instructions", tids[i], &f));
		EXPECT_EQ(200 * (i + 1), f.total);
	}
	EXPECT_EQ(before, read_sysfs("task_sessions_count"));
}

static void *work_for_ever(void *unused)
{
	char name[16];

	for (unsigned int n = 0;; n++) {
		snprintf(name, sizeof(name), "%u", n % 3000);
		PASS(name, PASS("work", NOPS(200)));
	}
	return unused;
}

TEST_F(figures, a_running_thread_is_read_at_one_moment)
{
	struct pfm_mark_figures f = { 0 };
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, work_for_ever, NULL));
	while (f.passes < 50000)
		if (!pfm_mark_read("work", "instructions", 0, &f))
			ASSERT_EQ(200 * f.passes, f.total);
	EXPECT_EQ(0, pfm_mark_report());
}

TEST_F(figures, a_reset_forgets_what_has_ended)
{
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, work, NULL));
	pthread_join(thread, NULL);
	PASS("work", NOPS(900));
	PASS("other", NOPS(5));
	pfm_mark_reset("work");
	EXPECT_TRUE(passes_are("work", "instructions", 0, 0));
	EXPECT_TRUE(passes_are("other", "instructions", 1, 5));

	PASS("work", NOPS(30));
	EXPECT_TRUE(passes_are("work", "instructions", 1, 30));
	PASS("open", pfm_mark_reset(NULL));
	EXPECT_TRUE(passes_are("other", "instructions", 0, 0));
	EXPECT_EQ(1, figures_of("open", "instructions").passes);
}

TEST_F(figures, what_is_unknown_is_refused)
{
	struct pfm_mark_figures f;

	EXPECT_STREQ("branches", pfm_mark_event(1));
	EXPECT_EQ(NULL, pfm_mark_event(4));
	EXPECT_EQ(-1, pfm_mark_report());
	EXPECT_STREQ("there has been no mark", pfm_meter_reason());

	PASS("a", NOPS(1));
	EXPECT_EQ(-1, pfm_mark_read("A", NULL, 0, &f));
	EXPECT_EQ(ENOENT, errno);
	EXPECT_STREQ("no thread has used the name \"A\"", pfm_meter_reason());
	EXPECT_EQ(-1, pfm_mark_read("a", NULL, 1, &f));
	EXPECT_EQ(-1, pfm_mark_read("a", "ref-cycles", 0, &f));
	EXPECT_NE(NULL,
		  strstr(pfm_meter_reason(), "name it in PERFMON_EVENTS"));
	EXPECT_EQ(-1, pfm_mark_read(NULL, NULL, 0, &f));
	EXPECT_EQ(EINVAL, errno);
}

static const char *name_with_a_mark(void)
{
	PASS("within", NOPS(1));
	return "outer";
}

TEST_F(figures, a_mark_in_the_name_of_a_mark_is_no_silent_error)
{
	struct pfm_mark_figures f;

	pfm_mark_begin("outer");
	NOPS(200);
	pfm_mark_end(name_with_a_mark());
	f = figures_of("outer", "instructions");
	EXPECT_EQ(1, f.short_passes);
	EXPECT_LT(f.total, 400);
}

TEST_F(figures, the_program_keeps_its_errno_and_its_descriptors)
{
	int lowest = must(dup(0));

	close(lowest);
	feclearexcept(FE_ALL_EXCEPT);
	errno = EDOM;
	PASS("a", NOPS(1));
	PASS("a", NOPS(2));
	EXPECT_EQ(EDOM, errno);
	EXPECT_EQ(0, fetestexcept(FE_ALL_EXCEPT));
	EXPECT_EQ(lowest, dup(0));

	closefrom(lowest);
	pass_of_200("b");
	EXPECT_TRUE(passes_are("b", "instructions", 1, 200));
}

TEST_F(figures, a_child_starts_afresh)
{
	struct pfm_mark_figures f;
	int status;

	PASS("both", NOPS(200));
	pfm_mark_begin("parent");
	if (!must(fork())) {
		bool has_none = pfm_mark_read("both", NULL, 0, &f);

		PASS("both", NOPS(30));
		_exit(!has_none || !passes_are("both", "instructions", 1, 30));
	}
	must(wait(&status));
	pfm_mark_end("parent");
	EXPECT_EQ(0, status);
	EXPECT_TRUE(passes_are("both", "instructions", 1, 200));
	EXPECT_EQ(0, figures_of("parent", "instructions").short_passes);
}

/* AMD's IBS would give an estimate, with the kernel in it. */
TEST(a_precise_event_counts_exactly_or_is_refused)
{
	unsigned int count = 1;
	pfarg_pmr_t pmd;

	EXPECT_EQ(-1, pfm_meter_open("mem-loads", 0, &pmd, &count));
	if (!nr_registers(PFM_ROLE_IBS_OP_CONTROL)) {
		EXPECT_EQ(-1, pfm_meter_open("cycles:p", 0, &pmd, &count));
		return;
	}
	EXPECT_NE(NULL, strstr(pfm_meter_reason(), "exists only on IBS"));
	use_events("cycles:p,r00c1:pp");
	pass_of_200("a");
	EXPECT_TRUE(passes_are("a", "cycles:p", 1, 200));
	EXPECT_TRUE(passes_are("a", "r00c1:pp", 1, 200));
}

TEST(a_context_of_ones_own)
{
	unsigned int count = 1;
	pfarg_pmr_t pmds[2];
	int fd;

	EXPECT_EQ(-1, pfm_meter_open("{" TWO_EVENTS "}:u", 0, pmds, &count));
	EXPECT_EQ(E2BIG, errno);
	EXPECT_EQ(-1, pfm_meter_open("cylces", 0, pmds, &count));
	EXPECT_EQ(ENOENT, errno);
	EXPECT_NE(NULL, strstr(pfm_meter_reason(), "did you mean cycles"));

	count = 2;
	fd = must(pfm_meter_open("{branches,cpu/event=0xc0,name=i/}:u",
				 PFM_FL_SHARE, pmds, &count));
	load_on(fd, gettid());
	run_counted(fd, spin, 1000);
	must(pfm_read(fd, 0, PFM_RW_PMD, pmds, sizeof(pmds)));
	EXPECT_EQ(2, count);
	EXPECT_TRUE(count_is(pmds[0].reg_value,
			     1000 * SPIN_BRANCHES + COUNTED_BRANCHES));
	EXPECT_TRUE(
		count_is(pmds[1].reg_value, 1000 * SPIN_INSNS + COUNTED_INSNS));
}

TEST_HARNESS_MAIN
