// SPDX-License-Identifier: MIT
/* Check one event by itself, and work out its selector and its counters. */
#include "../base/bits.h"
#include "../base/report.h"
#include "../pmu/backend.h"
#include "../pmu/generated.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "../pmu/x86.h"
#include "extra.h"
#include "ibs.h"
#include "pebs.h"
#include "prepare.h"
#include "refuse.h"
#include "request.h"
#include "topdown.h"

static const struct modifier {
	unsigned int flag;
	uint64_t bit;
	char name[24];
} modifiers[] = {
	{ PFM_EVENT_INVERT, SEL_INVERT, "inversion (:i)" },
	{ PFM_EVENT_EDGE, SEL_EDGE, "edge detection (:e)" },
	{ PFM_EVENT_ANY_THREAD, SEL_ANY_THREAD, "AnyThread (:t)" },
	{ PFM_EVENT_OCC_RESET, SEL_OCC_RESET, "occupancy reset (:o)" },
	{ PFM_EVENT_EQUAL, SEL_EQUAL, "equality test (:eq)" },
	{ PFM_EVENT_GUEST, SEL_GUEST, "guest filter (:g)" },
	{ PFM_EVENT_HOST, SEL_HOST, "host filter (:h)" },
};

/* These flags set no bit of the selector. */
#define OTHER_FLAGS \
	(PRECISION_FLAGS | PFM_EVENT_RAW | PFM_EVENT_EXTRA | PFM_EVENT_LISTED)

#define UNCORE_BITS (SEL_CODE | SEL_FILTERS | SEL_OCC_RESET)

pfm_err_t pfmlib_check_plm(unsigned int plm, const char *whose)
{
	if (plm && !(plm & ~PLM_BOTH))
		return PFMLIB_SUCCESS;
	return pfmlib_fail(
		PFMLIB_ERR_INVAL,
		"%s levels are 0x%x, and must be PFM_PLM0, PFM_PLM3 or both",
		whose, plm);
}

static bool combine(const struct pfm_event_spec *spec, unsigned int a,
		    unsigned int b)
{
	const struct pfmlib_mask *x = pfmlib_mask(spec->event.event, a);
	const struct pfmlib_mask *y = pfmlib_mask(spec->event.event, b);

	if (a == b)
		return true;
	if (pfmlib_nr_masks(spec->event.event) > PFMLIB_MASK_SET_BITS)
		return false;
	if (!(x->excludes & BIT(b)))
		return true;

	/*
	 * Two masks exclude each other when the sum of their events would be
	 * wrong. A counter mask turns that sum into a comparison, so libpfm-3
	 * allowed such a pair in an event that had one.
	 */
	return pfmlib_pmu.cnt_mask_lifts_exclusion && spec->cnt_mask &&
	       !((x->selector ^ y->selector) & SEL_EVENT) &&
	       !(x->code & y->code);
}

static pfm_err_t read_table(struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;
	const pfmlib_event_t *e = &spec->event;
	pfm_err_t err = pfmlib_check_masks(hw->pmu, e) ?: pfmlib_need_mask(e);

	if (err)
		return err;
	for (unsigned int i = 0; i < e->num_masks; i++)
		for (unsigned int j = 0; j < i; j++)
			if (!combine(spec, e->unit_masks[j], e->unit_masks[i]))
				return pfmlib_refuse(
					spec, PFMLIB_ERR_FEATCOMB,
					"the unit masks %s and %s do not combine",
					pfmlib_mask_name(e->event,
							 e->unit_masks[j]),
					pfmlib_mask_name(e->event,
							 e->unit_masks[i]));
	hw->selector = pfmlib_table_selector(e);
	if (pfmlib_is_uncore(e->event))
		hw->traits |= PFM_TRAIT_UNCORE;
	return PFMLIB_SUCCESS;
}

static pfm_err_t add_modifiers(struct pfmlib_hw_event *hw)
{
	const struct pfm_event_spec *spec = hw->spec;
	const struct pfmlib_pmu *pmu = hw->pmu;
	unsigned int flags = spec->flags & ~OTHER_FLAGS &
			     ~pfmlib_flags_for(pmu);
	unsigned int built_in = FIELD_GET(SEL_CNT_MASK, hw->selector);
	bool uncore = hw->traits & PFM_TRAIT_UNCORE;
	uint64_t allowed = uncore ? UNCORE_BITS : pmu->selector_bits;
	/* Intel's second unit mask lies where AMD has its guest and host filters. */
	uint64_t umask = pfmlib_max_umask(pmu) > UINT8_MAX ? SEL_UMASK_HIGH : 0;
	uint64_t modified = hw->selector & ~umask;

	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++) {
		if (flags & modifiers[i].flag)
			modified |= modifiers[i].bit;
		flags &= ~modifiers[i].flag;
		if (modified & modifiers[i].bit & (~allowed | umask))
			return pfmlib_refuse(spec, PFMLIB_ERR_INVAL,
					     "the %s of %s has no %s",
					     uncore ? "uncore" : "core",
					     pmu->name, modifiers[i].name);
	}
	hw->selector |= modified;
	if (flags || spec->reserved)
		return pfmlib_refuse(spec, PFMLIB_ERR_INVAL,
				     "unknown flags or reserved bits 0x%x",
				     flags | spec->reserved);
	if (hw->selector & ~allowed)
		return pfmlib_refuse(spec, PFMLIB_ERR_INVAL,
				     "selector bits 0x%" PRIx64
				     " are reserved on %s",
				     hw->selector & ~allowed, pmu->name);

	if (spec->cnt_mask > UINT8_MAX)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"the counter mask is %u, and 255 is the most",
			spec->cnt_mask);
	if (spec->cnt_mask && built_in && spec->cnt_mask != built_in)
		return pfmlib_refuse(spec, PFMLIB_ERR_FEATCOMB,
				     "the event has its own counter mask, %u",
				     built_in);
	hw->selector |= FIELD_PREP(SEL_CNT_MASK, spec->cnt_mask);
	return PFMLIB_SUCCESS;
}

