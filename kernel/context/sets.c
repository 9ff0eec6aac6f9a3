// SPDX-License-Identifier: GPL-2.0-only
/*
 * A context keeps its sets in an array, sorted by id. Sets are created and
 * deleted only while the context is not loaded, so a CPU can follow a pointer
 * to one without any lock.
 */
#include <linux/hrtimer.h>
#include <linux/log2.h>
#include <linux/math64.h>

#include "base/reason.h"
#include "context/events.h"
#include "context/program.h"
#include "context/sets.h"
#include "context/unload.h"
#include "cpu/kinds.h"

/* Return the index of the first set whose id is at least @id. */
static unsigned int position(const struct pfm_context *ctx, u16 id)
{
	unsigned int low = 0, high = ctx->nr_sets;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (ctx->sets[middle]->id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct pfm_set *lookup(const struct pfm_context *ctx, u16 id)
{
	unsigned int i = position(ctx, id);

	return i < ctx->nr_sets && ctx->sets[i]->id == id ? ctx->sets[i] : NULL;
}

/* This is the slow path of pfm_set_find(). */
struct pfm_set *pfm_set_search(const struct pfm_context *ctx, u16 id,
			       struct pfm_reason *why)
{
	struct pfm_set *set = lookup(ctx, id);

	if (!set)
		pfm_explain(why, "there is no set %u", id);
	return set;
}

/* Say why @pmd is not one of the counters that set @id uses. */
void pfm_explain_unused(u16 pmd, u16 id, struct pfm_reason *why)
{
	if (pfm_is_record(pmd))
		pfm_explain(why, "PMD%u is not a counter", pmd);
	else if (pfm_pmd(pmd))
		pfm_explain(
			why,
			"PMD%u of set %u was neither written nor named in a bitmap",
			pmd, id);
	else
		pfm_explain(why, "PMD%u is not available", pmd);
}

/*
 * Return the set that @pmr names, if its PMD is a counter in use there; or
 * refuse with NULL.
 */
struct pfm_set *pfm_set_find_counter(const struct pfm_context *ctx,
				     const struct pfarg_pmr *pmr,
				     struct pfm_reason *why)
{
	struct pfm_set *set = pfm_set_find(ctx, pmr->reg_set, why);

	if (!set || set->used & BIT(pfm_counter_of(pmr->reg_num)))
		return set;
	pfm_explain_unused(pmr->reg_num, pmr->reg_set, why);
	return NULL;
}

/**
 * struct layout - the offsets of what follows a set, in the same allocation
 * @tally: its own tally, which comes after its attributes
 * @programs: a program for each kind of core
 * @values: the memory of each of those
 * @pmcs: its bitmap of PMCs
 * @pmds: two bitmaps of PMDs for each counter
 * @events: its events, if the context shares
 * @apart: its own times apart and their totals, if the context is separable
 * @by_kind: its own table by kind and the totals, on a hybrid processor
 * @end: the size of it all
 */
struct layout {
	size_t tally, programs, values, pmcs, pmds, events, apart, by_kind, end;
};

static struct layout layout_for(const struct pfm_context *ctx)
{
	unsigned int kinds = pfm_is_hybrid() ? pfm_pmu.nr_kinds : 1;
	unsigned int nr = ctx->flags & PFM_FL_SYSTEM_WIDE ?
				  pfm_pmu.nr_counters :
				  pfm_pmu.nr_thread_counters;
	unsigned int nr_events = (kinds - 1) * PFM_MAX_CORE_COUNTERS + nr;
	struct layout at;

	at.tally = sizeof(struct pfm_set) + nr * sizeof(struct pfm_attr);
	at.programs = at.tally + sizeof(struct pfm_tally) +
		      nr * sizeof(struct pfm_count);
	at.values = ALIGN(at.programs + kinds * sizeof(struct pfm_program),
			  sizeof(u64));
	at.pmcs = at.values + kinds * pfm_program_size();
	at.pmds =
		at.pmcs + BITS_TO_LONGS(kinds * pfm_pmu.nr_pmcs) * sizeof(long);
	at.events = at.pmds +
		    2 * nr * BITS_TO_LONGS(pfm_pmu.nr_pmds) * sizeof(long);
	at.apart = ALIGN(at.events, sizeof(u64));
	if (pfm_shares(&ctx->common))
		at.apart =
			ALIGN(at.events + nr_events * sizeof(struct pfm_event),
			      sizeof(u64));
	at.by_kind = at.apart;
	if (ctx->flags & PFM_FL_SEPARABLE)
		at.by_kind += 2 * PFM_APART_SIZE;
	at.end = at.by_kind + 2 * pfm_by_kind_size(pfm_pmu.nr_counters);
	return at;
}

static struct pfm_set *alloc_set(const struct pfm_context *ctx)
{
	const struct layout at = layout_for(ctx);
	void *memory = pfm_alloc(ctx->quota, at.end);
	struct pfm_set *set = memory;

	if (!set)
		return NULL;
	set->tally = memory + at.tally;
	set->programs = memory + at.programs;
	set->privileged_pmcs = memory + at.pmcs;
	set->pmd_bitmaps = memory + at.pmds;
	if (pfm_shares(&ctx->common))
		set->events = memory + at.events;
	if (ctx->flags & PFM_FL_SEPARABLE) {
		set->tally->apart = memory + at.apart;
		set->total_apart = memory + at.apart + PFM_APART_SIZE;
	}
	if (pfm_is_hybrid()) {
		set->tally->by_kind = memory + at.by_kind;
		set->total_by_kind = memory + (at.by_kind + at.end) / 2;
	}
	pfm_for_each_kind(kind)
		pfm_program_init(&set->programs[kind], kind,
				 memory + at.values +
					 kind * pfm_program_size());
	return set;
}

static void free_array(struct pfm_context *ctx)
{
	if (ctx->sets != &ctx->only_set)
		pfm_free(ctx->sets);
}

/* The array doubles whenever its length reaches a power of two. */
static bool make_room(struct pfm_context *ctx)
{
	struct pfm_set **sets;

	if (!is_power_of_2(ctx->nr_sets))
		return true;
	sets = pfm_alloc(ctx->quota, 2 * ctx->nr_sets * sizeof(*sets));
	if (!sets)
		return false;
	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		sets[i] = ctx->sets[i];
	free_array(ctx);
	ctx->sets = sets;
	return true;
}

/*
 * Add an empty set with an id that the context lacks. Return NULL for lack of
 * memory.
 */
struct pfm_set *pfm_set_add(struct pfm_context *ctx, u16 id)
{
	unsigned int i = position(ctx, id);
	struct pfm_set *set = make_room(ctx) ? alloc_set(ctx) : NULL;

	if (!set)
		return NULL;
	set->id = id;
	for (unsigned int later = ctx->nr_sets; later > i; later--)
		ctx->sets[later] = ctx->sets[later - 1];
	ctx->sets[i] = set;
	ctx->nr_sets++;
	return set;
}

static void remove_set(struct pfm_context *ctx, unsigned int i)
{
	pfm_free(ctx->sets[i]->tally->records);
	pfm_free(ctx->sets[i]->tally->paces);
	pfm_free(ctx->sets[i]);
	ctx->nr_sets--;
	for (; i < ctx->nr_sets; i++)
		ctx->sets[i] = ctx->sets[i + 1];
}

/* Free all the sets of a context that is itself being freed. */
void pfm_sets_free(struct pfm_context *ctx)
{
	while (ctx->nr_sets) {
		remove_set(ctx, ctx->nr_sets - 1);
		cond_resched();
	}
	free_array(ctx);
}

/*
 * Link the sets in a ring at the load, so that a set switch need not search for
 * the next.
 */
void pfm_sets_link(struct pfm_context *ctx)
{
	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		ctx->sets[i]->index = i;
		ctx->sets[i]->next = ctx->sets[(i + 1) % ctx->nr_sets];
	}
}

static int check_unloaded(const struct pfm_context *ctx, struct pfm_reason *why)
{
	if (pfm_is_loaded(ctx))
		return pfm_refuse(why, -EBUSY,
				  "a loaded context's sets cannot change");
	return 0;
}

static int check_switching(const struct pfarg_setdesc *desc,
			   struct pfm_reason *why)
{
	const u32 both = PFM_SETFL_OVFL_SWITCH | PFM_SETFL_TIME_SWITCH;
	u32 remainder;

	if (desc->set_flags & ~both)
		return pfm_refuse(why, -EINVAL, "set %u: unknown flags %#x",
				  desc->set_id, desc->set_flags & ~both);
	if (desc->set_flags == both)
		return pfm_refuse(
			why, -EINVAL,
			"set %u cannot switch both by time and by overflow",
			desc->set_id);
	if (desc->set_flags != PFM_SETFL_TIME_SWITCH)
		return 0;

	div_u64_rem(desc->set_timeout, hrtimer_resolution, &remainder);
	if (remainder || !desc->set_timeout)
		return pfm_refuse(
			why, -EINVAL,
			"set %u: the time-out must be a non-zero multiple of %u ns",
			desc->set_id, hrtimer_resolution);
	return 0;
}

/*
 * The set's PMCs and statistics start afresh. Its PMDs keep their values, but
 * are no longer paced.
 */
static void define(struct pfm_context *ctx, struct pfm_set *set,
		   const struct pfarg_setdesc *desc)
{
	set->flags = desc->set_flags;
	set->timeout = 0;
	set->paced = 0;
	pfm_free(set->tally->paces);
	set->tally->paces = NULL;
	if (set->flags & PFM_SETFL_TIME_SWITCH) {
		set->timeout = max_t(u64, desc->set_timeout, PFM_MIN_TIMEOUT);
		if (set->timeout != desc->set_timeout)
			pfm_limit_applied(&ctx->common.limits,
					  PFM_LIMIT_TIMEOUT);
	}
	set->tally->time_left = set->timeout;
	set->tally->runs = 0;
	atomic64_set(&set->total_runs, 0);
	pfm_zero_times(set->tally);
	pfm_zero_total_times(set);
	if (pfm_is_hybrid())
		pfm_kind_zero_times(NULL, set);
	pfm_for_each_kind(kind)
		pfm_program_reset(&set->programs[kind]);
	if (set->events)
		pfm_events_update(set);
	bitmap_zero(set->privileged_pmcs, pfm_pmu.nr_kinds * pfm_pmu.nr_pmcs);
	set->privileged = false;
}

/*
 * Create the set that @desc describes, or redefine it if the context has it
 * already.
 */
int pfm_set_create(struct pfm_context *ctx, const struct pfarg_setdesc *desc,
		   struct pfm_reason *why)
{
	int error = check_unloaded(ctx, why) ?: check_switching(desc, why);
	struct pfm_set *set = lookup(ctx, desc->set_id);

	if (error)
		return error;
	if (!set && ctx->nr_sets == PFM_MAX_SETS)
		return pfm_refuse(why, -ENOSPC, "a context has at most %u sets",
				  PFM_MAX_SETS);

	/*
	 * Free the members whose threads have exited, because they still refer
	 * to the sets.
	 */
	pfm_unload(ctx);
	set = set ?: pfm_set_add(ctx, desc->set_id);
	if (!set)
		return pfm_no_memory(why, "the set");
	define(ctx, set, desc);
	return 0;
}

int pfm_set_delete(struct pfm_context *ctx, u16 id, struct pfm_reason *why)
{
	if (check_unloaded(ctx, why))
		return -EBUSY;
	if (!pfm_set_find(ctx, id, why))
		return -EINVAL;
	pfm_unload(ctx);
	remove_set(ctx, position(ctx, id));
	return 0;
}
