// SPDX-License-Identifier: MIT
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "diff/gate.h"
#include "diff/judge.h"
#include "diff/names.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/utf8.h"

#define MAX_PERCENT 1000000

uint64_t gate_limit(const char *text)
{
	const char *start = text + strspn(text, BLANKS "+");
	char *end;
	figure_t percent = strtold(start, &end);
	figure_t parts = percent * PARTS_PER_PERCENT;
	bool is_decimal = end > start &&
			  end == start + strspn(start, ".0123456789");

	end += strspn(end, BLANKS);
	end += *end == '%';
	if (!is_decimal || end[strspn(end, BLANKS)] || percent > MAX_PERCENT ||
	    fabsl(parts - roundl(parts)) > 1e-6)
		die("--fail-above takes a percentage such as 1%% or 0.5%%, from 0 to %d and with up to six decimals after a point, not \"%s\"",
		    MAX_PERCENT, text);
	return (uint64_t)roundl(parts);
}

/* Return: an event of -e that the gate has found nothing to judge of; or NULL. */
static const char *find_unjudged_event(const struct comparison *c)
{
	for (size_t n = 0; n < c->nr_events; n++) {
		size_t i = 0;

		while (i < c->nr_changes &&
		       (c->changes[i].verdict == NOT_JUDGED ||
			!name_is(c->changes[i].what->name, c->events[n])))
			i++;
		if (i == c->nr_changes)
			return c->events[n];
	}
	return NULL;
}

/**
 * struct tally - the verdicts on all changes
 * @count: how many there are of each verdict
 * @first: the first change with each verdict
 * @judged: how many changes were judged
 * @noisy: how many passed only for their spread
 * @left_out: how many events of the old report were not judged
 */
struct tally {
	size_t count[NR_VERDICTS];
	const struct change *first[NR_VERDICTS];
	size_t judged;
	size_t noisy;
	size_t left_out;
};

static void tally_add(struct tally *tally, const struct change *change)
{
	if (!tally->count[change->verdict]++)
		tally->first[change->verdict] = change;
	tally->judged += change->verdict != NOT_JUDGED;
	tally->noisy += change->verdict == PASSED && change->reason;
	tally->left_out += change->verdict == NOT_JUDGED &&
			   change->kind == ROW_EVENT && change->of[OLD].figure;
}

static void print_first(const struct tally *tally, enum verdict verdict,
			FILE *out)
{
	const struct change *change = tally->first[verdict];
	char *label = quantity_label(change->what);

	fprintf(out, "%s %s", tally->count[verdict] > 1 ? ", first" : ":",
		label);
	if (strcmp(change->region, WHOLE_RUN) != 0)
		fprintf(out, " in the region \"%s\"", change->region);
	if (change->reason)
		fprintf(out, " (%s)", change->reason);
	free(label);
}

/* Return: the verdict on the comparison, which has been explained on @out. */
static enum verdict conclude(const struct comparison *c,
			     const struct tally *tally, double percent,
			     FILE *out)
{
	const char *unjudged = find_unjudged_event(c);

	if (tally->first[FAILED]) {
		fprintf(out, "%zu of %zu rose by more than %.13g%%",
			tally->count[FAILED], tally->judged, percent);
		print_first(tally, FAILED, out);
		return FAILED;
	}
	if (tally->first[UNDECIDED]) {
		fprintf(out, "%zu of %zu cannot be judged",
			tally->count[UNDECIDED], tally->judged);
		print_first(tally, UNDECIDED, out);
		return UNDECIDED;
	}
	if (unjudged) {
		fprintf(out, "the old report has no count of \"%s\"", unjudged);
		return UNDECIDED;
	}
	if (!tally->judged) {
		fputs("the old report has no count to judge; a time is judged only if -e names it",
		      out);
		return UNDECIDED;
	}
	fprintf(out, "%zu of %zu rose by more than %.13g%%", tally->noisy,
		tally->judged, percent);
	if (tally->noisy)
		fputs(", but within the spread", out);
	if (tally->left_out)
		fprintf(out,
			". Not judged without -e, for varying from run to run: %zu more",
			tally->left_out);
	return PASSED;
}

void gate_judge(struct gate *gate, struct comparison *c)
{
	struct tally tally = { 0 };
	size_t size;
	char *text;
	FILE *out;

	judge_changes(c, gate->limit);
	for (size_t i = 0; i < c->nr_changes; i++)
		tally_add(&tally, &c->changes[i]);
	out = memstream_open(&text, &size);
	gate->verdict = conclude(c, &tally,
				 (double)gate->limit / PARTS_PER_PERCENT, out);
	memstream_close(out);
	gate->summary = utf8_printable(text, size);
	free(text);
}
