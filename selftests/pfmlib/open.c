// SPDX-License-Identifier: MIT
/* pfm_open_events(), against the module. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>

#include <perfmon/perfmon_group.h>
#include <perfmon/pfmlib_events.h>
#include <selftest.h>

#include "kselftest_harness.h"

#define TURNS 10000

#define UNAVAILABLE_ROLES "/sys/kernel/perfmon/unavailable_roles/"

static uint64_t count_of(const struct pfm_counters *counters, unsigned int i)
{
	return counters->pmds[i].reg_value;
}

/* Count @turns of spin(), and close @fd. */
static void measure(int fd, struct pfm_counters *counters, unsigned long turns)
{
	must(pfm_attach(fd, 0, gettid()));
	run_counted(fd, spin, turns);
	must(pfm_read(fd, 0, PFM_RW_PMD, counters->pmds,
		      counters->count * sizeof(*counters->pmds)));
	close(fd);
}

static int must_open(const char *list, int flags, struct pfm_counters *counters)
{
	int fd = pfm_open_events(list, flags, counters);

	if (fd < 0)
		errx(1, "%s: %s", list, pfm_event_reason());
	return fd;
}

TEST(anyone_counts_exactly)
{
	struct pfm_counters counters;
	int fd;

	drop_privilege();
	fd = must_open("Branches, instructions:u", 0, &counters);
	ASSERT_EQ(2, counters.count);
	measure(fd, &counters, TURNS);
	EXPECT_TRUE(count_is(count_of(&counters, 0),
			     TURNS * SPIN_BRANCHES + COUNTED_BRANCHES));
	EXPECT_TRUE(count_is(count_of(&counters, 1),
			     TURNS * SPIN_INSNS + COUNTED_INSNS));
}

/* The first context has the counter that the second one names for its event. */
TEST(a_sharing_context_lets_its_events_move)
{
	struct pfm_counters counters;
	struct pfm_event_spec spec;
	/*
	 * On Intel's architectural PMU, the module would not move this by itself. A
	 * hybrid has only events that it would.
	 */
	bool is_hybrid = pfm_parse_event("r0004", &spec);
	int second = must_open(is_hybrid ? "branches" : "r0004", PFM_FL_SHARE,
			       &counters);
	int first = must_open(is_hybrid ? "branch-misses" : "r0005", 0, NULL);
	struct pfarg_timed pmd = { .reg_num = counters.pmds->reg_num };

	load_on(first, gettid());
	must(pfm_start(first, NULL));
	load_on(second, gettid());
	run_counted(second, spin, TURNS);
	must(pfm_read_timed(second, 0, &pmd, 1));
	EXPECT_NE(0, pmd.reg_running);
	EXPECT_EQ(pmd.reg_enabled, pmd.reg_running);
}

TEST(no_exec_passes_the_descriptor_on)
{
	EXPECT_EQ(FD_CLOEXEC, fcntl(must_open("cycles", 0, NULL), F_GETFD));
}

/* All of these open the device, and all but the last close it again. */
static void *open_while_cancelled(void *fd)
{
	pthread_cancel(pthread_self());
	if (pfm_create(-1 & ~PFM_FL_SMPL_FMT, NULL) < 0 &&
	    pfm_create(0, (pfarg_sinfo_t *)1) < 0 &&
	    pfm_open_events(
		    "r00c0,r00c0,r00c0,r00c0,r00c0,r00c0,r00c0,r00c0,r00c0,r00c0",
		    0, NULL) < 0)
		*(int *)fd = pfm_open_events("cycles", 0, NULL);
	return NULL;
}

TEST(a_cancellation_loses_no_descriptor)
{
	int lowest_free = must(dup(STDOUT_FILENO)), fd = -1;
	pthread_t thread;

	close(lowest_free);
	ASSERT_EQ(0, pthread_create(&thread, NULL, open_while_cancelled, &fd));
	pthread_join(thread, NULL);
	EXPECT_EQ(lowest_free, fd);
}

TEST(every_counter_is_used_and_no_more)
{
	unsigned int most = this_pmu()->nr_general + !!this_pmu()->nr_fixed;
	char list[512] = "instructions";
	struct pfm_counters counters;
	int fd;

	for (unsigned int i = 1; i < most; i++)
		strcat(list, ",r00c0");
	fd = must_open(list, 0, &counters);
	measure(fd, &counters, TURNS);
	for (unsigned int i = 0; i < most; i++)
		EXPECT_TRUE(count_is(count_of(&counters, i),
				     TURNS * SPIN_INSNS + COUNTED_INSNS));

	EXPECT_EQ(-1, pfm_open_events(strcat(list, ",r00c0"), 0, NULL));
	EXPECT_EQ(ENOSPC, errno);
}

