// SPDX-License-Identifier: MIT
/* Samples in the default format: how many, and what they say. */
#include "support/case.h"

#define SIZE	(64 * 1024)
#define SAMPLES 100
#define EVENTS	((uint64_t)TURNS_FOR(SAMPLES) * SPIN_INSNS)

struct sampler {
	int fd;
	const pfm_dfl_smpl_hdr_t *hdr;
	const pfm_dfl_smpl_entry_t *entries; /* if they record no PMDs */
};

static struct sampler sampler_on(uint32_t flags, int target)
{
	struct sampler s = { .fd = buffer_context(flags, SIZE) };

	s.hdr = map_buffer(s.fd, SIZE);
	s.entries = (const void *)(s.hdr + 1);
	load_on(s.fd, target);
	return s;
}

static uint64_t in_spin(const struct sampler *s, pid_t tid)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < s->hdr->hdr_count; i++)
		count += IN_WORKLOAD(spin, s->entries[i].ip) &&
			 s->entries[i].pid == (uint32_t)tid;
	return count;
}

CASE(one_for_each_period)
{
	uint64_t time = now();
	struct sampler s;

	drop_privilege();
	pin_thread(0, 1);
	s = sampler_on(0, gettid());
	run_counted(s.fd, spin, TURNS_FOR(SAMPLES));

	EXPECT_TRUE(samples_are(s.hdr->hdr_count, EVENTS, PERIOD));
	EXPECT_EQ(in_spin(&s, gettid()), s.hdr->hdr_count);
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++) {
		const pfm_dfl_smpl_entry_t *entry = &s.entries[i];

		ASSERT_EQ(entry->tgid, getpid());
		ASSERT_EQ(entry->cpu, nth_cpu(1));
		ASSERT_EQ(entry->ovfl_pmd, PMD_INSNS);
		ASSERT_EQ(entry->set, 0);
		ASSERT_EQ(entry->last_reset_val, -1ull * PERIOD);
		ASSERT_GT(entry->tstamp, time);
		time = entry->tstamp;
	}
	EXPECT_LT(time, now());
	EXPECT_FALSE(has_message(s.fd));
	EXPECT_EQ(info_of(s.fd).limits, 0);
}

CASE(sampling_loses_no_event)
{
	struct sampler s = sampler_on(0, gettid());

	run_counted(s.fd, spin, TURNS_FOR(SAMPLES));
	EXPECT_COUNT((s.hdr->hdr_count + 1) * PERIOD + insns(s.fd),
		     EVENTS + COUNTED_INSNS);
	EXPECT_COUNT(read_pmd(s.fd, 0, PMD_BRANCHES),
		     TURNS_FOR(SAMPLES) + COUNTED_BRANCHES);
}

CASE(two_counters_overflow_together)
{
	struct sampler s = sampler_on(0, gettid());
	uint64_t each[2] = {};

	write_pmc(s.fd, 0, 1, event_select(EVENT_INSNS));
	set_period(s.fd, 0, 1, PERIOD, 0);
	run_counted(s.fd, spin, TURNS_FOR(SAMPLES));

	EXPECT_EQ(in_spin(&s, gettid()), s.hdr->hdr_count);
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++)
		each[s.entries[i].ovfl_pmd == 1]++;
	EXPECT_TRUE(samples_are(each[0], EVENTS, PERIOD));
	EXPECT_TRUE(samples_are(each[1], EVENTS, PERIOD));
}

CASE(two_counters_drift_past_each_other)
{
	struct sampler s = sampler_on(0, gettid());
	uint64_t period = PERIOD / SPIN_INSNS + 1, each[2] = {};

	set_period(s.fd, 0, PMD_BRANCHES, period, 0);
	run_counted(s.fd, spin, TURNS_FOR(SAMPLES));
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++)
		each[s.entries[i].ovfl_pmd == PMD_BRANCHES]++;
	EXPECT_TRUE(samples_are(each[0], EVENTS, PERIOD));
	EXPECT_TRUE(samples_are(each[1], TURNS_FOR(SAMPLES), period));
}

CASE(each_loop_gets_its_share)
{
	struct sampler s = sampler_on(0, gettid());
	uint64_t twin = 0;

	run_counted(s.fd, spin, TURNS_FOR(10));
	run_counted(s.fd, spin_twin, TURNS_FOR(30));
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++)
		twin += IN_WORKLOAD(spin_twin, s.entries[i].ip);
	EXPECT_TRUE(samples_are(in_spin(&s, gettid()), 10 * PERIOD, PERIOD));
	EXPECT_TRUE(samples_are(twin, 30 * PERIOD, PERIOD));
}

CASE(another_thread)
{
	struct actor *target = sleeper(ACTOR_THREAD);
	struct sampler s = sampler_on(0, target->tid);

	must(pfm_start(s.fd, NULL));
	finish(target, TURNS_FOR(SAMPLES));
	EXPECT_EQ(next_message(s.fd).msg_type, PFM_MSG_END);
	EXPECT_TRUE(samples_are(in_spin(&s, target->tid), EVENTS, PERIOD));
	EXPECT_EQ(s.entries[0].tgid, getpid());
}

