// SPDX-License-Identifier: GPL-2.0-only
/*
 * A write to a PMD brings it into use in its set, along with every PMD that its
 * bitmaps name. Only the PMDs that are in use can be read, and only they take
 * room in a group's members.
 */
#include "context/pmds.h"
#include "context/records.h"
#include "context/write.h"
#include "cpu/available.h"
#include "cpu/kinds.h"

/**
 * struct pmd_write - a write that is being checked, and then applied
 * @set: the set that it goes to
 * @pmr: the PMD's number, flags and value
 * @attr: its new attributes, or NULL to keep the old ones
 * @nr_reset_pmds: the number of PMDs in the new reg_reset_pmds
 * @nr_smpl_pmds: the number of PMDs in the new reg_smpl_pmds
 * @counters: the counters that the write brings into use
 * @sampled: those of them that it may bring near to an overflow
 * @has_records: true if it brings any record into use
 */
struct pmd_write {
	struct pfm_set *set;
	const struct pfarg_pmr *pmr;
	const struct pfm_new_attr *attr;
	u16 nr_reset_pmds;
	u16 nr_smpl_pmds;
	unsigned long counters;
	unsigned long sampled;
	bool has_records;
};

/*
 * Note that the write brings PMD @n into use. Return false if there is no such
 * PMD.
 */
static __always_inline bool use_pmd(struct pmd_write *write, unsigned int n)
{
	unsigned int i = pfm_counter_of(n);

	if (likely(i != PFM_NO_COUNTER))
		write->counters |= BIT(i);
	else if (pfm_pmd(n))
		write->has_records = true;
	else
		return false;
	return true;
}

/*
 * Bring each PMD in a user's @bitmap into use, and add one to *@count for it.
 */
static int use_bitmap(struct pmd_write *write, const u64 *bitmap, u16 *count,
		      const char *name, struct pfm_reason *why)
{
	unsigned int bit;

	for (unsigned int word = 0; word < PFM_PMD_BV; word++) {
		pfm_for_each_bit(bit, bitmap[word]) {
			unsigned int n = word * 64 + bit;

			if (!use_pmd(write, n))
				return pfm_refuse(
					why, -EINVAL,
					"PMD%u: %s names PMD%u, which is not available",
					write->pmr->reg_num, name, n);
			++*count;
		}
	}
	return 0;
}

static int use_bitmaps(struct pmd_write *write, struct pfm_reason *why)
{
	if (use_bitmap(write, write->attr->reset_pmds, &write->nr_reset_pmds,
		       "reg_reset_pmds", why))
		return -EINVAL;
	/* A counter that is reset along with another gets its reset values. */
	write->sampled = write->counters;
	return use_bitmap(write, write->attr->smpl_pmds, &write->nr_smpl_pmds,
			  "reg_smpl_pmds", why);
}

static int check(const struct pfm_context *ctx, struct pmd_write *write,
		 struct pfm_reason *why)
{
	const struct pfarg_pmr *pmr = write->pmr;
	unsigned long per_socket;

	if (!use_pmd(write, pmr->reg_num))
		return pfm_refuse(why, -EINVAL, "PMD%u is not available",
				  pmr->reg_num);
	if (pmr->reg_flags & ~(PFM_REGFL_OVFL_NOTIFY | PFM_REGFL_RANDOM))
		return pfm_refuse(why, -EINVAL, "PMD%u does not take flags %#x",
				  pmr->reg_num, pmr->reg_flags);
	if (write->counters & pfm_unavailable)
		return pfm_refuse_unavailable(write->counters, why);

	per_socket = write->counters & pfm_pmu.socket_counters;
	if (per_socket && !(ctx->flags & PFM_FL_SYSTEM_WIDE))
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u counts for a whole socket, so it needs a system-wide context",
			pfm_pmu.counters[__ffs(per_socket)].pmd);
	return 0;
}

static int use_period(struct pmd_write *write, struct pfm_reason *why)
{
	unsigned int n = write->pmr->reg_num, i = pfm_counter_of(n);

	if (!pfm_pmu.counters[i].max_period)
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u cannot overflow, so it takes no period; sample on another counter",
			n);
	write->sampled |= BIT(i);
	return 0;
}

