// SPDX-License-Identifier: MIT
/*
 * IBS samples the kernel too, and an ordinary user must neither see that nor
 * harm it. An NMI that nobody claims fails the whole run.
 */
#include "../module/support/case.h"
#include "../module/support/machine.h"
#include "support/ibs.h"

#define EVENTS 5003
#define CALLS  50000

/* Documentation/sampling.md gives these limits. */
#define RATE	     100000
#define BURST	     10000
#define KERNEL_BURST 500
#define PAUSE	     (5 * MS)

struct findings {
	int samples, user, kernel, physical, stale;
};

static void inspect(const struct pfm_ring_sample *sample,
		    struct findings *found)
{
	const uint64_t *words = pmds_of(sample);
	const uint64_t *frames = call_chain_of(sample);
	bool is_op = sample->ovfl_pmd == PMD_OP;
	bool kernel = is_kernel_address(sample->ip) ||
		      is_kernel_address(sample->data_addr) ||
		      sample->flags & PFM_SAMPLE_KERNEL ||
		      sample->nr_kernel_frames;

	for (int i = 0; i < sample->nr_user_frames; i++)
		kernel |= is_kernel_address(frames[i]);
	kernel |= is_kernel_address(words[is_op ? OP_RIP : FETCH_LINEAR]);
	if (is_op)
		kernel |= is_kernel_address(words[OP_LINEAR]);
	if (is_op && sample->nr_pmds > OP_TARGET)
		kernel |= is_kernel_address(words[OP_TARGET]);

	found->samples++;
	found->kernel += kernel;
	found->user += IN_WORKLOAD(syscalls, sample->ip);
	found->physical += !!words[is_op ? OP_PHYSICAL : FETCH_PHYSICAL];
	/* Only the loop's return accesses memory. Other data is an earlier sample's. */
	if (is_op && IN_WORKLOAD(syscalls, sample->ip) && sizeof(long) == 8 &&
	    sample->ip != (uintptr_t)syscalls_end - 1)
		found->stale += words[OP_DATA2] || words[OP_DATA3] ||
				words[OP_LINEAR] || words[OP_PHYSICAL];
}

static struct findings sample_system_calls(uint64_t bits)
{
	int fd = empty_ring_context(0, PFM_RING_CALLCHAIN);
	struct pfm_ring_smpl_hdr *rings = map_rings(fd);
	const struct pfm_ring_sample *sample;
	struct findings found = {};

	sample_ops(fd, bits, EVENTS);
	sample_fetches(fd, bits, EVENTS);
	load_on(fd, gettid());
	for (int run = 0; run < 1000 && found.samples < 50; run++) {
		run_counted(fd, syscalls, CALLS / 20);
		while ((sample = next_sample(rings)))
			inspect(sample, &found);
	}
	printf("# %d samples: %d in the loop, %d show the kernel, %d physical\n",
	       found.samples, found.user, found.kernel, found.physical);
	must(pfm_unload_context(fd));
	return found;
}

CASE(an_ordinary_user_sees_no_kernel_or_physical_address)
{
	struct findings found;

	drop_privilege();
	found = sample_system_calls(0);
	EXPECT_GE(found.user, 40);
	EXPECT_EQ(found.kernel, 0);
	EXPECT_EQ(found.physical, 0);
	EXPECT_EQ(found.stale, 0);
}

CASE(root_sees_what_it_asks_for)
{
	struct findings found = sample_system_calls(PFM_IBS_KERNEL);

	EXPECT_GT(found.kernel, found.samples / 2);
	EXPECT_EQ(found.physical, 0);
	found = sample_system_calls(PFM_IBS_KERNEL | PFM_IBS_NO_USER |
				    PFM_IBS_PHYSICAL);
	EXPECT_EQ(found.kernel, found.samples);
	EXPECT_EQ(found.user, 0);
	EXPECT_GT(found.physical, 0);
}