CASE(a_whole_cpu)
{
	struct actor *target;
	struct sampler s;

	pin_thread(0, 1);
	target = sleeper(ACTOR_PROCESS);
	s = sampler_on(PFM_FL_SYSTEM_WIDE, nth_cpu(1));
	must(pfm_start(s.fd, NULL));
	finish(target, TURNS_FOR(30));
	spin(TURNS_FOR(10));
	must(pfm_stop(s.fd));
	EXPECT_TRUE(samples_are(in_spin(&s, target->tid), 30 * PERIOD, PERIOD));
	EXPECT_TRUE(samples_are(in_spin(&s, gettid()), 10 * PERIOD, PERIOD));
}

CASE(recorded_and_reset_pmds)
{
	struct sampler s = sampler_on(0, gettid());
	const struct {
		pfm_dfl_smpl_entry_t entry;
		uint64_t insns, branches;
	} *samples = (const void *)s.entries;
	pfarg_pmd_t pmds[] = {
		{ .reg_num = PMD_INSNS,
		  .reg_value = -PERIOD,
		  .reg_short_reset = -2 * PERIOD,
		  .reg_long_reset = -9 * PERIOD,
		  .reg_smpl_pmds = { 1 << PMD_INSNS | 1 << PMD_BRANCHES },
		  .reg_reset_pmds = { 1 << PMD_BRANCHES } },
		{ .reg_num = PMD_BRANCHES, .reg_short_reset = 1ull << 40 },
	};

	must(pfm_write_pmds(s.fd, pmds, 2));
	run_counted(s.fd, spin, TURNS_FOR(9));

	ASSERT_EQ(s.hdr->hdr_count, 5);
	EXPECT_EQ(s.hdr->hdr_cur_offs, sizeof(*s.hdr) + 5 * sizeof(*samples));
	for (int i = 0; i < 5; i++) {
		uint64_t period = i ? 2 * PERIOD : PERIOD;

		EXPECT_EQ(samples[i].entry.last_reset_val, -period);
		EXPECT_WITHIN(samples[i].insns, 0, SKID_MAX);
		EXPECT_WITHIN(samples[i].branches - (i ? 1ull << 40 : 0),
			      (period - SKID_MAX) / SPIN_INSNS,
			      2 * SKID_MAX / SPIN_INSNS);
	}
}

CASE(random_periods)
{
	struct sampler s = sampler_on(0, gettid());
	pfarg_pmd_t pmd = {
		.reg_flags = PFM_REGFL_RANDOM,
		.reg_value = -PERIOD,
		.reg_short_reset = -PERIOD,
		.reg_random_mask = 0xff0,
	};
	uint64_t any = 0, all = UINT64_MAX, sum = 0;

	must(pfm_write_pmds(s.fd, &pmd, 1));
	run_counted(s.fd, spin, TURNS_FOR(SAMPLES));
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++) {
		uint64_t period = -s.entries[i].last_reset_val;

		any |= period - PERIOD;
		all &= i ? period - PERIOD : all;
		sum += period;
	}
	EXPECT_EQ(any, 0xff0);
	EXPECT_EQ(all, 0);

	pmd = pmd_of(s.fd, 0, PMD_INSNS);
	EXPECT_COUNT(sum + pmd.reg_value - pmd.reg_last_reset_val,
		     EVENTS + COUNTED_INSNS);
}

static uint64_t in_kernel(const struct sampler *s)
{
	uint64_t count = 0;

	for (uint64_t i = 0; i < s->hdr->hdr_count; i++)
		count += is_kernel_address(s->entries[i].ip);
	return count;
}

/* Many of these interrupts arrive after the system call has begun. */
CASE(no_kernel_address_from_user_mode)
{
	uint64_t in_loop = 0;
	struct sampler s;

	drop_privilege();
	s = sampler_on(0, gettid());
	set_period(s.fd, 0, PMD_INSNS, 131, 0);
	run_counted(s.fd, syscalls, 5000);
	EXPECT_GT(s.hdr->hdr_count, 100);
	EXPECT_EQ(in_kernel(&s), 0);
	for (uint64_t i = 0; i < s.hdr->hdr_count; i++)
		in_loop += IN_WORKLOAD(syscalls, s.entries[i].ip);
	EXPECT_GE(in_loop + 2, s.hdr->hdr_count);
}

CASE(kernel_addresses_with_the_capability)
{
	struct sampler s = sampler_on(0, gettid());

	write_pmc(s.fd, 0, PMD_INSNS,
		  event_select(EVENT_INSNS) | SELECT_KERNEL);
	run_counted(s.fd, syscalls, 20000);
	EXPECT_GT(s.hdr->hdr_count, 10);
	EXPECT_GT(in_kernel(&s), s.hdr->hdr_count / 2);
}

TEST_HARNESS_MAIN
