// SPDX-License-Identifier: GPL-2.0-only
/* Checking and writing registers. */
#include "context/program.h"
#include "context/reservations.h"
#include "member.h"
#include "user.h"

unsigned long pfm_pmds_to_counters(u64 pmds)
{
	unsigned long counters = 0;
	unsigned int n;

	pfm_for_each_bit(n, pmds & ~pfm_pmu.record_pmds)
		counters |= BIT(pfm_pmu.counter_of[n]);
	return counters;
}

/* The set that a write goes to, if the context takes one from this caller. */
static struct pfm_set *set_to_write(struct pfm_file *f, u16 id)
{
	struct pfm_context *ctx = f->ctx;

	if (pfm_is_loaded(ctx)) {
		if (pfm_is_group(ctx))
			return ERR_PTR(pfm_refuse(
				&f->reason, -EBUSY,
				"a loaded group's registers cannot be written"));
		if (pfm_may_enable(f))
			return ERR_PTR(-EPERM);
	}
	return pfm_set_find(f, id) ?: ERR_PTR(-EINVAL);
}

static void commit(struct pfm_context *ctx, pfm_member_fn fn, void *arg)
{
	/* Exited members have room only for the registers that they knew. */
	if (pfm_is_group(ctx))
		pfm_unload(ctx);
	pfm_context_change(ctx, fn, arg);
}

struct pmc_write {
	struct pfm_set *set;
	unsigned int n;
	u64 value;
	bool privileged;
};

static void commit_pmc(struct pfm_member *member, void *arg)
{
	const struct pmc_write *write = arg;
	struct pfm_set *set = write->set;

	pfm_program_write(&set->program, write->n, write->value);
	__assign_bit(write->n, &set->privileged, write->privileged);
	if (member && member->set == set) {
		member->programmed = false;
		member->loaded = 0;
		member->gaps++;
	}
}

static const char *unsupported(const struct pfm_unit *unit, unsigned int pmc,
			       u64 value, u32 flags)
{
	typeof(unit->unsupported) op = unit ? unit->unsupported :
					      pfm_pmu.ops.unsupported;

	return op ? op(pmc, value, flags) : NULL;
}

static const char *privileged(const struct pfm_unit *unit, unsigned int pmc,
			      u64 value)
{
	typeof(unit->privileged) op = unit ? unit->privileged :
					     pfm_pmu.ops.privileged;

	return op ? op(pmc, value) : NULL;
}

static int check_pmc(struct pfm_file *f, const struct pfarg_pmr *pmr,
		     struct pmc_write *write)
{
	const struct pfm_reg *reg;
	const char *why;

	if (!pfm_pmc(pmr->reg_num))
		return pfm_refuse(&f->reason, -EINVAL, "PMC%u is not available",
				  pmr->reg_num);
	write->n = array_index_nospec(pmr->reg_num, PFM_MAX_PMCS);
	reg = &pfm_pmu.pmcs[write->n];
	if (pmr->reg_flags & ~(reg->interrupt ? PFM_REGFL_NO_EMUL64 : 0))
		return pfm_refuse(&f->reason, -EINVAL,
				  "PMC%u does not take flags %#x", write->n,
				  pmr->reg_flags);

	write->value = (pmr->reg_value & ~reg->reserved) |
		       (reg->dfl & reg->reserved);
	if (pmr->reg_flags & PFM_REGFL_NO_EMUL64)
		write->value &= ~reg->interrupt;

	if (reg->unit && reg->unit->scope == PFM_SCOPE_SOCKET &&
	    !(f->ctx->flags & PFM_FL_SYSTEM_WIDE))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"PMC%u: the %s counts for a whole socket, so it needs a system-wide context",
			write->n, reg->unit->name);
	why = unsupported(reg->unit, write->n, write->value, f->ctx->flags);
	if (why)
		return pfm_refuse(&f->reason, -EINVAL, "PMC%u: %s", write->n,
				  why);
	why = privileged(reg->unit, write->n, write->value);
	write->privileged = why;
	if (why && pfm_need_capability(f, why)) {
		pfm_prefix_reason(&f->reason, "PMC", write->n);
		return -EPERM;
	}
	return 0;
}

