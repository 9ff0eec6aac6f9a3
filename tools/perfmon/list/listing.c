// SPDX-License-Identifier: MIT
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include <pfmlib/encoder/prepare.h>
#include <pfmlib/pmu/module.h>
#include <pfmlib/syntax/list.h>

#include "events/events.h"
#include "events/program.h"
#include "list/listing.h"
#include "machine/pmu.h"
#include "util/base.h"
#include "util/format.h"

bool listing_matches(const struct listing *listing, const char *name,
		     const char *description)
{
	for (char **pattern = listing->patterns; *pattern; pattern++)
		if (strpbrk(*pattern, "*?[") ?
			    !fnmatch(*pattern, name, FNM_CASEFOLD) :
			    strcasestr(name, *pattern) ||
				    strcasestr(description, *pattern))
			return true;
	return !*listing->patterns;
}

void listing_begin(struct listing *listing)
{
	listing->trial = trial_open();
	listing->available = ~pfmlib_taken_counters();
}

/* Some of AMD's events count what IBS does, and so nothing by themselves. */
static bool watches_ibs(const struct event *event)
{
	struct pfmlib_hw_event hw;

	return !pfmlib_prepare(event_spec(event), PFM_PLM3, &hw) &&
	       hw.watched_pmc;
}

/*
 * Only the module knows the errata that depend on how the machine is set up. An
 * event that it refuses for lack of privilege can still be counted here, by root.
 */
struct verdict listing_judge(const struct listing *listing, const char *name)
{
	const struct pfmlib_item item = { .text = pfmlib_word(name) };
	struct event event;
	pfm_err_t error = event_read(&item, &event);
	struct verdict verdict = { .kinds = error ? 0 : event_kinds(&event) };
	bool is_available = true;

	for_each_kind(kind, verdict.kinds) {
		verdict.traits[kind] = event.traits[kind];
		is_available &=
			!!(event.traits[kind].pmds & listing->available);
	}
	if (error)
		verdict.obstacle = error == PFMLIB_ERR_UMASK ?
					   "needs a unit mask" :
					   "not supported";
	else if (!is_available)
		verdict.obstacle = "unavailable";
	else if (watches_ibs(&event))
		verdict.obstacle = "only beside a sampled event of IBS";
	else if (listing->trial >= 0 &&
		 !(event.traits->flags & PFM_TRAIT_UNCORE) &&
		 event_try(&event, listing->trial) == EINVAL)
		verdict.obstacle = "refused by the module";
	free(event.name);
	return verdict;
}

bool listing_admit(struct listing *listing, const char *name, bool is_usable)
{
	if (!is_usable && !listing->all) {
		listing->hidden++;
		return false;
	}
	if (listing->names_only)
		fprintf(listing->out, "%s\n", name);
	else if (listing->heading)
		fprintf(listing->out, "%s%s:\n\n", listing->shown ? "\n" : "",
			listing->heading);
	listing->heading = NULL;
	listing->shown++;
	return !listing->names_only;
}

static void print_traits(const struct pfm_event_traits *traits,
			 unsigned int kind, FILE *out)
{
	if (traits->flags & PFM_TRAIT_IBS) {
		fputs("IBS, precise", out);
		return;
	}
	if (pfmlib_nr_kinds() > 1)
		fprintf(out, "%s: ", pfmlib_kind_name(kind));
	fprintf(out, "r%04" PRIx64, traits->selector);
	if (traits->flags & PFM_TRAIT_UNCORE) {
		fputs(", uncore", out);
	} else if (traits->flags & PFM_TRAIT_NORTHBRIDGE) {
		fputs(", northbridge", out);
	} else if (pfmlib_kind(kind)->general & ~traits->pmds) {
		fputs(", only", out);
		for (unsigned int pmd = 0; counter_mask(pmd); pmd++)
			if (traits->pmds & counter_mask(pmd))
				fprintf(out, " PMD%u", pmd);
	}
	if (traits->flags & PFM_TRAIT_PRECISE)
		fputs(", precise", out);
}

void listing_print(const struct listing *listing, const char *name,
		   const struct verdict *verdict, const char *description,
		   int indent)
{
	FILE *out = listing->out;

	fprintf(out, "%*s%s  [", indent, "", name);
	for_each_kind(kind, verdict->kinds) {
		if (kind != pfmlib_lowest(verdict->kinds))
			fputs("; ", out);
		print_traits(&verdict->traits[kind], kind, out);
	}
	if (verdict->other_unit)
		fputs(verdict->other_unit, out);
	if (verdict->obstacle)
		fprintf(out, "%s%s",
			verdict->kinds || verdict->other_unit ? ", " : "",
			verdict->obstacle);
	fputs("]\n", out);
	print_wrapped(description, indent + 6, out);
}
