// SPDX-License-Identifier: MIT
#include <linux/perf_event.h>

#include <perfmon/pfmlib.h>

#include "events/software.h"

const struct software_event software_events[] = {
	{ "task-clock", NULL, "The time for which the threads ran",
	  SOFTWARE_CLOCK, 0 },
	{ "cpu-clock", NULL, "The same; on a CPU, all the time", SOFTWARE_CLOCK,
	  0 },
	{ "context-switches", "cs", "Times that a thread left its CPU",
	  SOFTWARE_SWITCHES, 0 },
	{ "cpu-migrations", "migrations",
	  "Times that a thread moved to another CPU", SOFTWARE_MIGRATIONS, 0 },
	{ "page-faults", "faults", "Page faults, those that failed too",
	  SOFTWARE_FAULTS, 0 },
	{ "minor-faults", NULL, "Page faults that memory could serve",
	  SOFTWARE_MINOR_FAULTS, 0 },
	{ "major-faults", NULL, "Page faults that waited for a device",
	  SOFTWARE_MAJOR_FAULTS, 0 },
	{ "duration_time", NULL, "The time for which counting was on",
	  SOFTWARE_DURATION, 0 },
	{ "user_time", NULL, "The command's CPU time in user mode",
	  SOFTWARE_USER_TIME, 0 },
	{ "system_time", NULL, "The command's CPU time in kernel mode",
	  SOFTWARE_SYSTEM_TIME, 0 },
	{ "alignment-faults", NULL, "Unaligned accesses that the kernel mended",
	  SOFTWARE_RARE, PERF_COUNT_SW_ALIGNMENT_FAULTS },
	{ "emulation-faults", NULL, "Instructions that the kernel emulated",
	  SOFTWARE_RARE, PERF_COUNT_SW_EMULATION_FAULTS },
	{ "cgroup-switches", NULL, "Switches to a thread of another cgroup",
	  SOFTWARE_RARE, PERF_COUNT_SW_CGROUP_SWITCHES },
	{},
};

const struct software_event *software_find(struct pfmlib_word name)
{
	for (const struct software_event *e = software_events; e->name; e++)
		if (pfmlib_is(name, e->name) ||
		    (e->synonym && pfmlib_is(name, e->synonym)))
			return e;
	return NULL;
}

static uint64_t pick_faults(enum software_kind kind,
			    const struct pfarg_faults *faults)
{
	if (kind == SOFTWARE_FAULTS)
		return faults->all;
	return kind == SOFTWARE_MINOR_FAULTS ? faults->minor : faults->major;
}

/* As in perf, a clock ignores the levels, and the scheduler is in kernel mode. */
uint64_t software_count(enum software_kind kind, unsigned int levels,
			const struct pfarg_software *counts)
{
	bool kernel = levels & PFM_PLM0, user = levels & PFM_PLM3;

	switch (kind) {
	case SOFTWARE_CLOCK:
		return counts->time;
	case SOFTWARE_SWITCHES:
		return kernel ? counts->switches : 0;
	case SOFTWARE_MIGRATIONS:
		return kernel ? counts->migrations : 0;
	default:
		return (kernel ? pick_faults(kind, &counts->kernel) : 0) +
		       (user ? pick_faults(kind, &counts->user) : 0);
	}
}
