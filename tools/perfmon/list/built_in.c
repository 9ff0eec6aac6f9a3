// SPDX-License-Identifier: MIT
/* List the names that the library has of itself: the aliases, and libpfm4's. */
#include <stdlib.h>

#include <pfmlib/encoder/alias.h>

#include "list/sections.h"
#include "util/alloc.h"
#include "util/base.h"

#define NAME_SIZE 256

/* An alias that this processor has no event for is not shown, even with --all. */
static void list_alias(struct listing *listing, enum pfmlib_alias_id id)
{
	const char *name = pfmlib_alias_name(id);
	struct pfmlib_text event = { 0 };
	struct verdict verdict;

	pfmlib_add_alias_event(&event, pfmlib_kind(0), id);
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
	list_alias(listing, ALIAS_MEM_LOADS);
}

void list_caches(struct listing *listing)
{
	listing->heading = "Generic cache events";
	for (int id = ALIAS_FIRST_CACHE; id < ALIAS_MEM_LOADS; id++)
		list_alias(listing, id);
}

/**
 * struct family - one of libpfm4's events, which is a heading for its unit masks
 * @name: its name
 * @description: its description
 * @verdict: whether it can be counted without a unit mask
 * @is_printed: it has been printed
 */
struct family {
	char name[NAME_SIZE];
	char *description;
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
	if (!verdict.has_traits && family->verdict.has_traits &&
	    !family->verdict.obstacle)
		verdict.obstacle = "needs another unit mask";
	if (!listing_admit(listing, name, !verdict.obstacle))
		return;
	print_family(listing, family);
	listing_print(listing, name, &verdict, description, 2);
}

/* If an event matches, so do all its unit masks. */
static void list_family(struct listing *listing, unsigned int event)
{
	struct family family = { 0 };
	unsigned int nr_masks;
	bool matches;

	if (pfm_get_event_name(event, family.name, sizeof(family.name)) ||
	    pfm_get_event_description(event, &family.description) ||
	    pfm_get_num_event_masks(event, &nr_masks))
		die("%s", pfm_event_reason());
	family.verdict = listing_judge(listing, family.name);
	matches = listing_matches(listing, family.name, family.description);
	if (matches && (family.verdict.has_traits || !nr_masks) &&
	    listing_admit(listing, family.name, !family.verdict.obstacle))
		print_family(listing, &family);

	for (unsigned int i = 0; i < nr_masks; i++) {
		char mask[NAME_SIZE], *name, *description;

		if (pfm_get_event_mask_name(event, i, mask, sizeof(mask)) ||
		    pfm_get_event_mask_description(event, i, &description))
			die("%s", pfm_event_reason());
		name = xasprintf("%s:%s", family.name, mask);
		if (matches || listing_matches(listing, name, description))
			list_mask(listing, &family, name, description);
		free(description);
		free(name);
	}
	free(family.description);
}

void list_libpfm4(struct listing *listing)
{
	unsigned int count = 0;

	listing->heading = "libpfm4's events";
	pfm_get_num_events(&count);
	for (unsigned int event = 0; event < count; event++)
		list_family(listing, event);
}
