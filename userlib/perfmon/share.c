// SPDX-License-Identifier: MIT
/* The calls for sharing the counters. */
#include <perfmon/perfmon_share.h>

#include "call.h"

int pfm_allow_counters(int fd, const pfarg_pmr_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_ALLOW_COUNTERS, 0, (void *)pmds, count);
}

int pfm_set_cgroup(int fd, int cgroup_fd)
{
	return pfm_call(fd, PFM_IOC_SET_CGROUP, &cgroup_fd);
}

int pfm_get_holder(int fd, struct pfarg_holder *holder)
{
	return pfm_call(fd, PFM_IOC_GET_HOLDER, holder);
}

int pfm_get_others(int fd, uint32_t *others)
{
	return pfm_call(fd, PFM_IOC_GET_OTHERS, others);
}
