// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/param.h>

#include "diff/judge.h"
#include "diff/names.h"

static enum nature nature_of(const struct change *change)
{
	if (change->kind == ROW_SECONDS)
		return NATURE_TIME;
	return name_nature(change->what);
}

/* Return: the nature of the old report's steadiest events, but never a time's. */
static enum nature steadiest_nature(const struct comparison *c)
{
	enum nature steadiest = NATURE_SYSTEM;

	for (size_t i = 0; i < c->nr_changes; i++) {
		const struct change *change = &c->changes[i];

		if (change->kind == ROW_EVENT && change->of[OLD].figure)
			steadiest = MIN(steadiest, nature_of(change));
	}
	return steadiest;
}

/*
 * A gate that fails when nothing has changed is soon turned off. So by default it
 * judges the steadiest events, and cycles and misses beside those only if repeated
 * runs tell how much they vary. One that has vanished since is judged too.
 */
static bool is_judged_by_default(const struct comparison *c,
				 const struct change *change,
				 enum nature steadiest)
{
	enum nature nature = nature_of(change);

	if (change->kind != ROW_EVENT || *change->what->part_of)
		return false;
	return nature <= steadiest ||
	       (nature == NATURE_VARYING && comparison_has_one_pmu(c) &&
		operand_has_runs(&change->of[OLD]) &&
		(operand_has_runs(&change->of[NEW]) ||
		 !operand_has_value(&change->of[NEW])));
}

/* What only the new report has cannot have risen. */
static bool is_judged(const struct comparison *c, const struct change *change,
		      enum nature steadiest)
{
	if (!change->of[OLD].figure || change->kind == ROW_METRIC)
		return false;
	return c->nr_events ? comparison_names(c, change->what->name) :
			      is_judged_by_default(c, change, steadiest);
}

/* Return: the share of a merged report's reports with the region that have the figure. */
static figure_t coverage_of(const struct operand *operand)
{
	return (figure_t)operand->figure->reports /
	       operand->region->calls.reports;
}

/* No program runs without instructions or cycles, but a region may well be empty. */
static bool has_counted_nothing(const struct change *change)
{
	const char *name = change->what->name;

	if (change->of[NEW].figure->total ||
	    (!name_is(name, "instructions") && !name_is(name, "cycles")))
		return false;
	return change->of[OLD].figure->total ||
	       !strcmp(change->region, WHOLE_RUN);
}

/* Return: why the two figures prove nothing, whatever they are; or NULL. */
static const char *find_obstacle(const struct comparison *c,
				 const struct change *change)
{
	const struct operand *old = &change->of[OLD], *new = &change->of[NEW];

	if (!new->region)
		return "the new report lacks the region";
	if (change->has_other_modes)
		return "the new report counts it in other modes; give both runs the same, such as :u";
	if (!new->figure)
		return "the new report lacks it";
	if (*change->what->part_of)
		return "the scheduler decides what each kind of core does; judge the total";
	for (const struct operand *side = old; side <= new; side++) {
		if (!side->figure->is_counted)
			return "it was not counted";
		if (side->figure->is_short)
			return "a count may miss some of the work";
		if (side->figure->inexact && !operand_has_runs(side))
			return "an estimate has no known error; count fewer events, or use \"stat -r\"";
	}
	if (c->reports[NEW].status &&
	    c->reports[NEW].status != c->reports[OLD].status)
		return "the new run's command has failed";
	if (change->kind != ROW_CALLS && !comparison_has_one_pmu(c) &&
	    !name_is_portable(change->what->name))
		return "the processors differ";
	if (!c->per_call && old->report->reports != new->report->reports)
		return "the number of merged reports differs; --per-call allows for that";
	if (coverage_of(old) != coverage_of(new))
		return "only some of the merged reports have it";
	if (has_counted_nothing(change))
		return "nothing ran, or nothing was counted";
	return NULL;
}

/*
 * Runs repeat the same work, so their spread is noise. The calls of a region and
 * the ranks of a job may each do other work, and one long call would hide any rise
 * in the rest. Their spread therefore excuses no event that repeats exactly.
 */
static bool is_spread_noise(const struct change *change)
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		const struct saved_report *report = change->of[side].report;

		if (report->kind == REPORT_MARKS || report->reports > 1)
			return nature_of(change) != NATURE_STEADY;
	}
	return true;
}

static bool is_within_spread(const struct change *change, bool per_call)
{
	struct amounts amounts = change_amounts(change, per_call);

	return amounts.difference <= amounts.spread;
}

static bool is_regression(const struct change *change, bool per_call,
			  uint64_t limit)
{
	return change_is_above(change, per_call, limit) &&
	       !(is_within_spread(change, per_call) && is_spread_noise(change));
}

static void judge(const struct comparison *c, struct change *change,
		  uint64_t limit)
{
	change->verdict = UNDECIDED;
	change->reason = find_obstacle(c, change);
	if (change->reason)
		return;

	if (is_regression(change, c->per_call, limit)) {
		change->verdict = FAILED;
		if (is_within_spread(change, c->per_call))
			change->reason =
				"this event repeats exactly, so its spread is no noise";
		else if (!change_is_above(change, true, limit))
			change->reason =
				"there are more calls; --per-call compares one call";
	} else if (is_regression(change, true, limit)) {
		change->reason =
			"there are fewer calls, but each costs more than the limit allows; see --per-call";
	} else {
		change->verdict = PASSED;
		if (change_is_above(change, c->per_call, limit))
			change->reason = "noise can explain the rise";
	}
}

void judge_changes(struct comparison *c, uint64_t limit)
{
	enum nature steadiest = steadiest_nature(c);

	for (size_t i = 0; i < c->nr_changes; i++)
		if (is_judged(c, &c->changes[i], steadiest))
			judge(c, &c->changes[i], limit);
}
