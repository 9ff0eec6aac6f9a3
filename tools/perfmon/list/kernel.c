// SPDX-License-Identifier: MIT
/* List what is counted without the core's counters. Only "perfmon stat" takes these. */
#include <stdlib.h>

#include "events/quantity.h"
#include "events/software.h"
#include "list/sections.h"
#include "machine/pmu.h"
#include "machine/sources.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/procfs.h"

/* perf_event may not let this user count it. */
static bool can_count(const char *name)
{
	const struct pfmlib_item item = { .text = pfmlib_word(name) };
	struct quantities parsed = { 0 };
	char *why = quantities_parse(&parsed, &item, 0) ?:
			    quantity_try(parsed.list, -1);
	bool result = !why;

	free(why);
	free(parsed.list);
	return result;
}

static void list_line(struct listing *listing, const char *name,
		      const char *description)
{
	bool is_usable;

	if (!listing_matches(listing, name, description))
		return;
	is_usable = can_count(name);
	if (listing_admit(listing, name, is_usable))
		fprintf(listing->out, "%-*s%s%s\n", *description ? 28 : 0, name,
			description,
			is_usable ? "" : "  [refused by perf_event]");
}

void list_software(struct listing *listing)
{
	listing->heading = "Software events";
	for (const struct software_event *e = software_events; e->name; e++)
		list_line(listing, e->name, e->description);
}

void list_other_pmus(struct listing *listing)
{
	glob_t found;

	if (pmu_is_forced())
		return;
	listing->heading = "Events of other PMUs";
	sources_find_events("*", &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		char *pmu = path_part(path, 2), *event = path_part(path, 0);
		char *name = xasprintf("%s/%s/", pmu, event);
		char *unit = read_line("%s.unit", path);
		char *description =
			xasprintf("%s%s", unit ? "  In " : "", unit ?: "");

		list_line(listing, name, description);
		free(description);
		free(unit);
		free(name);
		free(event);
		free(pmu);
	}
	globfree(&found);
}

/* To try one would take a grace period, and there are thousands. */
void list_tracepoints(struct listing *listing)
{
	glob_t found;

	if (tracepoints_obstacle())
		die("cannot list the tracepoints: %s", tracepoints_obstacle());
	listing->heading = "Tracepoints";
	tracepoints_find("*", "*", &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *system = path_part(found.gl_pathv[i], 2);
		char *event = path_part(found.gl_pathv[i], 1);
		char *name = xasprintf("%s:%s", system, event);

		if (listing_matches(listing, name, "") &&
		    listing_admit(listing, name, true))
			fprintf(listing->out, "%s\n", name);
		free(name);
		free(event);
		free(system);
	}
	globfree(&found);
}
