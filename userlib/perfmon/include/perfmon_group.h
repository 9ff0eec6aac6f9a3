/* SPDX-License-Identifier: MIT */
/*
 * The members of a group: a context made with PFM_FL_INHERIT_THREADS,
 * PFM_FL_INHERIT_PROCESSES or PFM_FL_WHOLE_PROCESS. The calls in perfmon.h act
 * on the group as a whole. A @member is an id, or PFM_MEMBER_SELF.
 */
#ifndef PERFMON_GROUP_H
#define PERFMON_GROUP_H

#include "perfmon.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_add_target() - load a group on one more thread or process
 * @fd: a group that is loaded
 * @tid: the target, as for pfm_attach()
 */
os_err_t pfm_add_target(int fd, pid_t tid);

/**
 * pfm_get_member() - describe a member, or step to the next one
 * @fd: the group
 * @member: names a live thread in tid, or else the lowest id that will do;
 *	filled in. ENOENT if there is no such member
 */
os_err_t pfm_get_member(int fd, struct pfarg_member *member);

/**
 * pfm_read_member() - the events that one member has counted
 * @fd: the group
 * @member: which one, or 0 for the totals
 * @pmds: numbers and sets; receives the values
 * @count: how many
 */
os_err_t pfm_read_member(int fd, uint32_t member, pfarg_pmr_t *pmds, int count);

/**
 * pfm_getinfo_member() - one member's runs and durations
 * @fd: the group
 * @member: which one, or 0 for the totals
 * @info: set ids; the rest is filled in
 * @count: how many
 */
os_err_t pfm_getinfo_member(int fd, uint32_t member, pfarg_set_info_t *info,
			    int count);

/**
 * pfm_read_timed() - read counters, each with its set's time at that instant
 * @fd: any context
 * @member: a member of a group, or 0 for the context as a whole
 * @pmds: numbers and sets; the rest is filled in
 * @count: how many
 */
os_err_t pfm_read_timed(int fd, uint32_t member, struct pfarg_timed *pmds,
			int count);

/**
 * pfm_read_by_kind() - read what counters have counted on each kind of core
 * @fd: any context, on a hybrid processor
 * @member: a member of a group, or 0 for the context as a whole
 * @pmds: numbers, sets and kinds; the rest is filled in
 * @count: how many
 */
os_err_t pfm_read_by_kind(int fd, uint32_t member, struct pfarg_by_kind *pmds,
			  int count);

/**
 * pfm_read_software() - read the time, switches, migrations and page faults
 * @fd: any context that has PFM_FL_SOFTWARE
 * @counts: names a member, or 0 for the context as a whole; the rest is filled
 *	in
 */
os_err_t pfm_read_software(int fd, struct pfarg_software *counts);

/**
 * pfm_control() - start, stop, reset or remove a member, or reset the group
 * @fd: the group
 * @member: which one
 * @op: PFM_OP_*
 */
os_err_t pfm_control(int fd, uint32_t member, uint32_t op);

/**
 * pfm_find_context() - open the PFM_FL_PERSIST context that a thread is in
 * @tid: a thread that the caller could load a context on
 *
 * A context that does not share comes first. Only if the thread has none does
 * this look for a persistent one that shares.
 *
 * Return: a new descriptor, closed on exec. ENOENT if it finds neither.
 */
os_err_t pfm_find_context(pid_t tid);

/**
 * pfm_set_label() - leave a note for whoever finds the context
 * @fd: an unloaded context
 * @label: what pfm_get_info() is to return
 */
os_err_t pfm_set_label(int fd, const struct pfarg_label *label);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_GROUP_H */
