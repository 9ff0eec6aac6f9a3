// SPDX-License-Identifier: MIT
#include <string.h>

#include "events/narrow.h"
#include "stat/ratios.h"
#include "util/alloc.h"
#include "util/base.h"

/* In a rule, these stand for kinds of entry. */
#define ANY_COUNTER  "any hardware event"
#define ANY_TOPDOWN  "any share of the slots"
#define ANY_CLOCK    "any clock"
#define ANY_ENERGY   "any energy"
#define ANY_UNIT     "any other quantity with a unit"
#define ANY_OF_TASKS "any count of what tasks do"
#define ANY_OF_ALL   "any count for the whole machine"
#define ANYTHING     "anything"

/* These two are the divisors that are no entry. */
#define CPU_TIME "the CPU time"
#define DURATION "the duration"

/*
 * Each entry gets the first rule that is for it, and whose divisor is counted. The unit of
 * ANY_UNIT follows the entry's own.
 */
struct rule {
	const char *event;
	const char *divisor;
	double factor;
	const char *unit;
	int decimals;
};

static const struct rule ours[] = {
	{ "instructions", "cycles", 1, "instructions per cycle", 0 },
	{ "instructions", CPU_TIME, 1e3, "million per CPU second", 0 },
	{ "cycles", CPU_TIME, 1, "GHz", 0 },
	{ "ref-cycles", CPU_TIME, 1, "GHz", 0 },
	{ "branch-misses", "branches", 100, "% of branches", 0 },
	{ "cache-misses", "cache-references", 100, "% of cache references", 0 },
	{ "L1-dcache-load-misses", "L1-dcache-loads", 100, "% of L1 loads", 0 },
	{ ANY_TOPDOWN, "slots", 100, "% of slots", 0 },
	{ ANY_COUNTER, "instructions", 1e3, "per 1000 instructions", 0 },
	{ ANY_COUNTER, CPU_TIME, 1e3, "million per CPU second", 0 },
	{ ANY_CLOCK, DURATION, 1, "CPUs utilized", 0 },
	{ ANY_ENERGY, DURATION, 1e9, "watts", 0 },
	{ ANY_UNIT, DURATION, 1e9, " per second", 0 },
	{ ANY_OF_ALL, DURATION, 1e3, "million per second", 0 },
	{ ANY_OF_TASKS, CPU_TIME, 1e6, "thousand per CPU second", 0 },
	{},
};

/* An event that has a rule of its own here never gets the last one. */
static const struct rule perfs[] = {
	{ "instructions", "cycles", 1, "insn per cycle", 2 },
	{ "cycles", ANY_CLOCK, 1, "GHz", 3 },
	{ "branch-misses", "branches", 100, "of all branches", 2 },
	{ "cache-misses", "cache-references", 100, "of all cache refs", 3 },
	{ "stalled-cycles-frontend", "cycles", 100, "frontend cycles idle", 2 },
	{ "stalled-cycles-backend", "cycles", 100, "backend cycles idle", 2 },
	{ "L1-dcache-load-misses", "L1-dcache-loads", 100,
	  "of all L1-dcache accesses", 2 },
	{ "L1-icache-load-misses", "L1-icache-loads", 100,
	  "of all L1-icache accesses", 2 },
	{ "LLC-load-misses", "LLC-loads", 100, "of all LL-cache accesses", 2 },
	{ "dTLB-load-misses", "dTLB-loads", 100, "of all dTLB cache accesses",
	  2 },
	{ "iTLB-load-misses", "iTLB-loads", 100, "of all iTLB cache accesses",
	  2 },
	{ "topdown-retiring", "slots", 100, "Retiring", 1 },
	{ "topdown-bad-spec", "slots", 100, "Bad Speculation", 1 },
	{ "topdown-fe-bound", "slots", 100, "Frontend Bound", 1 },
	{ "topdown-be-bound", "slots", 100, "Backend Bound", 1 },
	{ "topdown-heavy-ops", "slots", 100, "Heavy Operations", 1 },
	{ "topdown-br-mispredict", "slots", 100, "Branch Mispredict", 1 },
	{ "topdown-fetch-lat", "slots", 100, "Fetch Latency", 1 },
	{ "topdown-mem-bound", "slots", 100, "Memory Bound", 1 },
	{ ANY_CLOCK, DURATION, 1, "CPUs utilized", 3 },
	{ ANYTHING, ANY_CLOCK, 1e9, PER_SECOND, 3 },
	{},
};

