// SPDX-License-Identifier: MIT
#include "stat/counts.h"
#include "stat/report.h"
#include "stat/turns.h"
#include "target/notes.h"
#include "target/shortfall.h"

/* The rate of one CPU or process says nothing about that of another. */
static bool lacks_a_part(const struct reading *reading)
{
	return reading->partial && reading_is_counted(reading);
}

static bool is_missing(const struct reading *reading)
{
	return !reading_is_counted(reading);
}

static bool is_scaled(const struct reading *reading)
{
	return reading_is_counted(reading) && reading_share(reading) < 1;
}

static bool any_reading(const struct report *report,
			bool (*test)(const struct reading *reading))
{
	for (size_t n = 0; n < report->rows.count; n++)
		for (size_t i = 0; i < report->selection->count; i++)
			if (test(&report->rows.list[n].readings[i]) &&
			    !report->selection->entries[i].part_of)
				return true;
	return false;
}

void turns_explain(struct report *report, const struct shortfall *shortfall)
{
	struct notes *notes = &report->notes;
	bool waited = shortfall->waited;

	if (report->interval && !waited)
		return;
	if (any_reading(report, lacks_a_part))
		notes_add(notes,
			  "%s: they lack the %s where an event had no turn%s.",
			  SHORT_COUNTS_PREFIX,
			  report->o->target.system_wide ? "CPUs" : "processes",
			  waited ? ", because " WAITING_CAUSE : "");
	if (waited && any_reading(report, is_missing))
		notes_add(notes, "Events were not counted, because %s.",
			  WAITING_CAUSE);
	if (report->interval || has_perfs_format(report->o))
		return;

	if (selection_sets(report->selection) > 1)
		notes_add(
			notes,
			"The events took turns in %u sets, so the counts are estimates, scaled up from "
			"each one's share of the time.",
			selection_sets(report->selection));
	else if (shortfall->kind_fell_short && !waited &&
		 any_reading(report, is_scaled))
		notes_add(
			notes,
			"The small cores have too few counters, so the events took turns there. A "
			"count that has a share of the time is an estimate, scaled up from that.");
	if (waited && any_reading(report, is_scaled))
		notes_add(
			notes,
			"For some of the time, %s. A count that has a share of the time is an "
			"estimate, scaled up from that.",
			WAITING_CAUSE);
}
