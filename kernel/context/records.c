// SPDX-License-Identifier: GPL-2.0-only
/*
 * Records, such as the entries of a branch stack, are many and seldom used. So
 * a set has room for them only once it has named one, and they stay out of the
 * paths that counters take.
 */
#include "context/read.h"
#include "context/records.h"
#include "context/write.h"

/*
 * A reader copies the records out from here, so that it gets them all from one
 * instant.
 */
static u64 *snapshot_of(const struct pfm_set *set)
{
	return set->tally->records + pfm_pmu.nr_records;
}

/*
 * Give a set room for its records and for their snapshot, unless it has that
 * already.
 */
int pfm_records_alloc(struct pfm_context *ctx, struct pfm_set *set,
		      struct pfm_reason *why)
{
	if (set->tally->records)
		return 0;
	pfm_forget_exited(ctx);
	ctx->has_records = true;
	set->tally->records = pfm_alloc(ctx->quota, 2 * pfm_records_size());
	return set->tally->records ? 0 :
				     pfm_no_memory(why, "the set's records");
}

struct record_write {
	u64 *record;
	u64 value;
};

static void commit(struct pfm_member *member, void *arg)
{
	const struct record_write *write = arg;

	*write->record = write->value;
}

/* Write the record that @pmr names, in a set that has room for its records. */
int pfm_record_write(struct pfm_context *ctx, struct pfm_set *set,
		     const struct pfarg_pmr *pmr, struct pfm_reason *why)
{
	struct record_write write = { .value = pmr->reg_value };

	if (pmr->reg_flags)
		return pfm_refuse(why, -EINVAL,
				  "PMD%u is not a counter, so takes no flags",
				  pmr->reg_num);
	write.record = &set->tally->records[pfm_pmd(pmr->reg_num)->record];
	pfm_change_set(ctx, commit, &write);
	return 0;
}

static void zero_records(struct pfm_member *member, void *unused)
{
	const struct pfm_set *set = member->set;

	/* Such a member has no set yet, or its sets may have been freed. */
	if (member->halts & (BIT(PFM_HALT_NEW) | BIT(PFM_HALT_EVICTED)))
		return;
	do {
		u64 *records = pfm_tally_of(member, set)->records;

		if (records)
			memset(records, 0, pfm_records_size());
		set = set->next;
	} while (set != member->set);
}

/* Forget what units have recorded about the program that an exec replaces. */
void pfm_records_forget(struct pfm_member *member)
{
	pfm_member_change(member, zero_records, NULL);
}

static void take_snapshot(struct pfm_member *member, void *set)
{
	memcpy(snapshot_of(set), pfm_tally_of(member, set)->records,
	       pfm_records_size());
}

/**
 * pfm_record_read() - read one of a series of records
 * @ctx: the context
 * @member_id: as for pfm_inspect()
 * @pmr: names a record and its set, and gets its value
 * @copied: is NULL before the first call of the series, and remembers whose
 *	snapshot was last taken. So consecutive records of one set are all of
 *	the same instant
 * @why: gets the reason for a refusal
 *
 * Return: 0 or an error.
 */
int pfm_record_read(struct pfm_context *ctx, u32 member_id,
		    struct pfarg_pmr *pmr, struct pfm_set **copied,
		    struct pfm_reason *why)
{
	struct pfm_set *set = pfm_set_find(ctx, pmr->reg_set, why);
	const struct pfm_reg *reg = pfm_pmd(pmr->reg_num);
	int error;

	if (!set)
		return -EINVAL;
	if (!set->tally->records)
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u is part of the %s, which set %u does not use",
			pmr->reg_num, reg->unit->name, pmr->reg_set);
	if (set != *copied) {
		error = pfm_inspect(ctx, member_id, take_snapshot, set, why);
		if (error)
			return error;
		*copied = set;
	}
	pmr->reg_value = snapshot_of(set)[reg->record];
	return 0;
}
