// SPDX-License-Identifier: GPL-2.0-only
/*
 * Records: the PMDs that do not count, such as a stack of the last branches.
 * They are large and seldom used, so a set has room for them only once it has
 * named one, and they stay out of the counters' paths.
 */
#include "member.h"
#include "user.h"

int pfm_records_alloc(struct pfm_file *f, struct pfm_set *set)
{
	if (set->tally->records)
		return 0;
	/* A group's exited members have no room for them. */
	if (pfm_is_group(f->ctx))
		pfm_unload(f->ctx);
	set->tally->records = pfm_alloc(f->ctx->quota, PFM_RECORDS_SIZE);
	return set->tally->records ?
		       0 :
		       pfm_no_memory(&f->reason, "the set's records");
}

/* At load: they tell of the last target. */
void pfm_records_clear(struct pfm_context *ctx)
{
	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		if (ctx->sets[i]->tally->records)
			memset(ctx->sets[i]->tally->records, 0,
			       PFM_RECORDS_SIZE);
}

/* The records of a group's member take up the end of its tally, and start empty. */
void pfm_records_inherit(struct pfm_member *member, const struct pfm_set *set)
{
	struct pfm_tally *tally = pfm_tally_of(member, set);

	tally->records = (void *)tally + pfm_context_of(member)->counts_size;
}

static unsigned int index_of(u16 pmd)
{
	return pfm_pmd(pmd)->record;
}

struct record_write {
	u64 *record;
	u64 value;
};

static void commit_record(struct pfm_member *member, void *arg)
{
	const struct record_write *write = arg;

	*write->record = write->value;
}

/* The set has its records. */
int pfm_record_write(struct pfm_file *f, struct pfm_set *set,
		     const struct pfarg_pmr *pmr)
{
	struct record_write write = { .value = pmr->reg_value };

	if (pmr->reg_flags)
		return pfm_refuse(&f->reason, -EINVAL,
				  "PMD%u is not a counter, so takes no flags",
				  pmr->reg_num);
	write.record = &set->tally->records[index_of(pmr->reg_num)];
	pfm_context_change(f->ctx, commit_record, &write);
	return 0;
}

struct snapshot {
	struct pfm_set *set;
	u64 records[33];
};

static void take_snapshot(struct pfm_member *member, void *arg)
{
	struct snapshot *snapshot = arg;

	memcpy(snapshot->records, pfm_tally_of(member, snapshot->set)->records,
	       PFM_RECORDS_SIZE);
}

static int read_record(struct pfm_file *f, u32 member, struct pfarg_pmr *pmr,
		       struct snapshot *snapshot)
{
	struct pfm_set *set = pfm_set_find(f, pmr->reg_set);
	int error;

	if (!set)
		return -EINVAL;
	if (!set->tally->records)
		return pfm_refuse(
			&f->reason, -EINVAL,
			"PMD%u is part of the %s, which set %u does not use",
			pmr->reg_num, pfm_pmd(pmr->reg_num)->unit->name,
			pmr->reg_set);
	if (set != snapshot->set) {
		snapshot->set = set;
		error = pfm_inspect(f, member, take_snapshot, snapshot);
		if (error)
			return error;
	}
	pmr->reg_value = snapshot->records[index_of(pmr->reg_num)];
	return 0;
}

/*
 * Reads the run of records that begins at element @first, as they all were at
 * one instant. Elements have @size bytes. Returns the index of the next, or an
 * error.
 */
int pfm_records_read(struct pfm_file *f, const struct pfarg_vec *vec, u32 first,
		     u32 size)
{
	struct snapshot snapshot = {};
	u32 n;

	for (n = first; n < vec->count; n++) {
		struct pfarg_pmr __user *user =
			pfm_user_ptr(vec->addr) + n * size;
		struct pfarg_pmr pmr;
		int error = pfm_copy_in(f, &pmr, user, sizeof(pmr));

		if (!error && !pfm_is_record(pmr.reg_num))
			break;
		error = error ?: read_record(f, vec->member, &pmr, &snapshot);
		error = error ?: pfm_copy_out(f, user, &pmr, sizeof(pmr));
		if (error) {
			pfm_prefix_reason(&f->reason, "element ", n);
			return error;
		}
		cond_resched();
	}
	return n;
}
