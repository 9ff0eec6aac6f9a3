// SPDX-License-Identifier: MIT
/*
 * The uncore, on two sockets of four CPUs. The model's fixed counter counts the
 * instructions of the whole socket, whose idle CPUs add a few of their own.
 */
#include "../module/support/case.h"
#include "support/units.h"

#define TURNS 1000000
#define RUN   ((uint64_t)TURNS * SPIN_INSNS)
#define NOISE (RUN / 10)

#define CPU	    0
#define SAME_SOCKET 3
#define FAR_SOCKET  4

#define CODE_MATCH 0x35
#define FIXED	   PMC_UNCORE_FIXED

static int clock_context(void)
{
	int fd = new_context(PFM_FL_SYSTEM_WIDE);

	write_pmc(fd, 0, FIXED, UNCORE_FIXED_ON);
	write_pmd(fd, 0, FIXED, 0);
	return fd;
}

CASE(it_follows_its_own_socket)
{
	int near = clock_context(), far = clock_context();

	pin_thread(0, SAME_SOCKET);
	load_on(near, CPU);
	load_on(far, FAR_SOCKET);
	must(pfm_start(far, NULL));
	run_counted(near, spin, TURNS);
	must(pfm_stop(far));
	spin(TURNS);
	EXPECT_WITHIN(read_pmd(near, 0, FIXED), RUN - NOISE / 10, NOISE);
	EXPECT_LT(read_pmd(far, 0, FIXED), NOISE);
	EXPECT_EQ(info_of(near).limits, 0);
}

CASE(all_its_counters_and_the_match)
{
	const uint64_t match = 0x1238;
	int fd = clock_context();
	uint64_t selects[NR_UNCORE];

	for (unsigned int n = 0; n < NR_UNCORE; n++) {
		selects[n] = SELECT_ENABLE | 0x0100 | (CODE_MATCH - 5 * n);
		write_pmc(fd, 0, PMC_UNCORE + n, selects[n]);
		write_pmd(fd, 0, PMC_UNCORE + n, 0);
	}
	write_pmc(fd, 0, PMC_UNCORE_MATCH, match);
	count_event(fd, 0, PMD_INSNS, EVENT_INSNS);
	pin_thread(0, CPU);
	load_on(fd, CPU);
	run_counted(fd, spin, TURNS);

	EXPECT_WITHIN(insns(fd), RUN, CALL_MAX);
	for (unsigned int n = 0; n < NR_UNCORE; n++) {
		uint64_t least =
			RUN / 1024 * synthetic_rate(selects[n], n ? 0 : match);

		EXPECT_WITHIN(read_pmd(fd, 0, PMC_UNCORE + n), least,
			      least / 30);
	}
}

CASE(counts_have_64_bits_and_read_while_running)
{
	const uint64_t start = (3ull << 48) - RUN / 2;
	int fd = clock_context();

	pin_thread(0, CPU);
	write_pmd(fd, 0, FIXED, start);
	load_on(fd, CPU);
	must(pfm_start(fd, NULL));
	for (int runs = 1; runs <= 3; runs++) {
		spin(TURNS);
		EXPECT_WITHIN(read_pmd(fd, 0, FIXED) - start, runs * RUN,
			      NOISE);
	}
	EXPECT_FALSE(has_message(fd));
}

/* Nothing but the interrupt or the module's polling can bring this message. */
CASE(an_overflow_notifies)
{
	int log = open_log(), fd = clock_context();

	pin_thread(0, SAME_SOCKET);
	set_period(fd, 0, FIXED, RUN / 2, PFM_REGFL_OVFL_NOTIFY);
	load_on(fd, CPU);
	must(pfm_start(fd, NULL));
	for (int round = 0; round < 3; round++) {
		spin(TURNS);
		EXPECT_EQ(next_message(fd).msg_ovfl_pmds[0], 1ull << FIXED);
		/* The count goes on past the overflow, until that is seen. */
		EXPECT_EQ(read_pmd(fd, 0, FIXED) < NOISE,
			  !model_option("pmu-uncore-interrupt=off"));
		must(pfm_restart(fd));
	}
	EXPECT_FALSE(log_has(log, "NMI received for unknown"));
}

/* With a lost interrupt, overflows merge, but no event goes missing. */
CASE(samples_and_missed_ones_add_up)
{
	int fd = empty_ring_context(PFM_FL_SYSTEM_WIDE, 0);
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;
	uint64_t count = 0;

	pin_thread(0, FAR_SOCKET + 2);
	write_pmc(fd, 0, FIXED, UNCORE_FIXED_ON);
	set_period(fd, 0, FIXED, RUN / 10, 0);
	load_on(fd, FAR_SOCKET + 2);
	run_counted(fd, spin, TURNS);
	for (; (sample = next_sample(rings)); count++)
		EXPECT_EQ(sample->ovfl_pmd, FIXED);
	EXPECT_EQ(count + info_of(fd).missed, 10);
	if (!model_option("pmu-uncore-interrupt=off"))
		EXPECT_EQ(count, 10);
}

CASE(a_socket_has_one_owner)
{
	int owner = clock_context(), second = clock_context();
	int plain = counting_context(PFM_FL_SYSTEM_WIDE);

	load_on(owner, CPU);
	must(pfm_start(owner, NULL));
	for (int cpu = CPU + 1; cpu <= SAME_SOCKET; cpu++)
		EXPECT_REFUSED(try_load(second, cpu), EBUSY,
			       "uncore of socket 0");
	EXPECT_EQ(try_load(second, FAR_SOCKET), 0);
	load_on(plain, SAME_SOCKET);
	EXPECT_REFUSED(try_pmc(plain, 0, PMC_UNCORE, SELECT_ENABLE), EBUSY,
		       "uncore of socket 0");

	write_pmc(owner, 0, FIXED, 0);
	EXPECT_EQ(try_pmc(plain, 0, PMC_UNCORE, SELECT_ENABLE), 0);
	EXPECT_REFUSED(try_pmc(owner, 0, FIXED, UNCORE_FIXED_ON), EBUSY,
		       "uncore of socket 0");
	close(plain);
	EXPECT_EQ(try_pmc(owner, 0, FIXED, UNCORE_FIXED_ON), 0);
}

CASE(refusals)
{
	pfarg_pmd_t pmd = { .reg_num = PMC_UNCORE };
	int fd = new_context(0);

	EXPECT_REFUSED(try_pmc(fd, 0, PMC_UNCORE, SELECT_ENABLE), EINVAL,
		       "system-wide");
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "system-wide");
	pmd = (pfarg_pmd_t){ .reg_smpl_pmds = { 1ull << FIXED } };
	EXPECT_REFUSED(pfm_write_pmds(fd, &pmd, 1), EINVAL, "system-wide");
	EXPECT_REFUSED(try_pmc(clock_context(), 0, PMC_UNCORE_MATCH,
			       3ull << 61),
		       EINVAL, "match mode");
}

TEST_HARNESS_MAIN
