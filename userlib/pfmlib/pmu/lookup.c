// SPDX-License-Identifier: MIT
/* Look up the events and unit masks of the PMU in use, by name or by code. */
#include "../base/bits.h"
#include "../base/nearest.h"
#include "../base/report.h"
#include "../base/text.h"
#include "generated.h"
#include "lookup.h"
#include "pmu.h"
#include "table.h"

bool pfmlib_find_event(const struct pfmlib_pmu *pmu, struct pfmlib_word name,
		       unsigned int *event)
{
	for (unsigned int i = pmu->first_event; i < pmu->end_event; i++) {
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

bool pfmlib_find_mask_by_code(unsigned int event, uint64_t code,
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

bool pfmlib_find_selector(const struct pfmlib_pmu *pmu, uint64_t selector,
			  pfmlib_event_t *e)
{
	for (unsigned int i = pmu->first_event;
	     i < pmu->end_event && !pfmlib_is_uncore(i); i++) {
		const struct pfmlib_entry *entry = pfmlib_entry(i);

		if ((uint8_t)entry->code != (uint8_t)selector)
			continue;
		*e = (pfmlib_event_t){ .event = i };
		if (!entry->nr_masks && entry->selector == selector)
			return true;
		for (unsigned int mask = 0; mask < entry->nr_masks; mask++)
			if (pfmlib_mask(i, mask)->selector == selector)
				return !pfmlib_add_mask(e, mask);
	}
	return false;
}

pfm_err_t pfmlib_suggest_event(const struct pfmlib_pmu *pmu,
			       struct pfmlib_nearest *nearest)
{
	struct pfmlib_word name = nearest->wanted;
	struct pfmlib_text text = { 0 };

	if (pfmlib_is_quiet())
		return PFMLIB_ERR_NOTFOUND;
	if (!name.len)
		return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "an event has no name");
	for (unsigned int i = pmu->first_event; i < pmu->end_event; i++)
		pfmlib_consider(nearest, pfmlib_event_name(i));
	pfmlib_add_nearest(&text, nearest);
	return pfmlib_fail(PFMLIB_ERR_NOTFOUND, "%s has no event \"%.*s\"%s",
			   pmu->name, pfmlib_shown(name), name.start, text.s);
}

pfm_err_t pfmlib_no_such_event(struct pfmlib_word name)
{
	struct pfmlib_nearest nearest = { .wanted = name };

	return pfmlib_suggest_event(&pfmlib_pmu, &nearest);
}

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

pfm_err_t pfmlib_add_masks_by_code(pfmlib_event_t *e, uint64_t code)
{
	uint64_t covered = 0;
	unsigned int mask;
	pfm_err_t err;

	if (pfmlib_find_mask_by_code(e->event, code, &mask))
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

pfm_err_t pfmlib_find_full_event(const struct pfmlib_pmu *pmu,
				 struct pfmlib_word text, pfmlib_event_t *e)
{
	pfm_err_t err = PFMLIB_SUCCESS;
	struct pfmlib_word word;
	unsigned int mask;
	uint64_t code;

	*e = (pfmlib_event_t){ 0 };
	pfmlib_cut(&text, ":", &word);
	if (!pfmlib_find_event(pmu, word, &e->event))
		return pfmlib_no_such_event(word);

	while (!err && pfmlib_cut(&text, ":", &word)) {
		if (pfmlib_find_mask(e->event, word, &mask))
			err = pfmlib_add_mask(e, mask);
		else if (pfmlib_number(word, 0, &code))
			err = pfmlib_add_masks_by_code(e, code);
		else
			err = pfmlib_no_such_mask(e->event, word, "unit mask");
	}
	return err;
}
