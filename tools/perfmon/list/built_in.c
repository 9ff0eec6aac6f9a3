// SPDX-License-Identifier: MIT
/* List the names that the library has of itself: the aliases, IBS's, and libpfm4's. */
#include <stdlib.h>
#include <string.h>

#include <pfmlib/encoder/alias.h>
#include <pfmlib/pmu/lookup.h>
#include <pfmlib/pmu/table.h>

#include "list/sections.h"
#include "machine/pmu.h"
#include "util/alloc.h"
#include "util/base.h"

/* On a hybrid, the kinds of core are named unless all have the same event. */
static void add_meanings(struct pfmlib_text *text, enum pfmlib_alias_id id)
{
	struct pfmlib_text on[PFM_MAX_KINDS] = { 0 };
	bool is_same = true;

	for_each_kind(kind, pfmlib_all_kinds()) {
		pfmlib_add_alias_event(&on[kind], pfmlib_kind(kind), id);
		is_same &= !strcmp(on[kind].s, on->s);
	}
	if (is_same) {
		*text = *on;
		return;
	}
	for_each_kind(kind, pfmlib_all_kinds())
		if (on[kind].len)
			pfmlib_add(text, "%s%s: %s", text->len ? "; " : "",
				   pfmlib_kind_name(kind), on[kind].s);
}

/* An alias that this processor has no event for is not shown, even with --all. */
static void list_alias(struct listing *listing, enum pfmlib_alias_id id)
{
	const char *name = pfmlib_alias_name(id);
	struct pfmlib_text event = { 0 };
	struct verdict verdict;

	add_meanings(&event, id);
	if (!event.len || !listing_matches(listing, name, event.s))
		return;
	verdict = listing_judge(listing, name);
	if (!listing_admit(listing, name, !verdict.obstacle))
		return;
	fprintf(listing->out, "%-26s = %s", name, event.s);
	if (verdict.obstacle)
		fprintf(listing->out, "  [%s]", verdict.obstacle);
	fputc('\n', listing->out);
}

void list_hardware(struct listing *listing)
{
	listing->heading = "Generic events";
	for (int id = ALIAS_END + 1; id < ALIAS_FIRST_CACHE; id++)
		list_alias(listing, id);
	for (int id = ALIAS_MEM_LOADS; id < NR_ALIASES; id++)
		list_alias(listing, id);
}

void list_caches(struct listing *listing)
{
	listing->heading = "Generic cache events";
	for (int id = ALIAS_FIRST_CACHE; id < ALIAS_MEM_LOADS; id++)
		list_alias(listing, id);
}

static void list_ibs_unit(struct listing *listing, const char *name,
			  const char *description)
{
	struct verdict verdict;

	if (!listing_matches(listing, name, description))
		return;
	verdict = listing_judge(listing, name);
	if (listing_admit(listing, name, !verdict.obstacle))
		listing_print(listing, name, &verdict, description, 0);
}

void list_ibs(struct listing *listing)
{
	if (!pmu_is_amd())
		return;
	listing->heading = "Instruction-based sampling, for \"perfmon record\"";
	list_ibs_unit(
		listing, "ibs_op//",
		"Follow an op after each period of cycles, or with cnt_ctl=1 of ops. Other terms: loads, stores, ldlat=N and l3missonly.");
	list_ibs_unit(
		listing, "ibs_fetch//",
		"Follow a fetch of code after each period of fetches. Terms: rand_en and l3missonly.");
}

/**
 * struct family - one of libpfm4's events, which is a heading for its unit masks
 * @name: its name
 * @description: its description
 * @verdict: whether it can be counted without a unit mask
 * @is_printed: it has been printed
 */
struct family {
	const char *name;
	const char *description;
	struct verdict verdict;
	bool is_printed;
};

static void print_family(struct listing *listing, struct family *family)
{
	if (!family->is_printed)
		listing_print(listing, family->name, &family->verdict,
			      family->description, 0);
	family->is_printed = true;
}

static void list_mask(struct listing *listing, struct family *family,
		      const char *name, const char *description)
{
	struct verdict verdict = listing_judge(listing, name);

	/* Some masks count only together, as an offcore request and its response do. */
	if (!verdict.kinds && family->verdict.kinds &&
	    !family->verdict.obstacle)
		verdict.obstacle = "needs another unit mask";
	if (!listing_admit(listing, name, !verdict.obstacle))
		return;
	print_family(listing, family);
	listing_print(listing, name, &verdict, description, 2);
}

/* Tells whether a kind of core before @kind has an event, with a unit mask or NULL. */
static bool is_listed(unsigned int kind, const char *name, const char *mask)
{
	unsigned int event, index;

	while (kind--)
		if (pfmlib_find_event(pfmlib_kind(kind), pfmlib_word(name),
				      &event) &&
		    (!mask ||
		     pfmlib_find_mask(event, pfmlib_word(mask), &index)))
			return true;
	return false;
}

/* If an event matches, so do all its unit masks. */
static void list_family(struct listing *listing, unsigned int kind,
			unsigned int event)
{
	unsigned int nr_masks = pfmlib_nr_masks(event);
	struct family family = {
		.name = pfmlib_event_name(event),
		.description = pfmlib_strings + pfmlib_entry(event)->desc,
	};
	bool matches =
		listing_matches(listing, family.name, family.description);

	family.verdict = listing_judge(listing, family.name);
	if (matches && (family.verdict.kinds || !nr_masks) &&
	    !is_listed(kind, family.name, NULL) &&
	    listing_admit(listing, family.name, !family.verdict.obstacle))
		print_family(listing, &family);

	for (unsigned int i = 0; i < nr_masks; i++) {
		const char *description =
			pfmlib_strings + pfmlib_mask(event, i)->desc;
		const char *mask = pfmlib_mask_name(event, i);
		char *name = xasprintf("%s:%s", family.name, mask);

		if ((matches || listing_matches(listing, name, description)) &&
		    !is_listed(kind, family.name, mask))
			list_mask(listing, &family, name, description);
		free(name);
	}
}

void list_libpfm4(struct listing *listing)
{
	listing->heading = "libpfm4's events";
	for_each_kind(kind, pfmlib_all_kinds()) {
		const struct pfmlib_pmu *pmu = pfmlib_kind(kind);

		for (unsigned int i = pmu->first_event; i < pmu->end_event; i++)
			list_family(listing, kind, i);
	}
}
