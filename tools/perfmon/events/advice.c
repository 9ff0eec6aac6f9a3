// SPDX-License-Identifier: MIT
#include <string.h>

#include "events/advice.h"
#include "util/base.h"

#define SOFTWARE "The kernel counts this, not the processor: use perf for it."
#define TIME	 "\"perfmon stat\" always shows the times."

/* perf has events with these names. perfmon lacks them, on some processors or on all. */
static const struct {
	const char *name;
	const char *advice;
} perf_only_events[] = {
	{ "task-clock", TIME },
	{ "cpu-clock", TIME },
	{ "duration_time", TIME },
	{ "page-faults", SOFTWARE },
	{ "faults", SOFTWARE },
	{ "minor-faults", SOFTWARE },
	{ "major-faults", SOFTWARE },
	{ "context-switches", SOFTWARE },
	{ "cs", SOFTWARE },
	{ "cpu-migrations", SOFTWARE },
	{ "migrations", SOFTWARE },
	{ "sched", SOFTWARE },
	{ "syscalls", SOFTWARE },
	{ "raw_syscalls", SOFTWARE },
	{ "LLC-loads", "The nearest in meaning is cache-references." },
	{ "LLC-load-misses", "The nearest in meaning is cache-misses." },
};

const char *advice_for(struct pfmlib_word text)
{
	struct pfmlib_word name;

	pfmlib_cut(&text, ":/", &name);
	for (size_t i = 0; i < ARRAY_SIZE(perf_only_events); i++)
		if (pfmlib_is(name, perf_only_events[i].name))
			return perf_only_events[i].advice;
	for (size_t i = 0; i < name.len; i++)
		if (strchr(";" BLANKS, name.start[i]))
			return "Put commas between the events.";
	return "See \"perfmon list\" for this processor's events.";
}
