/* SPDX-License-Identifier: MIT */
/* Sharing the counters, and finding out who holds them. */
#ifndef PERFMON_SHARE_H
#define PERFMON_SHARE_H

#include "perfmon.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_allow_counters() - say which other counters can count an event
 * @fd: a context that has PFM_FL_SHARE
 * @pmds: each names a PMD whose PMC has been written. Bit n of its reg_value
 *	says that PMD n can count the same event
 * @count: how many
 *
 * This holds until the PMD is given another event.
 */
os_err_t pfm_allow_counters(int fd, const pfarg_pmr_t *pmds, int count);

/**
 * pfm_set_cgroup() - count on a CPU only while it runs a cgroup's tasks
 * @fd: an unloaded context that has PFM_FL_SYSTEM_WIDE and PFM_FL_SHARE
 * @cgroup_fd: a directory of cgroup v2. The cgroups below it count too. It can
 *	be closed afterwards
 */
os_err_t pfm_set_cgroup(int fd, int cgroup_fd);

/**
 * pfm_get_holder() - describe one of the machine's contexts
 * @fd: any descriptor of PFM_DEVICE. It need not be a context
 * @holder: id and set_index; the rest is filled in
 *
 * After the last context, this fails with ENOENT.
 */
os_err_t pfm_get_holder(int fd, struct pfarg_holder *holder);

/**
 * pfm_get_others() - say whether perf or firmware has counters
 * @fd: any descriptor of PFM_DEVICE. It need not be a context
 * @others: receives PFM_OTHER_*
 */
os_err_t pfm_get_others(int fd, uint32_t *others);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_SHARE_H */
