// SPDX-License-Identifier: MIT
#include "events/events.h"
#include "stat/counts.h"
#include "stat/metrics.h"
#include "util/alloc.h"
#include "util/base.h"

#define CPU_TIME (-1)

/*
 * Each event gets the first rule that applies to it. A rule whose event is NULL
 * applies to any event, and one whose divisor is NULL divides by the CPU time.
 */
static const struct rule {
	const char *event;
	const char *divisor;
	double factor;
	const char *unit;
} rules[] = {
	{ "instructions", "cycles", 1, "instructions per cycle" },
	{ "instructions", NULL, 1e3, "million per CPU second" },
	{ "cycles", NULL, 1, "GHz" },
	{ "ref-cycles", NULL, 1, "GHz" },
	{ "branch-misses", "branches", 100, "% of branches" },
	{ "cache-misses", "cache-references", 100, "% of cache references" },
	{ "L1-dcache-load-misses", "L1-dcache-loads", 100, "% of L1 loads" },
	{ NULL, "instructions", 1e3, "per 1000 instructions" },
	{ NULL, NULL, 1e3, "million per CPU second" },
};

/* An array of this length can be indexed by any mask of privilege levels. */
#define NR_LEVELS ((PFM_PLM0 | PFM_PLM3) + 1)

/*
 * Give @rule's metric to each event that it fits and that has none yet. The
 * divisor must count the same privilege levels, or the ratio would mean
 * nothing.
 */
static void apply(const struct rule *rule, const struct events *events,
		  struct metric *metrics)
{
	int divisors[NR_LEVELS];

	for (int plm = 0; plm < NR_LEVELS; plm++)
		divisors[plm] = CPU_TIME;
	for (size_t i = events->count; rule->divisor && i--;)
		if (event_is(&events->list[i], rule->divisor))
			divisors[events->list[i].spec.event.plm] = i;

	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->list[i];
		int divisor = divisors[event->spec.event.plm];

		if (metrics[i].unit || (rule->divisor && divisor == CPU_TIME) ||
		    (rule->event && !event_is(event, rule->event)))
			continue;
		metrics[i] =
			(struct metric){ rule->unit, rule->factor, divisor };
	}
}

struct metric *metrics_choose(const struct events *events)
{
	struct metric *metrics = xcalloc(events->count, sizeof(*metrics));

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		apply(&rules[i], events, metrics);
	return metrics;
}

bool metric_value(const struct metric *metrics, size_t i, const struct row *row,
		  double *value)
{
	const struct reading *reading = &row->readings[i];
	uint64_t divisor = reading->enabled;
	bool partial = reading->partial;

	if (metrics[i].divisor != CPU_TIME) {
		divisor = row->readings[metrics[i].divisor].count;
		partial |= row->readings[metrics[i].divisor].partial;
	}
	if (partial || !divisor)
		return false;
	*value = metrics[i].factor * reading->count / divisor;
	return true;
}