static pfm_err_t apply_constraints(struct pfmlib_hw_event *hw)
{
	const struct pfmlib_model *model = hw->pmu->model;
	const struct pfm_event_spec *spec = hw->spec;
	bool is_listed = spec->flags & PFM_EVENT_LISTED;
	const struct pfmlib_constraint *c;

	hw->counters = hw->pmu->general;
	c = pfmlib_find_constraint(model->constraints, hw->selector);
	if (!c || (is_listed && model->is_guess))
		return PFMLIB_SUCCESS;
	if (c->needs)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_NOTSUPP,
			"it needs %s, which perfmon does not drive on %s",
			c->needs, hw->pmu->name);
	/* A list may except one counter mask from the rule for a code. */
	if (!is_listed || !spec->pmds || spec->pmds & c->counters)
		hw->counters &= c->counters;
	return PFMLIB_SUCCESS;
}

/* Prepares an event that has a selector, which all but those of IBS have. */
static pfm_err_t prepare_selected(struct pfmlib_hw_event *hw)
{
	bool is_core = !(hw->traits & PFM_TRAIT_UNCORE);
	pfm_err_t err = add_modifiers(hw);

	if (!err && is_core)
		err = apply_constraints(hw);
	if (!err && hw->pmu->backend->prepare)
		err = hw->pmu->backend->prepare(hw);
	if (err || !is_core)
		return err;
	if (hw->pmu->cpu.vendor == PFMLIB_AMD)
		return pfmlib_prepare_ibs(hw);
	pfmlib_prepare_topdown(hw);
	return pfmlib_prepare_pebs(hw) ?: pfmlib_prepare_extra(hw);
}

pfm_err_t pfmlib_prepare(const struct pfm_event_spec *spec, unsigned int plm,
			 struct pfmlib_hw_event *hw)
{
	pfm_err_t err = PFMLIB_SUCCESS;

	*hw = (struct pfmlib_hw_event){
		.spec = spec,
		.pmu = pfmlib_pmu_of(spec),
		.selector = spec->raw,
		.plm = spec->event.plm ?: plm,
	};
	if (!(spec->flags & PFM_EVENT_RAW))
		err = read_table(hw);
	err = err ?: pfmlib_check_plm(hw->plm, "an event's");
	if (!err)
		err = spec->flags & IBS_FLAGS ? pfmlib_prepare_ibs_only(hw) :
						prepare_selected(hw);
	if (err)
		return err;

	if (spec->flags & PFM_EVENT_EXTRA && !hw->has_extra)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_NOTSUPP,
			"it needs an offcore response or front-end register, which perfmon does not drive for this event on %s",
			hw->pmu->name);
	if (!hw->counters)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_NOTSUPP,
			"this processor lacks the counter that it needs");
	if (spec->pmds && !(hw->counters & spec->pmds))
		return pfmlib_refuse(spec, PFMLIB_ERR_NOASSIGN,
				     "PMD%u cannot count it",
				     pfmlib_lowest(spec->pmds));
	if (spec->pmds)
		hw->counters &= spec->pmds;
	return PFMLIB_SUCCESS;
}

pfm_err_t pfmlib_keep_off_ibs(struct pfm_event_spec *spec)
{
	struct pfmlib_hw_event hw;
	pfm_err_t err;

	if (pfmlib_pmu.cpu.vendor != PFMLIB_AMD)
		return PFMLIB_SUCCESS;
	err = pfmlib_prepare(spec, PFM_PLM3, &hw);
	if (err)
		return err;
	if (spec->flags & IBS_FLAGS)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"it exists only on IBS, which is for sampling, and cannot just be counted");
	if (hw.watched_pmc)
		return pfmlib_refuse(
			spec, PFMLIB_ERR_INVAL,
			"it counts only while IBS samples, and so cannot just be counted");
	pfmlib_set_precision(spec, 0);
	return PFMLIB_SUCCESS;
}
