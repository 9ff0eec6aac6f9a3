// SPDX-License-Identifier: MIT
/*
 * A preloaded library that cuts a period of 10^9 events to 10^7. With it the
 * notify_self examples take a second in the test machine, and not minutes.
 */
#include <dlfcn.h>

#include <perfmon/perfmon.h>

#define next(call) ((typeof(call) *)dlsym(RTLD_NEXT, #call))

static void shorten(uint64_t *value)
{
	if (*value == -1000000000ULL)
		*value = -10000000ULL;
}

int pfm_write_pmds(int fd, pfarg_pmd_t *pmds, int count)
{
	shorten(&pmds->reg_value);
	shorten(&pmds->reg_long_reset);
	return next(pfm_write_pmds)(fd, pmds, count);
}

int pfm_write(int fd, int flags, int type, void *regs, size_t size)
{
	pfarg_pmd_attr_t *pmds = regs;

	if (type == PFM_RW_PMD_ATTR) {
		shorten(&pmds->reg_value);
		shorten(&pmds->reg_long_reset);
	}
	return next(pfm_write)(fd, flags, type, regs, size);
}
