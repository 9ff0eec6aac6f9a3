// SPDX-License-Identifier: MIT
/*
 * libpfm3 only goes from names to registers. So this file guesses at a name, has
 * libpfm3 encode the guess, and keeps it only if the same event comes out.
 */
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib_events.h>

#include "util/alloc.h"
#include "who/names.h"

#define NAME_SIZE 256

#define SELECT_CODE (SELECT_EVENT | SELECT_UMASK)

/* A bit of a selector, and the modifier that sets it. */
static const struct {
	uint64_t bit;
	const char *name;
} modifiers[] = {
	{ SELECT_INVERT, "inv" },   { SELECT_EDGE, "edge" },
	{ SELECT_ANY_THREAD, "t" }, { SELECT_OCC_RESET, "o" },
	{ SELECT_GUEST, "guest" },  { SELECT_HOST, "host" },
};

/**
 * struct candidate - a name that libpfm3 takes as it stands
 * @name: an alias, or an event with at most one unit mask
 * @selector: its selector
 */
struct candidate {
	char *name;
	uint64_t selector;
};

/* The aliases come first, and then the events in the order of "perfmon list". */
static struct candidate *candidates;
static size_t nr_candidates;

static void add_candidate(const char *name, unsigned int flags)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;

	if (pfm_parse_event(name, &spec))
		return;
	spec.flags |= flags;
	if (!pfm_get_event_traits(&spec, &traits))
		*append(candidates, nr_candidates) = (struct candidate){
			xasprintf("%s", name),
			traits.selector,
		};
}

static unsigned int nr_events(void)
{
	unsigned int count;

	return pfm_initialize() || pfm_get_num_events(&count) ? 0 : count;
}

static unsigned int nr_masks(unsigned int event)
{
	unsigned int count;

	return pfm_get_num_event_masks(event, &count) ? 0 : count;
}

/*
 * Return: the bits that a unit mask sets in @wanted's offcore register, if it has
 * one, or else in its unit mask field. The code of a mask may have modifiers too.
 */
static uint64_t mask_bits(unsigned int event, unsigned int mask,
			  const struct hw_event *wanted)
{
	unsigned int code;

	if (pfm_get_event_mask_code(event, mask, &code))
		return 0;
	return wanted->offcore ? code : (uint8_t)code;
}

/* Return: @name, which is freed, with one more unit mask of its @event. */
static char *add_mask(char *name, unsigned int event, unsigned int mask)
{
	char text[NAME_SIZE] = "", *longer;

	pfm_get_event_mask_name(event, mask, text, sizeof(text));
	longer = xasprintf("%s:%s", name, text);
	free(name);
	return longer;
}

static char *bare_name(unsigned int event)
{
	char text[NAME_SIZE] = "";

	pfm_get_event_name(event, text, sizeof(text));
	return xasprintf("%s", text);
}

static void list_candidates(void)
{
	const char *alias, *meaning;

	/* When cycles are sampled precisely, they have a different selector. */
	for (unsigned int i = 0; !pfm_get_event_alias(i, &alias, &meaning);
	     i++) {
		add_candidate(alias, 0);
		add_candidate(alias, PFM_EVENT_PRECISE);
	}
	for (unsigned int event = 0; event < nr_events(); event++) {
		unsigned int count = nr_masks(event);

		for (unsigned int i = 0; i < (count ?: 1); i++) {
			char *name = bare_name(event);

			if (count)
				name = add_mask(name, event, i);
			add_candidate(name, 0);
			free(name);
		}
	}
}

/* Return: @name, with the modifiers for the selector bits @bits and for @event. */
static char *add_modifiers(const char *name, uint64_t bits,
			   const struct hw_event *event)
{
	size_t size;
	char *text;
	FILE *out;

	out = memstream_open(&text, &size);
	fputs(name, out);
	if (bits & SELECT_CNT_MASK)
		fprintf(out, ":c=%" PRIu64,
			(uint64_t)(bits & SELECT_CNT_MASK) >>
				SELECT_CNT_MASK_SHIFT);
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++)
		if (bits & modifiers[i].bit)
			fprintf(out, ":%s", modifiers[i].name);
	if (event->ldlat)
		fprintf(out, ":ldlat=%u", event->ldlat);
	else if (event->precise)
		fputs(":p", out);
	if (event->plm == PFM_PLM3)
		fputs(":u", out);
	else if (event->plm == PFM_PLM0)
		fputs(":k", out);
	memstream_close(out);
	return text;
}

static bool encodes_to(const char *name, const struct hw_event *event)
{
	struct pfm_event_traits traits;
	struct pfm_event_spec spec;
	uint64_t offcore = 0;

	if (pfm_parse_event(name, &spec) ||
	    pfm_get_event_traits(&spec, &traits))
		return false;
	for (unsigned int i = 0; event->offcore && i < spec.event.num_masks;
	     i++)
		offcore |= mask_bits(spec.event.event, spec.event.unit_masks[i],
				     event);
	return traits.selector == event->selector &&
	       !!(traits.flags & PFM_TRAIT_UNCORE) == event->uncore &&
	       (spec.event.plm ?: PFM_PLM0 | PFM_PLM3) == event->plm &&
	       !!(spec.flags & PFM_EVENT_PRECISE) == event->precise &&
	       spec.ldlat == event->ldlat && offcore == event->offcore;
}

