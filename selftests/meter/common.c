// SPDX-License-Identifier: MIT
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common.h"

void use_events(const char *events)
{
	const struct test_pmu *pmu = this_pmu();

	setenv("PERFMON_EVENTS",
	       pmu->nr_general + pmu->nr_fixed < 4 ? TWO_EVENTS : events, 1);
	setenv("PERFMON_REPORT", "/dev/null", 1);
}

void pass_of_200(const char *name)
{
	pfm_mark_begin(name);
	NOPS(200);
	pfm_mark_end(name);
}

int new_rival(uint32_t flags)
{
	int fd = new_context(flags);

	for (unsigned int i = 0; i < this_pmu()->nr_general; i++) {
		write_pmc(fd, 0, i,
			  event_select(EVENT_BRANCHES) | SELECT_MASK(1 + i));
		write_pmd(fd, 0, i, 0);
	}
	load_on(fd, gettid());
	return fd;
}

struct pfm_mark_figures figures_of(const char *name, const char *event)
{
	struct pfm_mark_figures figures;

	if (pfm_mark_read(name, event, 0, &figures))
		errx(EXIT_FAILURE, "%s: %s", name, pfm_meter_reason());
	return figures;
}

bool passes_are(const char *name, const char *event, uint64_t passes,
		uint64_t each)
{
	struct pfm_mark_figures f = figures_of(name, event);

	if (f.passes == passes && !f.short_passes && count_is(f.min, each) &&
	    count_is(f.max, each) && count_is(f.total, passes * each))
		return true;
	printf("# %s: %" PRIu64 " passes, %" PRIu64 " short, of %" PRIu64
	       " to %" PRIu64 " %s\n",
	       name, f.passes, f.short_passes, f.min, f.max, event);
	return false;
}