static void apply_pmc(struct pfm_context *ctx, struct pmc_write *write)
{
	if (write->privileged) {
		spin_lock(&ctx->lock);
		ctx->privileged = true;
		spin_unlock(&ctx->lock);
	}
	commit(ctx, commit_pmc, write);
}

/* While the write is under way, the context needs both values' resources. */
static noinline int apply_with_units(struct pfm_file *f,
				     struct pmc_write *write)
{
	const struct pfm_unit *unit = pfm_pmu.pmcs[write->n].unit;
	struct pfm_program program = write->set->program;
	int error;

	if (unit && pfm_pmu.recording_units & pfm_unit_bit(unit) &&
	    pfm_records_alloc(f, write->set))
		return -ENOMEM;

	f->ctx->has_units = true;
	pfm_program_write(&program, write->n, write->value);
	error = pfm_program_check(&program, &f->reason) ?:
			pfm_update_reservations(f->ctx, &program, &f->reason);
	if (error)
		return error;
	apply_pmc(f->ctx, write);
	return pfm_update_reservations(f->ctx, NULL, &f->reason);
}

/* A struct pfarg_pmc begins with the same fields. */
int pfm_write_pmc(struct pfm_file *f, void *element)
{
	const struct pfarg_pmr *pmr = element;
	struct pfm_context *ctx = f->ctx;
	struct pmc_write write;
	int error;

	write.set = set_to_write(f, pmr->reg_set);
	if (IS_ERR(write.set))
		return PTR_ERR(write.set);
	error = check_pmc(f, pmr, &write);
	if (error)
		return error;

	if (unlikely(ctx->has_units || pfm_pmu.pmcs[write.n].unit))
		return apply_with_units(f, &write);
	apply_pmc(ctx, &write);
	return 0;
}

struct pmd_write {
	struct pfm_set *set;
	const struct pfarg_pmr *pmr;
	const struct pfm_attr *attr; /* or NULL, to leave them */
};

static void commit_pmd(struct pfm_member *member, void *arg)
{
	const struct pmd_write *write = arg;
	const struct pfarg_pmr *pmr = write->pmr;
	unsigned int n = array_index_nospec(pmr->reg_num, PFM_MAX_PMDS);
	unsigned int i = pfm_pmu.counter_of[n];
	struct pfm_set *set = write->set;
	struct pfm_count *count = &set->tally->counts[i];
	struct pfm_attr *attr = &set->attrs[i];

	if (write->attr) {
		*attr = *write->attr;
		count->switch_left = attr->switch_count;
	}
	atomic64_set(&attr->total, 0);
	count->value = pmr->reg_value;
	count->last_reset = pmr->reg_value;
	set->resets[i]++;
	set->tally->pending &= ~BIT(i);
	set->used |= pfm_pmds_to_counters(BIT_ULL(n) | attr->reset_pmds | attr->smpl_pmds);
	__assign_bit(i, &set->notify, pmr->reg_flags & PFM_REGFL_OVFL_NOTIFY);
	__assign_bit(i, &set->random, pmr->reg_flags & PFM_REGFL_RANDOM);
	if (member && member->set == set)
		member->loaded &= ~BIT(i);
}

static u64 socket_pmds(void)
{
	u64 pmds = 0;

	pfm_counters_to_pmds(pfm_pmu.socket_counters, &pmds);
	return pmds;
}

/* @pmds are available, and some of them belong to units. */
static noinline int check_unit_pmds(struct pfm_file *f, struct pfm_set *set,
				    u64 pmds)
{
	if (pmds & socket_pmds() && !(f->ctx->flags & PFM_FL_SYSTEM_WIDE))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"PMD%u counts for a whole socket, so it needs a system-wide context",
			(u32)__ffs64(pmds & socket_pmds()));
	return pmds & pfm_pmu.record_pmds ? pfm_records_alloc(f, set) : 0;
}

