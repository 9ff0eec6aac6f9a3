// SPDX-License-Identifier: MIT
/*
 * The lists of processors that the model lacks. It loads the shared library as
 * a language's bindings would, and needs no module.
 */
#include <dlfcn.h>

#include <kselftest_harness.h>
#include <pmapi.h>

static pm_info_t info;

/* Return: the status of the event, or 0 if @counter does not list it. */
static char status(int counter, const char *name)
{
	for (int i = 0; i < info.maxevents[counter]; i++)
		if (!strcmp(info.list_events[counter][i].short_name, name))
			return info.list_events[counter][i].status;
	return 0;
}

static void check(struct __test_metadata *_metadata, const char *pmu,
		  int general, int fixed)
{
	void *library = dlopen("libpmapi.so.1", RTLD_NOW);
	typeof(pm_init) *init;

	ASSERT_NE(NULL, library)
	TH_LOG("%s", dlerror());
	init = dlsym(library, "pm_init");
	setenv("LIBPFM_FORCE_PMU", pmu, true);
	if (!general) {
		EXPECT_EQ(PM_ERR_NOSUPPORT, init(PM_VERIFIED, &info));
		return;
	}

	ASSERT_EQ(0, init(PM_VERIFIED | PM_UNVERIFIED, &info));
	ASSERT_EQ(general + fixed, info.maxpmcs);
	EXPECT_EQ('v', status(0, "PM_CYC"));
	EXPECT_EQ('v', status(general - 1, "PM_INST_CMPL"));
	for (int i = 0; i < info.maxpmcs; i++)
		EXPECT_LT(i < general ? 5 : 0, info.maxevents[i]);
}

TEST(sandy_bridge)
{
	check(_metadata, "snb", 4, 3);

	/* As in perf, this has the selector that the tested processors have. */
	EXPECT_EQ('v', status(0, "branches"));
	EXPECT_EQ('u', status(0, "branch-misses"));
}

TEST(sapphire_rapids)
{
	check(_metadata, "spr", 8, 4);
}

TEST(a_newer_intel)
{
	check(_metadata, "ix86arch", 4, 3);
}

TEST(bulldozer)
{
	check(_metadata, "amd64_fam15h_interlagos", 6, 0);
}

/* The count of IBS is an estimate, and its tags come only while it samples. */
TEST(zen_lists_nothing_of_ibs)
{
	check(_metadata, "amd64_fam19h_zen4", 6, 0);
	EXPECT_EQ('u', status(0, "RETIRED_OPS"));
	EXPECT_EQ(0, status(0, "mem-loads"));
	EXPECT_EQ(0, status(0, "TAGGED_IBS_OPS:IBS_TAGGED_OPS"));
}

/* On Tremont, this alias stands for a selector that has no name. */
TEST(a_raw_alias_describes_itself)
{
	const char *description = "";

	check(_metadata, "tmt", 4, 3);
	for (int i = 0; i < info.maxevents[0]; i++)
		if (!strcmp(info.list_events[0][i].short_name,
			    "dTLB-load-misses"))
			description = info.list_events[0][i].description;
	EXPECT_STREQ("r0e08: dTLB-load-misses", description);
}

TEST(an_unknown_processor)
{
	check(_metadata, "power4", 0, 0);
}

TEST_HARNESS_MAIN
