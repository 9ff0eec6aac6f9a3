// SPDX-License-Identifier: MIT
/* Each of Intel's units has one owner on a CPU at a time. */
#include <x86intrin.h>

#include "../../module/support/case.h"
#include "../../units/support/units.h"
#include "../support/share.h"

#define EVENTS	1009
#define SAMPLES 50
#define TURNS	(SAMPLES * EVENTS + EVENTS / 2)

static int precise_context(unsigned int reg)
{
	int fd = empty_ring_context(SHARING, 0);

	sample_precisely(fd, reg, CONDITIONALS, EVENTS);
	return fd;
}

static int precise_samples(int fd, unsigned int reg)
{
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;
	int count = 0;

	while ((sample = next_sample(rings)))
		count += sample->flags == precise_flags() &&
			 sample->ovfl_pmd == reg &&
			 IN_WORKLOAD(spin, sample->ip);
	return count;
}

/* One of them counts the very event that is sampled. */
CASE(pebs_beside_counting)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int counting = start_on(counting_context(SHARING), target->tid);
	int fd = precise_context(PMD_BRANCHES), same = new_context(SHARING);

	select_core_event(same, 2, CONDITIONALS);
	write_pmd(same, 0, 2, 0);
	start_on(same, target->tid);
	start_on(fd, target->tid);
	finish(target, TURNS);
	EXPECT_EQ(precise_samples(fd, PMD_BRANCHES), SAMPLES);
	EXPECT_TRUE(counted_all(counting, TURNS));
	/* The workload tests its argument once. */
	EXPECT_COUNT(read_pmd(same, 0, 2), TURNS + 1);
}

CASE(a_precise_event_stays_on_its_counter)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fd = precise_context(0);

	start_on(rival(0, 1), target->tid);
	start_on(fd, target->tid);
	finish(target, TURNS);
	EXPECT_EQ(timed(fd, 0, 0).reg_running, 0);
	EXPECT_TRUE(has_waited(fd));
}

CASE(two_users_of_pebs_take_turns)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	int fds[2];

	for (unsigned int i = 0; i < 2; i++) {
		fds[i] = precise_context(i);
		count_event(fds[i], 0, 2, EVENT_BRANCHES);
		start_on(fds[i], target->tid);
	}
	finish(target, 16 * TURNS);
	for (unsigned int i = 0; i < 2; i++) {
		uint64_t events = read_pmd(fds[i], 0, 2);

		EXPECT_TRUE(is_near(events, 8 * TURNS, 30));
		/* One that falls due just at a turn comes without its record. */
		EXPECT_TRUE(is_near(precise_samples(fds[i], i),
				    (double)events / EVENTS, 1));
		EXPECT_TRUE(is_marked(fds[i]));
	}
}

/* It records the user-mode branches of one @kind. */
static int lbr_context(uint32_t flags, enum branch_kind kind)
{
	int fd = empty_ring_context(flags, 0);
	uint64_t filter = PFM_LBR_NO_KERNEL;

	for (enum branch_kind other = 0; other < NR_BRANCH_KINDS; other++)
		filter |= other == kind ? 0 : LBR_WITHOUT(other);
	write_pmc(fd, 0, PMC_LBR, filter);
	count_event(fd, 0, 0, EVENT_INSNS);
	sample_with_lbr(fd, 4 * PERIOD);
	return fd;
}

/* Counts the branches of chain() that are of @kind, and those that are not. */
static void sort_branches(const struct lbr *lbr, enum branch_kind kind,
			  int *own, int *others)
{
	for (unsigned int i = 0; i < LBR_DEPTH; i++) {
		uint64_t from = lbr->pairs[i].from & ~PFM_LBR_FROM_MISPREDICTED;

		if (from == chain_branches[kind].from)
			++*own;
		else if (IN_WORKLOAD(chain, from))
			++*others;
	}
}

