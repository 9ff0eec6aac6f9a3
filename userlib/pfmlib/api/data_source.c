// SPDX-License-Identifier: MIT
/*
 * Where a sampled load found its data. libpfm4's archive has a function of the
 * same name, so this one is an object of its own: see clashing.c.
 */
#include <perfmon/pfmlib_intel_nhm.h>

#include "../backends/support.h"
#include "../base/bits.h"
#include "../base/report.h"

int pfm_nhm_data_src_desc(unsigned int val, char **desc)
{
	static const char sources[16][56] = {
		[0x0] = "unknown, after a miss in the L3 cache",
		[0x1] = "the L1 data cache",
		[0x2] = "a miss on the same line that was already pending",
		[0x3] = "the L2 cache",
		[0x4] = "the L3 cache, with no snoop",
		[0x5] = "the L3 cache, after a snoop that found it clean",
		[0x6] = "another core's cache, where it was modified",
		[0x8] = "another package's cache, which forwarded it",
		[0xa] = "local DRAM, now shared",
		[0xb] = "remote DRAM, now shared",
		[0xc] = "local DRAM, now exclusive",
		[0xd] = "remote DRAM, now exclusive",
		[0xf] = "uncacheable memory",
	};

	if (!desc)
		return pfmlib_null("the result pointer");
	if (val >= ARRAY_SIZE(sources))
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "there is no data source %u", val);
	return pfmlib_copy_text(sources[val][0] ? sources[val] : "reserved",
				desc);
}
