// SPDX-License-Identifier: MIT
/*
 * Each library counts exactly in a thread that bounces between a big core, which is
 * the model's CPU 0, and a small one, which is CPU 1. The two have different codes
 * for conditional branches.
 */
#include <err.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <jansson.h>

#include <perfmon/meter.h>
#include <perfmon/perfmon_region.h>
#include <perfmon/pfmlib_events.h>

#include <kselftest_harness.h>

#include "../meter/common.h"
#include "../pmapi/common.h"

enum {
	BIG,
	SMALL
};

#define COND	 "BR_INST_RETIRED:COND"
#define ONLY_BIG "cpu_core/branches/"

/* A long pass takes 2 ms. Each test goes on until the thread has moved BOUNCES times. */
#define TURNS	   1000000
#define PASS()	   LOOP(1000000)
#define PASS_INSNS (2 * TURNS + 1)
#define BOUNCE_US  300
#define BOUNCES	   10

static atomic_bool is_bouncing;

static void *bounce(void *tid)
{
	for (int i = 1; i <= BOUNCES; i++) {
		pin_thread((pid_t)(intptr_t)tid, i % 2);
		usleep(BOUNCE_US);
	}
	is_bouncing = false;
	return NULL;
}

static void start_bouncing(void)
{
	pthread_t bouncer;

	is_bouncing = true;
	must(-pthread_create(&bouncer, NULL, bounce,
			     (void *)(intptr_t)gettid()));
	pthread_detach(bouncer);
}

static struct pfm_region *open_region(const char *list, int flags)
{
	struct pfm_counters counters;
	int fd = pfm_open_events(list, flags, &counters);

	if (fd < 0)
		errx(1, "%s", pfm_event_reason());
	load_on(fd, gettid());
	must(pfm_start(fd, NULL));
	return pfm_region_open(
		pfm_fast_open(fd, counters.pmds, counters.count));
}

TEST(regions_are_exact)
{
	struct pfm_region *region = open_region("instructions," COND, 0);
	uint64_t counts[2];

	ASSERT_NE(NULL, region);
	for (start_bouncing(); is_bouncing;) {
		pfm_region_begin(region);
		PASS();
		ASSERT_EQ(0, pfm_region_end(region, counts))
		TH_LOG("%s", pfm_reason());
		EXPECT_EQ(PASS_INSNS, counts[0]);
		EXPECT_EQ(TURNS, counts[1]);
	}
}

TEST(a_region_loses_a_pass_that_a_kind_could_not_count)
{
	struct pfm_region *region;
	uint64_t count;

	pin_thread(0, BIG);
	region = open_region(ONLY_BIG, 0);
	pfm_region_begin(region);
	LOOP(100);
	ASSERT_EQ(0, pfm_region_end(region, &count));
	EXPECT_EQ(100, count);

	pfm_region_begin(region);
	pin_thread(0, SMALL);
	pin_thread(0, BIG);
	EXPECT_EQ(-1, pfm_region_end(region, &count));
	EXPECT_EQ(EAGAIN, errno);
	EXPECT_NE(NULL, strstr(pfm_reason(), "kind of core"));
}

static uint64_t nr_long, nr_short;

/* With short passes, some of the moves fall within the marks themselves. */
static void make_passes(void)
{
	for (start_bouncing(); is_bouncing; nr_long++) {
		pfm_mark_begin("long");
		PASS();
		pfm_mark_end("long");
	}
	for (start_bouncing(); is_bouncing; nr_short++) {
		pfm_mark_begin("short");
		LOOP(500);
		pfm_mark_end("short");
	}
}

static bool passes_are_exact(const char *branches)
{
	return passes_are("long", "instructions", nr_long, PASS_INSNS) &&
	       passes_are("long", branches, nr_long, TURNS) &&
	       passes_are("short", "instructions", nr_short, 1001) &&
	       passes_are("short", branches, nr_short, 500);
}

TEST(marks_are_exact)
{
	use_events("instructions,br_inst_retired.cond,cycles,branches");
	make_passes();
	EXPECT_TRUE(passes_are_exact("br_inst_retired.cond"));
}

/*
 * The rival has the counters that both kinds have. A big core has others left, which
 * RDPMC must not read, and the marks were calibrated for RDPMC.
 */
