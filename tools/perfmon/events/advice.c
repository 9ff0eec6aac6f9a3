// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <string.h>

#include "events/advice.h"
#include "events/software.h"
#include "machine/sources.h"
#include "util/alloc.h"
#include "util/base.h"

#define ONLY_COUNTED \
	"\"perfmon stat\" counts this, but cannot sample it: use perf for that."

/* perf has events with these names. perfmon lacks them on some processors. */
static const char *const nearest[][2] = {
	{ "LLC-loads", "The nearest in meaning is cache-references." },
	{ "LLC-load-misses", "The nearest in meaning is cache-misses." },
};

/* Each of these PMUs is there only while a module of Linux's is loaded. */
static const char *const drivers[][2] = {
	{ "power", "rapl" },
	{ "uncore", "intel-uncore" },
	{ "cstate", "intel-cstate" },
	{ "amd_", "amd-uncore" },
};

static const char *advise_on_pmu(struct pfmlib_word name)
{
	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (name.len >= strlen(drivers[i][0]) &&
		    !strncasecmp(name.start, drivers[i][0],
				 strlen(drivers[i][0])))
			return xasprintf(
				"\"perfmon stat\" counts that PMU if it is in " SOURCES_SYSFS
				". \"modprobe %s\" may bring it.",
				drivers[i][1]);
	return NULL;
}

/*
 * @rest follows the first colon. A tracepoint's name starts in lower case and has an
 * underscore, or is a pattern, which tells it from most masks and modifiers.
 */
static const char *advise_on_tracepoint(struct pfmlib_word rest)
{
	if (!rest.len || isupper((unsigned char)*rest.start) ||
	    !(memchr(rest.start, '_', rest.len) ||
	      memchr(rest.start, '*', rest.len)))
		return NULL;
	return xasprintf(
		"If it is a tracepoint, only \"perfmon stat\" counts it, and %s.",
		tracepoints_obstacle() ?:
			"\"perfmon list tracepoint\" shows those that exist");
}

const char *advice_for(struct pfmlib_word text)
{
	bool has_slash = memchr(text.start, '/', text.len);
	struct pfmlib_word name;

	pfmlib_cut(&text, ":/", &name);
	if (software_find(name))
		return ONLY_COUNTED;
	for (size_t i = 0; i < ARRAY_SIZE(nearest); i++)
		if (pfmlib_is(name, nearest[i][0]))
			return nearest[i][1];
	for (size_t i = 0; i < name.len; i++)
		if (strchr(";" BLANKS, name.start[i]))
			return "Put commas between the events.";
	return (has_slash ? advise_on_pmu(name) : advise_on_tracepoint(text)) ?:
		       "See \"perfmon list\" for this processor's events.";
}
