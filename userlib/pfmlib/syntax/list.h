/* SPDX-License-Identifier: MIT */
/* Cutting a list of events at its commas and braces, as in "a,{b,c}:u". */
#ifndef PFMLIB_LIST_H
#define PFMLIB_LIST_H

#include <perfmon/pfmlib.h>

#include "../base/text.h"

/**
 * struct pfmlib_item - one event of a list, as yet unread
 * @text: the event. Its start is NULL after the last one
 * @modifiers: what follows the braces that it is in, such as ":u"
 * @group: the number of those braces, counted from 1, or 0 if it is in none
 */
struct pfmlib_item {
	struct pfmlib_word text;
	struct pfmlib_word modifiers;
	unsigned int group;
};

/**
 * struct pfmlib_list - a list that is being cut
 * @rest: what is left of it. The caller sets this, and zeroes the other fields
 * @in_braces: what is left of the current group
 * @modifiers: what follows that group
 * @nr_groups: how many groups have begun
 */
struct pfmlib_list {
	struct pfmlib_word rest;
	struct pfmlib_word in_braces;
	struct pfmlib_word modifiers;
	unsigned int nr_groups;
};

#pragma GCC visibility push(hidden)

/**
 * pfmlib_next_item() - take the next event off a list
 * @list: the list
 * @item: receives the event
 *
 * A comma between slashes does not end an event, and a stray one is skipped.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_INVAL for misplaced braces or slashes.
 */
pfm_err_t pfmlib_next_item(struct pfmlib_list *list, struct pfmlib_item *item);

/**
 * pfmlib_count_items() - count the events of a list, and check its punctuation
 * @text: the list
 * @count: is increased by their number
 *
 * Return: as pfmlib_next_item(); or PFMLIB_ERR_NOTFOUND if there is no event, or
 * PFMLIB_ERR_TOOMANY if @count would pass PFM_MAX_LIST.
 */
pfm_err_t pfmlib_count_items(const char *text, unsigned int *count);

#pragma GCC visibility pop

#endif /* PFMLIB_LIST_H */
