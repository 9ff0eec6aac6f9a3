// SPDX-License-Identifier: MIT
/* Look events and unit masks up, by name or by code. */
#include <limits.h>

#include "pmu.h"

bool pfmlib_find_event(struct pfmlib_word name, unsigned int *event)
{
	for (unsigned int i = 0; i < pfmlib_support()->pme_count; i++) {
		if (pfmlib_is(name, pfmlib_event_name(i))) {
			*event = i;
			return true;
		}
	}
	return false;
}

bool pfmlib_find_mask(unsigned int event, struct pfmlib_word name,
		      unsigned int *mask)
{
	for (unsigned int i = 0; i < pfmlib_nr_masks(event); i++) {
		if (pfmlib_is(name, pfmlib_mask_name(event, i))) {
			*mask = i;
			return true;
		}
	}
	return false;
}

static bool find_mask_by_code(unsigned int event, uint64_t code,
			      unsigned int *mask)
{
	for (unsigned int i = 0; i < pfmlib_nr_masks(event); i++) {
		if (pfmlib_mask(event, i)->code == code) {
			*mask = i;
			return true;
		}
	}
	return false;
}

pfm_err_t pfmlib_no_such_event(struct pfmlib_word name, bool or_alias)
{
	struct pfmlib_nearest nearest = { .wanted = name };
	struct pfmlib_text text = { 0 };

	if (pfmlib_is_quiet())
		return PFMLIB_ERR_NOTFOUND;
	if (!name.len)
		return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "an event has no name");
	if (or_alias)
		pfmlib_consider_aliases(&nearest);
	for (unsigned int i = 0; i < pfmlib_support()->pme_count; i++)
		pfmlib_consider(&nearest, pfmlib_event_name(i));
	pfmlib_add_nearest(&text, &nearest);
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "%s has no event \"%.*s\"%s",
			   pfmlib_pmu.name, pfmlib_shown(name), name.start,
			   text.s);
}

/* @what is what @name could have been: a "unit mask", say. */
pfm_err_t pfmlib_no_such_mask(unsigned int event, struct pfmlib_word name,
			      const char *what)
{
	struct pfmlib_nearest nearest = { .wanted = name };
	struct pfmlib_text text = { 0 };

	for (unsigned int i = 0; i < pfmlib_nr_masks(event); i++)
		pfmlib_consider(&nearest, pfmlib_mask_name(event, i));
	if (nearest.count) {
		pfmlib_add_nearest(&text, &nearest);
	} else if (pfmlib_nr_masks(event)) {
		pfmlib_add(&text, "; its unit masks are ");
		pfmlib_add_mask_names(&text, event);
	}
	return pfmlib_fail(PFMLIB_ERR_UMASK, "%s has no %s \"%.*s\"%s",
			   pfmlib_event_name(event), what, pfmlib_shown(name),
			   name.start, text.s);
}

/* Add the mask that has @code, or else masks whose OR it is, narrow ones first. */
pfm_err_t pfmlib_add_masks_by_code(pfmlib_event_t *e, uint64_t code)
{
	uint64_t covered = 0;
	unsigned int mask;
	pfm_err_t err;

	if (find_mask_by_code(e->event, code, &mask))
		return pfmlib_add_mask(e, mask);

	for (unsigned int bits = 1; bits < pfmlib_weight(code); bits++) {
		for (mask = 0; mask < pfmlib_nr_masks(e->event); mask++) {
			uint64_t part = pfmlib_mask(e->event, mask)->code;

			if (pfmlib_weight(part) != bits || part & ~code ||
			    !(part & ~covered))
				continue;
			err = pfmlib_add_mask(e, mask);
			if (err)
				return err;
			covered |= part;
		}
	}
	if (code && covered == code)
		return PFMLIB_SUCCESS;
	return pfmlib_fail(PFMLIB_ERR_UMASK,
			   "no unit masks of %s add up to 0x%" PRIx64,
			   pfmlib_event_name(e->event), code);
}

