// SPDX-License-Identifier: MIT
#include <math.h>

#include "diff/change.h"

/* The spread is this many standard errors of the difference. */
#define STANDARD_ERRORS 3

static figure_t factor_of(const struct change *change, enum side side)
{
	return quantity_factor(&change->of[side].figure->what, change->what);
}

static figure_t calls_of(const struct change *change, enum side side,
			 bool per_call)
{
	if (!per_call || change->kind == ROW_CALLS)
		return 1;
	return change->of[side].region->calls.total;
}

/*
 * Return: the standard deviation of one run, pass or report; or NAN. A merged
 * report has only the extremes, so half of their distance stands in for it.
 */
static figure_t deviation_of(const struct change *change, enum side side)
{
	const struct figure *figure = change->of[side].figure;

	if (figure->reports > 1)
		return factor_of(change, side) * (figure->max - figure->min) /
		       2;
	return figure->samples ? factor_of(change, side) * figure->stddev : NAN;
}

/*
 * Return: the standard error of one side's value; or NAN. A side that has only one
 * run, pass or report is taken to vary as much as the other side does.
 */
static figure_t error_of(const struct change *change, enum side side)
{
	const struct operand *operand = &change->of[side];
	figure_t deviation = deviation_of(change, side);

	if (isnan(deviation))
		return deviation_of(change, side == OLD ? NEW : OLD);
	if (operand_has_runs(operand))
		return deviation / sqrtl(operand->figure->samples);
	return deviation *
	       sqrtl(operand->figure->samples ?: operand->figure->reports);
}

struct amounts change_amounts(const struct change *change, bool per_call)
{
	struct amounts amounts = { { NAN, NAN }, NAN, NAN, NAN };

	for (enum side side = OLD; side < NR_SIDES; side++)
		if (operand_has_value(&change->of[side]))
			amounts.value[side] = change->of[side].figure->total *
					      factor_of(change, side) /
					      calls_of(change, side, per_call);
	if (!operand_has_value(&change->of[OLD]) ||
	    !operand_has_value(&change->of[NEW]))
		return amounts;

	amounts.difference = amounts.value[NEW] - amounts.value[OLD];
	if (amounts.value[OLD])
		amounts.percent =
			100 * amounts.difference / fabsl(amounts.value[OLD]);
	else if (!amounts.difference)
		amounts.percent = 0;
	amounts.spread =
		STANDARD_ERRORS *
		hypotl(error_of(change, OLD) / calls_of(change, OLD, per_call),
		       error_of(change, NEW) / calls_of(change, NEW, per_call));
	return amounts;
}

/*
 * Return: whether @a times @b is more than @c times @d. If both products round to
 * the same number, fmal() gives exactly what the rounding took from each.
 */
static bool is_larger_product(figure_t a, figure_t b, figure_t c, figure_t d)
{
	figure_t left = a * b, right = c * d;

	if (left != right)
		return left > right;
	return fmal(a, b, -left) > fmal(c, d, -right);
}

bool change_is_above(const struct change *change, bool per_call, uint64_t limit)
{
	return is_larger_product(
		change->of[NEW].figure->total * factor_of(change, NEW),
		calls_of(change, OLD, per_call) * LIMIT_PARTS,
		change->of[OLD].figure->total,
		calls_of(change, NEW, per_call) * (LIMIT_PARTS + limit));
}

const char *operand_flaw(const struct operand *operand)
{
	const struct figure *figure = operand->figure;

	if (!figure)
		return "missing";
	if (!figure->is_counted)
		return "not counted";
	if (!figure->inexact)
		return NULL;
	if (operand->report->kind == REPORT_MERGED)
		return "short or estimated";
	return figure->is_short ? "short" : "estimated";
}
