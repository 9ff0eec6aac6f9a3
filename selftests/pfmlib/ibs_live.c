// SPDX-License-Identifier: MIT
/* What the encoder makes of AMD's units, against the module, for an ordinary user. */
#include <err.h>
#include <errno.h>
#include <sys/mman.h>

#include <perfmon/perfmon_dfl_smpl.h>
#include <perfmon/pfmlib_amd64.h>
#include <perfmon/pfmlib_events.h>
#include <selftest.h>

#include "kselftest_harness.h"

#define TURNS  8000000
#define PERIOD 20000

/* In the model, a load or a branch takes two cycles, and an op is an instruction. */
#define TOUCH_CYCLES (TOUCH_INSNS + TOUCH_LOADS + TOUCH_BRANCHES)

#define FETCH_BLOCK	      32
#define JUMP_AND_RETURN_BYTES 3

#define BUFFER_SIZE (1 << 19)

static pfmlib_output_param_t regs;

static void write_regs(int fd)
{
	for (unsigned int i = 0; i < regs.pfp_pmc_count; i++)
		write_pmc(fd, 0, regs.pfp_pmcs[i].reg_num,
			  regs.pfp_pmcs[i].reg_value);
	for (unsigned int i = 0; i < regs.pfp_pmd_count; i++)
		write_pmd(fd, 0, regs.pfp_pmds[i].reg_num, 0);
}

static pfm_err_t encode(const char *list, unsigned int flags)
{
	const struct pfm_event_setup setup = { .flags = flags };
	struct pfm_event_spec *specs = NULL;
	unsigned int count = 0;
	pfm_err_t err = pfm_parse_events(list, &specs, &count);

	err = err ?: pfm_encode_events(specs, count, &setup, &regs);
	free(specs);
	return err;
}

static int sampling_context(void)
{
	pfm_dfl_smpl_arg_t arg = { .buf_size = BUFFER_SIZE };
	int fd = must(pfm_create(PFM_FL_SMPL_FMT, NULL, PFM_DFL_SMPL_NAME, &arg,
				 sizeof(arg)));

	write_regs(fd);
	return fd;
}

struct tally {
	unsigned int in_workload, fetches, blank;
};

/* Runs touch(), and sorts the samples, which have no PMDs. */
static struct tally sample(int fd)
{
	const pfm_dfl_smpl_hdr_t *header =
		mmap(NULL, BUFFER_SIZE, PROT_READ, MAP_PRIVATE, fd, 0);
	const pfm_dfl_smpl_entry_t *entries = (const void *)(header + 1);
	unsigned int fetch_pmd = nth_register(PFM_ROLE_IBS_FETCH_COUNTER, 0);
	struct tally tally = { 0 };

	if (header == MAP_FAILED)
		err(1, "mmap");
	load_on(fd, gettid());
	run_counted(fd, touch, TURNS);
	for (uint64_t i = 0; i < header->hdr_count; i++) {
		tally.in_workload += IN_WORKLOAD(touch, entries[i].ip);
		tally.fetches += entries[i].ovfl_pmd == fetch_pmd;
		tally.blank += !entries[i].ip;
	}
	munmap((void *)header, BUFFER_SIZE);
	return tally;
}

/* Gives the first event of @regs its period. */
static void set_period(int fd)
{
	pfarg_pmd_attr_t pmd = {
		.reg_num = regs.pfp_pmds[0].reg_num,
		.reg_value = -PERIOD,
		.reg_long_reset = -PERIOD,
		.reg_short_reset = -PERIOD,
	};

	must(pfm_write(fd, 0, PFM_RW_PMD_ATTR, &pmd, sizeof(pmd)));
}

/* The loop takes a second fetch if its last instruction is in the next block. */
static unsigned int fetches_in_a_turn(void)
{
	uintptr_t last = (uintptr_t)touch_end - JUMP_AND_RETURN_BYTES;

	return 1 + (last / FETCH_BLOCK != (uintptr_t)touch / FETCH_BLOCK);
}

/*
 * A unit also counts some hundreds of the kernel's instructions for each sample, so
 * there are a few percent more than the loop alone would give.
 *
 * Return: whether @samples are those of @each events in a turn, within @percent.
 */
static bool is_about(unsigned int samples, unsigned int each,
		     unsigned int percent)
{
	unsigned int expected = TURNS / PERIOD * each;
	unsigned int off = expected * percent / 100;

	return count_within(samples, expected - off, 2 * off);
}

/*
 * A filter keeps a random share of 2,000 samples. For the stores, which are the
 * fewest, 30% is over six standard deviations.
 */
TEST(each_event_samples_its_share)
{
	const struct {
		const char *event;
		unsigned int each, percent;
	} cases[] = {
		{ "cycles:p", TOUCH_CYCLES, 5 },
		{ "r00c1:pp", TOUCH_INSNS, 5 },
		{ "ibs_op//", TOUCH_CYCLES, 5 },
		{ "ibs_op/cnt_ctl=1,swfilt=1/u", TOUCH_INSNS, 5 },
		{ "mem-loads", TOUCH_LOADS, 20 },
		{ "mem-stores", TOUCH_STORES, 30 },
		{ "mem-ldst", TOUCH_LOADS + TOUCH_STORES, 15 },
		/* All of its loads hit in the L1 cache. */
		{ "mem-loads:ldlat=3", 0, 0 },
		{ "ibs_fetch//", fetches_in_a_turn(), 5 },
		{ "ibs_fetch/rand_en=1/", fetches_in_a_turn(), 5 },
	};

	drop_privilege();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct tally tally;
		int fd;

		ASSERT_EQ(0, encode(cases[i].event, 0));
		fd = sampling_context();
		set_period(fd);
		tally = sample(fd);
		close(fd);
		TH_LOG("%s: %u samples", cases[i].event, tally.in_workload);
		EXPECT_TRUE(is_about(tally.in_workload, cases[i].each,
				     cases[i].percent));
		EXPECT_EQ(0, tally.blank);
	}
}