TEST(marks_on_a_counter_that_only_a_big_core_has_are_never_too_high)
{
	use_events("instructions," COND);
	pass_of_200("first");
	must(pfm_start(new_rival(0), NULL));
	make_passes();
	EXPECT_EQ(nr_short, figures_of("short", COND).passes);
	EXPECT_NE(0, figures_of("short", COND).short_passes);
	EXPECT_LE(figures_of("short", COND).max, 500);
}

TEST(marks_that_start_there_stay_exact_when_the_rival_has_gone)
{
	int rival = new_rival(0);

	use_events("instructions," COND);
	pin_thread(0, BIG);
	must(pfm_start(rival, NULL));
	pass_of_200("beside");
	close(rival);
	pass_of_200("alone");
	EXPECT_TRUE(passes_are("beside", "instructions", 1, 200));
	EXPECT_TRUE(passes_are("alone", "instructions", 1, 200));
}

TEST(an_event_that_a_kind_lacks_leaves_the_others_exact)
{
	struct pfm_mark_figures figures;

	use_events("instructions," COND "," ONLY_BIG);
	make_passes();
	EXPECT_TRUE(passes_are_exact(COND));

	figures = figures_of("short", ONLY_BIG);
	EXPECT_GT(figures.short_passes, 0);
	EXPECT_LT(figures.short_passes, nr_short);
	EXPECT_EQ(0, figures.min);
	EXPECT_EQ(500, figures.max);
	EXPECT_GE(figures.total, 500 * (nr_short - figures.short_passes));
}

static void pass_on(int cpu, const char *name)
{
	pin_thread(0, cpu);
	pfm_mark_begin(name);
	PASS();
	pfm_mark_end(name);
}

/* Makes a pass on the small core and three on the big one, and reports them. */
static void report_to(const char *path)
{
	unlink(path);
	setenv("PERFMON_REPORT", path, 1);
	pass_on(SMALL, "both");
	for (int i = 0; i < 3; i++)
		pass_on(BIG, "both");
	pass_on(BIG, "big");
	must(pfm_mark_report());
}

TEST(the_json_has_the_time_in_which_an_event_could_count)
{
	json_int_t count, short_passes, whole_short_passes;
	double running, enabled;
	const char *note;

	use_events(ONLY_BIG ",instructions");
	report_to("/tmp/hybrid.json");
	ASSERT_EQ(0,
		  json_unpack(json_load_file("/tmp/hybrid.json", 0, NULL),
			      "{s:[{s:[{s:I, s:I, s:f, s:f}, {s:I}]}], s:[s]}",
			      "regions", "counts", "count", &count,
			      "short_passes", &short_passes, "running",
			      &running, "enabled", &enabled, "short_passes",
			      &whole_short_passes, "notes", &note));
	EXPECT_EQ(3 * TURNS, count);
	EXPECT_EQ(1, short_passes);
	EXPECT_EQ(0, whole_short_passes);
	EXPECT_TRUE(fabs(running / enabled - 0.75) < 0.1);
	EXPECT_NE(NULL, strstr(note, "It does not count on cpu_atom."));
	EXPECT_TRUE(passes_are("big", ONLY_BIG, 1, TURNS));
}

static bool report_has(const char *part)
{
	static char text[4096];
	FILE *file = fopen("/tmp/hybrid.txt", "r");

	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	if (!strstr(text, part))
		printf("# no \"%s\" in:%s", part, text);
	return strstr(text, part);
}

TEST(the_table_marks_only_that_event)
{
	use_events(ONLY_BIG ",instructions");
	report_to("/tmp/hybrid.txt");
	EXPECT_TRUE(report_has(" >3,000,000 ("));
	EXPECT_TRUE(report_has(" 8,000,004 "));
	EXPECT_TRUE(report_has("share of the time in which it could count"));
}

TEST(marks_use_all_of_a_big_cores_counters)
{
	int count = must(pfm_find_kind_registers(
		PFM_KIND_BIG, PFM_ROLE_GENERAL_COUNTER, NULL, 0));
	char list[512] = COND;

	for (int i = 1; i < count; i++)
		sprintf(list + strlen(list), ",branches:c=%d", i);
	use_events(list);
	report_to("/tmp/hybrid.txt");
	EXPECT_TRUE(passes_are("big", COND, 1, TURNS));
	EXPECT_EQ(1, figures_of("both", COND).short_passes);
	EXPECT_TRUE(report_has("too few counters"));
}