/* perf goes by the name that was typed, and we by what is counted. */
static bool is_named(const struct quantity *quantity, const char *alias)
{
	static const char *const synonyms[][2] = {
		{ "cpu-cycles", "cycles" },
		{ "branch-instructions", "branches" },
	};
	struct pfmlib_word rest = pfmlib_word(quantity->text), name;

	pfmlib_cut(&rest, ":/", &name);
	if (rest.len && (pfmlib_is(name, "cpu") || pfmlib_find_kind(name) >= 0))
		pfmlib_cut(&rest, ":,/", &name);
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (pfmlib_is(name, synonyms[i][0]))
			name = pfmlib_word(synonyms[i][1]);
	return pfmlib_is(name, alias);
}

static bool is_a(const struct quantity *quantity, const char *kind,
		 bool as_perf)
{
	bool by_perf = quantity->by == BY_PERF;

	if (!strcmp(kind, ANYTHING))
		return true;
	if (!strcmp(kind, ANY_COUNTER))
		return quantity->by == BY_COUNTER ||
		       (by_perf && !quantity->levels && !*quantity->unit &&
			!quantity_is_machine_wide(quantity));
	if (!strcmp(kind, ANY_TOPDOWN))
		return quantity_is_topdown(quantity);
	if (!strcmp(kind, ANY_CLOCK))
		return quantity_is_clock(quantity);
	if (!strcmp(kind, ANY_ENERGY))
		return by_perf && !strcmp(quantity->unit, "Joules");
	if (!strcmp(kind, ANY_UNIT))
		return by_perf && *quantity->unit;
	if (!strcmp(kind, ANY_OF_ALL))
		return by_perf && quantity_is_machine_wide(quantity);
	if (!strcmp(kind, ANY_OF_TASKS))
		return by_perf || quantity->by == BY_SOFTWARE;
	return quantity->by == BY_COUNTER &&
	       (as_perf ? is_named(quantity, kind) :
			  event_is(&quantity->event, kind));
}

/*
 * A count can be divided only by one of the same cgroup and levels, which each of its
 * kinds of core has. A clock has neither levels nor kinds.
 */
static bool go_together(const struct entry *entry, const struct entry *divisor)
{
	if (entry->scope != divisor->scope)
		return false;
	return quantity_is_clock(&divisor->is) ||
	       (entry->is.levels == divisor->is.levels &&
		!(quantity_kinds(&entry->is) & ~quantity_kinds(&divisor->is)));
}

/* Keep each entry that is a @kind, unless an earlier one will do. Return: their number. */
static size_t find_divisors(const struct selection *selection, const char *kind,
			    bool as_perf, size_t *found)
{
	const struct entry *entries = selection->entries;
	size_t count = 0;

	for (size_t i = 0; i < selection->count; i++) {
		size_t n = 0;

		while (n < count &&
		       !go_together(&entries[i], &entries[found[n]]))
			n++;
		if (n == count && is_a(&entries[i].is, kind, as_perf))
			found[count++] = i;
	}
	return count;
}

