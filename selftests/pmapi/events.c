// SPDX-License-Identifier: MIT
/* pm_init()'s lists, what their events count, thresholds and pm_cycles(). */
#include <time.h>

#include <kselftest_harness.h>
#include <perfmon/pfmlib_events.h>

#include "common.h"

#define TURNS 20000

/* Every list, one after another. */
static struct {
	int counter;
	const pm_events_t *event;
} entries[MAX_COUNTERS * PFM_MAX_LIST];
static int nr_entries;

/* What @turns of spin() count under @prog, without the calls around them. */
static pm_data_t count_turns(pm_prog_t *prog, unsigned long turns)
{
	pm_data_t with, without;

	must(-pm_set_program_mythread(prog));
	without = measure(spin, 0);
	with = measure(spin, turns);
	must(-pm_delete_program_mythread());
	for (int i = 0; i < MAX_COUNTERS; i++)
		with.accu[i] -= without.accu[i];
	return with;
}

/* The run that is subtracted has its slack too. */
static bool difference_is(long long count, uint64_t expected)
{
	return count_within(count + slack(0), expected, slack(0));
}

static bool is_right(const char *name, long long count)
{
	if (!strcmp(name, "PM_INST_CMPL"))
		return difference_is(count, TURNS * SPIN_INSNS);
	if (!strcmp(name, "branches"))
		return difference_is(count, TURNS * SPIN_BRANCHES);
	if (strcmp(name, "PM_CYC"))
		return false;
	if (on_model())
		return difference_is(count,
				     TURNS * (SPIN_INSNS + SPIN_BRANCHES));
	return count >= TURNS && count <= 10 * TURNS * SPIN_INSNS;
}

TEST(lists_describe_every_counter)
{
	const struct test_pmu *pmu = this_pmu();

	EXPECT_EQ(pmu->nr_general + pmu->nr_fixed, (unsigned int)info.maxpmcs);
	EXPECT_NE('\0', info.proc_name[0]);
	for (unsigned int i = 0; i < pmu->nr_general; i++) {
		EXPECT_NE(NULL, listed(i, "PM_CYC"));
		EXPECT_NE(NULL, listed(i, "PM_INST_CMPL"));
	}
	for (int n = 0; n < nr_entries; n++) {
		const pm_events_t *event = entries[n].event;

		EXPECT_LE(0, event->event_id);
		EXPECT_NE('\0', event->long_name[0]);
		EXPECT_NE(NULL, strstr(event->description, event->long_name));
		EXPECT_EQ(event->status == 'c',
			  !!strstr(event->description, "Caveat"));
		EXPECT_TRUE(event->threshold == 'y' || event->threshold == 'n');
	}
}

TEST(filters_divide_the_events)
{
	static const struct {
		int filter;
		char status;
	} kinds[] = {
		{ PM_VERIFIED, 'v' },
		{ PM_UNVERIFIED, 'u' },
		{ PM_CAVEAT, 'c' },
	};
	pm_info_t some;
	int total = 0;

	for (size_t k = 0; k < ARRAY_SIZE(kinds); k++) {
		ASSERT_EQ(0, pm_init(kinds[k].filter, &some));
		ASSERT_EQ(info.maxpmcs, some.maxpmcs);
		total += some.maxevents[0];
		for (int i = 0; i < some.maxevents[0]; i++) {
			const pm_events_t *event = &some.list_events[0][i];

			EXPECT_EQ(kinds[k].status, event->status);
			EXPECT_EQ(listed(0, event->short_name)->event_id,
				  event->event_id);
		}
	}
	EXPECT_EQ(info.maxevents[0], total);
}

/* An event that is_right() does not know fails, so it may not be 'v'. */
TEST(verified_events_count_a_known_loop)
{
	for (int n = 0; n < nr_entries; n++) {
		const pm_events_t *event = entries[n].event;
		int counter = entries[n].counter;
		pm_data_t data;

		if (event->status != 'v')
			continue;
		data = count_turns(
			program_of(counter, event->short_name, PM_USER), TURNS);
		EXPECT_TRUE(is_right(event->short_name, data.accu[counter]))
		TH_LOG("%s on counter %d", event->short_name, counter);
		for (int i = 0; i < MAX_COUNTERS; i++)
			EXPECT_TRUE(i == counter || !data.accu[i]);
	}
}

TEST(all_counters_count_at_once)
{
	static const char *const names[] = { "PM_CYC", "PM_INST_CMPL",
					     "branches" };
	pm_prog_t *prog = program_of(0, NULL, PM_USER);
	const pm_events_t *chosen[MAX_COUNTERS];
	pm_data_t data;

	for (int i = 0; i < info.maxpmcs; i++) {
		chosen[i] = listed(i, names[i % ARRAY_SIZE(names)]) ?:
				    info.list_events[i];
		prog->events[i] = chosen[i]->event_id;
	}
	data = count_turns(prog, TURNS);
	for (int i = 0; i < info.maxpmcs; i++)
		EXPECT_TRUE(
			chosen[i]->status == 'v' ?
				is_right(chosen[i]->short_name, data.accu[i]) :
				data.accu[i] > 0);
}