static void store_attr(const struct pmd_write *write, unsigned int i)
{
	const struct pfm_new_attr *new = write->attr;
	struct pfm_set *set = write->set;
	struct pfm_attr *attr = &set->attrs[i];

	attr->long_reset = new->long_reset;
	attr->short_reset = new->short_reset;
	attr->random_mask = new->random_mask;
	attr->switch_count = new->switch_count;
	attr->eventid = new->eventid;
	attr->bitmaps =
		set->pmd_bitmaps + 2 * i * BITS_TO_LONGS(pfm_pmu.nr_pmds);
	attr->nr_smpl_pmds = write->nr_smpl_pmds;
	attr->nr_reset_pmds = write->nr_reset_pmds;
	if (attr->nr_smpl_pmds)
		bitmap_from_arr64(attr->bitmaps, new->smpl_pmds,
				  pfm_pmu.nr_pmds);
	if (attr->nr_reset_pmds)
		bitmap_from_arr64(pfm_reset_pmds(attr), new->reset_pmds,
				  pfm_pmu.nr_pmds);
	set->tally->counts[i].switch_left = new->switch_count;
}

static __always_inline void commit_counter(struct pfm_member *member, void *arg)
{
	const struct pmd_write *write = arg;
	const struct pfarg_pmr *pmr = write->pmr;
	unsigned int i = pfm_counter_of(pmr->reg_num);
	struct pfm_set *set = write->set;
	struct pfm_count *count = &set->tally->counts[i];

	if (write->attr)
		store_attr(write, i);
	atomic64_set(&set->attrs[i].total, 0);
	if (pfm_is_hybrid())
		pfm_kind_zero_events(NULL, set, i);
	count->value = pmr->reg_value;
	count->last_reset = pmr->reg_value;
	set->attrs[i].resets++;
	set->tally->pending &= ~BIT(i);
	set->used |= write->counters;
	__assign_bit(i, &set->notify, pmr->reg_flags & PFM_REGFL_OVFL_NOTIFY);
	__assign_bit(i, &set->random, pmr->reg_flags & PFM_REGFL_RANDOM);
	if (member && member->set == set)
		member->loaded &= ~BIT(i);
	if (unlikely(write->sampled & ~set->sampled)) {
		set->sampled |= write->sampled;
		/* In a merged program, it may now need a counter of its own. */
		if (member)
			member->programmed = false;
	}
}

/**
 * pfm_write_pmd() - write a PMD
 * @ctx: the context
 * @pmr: the PMD's number, set, flags and value
 * @attr: its new attributes, or NULL to keep those that it has. A record has
 *	none
 * @caller: who is asking
 *
 * Return: 0, or an error, after which the PMD is as it was.
 */
int pfm_write_pmd(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		  const struct pfm_new_attr *attr,
		  const struct pfm_caller *caller)
{
	struct pmd_write write = { .pmr = pmr, .attr = attr };
	struct pfm_reason *why = caller->why;

	if (attr && use_bitmaps(&write, why))
		return -EINVAL;
	write.set = pfm_set_to_write(ctx, pmr->reg_set, caller);
	if (IS_ERR(write.set))
		return PTR_ERR(write.set);
	if (check(ctx, &write, why))
		return -EINVAL;

	if (unlikely(write.has_records)) {
		if (pfm_records_alloc(ctx, write.set, why))
			return -ENOMEM;
		if (pfm_is_record(pmr->reg_num))
			return pfm_record_write(ctx, write.set, pmr, why);
	}
	/* Any other value is 2^63 events or more away from its overflow. */
	if ((s64)pmr->reg_value < 0 && use_period(&write, why))
		return -EINVAL;
	pfm_forget_exited(ctx);
	pfm_change_set(ctx, commit_counter, &write);
	return 0;
}

/*
 * Change both reset values of a counter. No member is paused for that, so it
 * works in a loaded group too. Each member takes the new value up at its next
 * reset.
 */
int pfm_write_period(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		     const struct pfm_caller *caller)
{
	struct pfm_attr *attr;
	struct pfm_set *set;

	if (pfm_is_loaded(ctx) && pfm_may_change(ctx, caller))
		return -EPERM;
	set = pfm_set_find_counter(ctx, pmr, caller->why);
	if (!set)
		return -EINVAL;
	if (pmr->reg_flags)
		return pfm_refuse(caller->why, -EINVAL,
				  "a period takes no flags");
	attr = &set->attrs[pfm_counter_of(pmr->reg_num)];
	WRITE_ONCE(attr->short_reset, pmr->reg_value);
	WRITE_ONCE(attr->long_reset, pmr->reg_value);
	return 0;
}
