// SPDX-License-Identifier: MIT
/* The calls on a group's members. */
#include <fcntl.h>

#include <perfmon/perfmon_group.h>

#include "call.h"

int pfm_add_target(int fd, pid_t tid)
{
	return pfm_call(fd, PFM_IOC_ADD_TARGET, &tid);
}

int pfm_get_member(int fd, struct pfarg_member *member)
{
	return pfm_call(fd, PFM_IOC_GET_MEMBER, member);
}

int pfm_read_member(int fd, uint32_t member, pfarg_pmr_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_READ_PMD_VALUES, member, pmds, count);
}

int pfm_getinfo_member(int fd, uint32_t member, pfarg_set_info_t *info,
		       int count)
{
	return pfm_call_vec(fd, PFM_IOC_GET_SET_STATS, member, info, count);
}

int pfm_read_timed(int fd, uint32_t member, struct pfarg_timed *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_READ_TIMED, member, pmds, count);
}

int pfm_read_by_kind(int fd, uint32_t member, struct pfarg_by_kind *pmds,
		     int count)
{
	return pfm_call_vec(fd, PFM_IOC_READ_BY_KIND, member, pmds, count);
}

int pfm_read_software(int fd, struct pfarg_software *counts)
{
	return pfm_call(fd, PFM_IOC_READ_SOFTWARE, counts);
}

int pfm_control(int fd, uint32_t member, uint32_t op)
{
	struct pfarg_control control = { member, op };

	return pfm_call(fd, PFM_IOC_CONTROL, &control);
}

int pfm_find_context(pid_t tid)
{
	return pfm_call_open(O_CLOEXEC, PFM_IOC_FIND, &tid);
}

int pfm_set_label(int fd, const struct pfarg_label *label)
{
	return pfm_call(fd, PFM_IOC_SET_LABEL, label);
}