static struct ratio make_ratio(const struct rule *rule,
			       const struct quantity *quantity, int divisor)
{
	struct ratio ratio = { .unit = rule->unit,
			       .factor = rule->factor,
			       .divisor = divisor,
			       .by_clock = !strcmp(rule->divisor, ANY_CLOCK),
			       .decimals = rule->decimals };

	if (quantity->by == BY_PERF)
		ratio.factor *= quantity->scale;
	if (!strcmp(rule->event, ANY_UNIT))
		ratio.unit = xasprintf("%s%s", quantity->unit, rule->unit);
	return ratio;
}

/* Return: the parts of @divisor that are for @entry's kinds, or 0 if all of them are. */
static unsigned int matching_parts(const struct entry *entry,
				   const struct entry *divisor)
{
	unsigned int kinds = quantity_kinds(&entry->is), parts = 0;

	for (size_t n = 1; n <= divisor->nr_parts; n++)
		if (quantity_kinds(&divisor[n].is) & kinds)
			parts |= 1U << n;
	return kinds == quantity_kinds(&divisor->is) ? 0 : parts;
}

/* Give @rule's ratio to each entry that it fits, and that is not @done yet. */
static void apply(const struct rule *rule, const struct selection *selection,
		  bool as_perf, struct ratio *ratios, bool *done)
{
	bool by_duration = !strcmp(rule->divisor, DURATION);
	bool by_time = by_duration || !strcmp(rule->divisor, CPU_TIME);
	size_t *divisors = NULL, count = 0;

	for (size_t i = 0; i < selection->count; i++) {
		const struct entry *entry = &selection->entries[i];
		size_t n = 0;

		if (done[i] || !is_a(&entry->is, rule->event, as_perf))
			continue;
		done[i] = as_perf || by_time;
		if (by_time) {
			ratios[i] = make_ratio(rule, &entry->is,
					       by_duration ?
						       DIVIDE_BY_DURATION :
						       DIVIDE_BY_CPU_TIME);
			continue;
		}
		/* Looking for the divisors is slow, and most rules need none. */
		if (!divisors) {
			divisors = xcalloc(selection->count, sizeof(*divisors));
			count = find_divisors(selection, rule->divisor, as_perf,
					      divisors);
		}
		while (n < count &&
		       !go_together(entry, &selection->entries[divisors[n]]))
			n++;
		if (n == count)
			continue;
		done[i] = true;
		ratios[i] = make_ratio(rule, &entry->is, (int)divisors[n]);
		ratios[i].parts =
			matching_parts(entry, &selection->entries[divisors[n]]);
	}
	free(divisors);
}

struct ratio *ratios_choose(const struct selection *selection, bool as_perf)
{
	struct ratio *ratios = xcalloc(selection->count, sizeof(*ratios));
	bool *done = xcalloc(selection->count, sizeof(*done));

	for (const struct rule *rule = as_perf ? perfs : ours; rule->event;
	     rule++)
		apply(rule, selection, as_perf, ratios, done);
	free(done);
	return ratios;
}

/* Return: the count that @ratio divides by, or 0 if it is not known. */
static double count_divisor(const struct ratio *ratio, const struct row *row)
{
	const struct reading *part = &row->readings[ratio->divisor];
	double sum = 0;

	for (unsigned int parts = ratio->parts ?: 1; parts;
	     parts >>= 1, part++) {
		if (!(parts & 1))
			continue;
		if (part->partial)
			return 0;
		sum += part->count;
	}
	return sum;
}

bool ratio_value(const struct ratio *ratio, const struct row *row, size_t i,
		 uint64_t duration, double *value)
{
	const struct reading *reading = &row->readings[i];
	double divisor = reading->enabled;

	if (!ratio->unit || reading->partial)
		return false;
	if (ratio->divisor == DIVIDE_BY_DURATION)
		divisor = duration;
	else if (ratio->divisor != DIVIDE_BY_CPU_TIME)
		divisor = count_divisor(ratio, row);
	if (ratio->by_clock)
		divisor *= reading_kind_share(reading);
	if (!divisor)
		return false;
	*value = ratio->factor * reading->count / divisor;
	return true;
}