/* Whether @name is listed for counter 1, and refused on @counter. */
static bool is_kept_from(int counter, const char *name)
{
	pm_prog_t *prog = program_of(1, name, PM_USER);

	prog->events[counter] = prog->events[1];
	return !listed(counter, name) &&
	       pm_set_program_mythread(prog) == PM_ERR_EVENT &&
	       says(PM_ERR_EVENT, name);
}

TEST(counters_list_only_what_they_can_count)
{
	const struct test_pmu *pmu = this_pmu();

	if (pmu->family == PMU_P6)
		EXPECT_TRUE(is_kept_from(0, "MUL"));
	if (pmu->nehalem)
		EXPECT_TRUE(is_kept_from(2, "L1D:REPL"));
	if (pmu->nr_fixed)
		EXPECT_TRUE(is_kept_from(pmu->nr_general, "branches"));
	for (int n = 0; n < nr_entries; n++)
		EXPECT_NE(0, strncmp(entries[n].event->short_name, "UNC_", 4));
	EXPECT_EQ(NULL, listed(0, "DRAM_ACCESSES_PAGE:HIT"));
}

/* What libpfm3 and libperfmon count for @name, as count_turns() does. */
static long long count_without_pmapi(const char *name, unsigned long turns)
{
	struct pfm_counters counters;
	int fd = must(pfm_open_events(name, 0, &counters));
	uint64_t without, both;

	load_on(fd, gettid());
	run_counted(fd, spin, 0);
	without = read_pmd(fd, 0, counters.pmds[0].reg_num);
	run_counted(fd, spin, turns);
	both = read_pmd(fd, 0, counters.pmds[0].reg_num);
	close(fd);
	return both - 2 * without;
}

/* On the model, each selector has a rate of its own, if on a counter it suits. */
TEST(unverified_events_reach_their_counters)
{
	unsigned int turns = 1024, general = this_pmu()->nr_general;
	unsigned int compared = 0;

	if (!on_model())
		SKIP(return, "on silicon, no two runs count the same");
	for (int n = 0; n < nr_entries; n++) {
		const pm_events_t *event = entries[n].event;
		int counter = entries[n].counter;
		const char *name = event->short_name;
		long long count;

		if (event->status != 'u')
			continue;
		/* Each goes on one general counter, or on all if it is fussy. */
		if (counter < (int)general &&
		    counter != event->event_id % (int)general &&
		    listed(event->event_id % general, name))
			continue;
		count = count_turns(program_of(counter, name, PM_USER), turns)
				.accu[counter];
		EXPECT_GE(4 + 2 * (long long)slack(0),
			  llabs(count - count_without_pmapi(name, turns)))
		TH_LOG("%s on counter %d", name, counter);
		compared++;
	}
	EXPECT_LT(general, compared);
}

/* nehalem.c counts with these events. */
TEST(only_load_latency_takes_a_threshold)
{
	if (this_pmu()->nehalem)
		EXPECT_NE(NULL, listed(1, "OFFCORE_RESPONSE_0:DMND_RFO"));
	for (int n = 0; n < nr_entries; n++) {
		const pm_events_t *event = entries[n].event;
		const char *text = event->description;

		EXPECT_EQ(strstr(text, "LATENCY_ABOVE_THRESHOLD") ||
				  strstr(text, ":LOAD_LATENCY") ||
				  !strcmp(event->short_name, "mem-loads"),
			  event->threshold == 'y')
		TH_LOG("%s: %s", event->short_name, text);
	}
}

TEST(threshold_leaves_other_events_alone)
{
	pm_prog_t *prog = program(PM_USER);

	prog->mode.b.threshold = MAX_THRESH_VALUE;
	EXPECT_TRUE(
		is_right("PM_INST_CMPL", count_turns(prog, TURNS).accu[INSNS]));
}

static double seconds(void)
{
	struct timespec now;

	must(clock_gettime(CLOCK_MONOTONIC, &now));
	return now.tv_sec + now.tv_nsec / 1e9;
}

TEST(cycles_is_the_clock_rate)
{
	double start = seconds(), ticks = -(double)__builtin_ia32_rdtsc();
	double rate = pm_cycles(), ratio;

	work(20);
	ticks += __builtin_ia32_rdtsc();
	ratio = rate * (seconds() - start) / ticks;
	EXPECT_TRUE(ratio > 0.98 && ratio < 1.02)
	TH_LOG("%.0f Hz is %.3f of the rate", rate, ratio);
	EXPECT_TRUE(rate == pm_cycles());
}

int main(int argc, char **argv)
{
	init_and_hold(ALL_EVENTS);
	for (int counter = 0; counter < info.maxpmcs; counter++) {
		for (int i = 0; i < info.maxevents[counter]; i++) {
			entries[nr_entries].counter = counter;
			entries[nr_entries++].event =
				&info.list_events[counter][i];
		}
	}
	return test_harness_run(argc, argv);
}