/*
 * @guess sets the selector bits @given. Return: it with modifiers for the rest, if
 * that is a name of @event, or else NULL.
 */
static char *try_name(const char *guess, uint64_t given,
		      const struct hw_event *event)
{
	char *name = add_modifiers(guess, event->selector & ~given, event);

	if (encodes_to(name, event))
		return name;
	free(name);
	return NULL;
}

/* Find a candidate that differs from @event at most in the selector bits @loose. */
static char *find_candidate(const struct hw_event *event, uint64_t loose)
{
	char *name = NULL;

	for (size_t i = 0; i < nr_candidates && !name; i++)
		if (!((candidates[i].selector ^ event->selector) & ~loose))
			name = try_name(candidates[i].name,
					candidates[i].selector, event);
	return name;
}

/**
 * struct search - a search for the unit masks that add up to an event
 * @wanted: the event
 * @event: libpfm3's index of an event that has the same code
 * @nr_masks: the number of its unit masks
 * @tries: how many more names may be tried
 */
struct search {
	const struct hw_event *wanted;
	unsigned int event;
	unsigned int nr_masks;
	unsigned int tries;
};

/* Some masks exclude each other, so there may be many wrong ways to add up. */
#define MAX_TRIES 256

static char *try_masks(struct search *search, const char *guess)
{
	char *name = try_name(guess, SELECT_CODE, search->wanted);

	search->tries--;
	/* A mask without bits keeps out the default mask of its group. */
	for (unsigned int i = 0; i < search->nr_masks && !name; i++) {
		char *longer;

		if (mask_bits(search->event, i, search->wanted))
			continue;
		longer = add_mask(xasprintf("%s", guess), search->event, i);
		name = try_name(longer, SELECT_CODE, search->wanted);
		free(longer);
	}
	return name;
}

/*
 * Add masks to @guess that set exactly the bits @missing. The lowest of those is
 * dealt with first, and the widest mask that has it is preferred.
 */
static char *complete(struct search *search, const char *guess,
		      uint64_t missing)
{
	char *name = NULL;

	if (!missing)
		return try_masks(search, guess);
	for (int width = __builtin_popcountll(missing); width; width--) {
		for (unsigned int i = 0; i < search->nr_masks; i++) {
			uint64_t bits =
				mask_bits(search->event, i, search->wanted);
			char *longer;

			if (bits & ~missing || !(bits & missing & -missing) ||
			    __builtin_popcountll(bits) != width)
				continue;
			longer = add_mask(xasprintf("%s", guess), search->event,
					  i);
			name = complete(search, longer, missing & ~bits);
			free(longer);
			if (name || !search->tries)
				return name;
		}
	}
	return NULL;
}

/* The masks of an offcore event go to its own register, not to the select. */
static char *combine_masks(const struct hw_event *wanted)
{
	uint64_t umask = (wanted->selector & SELECT_UMASK) >>
			 SELECT_UMASK_SHIFT;
	char *name = NULL;

	for (unsigned int event = 0; event < nr_events() && !name; event++) {
		struct search search = { wanted, event, nr_masks(event),
					 MAX_TRIES };
		char *guess;
		int code;

		if (pfm_get_event_code(event, &code) ||
		    (uint8_t)code != (uint8_t)wanted->selector)
			continue;
		guess = bare_name(event);
		name = complete(&search, guess, wanted->offcore ?: umask);
		free(guess);
	}
	return name;
}

static char *raw_name(const struct hw_event *event)
{
	char *code, *name;

	if (event->uncore)
		code = xasprintf("uncore/r%04" PRIx64 "/", event->selector);
	else if (event->offcore)
		code = xasprintf("r%04" PRIx64 ":offcore=%#" PRIx64,
				 event->selector, event->offcore);
	else
		code = xasprintf("r%04" PRIx64, event->selector);
	name = add_modifiers(code, 0, event);
	free(code);
	return name;
}

static char *find_name(const struct hw_event *event)
{
	if (!candidates)
		list_candidates();
	return find_candidate(event, 0)			   ?:
		       find_candidate(event, ~SELECT_CODE) ?:
		       combine_masks(event)		   ?:
							     raw_name(event);
}

/**
 * struct known - an event whose name has been found
 * @key: all that tells the event from others, as text
 * @name: its name
 */
struct known {
	char *key;
	char *name;
};

static int compare_known(const void *a, const void *b)
{
	return strcmp(((const struct known *)a)->key,
		      ((const struct known *)b)->key);
}

/* Thousands of contexts may count the same few events, so names are kept. */
const char *name_event(const struct hw_event *event)
{
	struct known *new = xcalloc(1, sizeof(*new)), **found;
	static void *tree;

	new->key = raw_name(event);
	found = allocated(tsearch(new, &tree, compare_known));
	if (*found == new) {
		new->name = find_name(event);
	} else {
		free(new->key);
		free(new);
	}
	return (*found)->name;
}
