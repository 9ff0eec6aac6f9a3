/* SPDX-License-Identifier: MIT */
/* What a test of the module includes. */
#ifndef MODULE_CASE_H
#define MODULE_CASE_H

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include <perfmon/perfmon_group.h>
#include <perfmon/perfmon_ring.h>
#include <selftest.h>

#include "kselftest_harness.h"
#include "support.h"

/* clang-format off */
FIXTURE(perfmon) {
	struct tunables tunables;
};
/* clang-format on */

FIXTURE_SETUP(perfmon)
{
	save_tunables(&self->tunables);
	/* The first call reads sysfs, which a case may count, or make fail. */
	this_pmu();
}

/* However a case ended, the module must be left with nothing. */
FIXTURE_TEARDOWN_PARENT(perfmon)
{
	end_strays();
	restore_tunables(&self->tunables);
	/* After a failed assertion, this runs in the case's own process. */
	if (!_metadata->aborted)
		EXPECT_TRUE(eventually(module_is_idle()));
}

/* A case has a process of its own, and need not close what it opens. */
#define CASE(name) TEST_F_TIMEOUT(perfmon, name, 600)

#define EXPECT_COUNT(count, expected) EXPECT_TRUE(count_is(count, expected))
#define EXPECT_WITHIN(count, expected, extra) \
	EXPECT_TRUE(count_within(count, expected, extra))

/* A libperfmon call fails with @error, and its reason holds @words. */
#define EXPECT_REFUSED(call, error, words) \
	EXPECT_TRUE(refused(call, -1, error, words))

/* The same for a system call on @fd. */
#define EXPECT_REFUSED_ON(fd, call, error, words) \
	EXPECT_TRUE(refused((long)(call), fd, error, words))

#endif /* MODULE_CASE_H */