/* The calls around the loop are the same each time, so two lengths are compared. */
TEST(pmapi_is_exact)
{
	pm_data_t none, many;
	pm_prog_t *prog;

	init(ALL_EVENTS);
	prog = program(PM_USER);
	ASSERT_NE(NULL, listed(0, COND));
	prog->events[0] = listed(0, COND)->event_id;
	ASSERT_EQ(0, pm_set_program_mythread(prog));
	measure(spin, 1);
	none = measure(spin, 1);
	for (start_bouncing(); is_bouncing;) {
		many = measure(spin, 1 + TURNS);
		EXPECT_EQ(TURNS * SPIN_BRANCHES, many.accu[0] - none.accu[0]);
		EXPECT_EQ(TURNS * SPIN_INSNS,
			  many.accu[INSNS] - none.accu[INSNS]);
	}
}

TEST(pmapi_says_when_a_kind_could_not_count)
{
	const char *only_big = "L1-dcache-load-misses";
	pm_data_t data;

	init(ALL_EVENTS);
	ASSERT_NE(NULL, listed(0, only_big));
	EXPECT_EQ('c', listed(0, only_big)->status);
	pin_thread(0, BIG);
	ASSERT_EQ(0,
		  pm_set_program_mythread(program_of(0, only_big, COUNTING)));
	EXPECT_EQ(0, pm_get_data_mythread(&data));

	pin_thread(0, SMALL);
	EXPECT_EQ(PM_ERR_SHORT, pm_get_data_mythread(&data));
	pin_thread(0, BIG);
	EXPECT_EQ(PM_ERR_SHORT, pm_get_data_mythread(&data));
	EXPECT_TRUE(says(PM_ERR_SHORT, "counter 0 could count for only"));
}

/* Its registers have no kinds, so libpfm-3's interface keeps to what all have. */
TEST(a_program_of_libpfm_3_is_exact)
{
	pfmlib_input_param_t in = { .pfp_event_count = 1,
				    .pfp_dfl_plm = PFM_PLM3 };
	static pfmlib_output_param_t out;
	int fd = new_context(0);
	uint64_t runs = 0;

	ASSERT_EQ(0, pfm_initialize());
	ASSERT_EQ(0, pfm_find_full_event("BRANCH_INSTRUCTIONS_RETIRED",
					 in.pfp_events));
	ASSERT_EQ(0, pfm_dispatch_events(&in, NULL, &out, NULL));
	write_pmc(fd, 0, out.pfp_pmcs[0].reg_num, out.pfp_pmcs[0].reg_value);
	write_pmd(fd, 0, out.pfp_pmds[0].reg_num, 0);
	load_on(fd, gettid());
	for (start_bouncing(); is_bouncing; runs++)
		run_counted(fd, spin, TURNS);
	EXPECT_EQ(runs * (TURNS * SPIN_BRANCHES + COUNTED_BRANCHES),
		  read_pmd(fd, 0, out.pfp_pmds[0].reg_num));
}

TEST(libperfmon_describes_the_kinds)
{
	char reason[PFM_REASON_MAX];
	struct pfm_kind kind;
	uint16_t cpu;

	ASSERT_EQ(0, pfm_get_kind(PFM_KIND_SMALL, &kind));
	EXPECT_STREQ("cpu_atom", kind.name);
	EXPECT_NE(NULL, strstr(kind.core, "mont"));
	EXPECT_GE(kind.pebs_format, 4);
	EXPECT_EQ(0x7003f, kind.precise_pmds & 0xf003f);
	EXPECT_EQ(1, pfm_find_kind_cpus(PFM_KIND_SMALL, &cpu, 1));
	EXPECT_EQ(SMALL, cpu);
	EXPECT_EQ(1, pfm_find_kind_registers(PFM_KIND_BIG, PFM_ROLE_FRONTEND,
					     NULL, 0));
	EXPECT_EQ(0, pfm_find_kind_registers(PFM_KIND_SMALL, PFM_ROLE_FRONTEND,
					     NULL, 0));
	EXPECT_EQ(0, pfm_why_unavailable(PFM_ROLE_PEBS_ENABLE, reason,
					 sizeof(reason)));

	EXPECT_EQ(-1, pfm_get_kind(PFM_KIND_LOW_POWER, &kind));
	EXPECT_EQ(ENOENT, errno);
	EXPECT_EQ(-1, pfm_find_kind_registers(0, "../name", NULL, 0));
	EXPECT_EQ(EINVAL, errno);
}

TEST_HARNESS_MAIN
