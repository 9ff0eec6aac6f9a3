/* SPDX-License-Identifier: MIT */
/*
 * For tests that run on the host. Each TEST() is a process of its own, so it
 * starts with a library that is not initialised.
 */
#ifndef SELFTESTS_PFMLIB_HARNESS_H
#define SELFTESTS_PFMLIB_HARNESS_H

#include <fnmatch.h>

#include <perfmon/pfmlib_events.h>

#include "../../userlib/pfmlib/api/init.h"
#include "../../userlib/pfmlib/pmu/numbering.h"
#include "../../userlib/pfmlib/pmu/pmu.h"
#include "../../userlib/pfmlib/pmu/table.h"
#include "../../userlib/pfmlib/pmu/x86.h"
#include "kselftest_harness.h"

#define FORCE(pmu) ASSERT_EQ(PFMLIB_SUCCESS, pfmlib_force(pmu))

/* An uncore, and a core that only hybrids have, cannot be forced by itself. */
static inline bool stands_alone(const char *table)
{
	return fnmatch("@(*_unc|redwood_cove|lion_cove|skymont)", table,
		       FNM_EXTMATCH);
}

static inline bool reason_has(const char *part)
{
	if (strstr(pfm_event_reason(), part))
		return true;
	ksft_print_msg("no \"%s\" in: %s\n", part, pfm_event_reason());
	return false;
}

#define EXPECT_REASON(part) EXPECT_TRUE(reason_has(part))

#endif /* SELFTESTS_PFMLIB_HARNESS_H */
