/* SPDX-License-Identifier: MIT */
/*
 * A delegated event is one that we hand to perf_event: a tracepoint, or an event of
 * a PMU that is not the core's. Those do not compete with the module for counters.
 */
#ifndef EVENTS_DELEGATED_H
#define EVENTS_DELEGATED_H

#include <stdbool.h>
#include <sys/types.h>

#include <jansson.h>
#include <linux/perf_event.h>

#include <pfmlib/base/text.h>

/**
 * struct instance - a delegated event in one PMU
 * @attr: what perf_event needs
 * @cpus: if the PMU counts for a whole socket or core, the list of the CPUs through
 *	which it is read. Otherwise NULL
 */
struct instance {
	struct perf_event_attr attr;
	char *cpus;
};

/**
 * struct delegated - a delegated event, which starts zeroed
 * @instances: one for each PMU that counts it, such as each memory controller
 * @count: the length of @instances
 * @kinds: with cpu=, the bit of the kind of core whose CPUs are to count it; or 0
 * @label: the value of name=, or NULL
 * @unit: the unit that @scale converts its count to, or NULL
 * @scale: the size of one step of its count, or 0 if the PMU does not say
 */
struct delegated {
	struct instance *instances;
	size_t count;
	unsigned int kinds;
	char *label;
	char *unit;
	double scale;
};

/**
 * delegated_add() - give an event an instance that is known by its number
 * @event: the event
 * @type: PERF_TYPE_SOFTWARE or PERF_TYPE_TRACEPOINT
 * @config: its number
 */
void delegated_add(struct delegated *event, uint32_t type, uint64_t config);

/**
 * delegated_add_terms() - give an event an instance in each of some PMUs
 * @event: the event
 * @pmu: the name of those PMUs, as for sources_find()
 * @terms: what stands between the slashes of "pmu/terms/". One of them may be an event's
 *	name, the kernel's or the tables'
 *
 * Return: NULL, or why that cannot be done. The caller frees it.
 */
char *delegated_add_terms(struct delegated *event, const char *pmu,
			  struct pfmlib_word terms);

/**
 * delegated_pmu_of() - find out which PMUs count an event of perf's tables
 * @rows: the event's rows, or NULL
 *
 * Return: their name, which the caller frees; or NULL if it is no other unit's.
 */
char *delegated_pmu_of(const json_t *rows);

/**
 * delegated_open() - call perf_event_open()
 * @attr: the event
 * @pid: a thread; or -1 for a CPU; or with PERF_FLAG_PID_CGROUP, a cgroup
 * @cpu: the CPU, or -1
 * @flags: PERF_FLAG_*
 *
 * Return: a descriptor that is closed at an exec, or -1 with errno set.
 */
int delegated_open(const struct perf_event_attr *attr, pid_t pid, int cpu,
		   unsigned long flags);

/**
 * delegated_refusal() - put a failure of delegated_open() into words
 * @error: its errno
 *
 * Return: the cause and its cure, which the caller frees.
 */
char *delegated_refusal(int error);

/**
 * delegated_try() - find out whether perf_event would count an event for us
 * @event: the event
 *
 * Return: NULL if it would, or else the reason, which the caller frees.
 */
char *delegated_try(const struct delegated *event);

#endif /* EVENTS_DELEGATED_H */
