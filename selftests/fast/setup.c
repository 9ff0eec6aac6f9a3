// SPDX-License-Identifier: MIT
/* pfm_setup() does what its four steps do, and checks what they check. */
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "common.h"
#include "kselftest_harness.h"

#define TURNS 1000
#define BASE  (1ull << 40)

static int set_up(int fd, int flags, uint64_t rings, int target)
{
	const pfarg_pmr_t pmc = { .reg_value = event_select(EVENT_INSNS) |
					       rings };
	const pfarg_pmr_t pmd = { .reg_value = BASE };

	return pfm_setup(fd, flags, &pmc, 1, &pmd, 1, target);
}

static bool refused(int result, int error, const char *words)
{
	return result == -1 && errno == error && strstr(pfm_reason(), words);
}

TEST(counts_and_outlives_the_other)
{
	int other = counting_context(0);
	int fd = must(set_up(other, 0, 0, gettid()));

	spin(TURNS);
	EXPECT_EQ(BASE, read_pmd(fd, 0, 0));
	EXPECT_EQ(0u, read_pmd(other, 0, 0));
	close(other);
	run_counted(fd, spin, TURNS);
	EXPECT_TRUE(count_is(read_pmd(fd, 0, 0) - BASE,
			     TURNS * SPIN_INSNS + COUNTED_INSNS));
	EXPECT_EQ(0, fcntl(fd, F_GETFD));
}

TEST(a_refusal_leaves_nothing)
{
	const pfarg_pmr_t bad[] = { { .reg_num = 0 }, { .reg_num = 300 } };
	int other = must(open(PFM_DEVICE, O_RDWR)), next = must(dup(other));
	pid_t tid = gettid();

	close(next);
	EXPECT_TRUE(refused(set_up(other, 1 << 30, 0, tid), EINVAL, "flags"));
	EXPECT_TRUE(refused(pfm_setup(other, 0, bad, 2, NULL, 0, tid), EINVAL,
			    "element 1: PMC300"));
	EXPECT_TRUE(refused(pfm_setup(other, 0, NULL, 0, bad, 2, tid), EINVAL,
			    "element 1: PMD300"));
	EXPECT_TRUE(refused(pfm_setup(other, 0, NULL, 1, NULL, 0, tid), EFAULT,
			    "address"));
	EXPECT_TRUE(refused(pfm_setup(other, 0, bad, -1, NULL, 0, tid), EINVAL,
			    "negative"));
	EXPECT_TRUE(refused(set_up(other, 0, 0, INT32_MAX), ESRCH, "thread"));
	EXPECT_TRUE(refused(set_up(-1, 0, 0, tid), EBADF, "descriptor"));

	EXPECT_EQ(next, set_up(other, 0, 0, tid));
	EXPECT_TRUE(refused(set_up(next, 0, 0, tid), EEXIST, "already"));
	must(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ next + 1, next + 1 }));
	EXPECT_TRUE(refused(set_up(other, 0, 0, tid), EMFILE, "descriptor"));
}

TEST(the_caller_needs_the_capability)
{
	int other = new_context(0);

	close(must(set_up(other, 0, SELECT_KERNEL, gettid())));
	drop_privilege();
	EXPECT_TRUE(refused(set_up(other, 0, SELECT_KERNEL, gettid()), EPERM,
			    "CAP_PERFMON"));
	EXPECT_TRUE(refused(set_up(other, PFM_FL_SYSTEM_WIDE, 0, 0), EPERM,
			    "CAP_PERFMON"));
	EXPECT_GE(set_up(other, 0, 0, gettid()), 0);
}

TEST(and_so_does_the_opener)
{
	struct stat device;
	int other;

	must(stat(PFM_DEVICE, &device));
	must(setegid(device.st_gid));
	must(seteuid(TEST_UID));
	other = new_context(0);
	must(seteuid(0));
	EXPECT_TRUE(refused(set_up(other, 0, SELECT_KERNEL, gettid()), EPERM,
			    "opener"));
}

TEST_HARNESS_MAIN
