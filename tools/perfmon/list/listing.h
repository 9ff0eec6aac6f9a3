/* SPDX-License-Identifier: MIT */
/* What the sections of "perfmon list" share. */
#ifndef LIST_LISTING_H
#define LIST_LISTING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <perfmon/pfmlib_events.h>

/**
 * struct listing - the state of one run of "perfmon list"
 * @patterns: what the user is looking for; an empty array matches everything
 * @names_only: --names was given
 * @all: --all was given
 * @available: a mask of the counters that a context may use
 * @trial: a context in which to try events, or -1
 * @out: the stream to print on
 * @heading: a heading that is due before the next entry, or NULL
 * @shown: the number of entries that have been printed
 * @hidden: the number that match, but are shown only with --all
 */
struct listing {
	char **patterns;
	bool names_only;
	bool all;
	uint64_t available;
	int trial;
	FILE *out;
	const char *heading;
	unsigned int shown;
	unsigned int hidden;
};

/**
 * struct verdict - whether an event can be counted on this machine
 * @obstacle: NULL if it can, or else a few words that say why not
 * @other_unit: the unit that counts it, if that is not the core; or NULL
 * @kinds: the kinds of core that have the event, or 0 if the PMU lacks it
 * @traits: its selector and its counters on each of those
 */
struct verdict {
	const char *obstacle;
	const char *other_unit;
	unsigned int kinds;
	struct pfm_event_traits traits[PFM_MAX_KINDS];
};

/**
 * listing_begin() - find out which counters the machine has
 * @listing: the listing, whose options are set
 */
void listing_begin(struct listing *listing);

/**
 * listing_matches() - tell whether the user is looking for an entry
 * @listing: the listing
 * @name: the entry's name
 * @description: its description
 */
bool listing_matches(const struct listing *listing, const char *name,
		     const char *description);

/**
 * listing_judge() - find out whether an event can be counted on this machine
 * @listing: the listing
 * @name: the event
 */
struct verdict listing_judge(const struct listing *listing, const char *name);

/**
 * listing_admit() - decide whether to show an entry that matches, and count it
 * @listing: the listing
 * @name: the entry's name
 * @is_usable: it can be counted
 *
 * This prints the heading that is due. With --names, it prints the whole entry.
 *
 * Return: whether the caller has to print the entry.
 */
bool listing_admit(struct listing *listing, const char *name, bool is_usable);

/**
 * listing_print() - print an event
 * @listing: the listing
 * @name: its name
 * @verdict: the result of listing_judge()
 * @description: its description
 * @indent: the number of spaces before its name
 */
void listing_print(const struct listing *listing, const char *name,
		   const struct verdict *verdict, const char *description,
		   int indent);

#endif /* LIST_LISTING_H */
