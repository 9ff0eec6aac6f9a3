// SPDX-License-Identifier: MIT
/* Totals have 64 bits, in any word size, however narrow the counter. */
#include <kselftest_harness.h>

#include "common.h"

#define PAST_32_BITS 4400 /* units */

TEST(totals_pass_32_bits)
{
	init(PM_VERIFIED);
	ASSERT_EQ(0, set_my_group());
	work(PAST_32_BITS);
	EXPECT_EQ(PAST_32_BITS, thread_units());
	EXPECT_EQ(PAST_32_BITS, group_units());
}

TEST_HARNESS_MAIN
