// SPDX-License-Identifier: MIT
/*
 * A context that does not share works as if it were alone, however many sharing
 * ones are on its thread and its CPU, and whichever came first.
 */
#include "../module/support/case.h"
#include "../fast/common.h"
#include "support/share.h"

#define CROWD	12
#define SAMPLES 100
#define TURNS	TURNS_FOR(SAMPLES)

/* clang-format off */
FIXTURE_VARIANT(perfmon) {
	bool on_cpu;	  /* The crowd is system-wide. */
	bool crowd_first; /* It is loaded before the context under test. */
};

FIXTURE_VARIANT_ADD(perfmon, thread_crowd_first) { false, true };
FIXTURE_VARIANT_ADD(perfmon, thread_crowd_last) { false, false };
FIXTURE_VARIANT_ADD(perfmon, cpu_crowd_first) { true, true };
FIXTURE_VARIANT_ADD(perfmon, cpu_crowd_last) { true, false };
/* clang-format on */

/* They count the same events and others, sample, and ask for priority. */
static void start_crowd(uint32_t flags, int target)
{
	for (int n = 0; n < CROWD / 4; n++) {
		start_on(counting_context(flags), target);
		start_on(without_branches(ring_context(flags, 4096, 0)),
			 target);
		start_on(rival(flags, 1), target);
		start_on(wide_rival(flags | PFM_FL_PRIORITY), target);
	}
}

/* Loads @fd on @target, and a crowd on thread @tid or on its CPU. */
static void load_in_crowd(const FIXTURE_VARIANT(perfmon) * variant, int fd,
			  int target, pid_t tid)
{
	pin_thread(tid, 0);
	if (!variant->crowd_first)
		load_on(fd, target);
	if (variant->on_cpu)
		start_crowd(SHARING_CPU, nth_cpu(0));
	else
		start_crowd(SHARING, tid);
	if (variant->crowd_first)
		load_on(fd, target);
}

static struct actor *start_in_crowd(const FIXTURE_VARIANT(perfmon) * variant,
				    int fd)
{
	struct actor *target = sleeper(ACTOR_PROCESS);

	load_in_crowd(variant, fd, target->tid, target->tid);
	must(pfm_start(fd, NULL));
	return target;
}

CASE(counts)
{
	int fd = counting_context(0);

	finish(start_in_crowd(variant, fd), TURNS);
	EXPECT_TRUE(counted_all(fd, TURNS));
}

CASE(counts_a_cpu)
{
	int fd = counting_context(PFM_FL_SYSTEM_WIDE);

	load_in_crowd(variant, fd, nth_cpu(0), gettid());
	run_counted(fd, spin, TURNS);
	/* A real machine has other programs to run. */
	EXPECT_WITHIN(insns(fd), TURNS * SPIN_INSNS + COUNTED_INSNS,
		      on_model() ? 0 : UINT32_MAX);
	EXPECT_TRUE(never_waited(fd));
}

CASE(samples)
{
	int fd = buffer_context(0, 1 << 14);
	const pfm_dfl_smpl_hdr_t *hdr = map_buffer(fd, 1 << 14);

	finish(start_in_crowd(variant, fd), TURNS);
	EXPECT_EQ(hdr->hdr_count, SAMPLES);
	EXPECT_COUNT(read_pmd(fd, 0, PMD_BRANCHES), WOKEN_BRANCHES(TURNS));
	EXPECT_EQ(info_of(fd).limits, 0);
}

/* Each of the storm's interrupts counts towards the same limit of the CPU. */
CASE(samples_while_another_is_throttled)
{
	int storm =
		ring_context(variant->on_cpu ? SHARING_CPU : SHARING, 4096, 0);
	int fd = without_branches(buffer_context(0, 1 << 15));
	const pfm_dfl_smpl_hdr_t *hdr = map_buffer(fd, 1 << 15);
	struct actor *target = sleeper(ACTOR_PROCESS);

	pin_thread(target->tid, 0);
	set_period(without_branches(storm), 0, PMD_INSNS, 100, 0);
	start_on(storm, variant->on_cpu ? nth_cpu(0) : target->tid);
	start_on(fd, target->tid);
	finish(target, 3 * TURNS);
	EXPECT_TRUE(info_of(storm).limits & PFM_LIMIT_RATE);
	EXPECT_EQ(info_of(fd).limits, 0);
	EXPECT_EQ(hdr->hdr_count, 3 * SAMPLES + 1);
}

CASE(switches_sets)
{
	int fd = new_context(0);

	for (unsigned int set = 0; set < 2; set++) {
		create_set(fd, set, PFM_SETFL_TIME_SWITCH, PFM_MIN_TIMEOUT);
		count_event(fd, set, set, EVENT_INSNS);
	}
	finish(start_in_crowd(variant, fd), LONG_TURNS / 4);
	EXPECT_COUNT(read_pmd(fd, 0, 0) + read_pmd(fd, 1, 1),
		     WOKEN_INSNS(LONG_TURNS / 4));
	EXPECT_GT(set_info(fd, 1).set_runs, 2);
	EXPECT_FALSE(is_marked(fd));
}

CASE(blocks)
{
	int fd = notifying_context(PFM_FL_NOTIFY_BLOCK), overflows = 0;
	struct actor *target = start_in_crowd(variant, fd);

	release(target, TURNS_FOR(10));
	for (; next_message(fd).msg_type == PFM_MSG_OVFL; overflows++) {
		await_sleep(target->tid);
		must(pfm_restart(fd));
	}
	join(target);
	EXPECT_EQ(overflows, 10);
}

CASE(reads_fast)
{
	int fd = counting_context(0);
	struct pfm_region *region;
	struct pfm_fast *fast;
	uint64_t counts[2];

	load_in_crowd(variant, fd, gettid(), gettid());
	fast = open_fast(fd, both_pmds, 2);
	must(pfm_start(fd, NULL));
	region = pfm_region_open(fast);
	ASSERT_NE(region, NULL);

	pfm_region_begin(region);
	spin(TURNS);
	ASSERT_EQ(pfm_region_end(region, counts), 0);
	EXPECT_COUNT(counts[1], TURNS + CALL_BRANCHES + 1);
	EXPECT_TRUE(counts_200(region));
	EXPECT_TRUE(uses_rdpmc(fast) || rdpmc_forbidden());
}

CASE(still_excludes_its_own_kind)
{
	int first = counting_context(0), second = counting_context(0);
	int cpu = counting_context(PFM_FL_SYSTEM_WIDE);

	load_in_crowd(variant, first, gettid(), gettid());
	EXPECT_REFUSED(pfm_attach(second, 0, gettid()), EEXIST, "");
	EXPECT_REFUSED(pfm_attach(cpu, 0, nth_cpu(0)), EBUSY, "");

	must(pfm_unload_context(first));
	load_on(cpu, nth_cpu(0));
	EXPECT_REFUSED(pfm_attach(second, 0, gettid()), EBUSY, "");
	EXPECT_REFUSED(pfm_attach(counting_context(PFM_FL_SYSTEM_WIDE), 0,
				  nth_cpu(0)),
		       EBUSY, "");
}

TEST_HARNESS_MAIN