static int write_pmd(struct pfm_file *f, const struct pfarg_pmr *pmr,
		     const struct pfm_attr *attr)
{
	struct pmd_write write = { set_to_write(f, pmr->reg_set), pmr, attr };
	u64 named = attr ? attr->reset_pmds | attr->smpl_pmds : 0;

	if (IS_ERR(write.set))
		return PTR_ERR(write.set);
	if (!pfm_pmd(pmr->reg_num))
		return pfm_refuse(&f->reason, -EINVAL, "PMD%u is not available",
				  pmr->reg_num);
	if (pmr->reg_flags & ~(PFM_REGFL_OVFL_NOTIFY | PFM_REGFL_RANDOM))
		return pfm_refuse(&f->reason, -EINVAL,
				  "PMD%u does not take flags %#x", pmr->reg_num,
				  pmr->reg_flags);

	named |= BIT_ULL(pmr->reg_num);
	if (unlikely(named & (socket_pmds() | pfm_pmu.record_pmds))) {
		int error = check_unit_pmds(f, write.set, named);

		if (error)
			return error;
		if (pfm_is_record(pmr->reg_num))
			return pfm_record_write(f, write.set, pmr);
	}
	commit(f->ctx, commit_pmd, &write);
	return 0;
}

static int check_bitmap(struct pfm_file *f, u16 pmd, const char *name,
			const u64 bitmap[PFM_PMD_BV])
{
	u64 avail[PFM_PMD_BV];

	bitmap_to_arr64(avail, pfm_pmu.avail_pmds, PFM_MAX_PMDS);
	for (unsigned int word = 0; word < PFM_PMD_BV; word++) {
		u64 bad = bitmap[word] & ~avail[word];

		if (bad)
			return pfm_refuse(
				&f->reason, -EINVAL,
				"PMD%u: %s names PMD%u, which is not available",
				pmd, name, word * 64 + (u32)__ffs64(bad));
	}
	return 0;
}

static int write_with_bitmaps(struct pfm_file *f, const struct pfarg_pmr *pmr,
			      struct pfm_attr *attr, const u64 *reset_pmds,
			      const u64 *smpl_pmds)
{
	if (check_bitmap(f, pmr->reg_num, "reg_reset_pmds", reset_pmds) ||
	    check_bitmap(f, pmr->reg_num, "reg_smpl_pmds", smpl_pmds))
		return -EINVAL;
	attr->reset_pmds = reset_pmds[0];
	attr->smpl_pmds = smpl_pmds[0];
	return write_pmd(f, pmr, attr);
}

int pfm_write_pmd_value(struct pfm_file *f, void *element)
{
	return write_pmd(f, element, NULL);
}

int pfm_write_pmd_v2(struct pfm_file *f, void *element)
{
	const struct pfarg_pmd *pmd = element;
	struct pfm_attr attr = {
		.long_reset = pmd->reg_long_reset,
		.short_reset = pmd->reg_short_reset,
		.random_mask = pmd->reg_random_mask,
		.switch_count = pmd->reg_ovfl_switch_cnt,
		.eventid = pmd->reg_smpl_eventid,
	};

	return write_with_bitmaps(f, element, &attr, pmd->reg_reset_pmds,
				  pmd->reg_smpl_pmds);
}

int pfm_write_pmd_v3(struct pfm_file *f, void *element)
{
	const struct pfarg_pmd_attr *pmd = element;
	struct pfm_attr attr = {
		.long_reset = pmd->reg_long_reset,
		.short_reset = pmd->reg_short_reset,
		.random_mask = pmd->reg_random_mask,
		.switch_count = pmd->reg_ovfl_swcnt,
		.eventid = pmd->reg_smpl_eventid,
	};

	return write_with_bitmaps(f, element, &attr, pmd->reg_reset_pmds,
				  pmd->reg_smpl_pmds);
}

/* Stops nobody: each member takes the value up at its next reset. */
int pfm_write_period(struct pfm_file *f, void *element)
{
	const struct pfarg_pmr *pmr = element;
	struct pfm_set *set;
	unsigned int i;

	if (pfm_is_loaded(f->ctx) && pfm_may_enable(f))
		return -EPERM;
	set = pfm_find_counter(f, pmr->reg_num, pmr->reg_set, &i);
	if (!set)
		return -EINVAL;
	if (pmr->reg_flags)
		return pfm_refuse(&f->reason, -EINVAL,
				  "a period takes no flags");
	WRITE_ONCE(set->attrs[i].short_reset, pmr->reg_value);
	WRITE_ONCE(set->attrs[i].long_reset, pmr->reg_value);
	return 0;
}
