/* SPDX-License-Identifier: MIT */
/* Pairing the figures of two reports. */
#ifndef DIFF_COMPARE_H
#define DIFF_COMPARE_H

#include "diff/change.h"
#include "reports/report.h"
#include "target/notes.h"

/**
 * struct comparison - two reports, and what has changed between them
 * @reports: the old and the new report
 * @events: the events of -e, to which the comparison is confined
 * @nr_events: the length of @events, which is 0 for all events
 * @per_call: one call is compared, and not the total
 * @changes: a row for each figure of either report, with a region's rows together
 * @nr_changes: the length of @changes
 * @notes: sentences on how the reports differ, and then their own notes
 */
struct comparison {
	struct saved_report reports[NR_SIDES];
	char **events;
	size_t nr_events;
	bool per_call;
	struct change *changes;
	size_t nr_changes;
	struct notes notes;
};

/**
 * compare() - fill in the changes and the notes
 * @comparison: has the reports, the events and @per_call
 *
 * It exits if one of the events is in neither report.
 */
void compare(struct comparison *comparison);

/**
 * comparison_names() - tell whether -e names an event
 * @comparison: the comparison
 * @name: the event's name, as a report has it
 *
 * Return: true if it does.
 */
bool comparison_names(const struct comparison *comparison, const char *name);

/**
 * comparison_has_one_pmu() - tell whether both reports are of like processors
 * @comparison: the comparison
 *
 * Return: true if they are.
 */
static inline bool comparison_has_one_pmu(const struct comparison *comparison)
{
	return json_equal(comparison->reports[OLD].pmus,
			  comparison->reports[NEW].pmus);
}

#endif /* DIFF_COMPARE_H */
