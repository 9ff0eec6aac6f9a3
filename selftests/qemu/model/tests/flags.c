// SPDX-License-Identifier: MIT
/*
 * CMPXCHG8B changes no flag but ZF. Stock QEMU 7.2 can fill the others from an
 * operand of the instruction before, and Linux's allocator dies if an interrupt
 * then brings back TF.
 */
#include <stdbool.h>
#include <stdint.h>

#include "kselftest_harness.h"

TEST(cmpxchg8b_keeps_the_other_flags)
{
	const uint32_t carry_and_sign = 0x81;
	uint32_t low = 0, high = 0;
	uint64_t memory = 0;
	bool carry, sign;

	/* The jump makes QEMU store how to find the flags; CMP outdates that. */
	asm("clc\n\t"
	    "jmp 1f\n"
	    "1:\tcmp %[operand], %[operand]\n\t"
	    "cmpxchg8b %[memory]"
	    : "=@ccc"(carry), "=@ccs"(sign), [memory] "+m"(memory), "+a"(low),
	      "+d"(high)
	    : [operand] "b"(carry_and_sign), "c"(0));
	EXPECT_EQ(carry_and_sign, memory);
	EXPECT_FALSE(carry);
	EXPECT_FALSE(sign);
}

TEST_HARNESS_MAIN
