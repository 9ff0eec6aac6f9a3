// SPDX-License-Identifier: MIT
/* Cut a list of events at its commas and braces. */
#include <string.h>

#include "../base/report.h"
#include "list.h"

#define unpaired(what)                \
	pfmlib_fail(PFMLIB_ERR_INVAL, \
		    "the " what " in the list of events do not pair up")

/* Takes what comes before the next comma that is outside braces and slashes. */
static pfm_err_t cut(struct pfmlib_word *rest, struct pfmlib_word *word)
{
	bool in_braces = false, in_slashes = false;
	size_t len;

	for (len = 0; len < rest->len; len++) {
		char c = rest->start[len];

		if (c == ',' && !in_braces && !in_slashes)
			break;
		if (c == (in_braces ? '{' : '}'))
			return unpaired("braces");
		in_braces ^= c == '{' || c == '}';
		in_slashes ^= c == '/';
	}
	if (in_braces)
		return unpaired("braces");
	if (in_slashes)
		return unpaired("slashes");
	*word = pfmlib_trim((struct pfmlib_word){ rest->start, len });
	len += len < rest->len;
	*rest = (struct pfmlib_word){ rest->start + len, rest->len - len };
	return PFMLIB_SUCCESS;
}

/* The start of @word is NULL if @rest has only commas and blanks. */
static pfm_err_t next_word(struct pfmlib_word *rest, struct pfmlib_word *word)
{
	pfm_err_t err = PFMLIB_SUCCESS;

	*word = (struct pfmlib_word){ 0 };
	while (!err && rest->len && !word->len)
		err = cut(rest, word);
	if (!word->len)
		word->start = NULL;
	return err;
}

/* @text is a whole group, such as "{a,b}:u". */
static pfm_err_t enter_group(struct pfmlib_list *list, struct pfmlib_word text)
{
	text.start++;
	text.len--;
	pfmlib_cut(&text, "}", &list->in_braces);
	list->modifiers = pfmlib_trim(text);
	list->nr_groups++;
	if (list->modifiers.len && *list->modifiers.start != ':')
		return pfmlib_fail(
			PFMLIB_ERR_INVAL,
			"a comma or modifiers must follow a brace, not \"%.*s\"",
			pfmlib_shown(list->modifiers), list->modifiers.start);
	return PFMLIB_SUCCESS;
}

static pfm_err_t next_in_group(struct pfmlib_list *list,
			       struct pfmlib_item *item)
{
	item->modifiers = list->modifiers;
	item->group = list->nr_groups;
	return next_word(&list->in_braces, &item->text);
}

pfm_err_t pfmlib_next_item(struct pfmlib_list *list, struct pfmlib_item *item)
{
	pfm_err_t err = next_in_group(list, item);

	if (err || item->text.start)
		return err;
	*item = (struct pfmlib_item){ 0 };
	err = next_word(&list->rest, &item->text);
	if (err || !item->text.start || *item->text.start != '{')
		return err;

	err = enter_group(list, item->text) ?: next_in_group(list, item);
	if (!err && !item->text.start)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "a pair of braces has no event in it");
	return err;
}

pfm_err_t pfmlib_count_items(const char *text, unsigned int *count)
{
	struct pfmlib_list list = { .rest = pfmlib_word(text) };
	struct pfmlib_item item;
	uint64_t total = *count;
	pfm_err_t err;

	while (!(err = pfmlib_next_item(&list, &item)) && item.text.start)
		total++;
	if (err)
		return err;
	if (total == *count)
		return pfmlib_fail(PFMLIB_ERR_NOTFOUND,
				   "the list of events has no name in it");
	if (total > PFM_MAX_LIST)
		return pfmlib_fail(PFMLIB_ERR_TOOMANY,
				   "a list may have %d events at most",
				   PFM_MAX_LIST);
	*count = (unsigned int)total;
	return PFMLIB_SUCCESS;
}
