// SPDX-License-Identifier: GPL-2.0-only
/*
 * Versions 2 and 3 of the interface have different structures for the same
 * things. This file translates both, so that the context layer knows only one.
 * Every structure for a register begins with the fields of a struct pfarg_pmr.
 */
#include "api/elements.h"
#include "context/events.h"
#include "context/paces.h"
#include "context/pmcs.h"
#include "context/pmds.h"
#include "context/read.h"
#include "context/sets.h"
#include "cpu/available.h"

int pfm_apply_pmc(struct pfm_file *f, void *element)
{
	return pfm_write_pmc(f->ctx, element, &f->caller);
}

int pfm_apply_pmd_value(struct pfm_file *f, void *element)
{
	return pfm_write_pmd(f->ctx, element, NULL, &f->caller);
}

int pfm_apply_pmd_v2(struct pfm_file *f, void *element)
{
	const struct pfarg_pmd *pmd = element;
	const struct pfm_new_attr attr = {
		.long_reset = pmd->reg_long_reset,
		.short_reset = pmd->reg_short_reset,
		.random_mask = pmd->reg_random_mask,
		.switch_count = pmd->reg_ovfl_switch_cnt,
		.eventid = pmd->reg_smpl_eventid,
		.reset_pmds = pmd->reg_reset_pmds,
		.smpl_pmds = pmd->reg_smpl_pmds,
	};

	return pfm_write_pmd(f->ctx, element, &attr, &f->caller);
}

int pfm_apply_pmd_v3(struct pfm_file *f, void *element)
{
	const struct pfarg_pmd_attr *pmd = element;
	const struct pfm_new_attr attr = {
		.long_reset = pmd->reg_long_reset,
		.short_reset = pmd->reg_short_reset,
		.random_mask = pmd->reg_random_mask,
		.switch_count = pmd->reg_ovfl_swcnt,
		.eventid = pmd->reg_smpl_eventid,
		.reset_pmds = pmd->reg_reset_pmds,
		.smpl_pmds = pmd->reg_smpl_pmds,
	};

	return pfm_write_pmd(f->ctx, element, &attr, &f->caller);
}

int pfm_apply_period(struct pfm_file *f, void *element)
{
	return pfm_write_period(f->ctx, element, &f->caller);
}

int pfm_apply_allowed(struct pfm_file *f, void *element)
{
	return pfm_allow_counters(f->ctx, element, &f->caller);
}

int pfm_apply_pace(struct pfm_file *f, void *element)
{
	return pfm_write_pace(f->ctx, element, &f->reason);
}

int pfm_apply_create_set(struct pfm_file *f, void *element)
{
	return pfm_set_create(f->ctx, element, &f->reason);
}

int pfm_apply_delete_set(struct pfm_file *f, void *element)
{
	const struct pfarg_setdesc *desc = element;

	return pfm_set_delete(f->ctx, desc->set_id, &f->reason);
}

int pfm_fill_set_info_v2(struct pfm_file *f, u32 member_id, void *element)
{
	struct pfarg_setinfo *info = element;
	struct pfm_set *set = pfm_set_find(f->ctx, info->set_id, &f->reason);
	struct pfarg_set_info stats;
	int error;

	if (!set)
		return -EINVAL;
	error = pfm_read_set_stats(f->ctx, member_id, set, &stats, &f->reason);
	if (error)
		return error;
	*info = (struct pfarg_setinfo){
		.set_id = set->id,
		.set_flags = set->flags,
		.set_runs = stats.set_runs,
		.set_timeout = stats.set_timeout,
		.set_act_duration = stats.set_duration,
	};
	memcpy(info->set_ovfl_pmds, stats.set_ovfl_pmds,
	       sizeof(info->set_ovfl_pmds));
	pfm_available_registers(info->set_avail_pmcs, info->set_avail_pmds);
	return 0;
}

int pfm_fill_set_info_v3(struct pfm_file *f, u32 member_id, void *element)
{
	struct pfarg_set_info *stats = element;
	struct pfm_set *set = pfm_set_find(f->ctx, stats->set_id, &f->reason);

	if (!set)
		return -EINVAL;
	return pfm_read_set_stats(f->ctx, member_id, set, stats, &f->reason);
}