CASE(two_users_of_the_lbr_take_turns_with_their_own_branches)
{
	const enum branch_kind kinds[] = { BRANCH_CONDITIONAL, BRANCH_JUMP };
	int fds[2];

	for (int i = 0; i < 2; i++)
		fds[i] = start_on(lbr_context(SHARING, kinds[i]), gettid());
	chain(LONG_TURNS / 6);
	for (int i = 0; i < 2; i++)
		must(pfm_stop(fds[i]));

	for (int i = 0; i < 2; i++) {
		struct pfm_ring_smpl_hdr *rings = map_rings(fds[i]);
		const struct pfm_ring_sample *sample;
		struct lbr lbr = read_lbr(fds[i], 0, 0);
		int own = 0, others = 0;

		sort_branches(&lbr, kinds[i], &own, &others);
		while ((sample = next_sample(rings))) {
			lbr = lbr_from_sample(pmds_of(sample));
			sort_branches(&lbr, kinds[i], &own, &others);
		}
		EXPECT_GT(own, 10 * (int)LBR_DEPTH);
		EXPECT_EQ(others, 0);
		EXPECT_TRUE(is_near(share_of(fds[i]), 0.5, 30));
	}
}

CASE(a_context_without_the_lbr_sees_none_of_it)
{
	int fd = empty_ring_context(SHARING, 0), samples = 0;
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;
	const struct lbr empty = {};
	struct lbr lbr;

	start_on(lbr_context(0, BRANCH_CONDITIONAL), gettid());
	count_event(fd, 0, 0, EVENT_INSNS);
	sample_with_lbr(fd, PERIOD);
	start_on(fd, gettid());
	spin(TURNS_FOR(10));
	lbr = read_lbr(fd, 0, 0);
	EXPECT_EQ(memcmp(&lbr, &empty, sizeof(lbr)), 0);
	must(pfm_stop(fd));
	for (; (sample = next_sample(rings)); samples++) {
		lbr = lbr_from_sample(pmds_of(sample));
		EXPECT_EQ(memcmp(&lbr, &empty, sizeof(lbr)), 0);
	}
	EXPECT_GE(samples, 10);
}

/* The selects are the same, but the offcore register makes the event. */
CASE(offcore_events_are_told_apart)
{
	const uint64_t values[] = { ONE_RESPONSE, OTHER_RESPONSE };
	const unsigned long turns = 4 * LONG_TURNS;
	struct actor *target = sleeper(ACTOR_THREAD);
	int fds[2];

	for (int i = 0; i < 2; i++)
		fds[i] = start_on(offcore_context(SHARING, values[i]),
				  target->tid);
	finish(target, turns);
	for (int i = 0; i < 2; i++) {
		uint64_t rate = synthetic_rate(OFFCORE_EVENT, values[i]);

		EXPECT_TRUE(has_waited(fds[i]));
		EXPECT_TRUE(is_near(estimate(fds[i], 0, 0),
				    WOKEN_INSNS(turns) * rate / 1024.0, 5));
	}
}

/*
 * The uncore's clock counts the instructions of all the socket's CPUs, as the
 * time stamp does. So it shows any moment for which the module stopped it.
 */
CASE(the_uncore_runs_on_while_sharing_threads_switch)
{
	pin_thread(0, 0);
	for (int sharing = 0; sharing < 2; sharing++) {
		int fd = new_context(PFM_FL_SYSTEM_WIDE | sharing * SHARING);
		int first = wide_rival(SHARING | PFM_FL_INHERIT_PROCESSES);
		int second = wide_rival(SHARING | PFM_FL_INHERIT_PROCESSES);
		uint64_t start, count;
		pid_t child;

		start_on(count_uncore_clock(fd), nth_cpu(0));
		start_on(first, gettid());
		start_on(second, gettid());
		child = must(fork());
		while (!child)
			sched_yield();

		count = read_pmd(fd, 0, PMD_UNCORE_FIXED);
		start = __rdtsc();
		for (int n = 0; n < 2000; n++)
			sched_yield();
		count = read_pmd(fd, 0, PMD_UNCORE_FIXED) - count;
		EXPECT_TRUE(is_near(count, __rdtsc() - start, 1));
		EXPECT_EQ(info_of(fd).limits, 0);
		EXPECT_TRUE(has_waited(first));
		kill_and_reap(child);
		close(fd);
		close(first);
		close(second);
	}
}

TEST_HARNESS_MAIN