CASE(those_need_the_capability)
{
	const unsigned int pmcs[] = { PMC_FETCH, PMC_OP };
	int fd;

	drop_privilege();
	fd = new_context(0);
	for (size_t i = 0; i < ARRAY_SIZE(pmcs); i++) {
		EXPECT_REFUSED(try_pmc(fd, 0, pmcs[i], PFM_IBS_KERNEL), EPERM,
			       "kernel mode");
		EXPECT_REFUSED(try_pmc(fd, 0, pmcs[i], PFM_IBS_PHYSICAL), EPERM,
			       "physical");
	}
}

/* Neither workload has a store in user mode, so every sample is dropped. */
CASE(dropped_samples_count_towards_the_rate_limit)
{
	workload_t *const workloads[] = { syscalls, spin };
	const unsigned long turns[] = { CALLS, 100 * CALLS };

	pin_thread(0, 0);
	drop_privilege();
	for (int i = 0; i < 2; i++) {
		int fd = empty_ring_context(0, 0);
		long long nmis = nmis_so_far();
		uint64_t start = now();

		sample_ops(fd, PFM_IBS_OP_STORES | PFM_IBS_PERIOD(2000), 0);
		load_on(fd, gettid());
		run_counted(fd, workloads[i], turns[i]);
		nmis = nmis_so_far() - nmis;
		printf("# %lld NMIs in %d ms\n", nmis,
		       (int)((now() - start) / MS));
		EXPECT_LE(nmis,
			  BURST + 2 * (now() - start) * RATE / (1000 * MS));
		EXPECT_TRUE(info_of(fd).limits & PFM_LIMIT_RATE);
		EXPECT_LE(count_samples(map_rings(fd)), 1);
		must(pfm_unload_context(fd));
	}
}

/*
 * After the first sample, the period is shorter than the end of the handler. Each
 * NMI then seems to interrupt user mode, but nothing runs in between.
 */
CASE(the_shortest_period_cannot_hang_the_kernel)
{
	pfarg_pmr_t first = { .reg_num = PMD_OP, .reg_value = -EVENTS };
	long long nmis = nmis_so_far();
	uint64_t start = now();
	int fd, samples;

	pin_thread(0, 0);
	drop_privilege();
	fd = empty_ring_context(0, 0);
	sample_bare_ops(fd, 0, 1);
	must(pfm_write(fd, 0, PFM_RW_PMD, &first, sizeof(first)));
	load_on(fd, gettid());
	run_counted(fd, spin, 2 * EVENTS / SPIN_INSNS);
	nmis = nmis_so_far() - nmis;
	samples = count_samples(map_rings(fd));
	printf("# %lld NMIs for %d samples\n", nmis, samples);
	EXPECT_GT(samples, 0);
	EXPECT_LE(nmis,
		  20 * samples + KERNEL_BURST * (1 + (now() - start) / PAUSE));
	EXPECT_TRUE(info_of(fd).limits & PFM_LIMIT_PERIOD);
	EXPECT_GT(info_of(fd).missed, 0);
}

/*
 * Ever shorter periods end just after the stop, then between its read and its
 * write, and then before it. The module expects an NMI for at most 0.1 s.
 */
CASE(no_nmi_goes_astray_at_a_stop)
{
	int log = open_log();

	pin_thread(0, 0);
	for (int fetches = 0; fetches < 2; fetches++) {
		int fd = empty_ring_context(0, 0), samples = 0;
		struct pfm_ring_smpl_hdr *rings = map_rings(fd);

		(fetches ? sample_fetches : sample_ops)(fd, PFM_IBS_BLANKS,
							PERIOD);
		load_on(fd, gettid());
		usleep(200000);
		for (int left = EVENTS; left > 0 && samples < 200; left--) {
			write_pmd(fd, 0, fetches ? PMD_FETCH : PMD_OP, -left);
			run_counted(fd, spin, 100);
			samples += count_samples(rings);
		}
		EXPECT_GE(samples, 100);
		must(pfm_unload_context(fd));
	}
	usleep(10000);
	EXPECT_FALSE(log_has(log, UNKNOWN_NMI));
}

TEST_HARNESS_MAIN
