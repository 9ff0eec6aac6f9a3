// SPDX-License-Identifier: MIT
/* pfm_find_registers(), and what the other libraries make of its answers. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <kselftest_harness.h>
#include <perfmon/pfmlib.h>
#include <pmapi.h>
#include <selftest.h>

#define MODULE_DIR "/sys/kernel/perfmon"
#define ROLES_DIR  MODULE_DIR "/roles/"

/* From now on, this process sees an empty folder in place of the module's. */
static void hide_module(void)
{
	must(unshare(CLONE_NEWNS));
	must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	must(mount("none", MODULE_DIR, "tmpfs", 0, NULL));
}

/* From now on, this process sees only the roles that set_role() makes up. */
static void fake_module(void)
{
	hide_module();
	must(mkdir(ROLES_DIR, 0755));
}

static void set_role(const char *role, const char *list)
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), ROLES_DIR "%s", role);
	fd = must(creat(path, 0644));
	must(dprintf(fd, "%s\n", list));
	close(fd);
}

/* Returns the registers that have @role. */
static pfmlib_regmask_t with_role(const char *role)
{
	pfmlib_regmask_t set = { 0 };
	uint16_t regs[PFM_MAX_PMDS];
	int count = must(pfm_find_registers(role, regs, PFM_MAX_PMDS));

	for (int i = 0; i < count; i++)
		pfm_regmask_set(&set, regs[i]);
	return set;
}

/* Returns libpfm3's counters, none of which has a number of 32 or more. */
static unsigned long library_counters(void)
{
	pfmlib_regmask_t counters;

	must(pfm_initialize());
	must(pfm_get_impl_counters(&counters));
	return counters.bits[0];
}

TEST(a_list_is_expanded_and_cut_to_fit)
{
	const uint16_t expected[] = { 0, 1, 2, 32, 34, 318, 319, UINT16_MAX };
	uint16_t regs[ARRAY_SIZE(expected)];

	fake_module();
	set_role(PFM_ROLE_LBR_FROM, "0-2,32,34,318-319");
	memset(regs, 0xff, sizeof(regs));
	EXPECT_EQ(7, pfm_find_registers(PFM_ROLE_LBR_FROM, NULL, 0));
	EXPECT_EQ(7, pfm_find_registers(PFM_ROLE_LBR_FROM, regs, 2));
	EXPECT_EQ(1, regs[1]);
	EXPECT_EQ(UINT16_MAX, regs[2]);
	EXPECT_EQ(7, pfm_find_registers(PFM_ROLE_LBR_FROM, regs, 8));
	EXPECT_EQ(0, memcmp(expected, regs, sizeof(regs)));
	EXPECT_EQ(0, pfm_find_registers(PFM_ROLE_LBR_TO, regs, 8));
}

TEST(a_malformed_list_is_refused)
{
	static const char *const lists[] = { "x",    "3-1", "1-",
					     "1,,2", "1 2", "65536" };

	fake_module();
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		set_role(PFM_ROLE_LBR_TOP, lists[i]);
		EXPECT_EQ(-1, pfm_find_registers(PFM_ROLE_LBR_TOP, NULL, 0));
		EXPECT_EQ(EIO, errno);
	}
}

TEST(a_bad_argument_is_refused)
{
	char too_long[65] = "";
	const char *const roles[] = { NULL, "", "..", "a/b", too_long };

	memset(too_long, 'a', sizeof(too_long) - 1);
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		EXPECT_EQ(-1, pfm_find_registers(roles[i], NULL, 0));
		EXPECT_EQ(EINVAL, errno);
		EXPECT_NE(NULL, strstr(pfm_reason(), "PFM_ROLE_"));
	}
	EXPECT_EQ(-1, pfm_find_registers(PFM_ROLE_GENERAL_COUNTER, NULL, 1));
	EXPECT_EQ(EINVAL, errno);
}

/* Some roles share their numbers, because no processor has both. */
static bool has_the_number(const char *role, unsigned int n)
{
	const struct test_pmu *pmu = this_pmu();

	if (pmu->family != PMU_AMD)
		return !strstr(role, "ibs") &&
		       !strstr(role, pmu->nehalem ? "topdown" : "uncore");
	/* For family 0x10, libpfm-3 also lists two counters that it lacks. */
	if (strstr(role, "general"))
		return n < pmu->nr_general;
	return !strstr(role, "fixed");
}

