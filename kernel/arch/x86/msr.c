// SPDX-License-Identifier: GPL-2.0-only
/* The shadows of the control registers, and the test that an MSR is real. */
#include "msr.h"

DEFINE_PER_CPU(u64[PMC_FIXED + 1], pfm_x86_shadow);

/*
 * Return true if @msr exists and remembers what is written to its @bits. A
 * hypervisor may advertise registers that do neither. The MSR keeps its value.
 */
bool __init pfm_x86_msr_works(u32 msr, u64 bits)
{
	u64 old, now;

	if (rdmsrq_safe(msr, &old) || wrmsrq_safe(msr, old ^ bits) ||
	    rdmsrq_safe(msr, &now))
		return false;
	wrmsrq_safe(msr, old);
	return (now & bits) == (~old & bits);
}