pfm_err_t pfmlib_find_full_event(struct pfmlib_word text, pfmlib_event_t *e)
{
	pfm_err_t err = PFMLIB_SUCCESS;
	struct pfmlib_word word;
	unsigned int mask;
	uint64_t code;

	*e = (pfmlib_event_t){ 0 };
	pfmlib_cut(&text, ":", &word);
	if (!pfmlib_find_event(word, &e->event))
		return pfmlib_no_such_event(word, false);

	while (!err && pfmlib_cut(&text, ":", &word)) {
		if (pfmlib_find_mask(e->event, word, &mask))
			err = pfmlib_add_mask(e, mask);
		else if (pfmlib_number(word, 0, &code))
			err = pfmlib_add_masks_by_code(e, code);
		else
			err = pfmlib_no_such_mask(e->event, word, "unit mask");
	}
	return err ?: pfmlib_check_event(e);
}

static pfm_err_t check(const void *text, const void *result)
{
	pfm_err_t err = pfmlib_ready();

	if (!err && (!text || !result))
		return pfmlib_null("an argument");
	return err;
}

pfm_err_t pfm_find_full_event(const char *text, pfmlib_event_t *e)
{
	return check(text, e) ?: pfmlib_find_full_event(pfmlib_word(text), e);
}

static struct pfmlib_word before_colon(const char *text)
{
	struct pfmlib_word rest = pfmlib_word(text), word;

	pfmlib_cut(&rest, ":", &word);
	return word;
}

pfm_err_t pfm_find_event_byname(const char *name, unsigned int *event)
{
	pfm_err_t err = check(name, event);

	if (err || pfmlib_find_event(before_colon(name), event))
		return err;
	return pfmlib_no_such_event(before_colon(name), false);
}

static pfm_err_t find_code(int code, uint64_t from, unsigned int *event)
{
	pfm_err_t err = check("", event);

	if (err)
		return err;
	for (uint64_t i = from; i < pfmlib_support()->pme_count; i++) {
		if (pfmlib_entry((unsigned int)i)->code == (unsigned int)code) {
			*event = (unsigned int)i;
			return PFMLIB_SUCCESS;
		}
	}
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "no %sevent has the code 0x%x",
			   from ? "further " : "", code);
}

pfm_err_t pfm_find_event_bycode(int code, unsigned int *event)
{
	return find_code(code, 0, event);
}

pfm_err_t pfm_find_event_bycode_next(int code, unsigned int after,
				     unsigned int *event)
{
	return find_code(code, (uint64_t)after + 1, event);
}

/* Names come first, since a few of AMD's begin with a digit. */
pfm_err_t pfmlib_find_name_or_code(const char *text, unsigned int *event)
{
	pfm_err_t err = check(text, event);
	struct pfmlib_word word;
	uint64_t code;

	if (err)
		return err;
	word = before_colon(text);
	if (pfmlib_find_event(word, event))
		return PFMLIB_SUCCESS;
	if (!word.len || *word.start < '0' || *word.start > '9')
		return pfmlib_no_such_event(word, false);
	if (!pfmlib_number(word, 0, &code) || code > INT_MAX)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "\"%.*s\" is no event code",
				   pfmlib_shown(word), word.start);
	return pfm_find_event_bycode((int)code, event);
}

pfm_err_t pfm_find_event_mask(unsigned int event, const char *text,
			      unsigned int *mask)
{
	pfmlib_event_t e = { .event = event };
	pfm_err_t err = check(text, mask) ?: pfmlib_check_masks(&e);
	struct pfmlib_word word;
	uint64_t code;

	if (err)
		return err;
	word = pfmlib_trim(pfmlib_word(text));
	if (pfmlib_find_mask(event, word, mask) ||
	    (pfmlib_number(word, 0, &code) &&
	     find_mask_by_code(event, code, mask)))
		return PFMLIB_SUCCESS;
	return pfmlib_no_such_mask(event, word, "unit mask");
}