/* The numbers are those of Documentation/intel.md and amd.md. Any user may ask. */
TEST(the_module_numbers_registers_as_libpfm3_does)
{
	static const struct {
		const char *name;
		bool is_pmc;
		unsigned int first, last, step;
	} roles[] = {
		{ PFM_ROLE_GENERAL_SELECT, true, 0, 15, 1 },
		{ PFM_ROLE_FIXED_CONTROL, true, 16, 16, 1 },
		{ PFM_ROLE_PEBS_ENABLE, true, 17, 17, 1 },
		{ PFM_ROLE_LOAD_LATENCY, true, 18, 18, 1 },
		{ PFM_ROLE_OFFCORE_RESPONSE, true, 19, 31, 12 },
		{ PFM_ROLE_UNCORE_FIXED_CONTROL, true, 20, 20, 1 },
		{ PFM_ROLE_UNCORE_SELECT, true, 21, 28, 1 },
		{ PFM_ROLE_UNCORE_MATCH, true, 29, 29, 1 },
		{ PFM_ROLE_LBR_SELECT, true, 30, 30, 1 },
		{ PFM_ROLE_FRONTEND, true, 32, 32, 1 },
		{ PFM_ROLE_TOPDOWN_ENABLE, true, 33, 33, 1 },
		{ PFM_ROLE_GENERAL_COUNTER, false, 0, 15, 1 },
		{ PFM_ROLE_FIXED_COUNTER, false, 16, 19, 1 },
		{ PFM_ROLE_UNCORE_FIXED_COUNTER, false, 20, 20, 1 },
		{ PFM_ROLE_UNCORE_COUNTER, false, 21, 28, 1 },
		{ PFM_ROLE_TOPDOWN_COUNTER, false, 23, 30, 1 },
		{ PFM_ROLE_LBR_TOP, false, 31, 31, 1 },
		{ PFM_ROLE_LBR_FROM, false, 32, 94, 2 },
		{ PFM_ROLE_LBR_TO, false, 33, 95, 2 },
		{ PFM_ROLE_LBR_INFO, false, 96, 127, 1 },
		{ PFM_ROLE_IBS_FETCH_CONTROL, true, 6, 6, 1 },
		{ PFM_ROLE_IBS_OP_CONTROL, true, 7, 7, 1 },
		{ PFM_ROLE_IBS_FETCH_COUNTER, false, 6, 6, 1 },
		{ PFM_ROLE_IBS_FETCH_DATA, false, 7, 8, 1 },
		{ PFM_ROLE_IBS_OP_COUNTER, false, 9, 9, 1 },
		{ PFM_ROLE_IBS_OP_DATA, false, 10, 16, 1 },
	};
	pfmlib_regmask_t pmcs, pmds;
	struct pfm_kind small;
	bool is_hybrid;

	drop_privilege();
	is_hybrid = !pfm_get_kind(PFM_KIND_SMALL, &small);
	ASSERT_EQ(0, pfm_initialize());
	ASSERT_EQ(0, pfm_get_impl_pmcs(&pmcs) ?: pfm_get_impl_pmds(&pmds));
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		const pfmlib_regmask_t *known = roles[i].is_pmc ? &pmcs : &pmds;
		pfmlib_regmask_t found = with_role(roles[i].name);

		for (unsigned int n = 0; n < PFM_MAX_PMDS; n++) {
			bool is_its_number =
				n >= roles[i].first && n <= roles[i].last &&
				(n - roles[i].first) % roles[i].step == 0 &&
				has_the_number(roles[i].name, n);
			bool expected = is_its_number &&
					pfm_regmask_isset(known, n);

			/* On a hybrid, libpfm-3's calls have only the counters. */
			if (is_hybrid && is_its_number && n > 16 && !expected)
				continue;
			/* A real machine may lack a unit that its model has. */
			if (expected && !on_model())
				continue;
			EXPECT_EQ(expected, pfm_regmask_isset(&found, n))
			TH_LOG("register %u, as %s", n, roles[i].name);
		}
	}
}

TEST(without_the_module_cpuid_gives_the_counters)
{
	unsigned long general = with_role(PFM_ROLE_GENERAL_COUNTER).bits[0];
	unsigned long fixed = with_role(PFM_ROLE_FIXED_COUNTER).bits[0];

	hide_module();
	EXPECT_EQ(general | fixed, library_counters() & (general | fixed));
	EXPECT_STREQ("", pfm_reason());

	EXPECT_EQ(-1, pfm_find_registers(PFM_ROLE_GENERAL_COUNTER, NULL, 0));
	EXPECT_EQ(ENOSYS, errno);
	EXPECT_NE(NULL, strstr(pfm_reason(), "modprobe"));
}

/* libpfm-3 has no number for a counter beyond PMD15, and fixes P6's at two. */
TEST(the_libraries_have_the_counters_that_the_module_reports)
{
	const unsigned long uncore = 0x1ff << 20;
	int general = this_pmu()->family == PMU_P6 ? 2 : 1;
	int fixed = this_pmu()->nr_fixed ? 1 : 0;
	pm_info_t info;

	fake_module();
	set_role(PFM_ROLE_GENERAL_COUNTER, "0,64,319");
	if (fixed)
		set_role(PFM_ROLE_FIXED_COUNTER, "16,300");
	EXPECT_EQ(((1UL << general) - 1) | fixed << 16,
		  library_counters() & ~uncore);
	ASSERT_EQ(0, pm_init(PM_VERIFIED, &info));
	EXPECT_EQ(general + fixed, info.maxpmcs);
}

TEST(a_forced_pmu_does_not_ask_the_module)
{
	setenv("LIBPFM_FORCE_PMU", "spr", true);
	EXPECT_EQ(0xf00ff, library_counters());
}

TEST_HARNESS_MAIN