TEST(a_paced_event_leaves_blanks_for_the_rest)
{
	struct tally tally;
	int fd;

	drop_privilege();
	ASSERT_EQ(0, encode("mem-loads", PFM_SETUP_PACED));
	fd = sampling_context();
	set_period(fd);
	tally = sample(fd);
	EXPECT_TRUE(is_about(tally.in_workload, TOUCH_LOADS, 20));
	EXPECT_TRUE(is_about(tally.in_workload + tally.blank, TOUCH_INSNS, 5));
}

TEST(dispatch_has_both_units_beside_an_exact_count)
{
	pfmlib_amd64_input_param_t options = {
		.flags = PFMLIB_AMD64_USE_IBSFETCH | PFMLIB_AMD64_USE_IBSOP,
		.ibsfetch = { PERIOD, 0 },
		.ibsop = { PERIOD, IBS_OPTIONS_UOPS },
	};
	static pfmlib_input_param_t in = { .pfp_event_count = 1,
					   .pfp_dfl_plm = PFM_PLM3 };
	pfmlib_amd64_output_param_t bases;
	struct tally tally;
	int fd;

	drop_privilege();
	ASSERT_EQ(0, pfm_initialize());
	ASSERT_EQ(0, pfm_get_inst_retired_event(in.pfp_events));
	ASSERT_EQ(0, pfm_dispatch_events(&in, &options, &regs, &bases));
	fd = sampling_context();
	tally = sample(fd);
	TH_LOG("%u samples, %u of fetches", tally.in_workload, tally.fetches);
	EXPECT_TRUE(
		is_about(tally.in_workload - tally.fetches, TOUCH_INSNS, 5));
	EXPECT_TRUE(is_about(tally.fetches, fetches_in_a_turn(), 10));
	EXPECT_TRUE(count_is(read_pmd(fd, 0, regs.pfp_pmds[0].reg_num),
			     TURNS * TOUCH_INSNS + COUNTED_INSNS));
}

TEST(the_kernel_needs_the_capability)
{
	pfarg_pmr_t pmc = { 0 };

	drop_privilege();
	ASSERT_EQ(0, encode("cycles:ukp", 0));
	pmc.reg_num = regs.pfp_pmcs[0].reg_num;
	pmc.reg_value = regs.pfp_pmcs[0].reg_value;
	EXPECT_EQ(-1,
		  pfm_write(new_context(0), 0, PFM_RW_PMC, &pmc, sizeof(pmc)));
	EXPECT_EQ(EPERM, errno);
}

/* IBS would count the kernel's part of each system call too. */
TEST(a_context_that_counts_keeps_off_ibs)
{
	static const char *const sampled_only[] = { "mem-loads", "ibs_op//",
						    "ibs_fetch//",
						    "cycles:p,r1000001cf" };
	struct pfm_counters counters;
	int fd;

	drop_privilege();
	fd = must(pfm_open_events("cycles:p,cycles,r00c1:pp,r00c1", 0,
				  &counters));
	load_on(fd, gettid());
	run_counted(fd, syscalls, 1000);
	must(pfm_read(fd, 0, PFM_RW_PMD, counters.pmds,
		      counters.count * sizeof(*counters.pmds)));
	EXPECT_EQ(counters.pmds[1].reg_value, counters.pmds[0].reg_value);
	EXPECT_LE(1000 * SYSCALLS_INSNS, counters.pmds[0].reg_value);
	EXPECT_EQ(counters.pmds[3].reg_value, counters.pmds[2].reg_value);

	for (size_t i = 0; i < ARRAY_SIZE(sampled_only); i++) {
		EXPECT_EQ(-1, pfm_open_events(sampled_only[i], 0, NULL));
		EXPECT_EQ(EINVAL, errno);
		EXPECT_NE(NULL, strstr(pfm_event_reason(), "IBS"));
	}
}

/* The module's roles say which of these the processor has. */
TEST(the_module_takes_what_the_encoder_offers)
{
	static const char *const events[] = { "ibs_op/l3missonly=1/",
					      "ibs_fetch/l3missonly=1/",
					      "ibs_op/ldlat=300/" };
	bool is_zen4 = LBR_DEPTH;

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		bool works = is_zen4 || strstr(events[i], "ldlat");

		ASSERT_EQ(works ? 0 : PFMLIB_ERR_NOTSUPP, encode(events[i], 0));
		if (works)
			close(sampling_context());
	}
	ASSERT_EQ(is_zen4 ? 0 : PFMLIB_ERR_NOTSUPP,
		  encode("cycles:p", PFM_SETUP_BRANCHES));
	if (!is_zen4)
		return;
	ASSERT_EQ(2 + 2 * LBR_DEPTH, regs.pfp_pmd_count);
	EXPECT_EQ(PMD_LBR_TO(LBR_DEPTH - 1),
		  regs.pfp_pmds[regs.pfp_pmd_count - 1].reg_num);
	close(sampling_context());
}

TEST_HARNESS_MAIN
