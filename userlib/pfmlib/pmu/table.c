// SPDX-License-Identifier: MIT
/* The events and unit masks of the PMU in use, by index. */
#include <string.h>

#include "../base/bits.h"
#include "../base/report.h"
#include "../base/text.h"
#include "generated.h"
#include "pmu.h"
#include "table.h"

/* A message lists no more unit masks than this. */
#define MASKS_SHOWN 16

const struct pfmlib_table *pfmlib_find_table(const char *name)
{
	for (unsigned int i = 0; i < pfmlib_nr_tables; i++)
		if (!strcmp(pfmlib_strings + pfmlib_tables[i].name, name))
			return &pfmlib_tables[i];
	return NULL;
}

bool pfmlib_is_uncore(unsigned int event)
{
	return event >= pfmlib_pmu.table->nr_entries &&
	       event < pfmlib_pmu.end_event;
}

const struct pfmlib_entry *pfmlib_entry(unsigned int event)
{
	const struct pfmlib_pmu *pmu = &pfmlib_pmu;
	const struct pfmlib_table *table;

	for (unsigned int kind = 0; event >= pmu->end_event; kind++)
		pmu = &pfmlib_kinds[kind];
	table = pmu->table;
	event -= pmu->first_event;
	if (event >= table->nr_entries) {
		event -= table->nr_entries;
		table = pmu->uncore_table;
	}
	return &pfmlib_entries[table->first_entry + event];
}

const struct pfmlib_mask *pfmlib_mask(unsigned int event, unsigned int mask)
{
	return &pfmlib_masks[pfmlib_entry(event)->first_mask + mask];
}

char *pfmlib_event_name(unsigned int event)
{
	return (char *)pfmlib_strings + pfmlib_entry(event)->name;
}

char *pfmlib_mask_name(unsigned int event, unsigned int mask)
{
	return (char *)pfmlib_strings + pfmlib_mask(event, mask)->name;
}

unsigned int pfmlib_nr_masks(unsigned int event)
{
	return pfmlib_entry(event)->nr_masks;
}

uint64_t pfmlib_table_selector(const pfmlib_event_t *e)
{
	uint64_t selector = pfmlib_entry(e->event)->selector;

	for (unsigned int i = 0; i < e->num_masks; i++)
		selector |= pfmlib_mask(e->event, e->unit_masks[i])->selector;
	return selector;
}

bool pfmlib_is_precise(const pfmlib_event_t *e)
{
	for (unsigned int i = 0; i < e->num_masks; i++)
		if (!pfmlib_mask(e->event, e->unit_masks[i])->precise)
			return false;
	return e->num_masks || pfmlib_entry(e->event)->precise;
}

void pfmlib_add_mask_names(struct pfmlib_text *text, unsigned int event)
{
	unsigned int count = pfmlib_nr_masks(event);

	for (unsigned int i = 0; i < count && i < MASKS_SHOWN; i++)
		pfmlib_add(text, "%s%s", pfmlib_separator(i, count, " and "),
			   pfmlib_mask_name(event, i));
	if (count > MASKS_SHOWN)
		pfmlib_add(text, " and %u more", count - MASKS_SHOWN);
}

pfm_err_t pfmlib_check_masks(const struct pfmlib_pmu *pmu,
			     const pfmlib_event_t *e)
{
	if (e->event < pmu->first_event || e->event >= pmu->end_event)
		return pfmlib_fail(PFMLIB_ERR_INVAL, "there is no event %u",
				   e->event);
	if (e->num_masks > PFMLIB_MAX_MASKS_PER_EVENT)
		return pfmlib_fail(PFMLIB_ERR_INVAL,
				   "%s: num_masks is %u, and %d is the most",
				   pfmlib_event_name(e->event), e->num_masks,
				   PFMLIB_MAX_MASKS_PER_EVENT);
	for (unsigned int i = 0; i < e->num_masks; i++)
		if (e->unit_masks[i] >= pfmlib_nr_masks(e->event))
			return pfmlib_fail(PFMLIB_ERR_UMASK,
					   "%s has no unit mask %u",
					   pfmlib_event_name(e->event),
					   e->unit_masks[i]);
	return PFMLIB_SUCCESS;
}

pfm_err_t pfmlib_add_mask(pfmlib_event_t *e, unsigned int mask)
{
	for (unsigned int i = 0; i < e->num_masks; i++)
		if (e->unit_masks[i] == mask)
			return PFMLIB_SUCCESS;
	if (e->num_masks == PFMLIB_MAX_MASKS_PER_EVENT)
		return pfmlib_fail(PFMLIB_ERR_TOOMANY,
				   "%s has more than %d unit masks",
				   pfmlib_event_name(e->event),
				   PFMLIB_MAX_MASKS_PER_EVENT);
	e->unit_masks[e->num_masks++] = mask;
	return PFMLIB_SUCCESS;
}

pfm_err_t pfmlib_add_defaults(pfmlib_event_t *e)
{
	uint64_t add = e->num_masks ? UINT64_MAX :
				      pfmlib_entry(e->event)->defaults;
	pfm_err_t err = PFMLIB_SUCCESS;

	for (unsigned int i = 0; i < e->num_masks; i++)
		add &= pfmlib_mask(e->event, e->unit_masks[i])->implies;
	for (; add && !err; add &= add - 1)
		err = pfmlib_add_mask(e, pfmlib_lowest(add));
	return err;
}

pfm_err_t pfmlib_need_mask(const pfmlib_event_t *e)
{
	struct pfmlib_text text = { 0 };

	if (e->num_masks || !pfmlib_nr_masks(e->event))
		return PFMLIB_SUCCESS;
	pfmlib_add_mask_names(&text, e->event);
	return pfmlib_fail(PFMLIB_ERR_UMASK, "%s needs a unit mask; it has %s",
			   pfmlib_event_name(e->event), text.s);
}

pfm_err_t pfmlib_check_event(const pfmlib_event_t *e)
{
	const pfm_pmu_support_t *support = pfmlib_support();
	pfm_err_t err = pfmlib_check_masks(&pfmlib_pmu, e);

	if (err || (support->has_umask_default &&
		    support->has_umask_default(e->event)))
		return err;
	return pfmlib_need_mask(e);
}