TEST(refusals_have_reasons_and_leave_no_descriptor)
{
	static const struct {
		const char *list;
		int flags, error;
		const char *reason;
	} cases[] = {
		{ "instrucions", 0, ENOENT, "did you mean instructions" },
		{ "cycles:c=999", 0, EINVAL, "255" },
		{ "cycles", PFM_FL_SMPL_FMT, EINVAL, "sampling format" },
		{ "cycles:k", 0, EPERM, "CAP_PERFMON" },
		{ "cycles", PFM_FL_SYSTEM_WIDE, EPERM, "CAP_PERFMON" },
	};
	int next_fd = must(dup(1));

	close(next_fd);
	drop_privilege();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(-1,
			  pfm_open_events(cases[i].list, cases[i].flags, NULL));
		EXPECT_EQ(cases[i].error, errno);
		EXPECT_NE(NULL, strstr(pfm_event_reason(), cases[i].reason))
		TH_LOG("%s", pfm_event_reason());
	}
	EXPECT_EQ(next_fd, dup(1));
}

/* A refusal on AMD passes on the module's reason for a unit that is missing. */
TEST(a_precise_event_works_or_says_why)
{
	bool has_ibs = nr_registers(PFM_ROLE_IBS_OP_CONTROL);
	struct pfm_event_spec spec;
	char cause[256] = "";
	FILE *file = fopen(UNAVAILABLE_ROLES PFM_ROLE_IBS_OP_CONTROL, "re");

	if (this_pmu()->family != PMU_AMD) {
		EXPECT_EQ(PFMLIB_ERR_NOTSUPP,
			  pfm_parse_event("ibs_op//", &spec));
		return;
	}
	if (file && fgets(cause, sizeof(cause), file))
		cause[strcspn(cause, "\n")] = '\0';
	EXPECT_EQ(model_option("pmu-ibs=off"), !!*cause);
	ASSERT_EQ(has_ibs ? 0 : PFMLIB_ERR_NOTSUPP,
		  pfm_parse_event("cycles:p", &spec));
	EXPECT_NE(NULL, strstr(pfm_event_reason(), cause));
}

/* Return: whether the library takes @name, and so the module must. */
static bool check_event(struct __test_metadata *_metadata, const char *name)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;
	int flags = 0;

	if (pfm_parse_event(name, &spec) || spec.flags & PFM_EVENT_PRECISE)
		return false;
	ASSERT_EQ(0, pfm_get_event_traits(&spec, &traits));
	if (traits.flags & PFM_TRAIT_UNCORE)
		flags = PFM_FL_SYSTEM_WIDE;
	if (strstr(name, "IBS")) {
		EXPECT_EQ(-1, pfm_open_events(name, 0, NULL));
		EXPECT_NE(NULL, strstr(pfm_event_reason(), "only while IBS"));
		return false;
	}
	close(must_open(name, flags, NULL));
	close(must_open(name, flags | PFM_FL_SHARE, NULL));
	return true;
}

TEST(the_module_takes_every_event)
{
	/* With one context open, the others need not claim the PMU afresh. */
	int keeper = new_context(0);
	unsigned int events, masks, taken = 0;
	char name[PFM_EVENT_NAME_LEN];
	const char *alias, *event;

	ASSERT_EQ(0, pfm_initialize() ?: pfm_get_num_events(&events));
	for (unsigned int i = 0; i < events; i++) {
		pfmlib_event_t e = { .event = i };

		ASSERT_EQ(0, pfm_get_num_event_masks(i, &masks));
		e.num_masks = !!masks;
		do {
			ASSERT_EQ(0, pfm_get_full_event_name(&e, name,
							     sizeof(name)));
			taken += check_event(_metadata, name);
		} while (++e.unit_masks[0] < masks);
	}
	for (unsigned int i = 0; !pfm_get_event_alias(i, &alias, &event); i++)
		taken += check_event(_metadata, alias);
	TH_LOG("%u names", taken);
	EXPECT_GE(taken, events / 2);
	close(keeper);
}

TEST_HARNESS_MAIN
