// SPDX-License-Identifier: GPL-2.0-only
/*
 * A PMC's value is checked once, when it is written. Whatever is in a set's
 * program can then go to the hardware as it is.
 */
#include "context/events.h"
#include "context/pmc_decode.h"
#include "context/pmcs.h"
#include "context/program.h"
#include "context/records.h"
#include "context/reservations.h"
#include "context/write.h"
#include "cpu/available.h"

static bool goes_to(const struct pfm_pmc_write *write, unsigned int kind)
{
	return !pfm_is_hybrid() || write->kinds & BIT(kind);
}

/* Refuse a value that cannot work in a context with these @flags. */
static int check_supported(const struct pfm_pmc_write *write, u32 flags,
			   struct pfm_reason *why)
{
	const struct pfm_unit *unit = write->unit;
	pfm_unsupported_fn *ask = unit ? unit->unsupported :
					 pfm_pmu.ops.unsupported;
	const char *problem = NULL;

	if (unit && unit->scope == PFM_SCOPE_SOCKET &&
	    !(flags & PFM_FL_SYSTEM_WIDE))
		return pfm_refuse(
			why, -EINVAL,
			"PMC%u: the %s counts for a whole socket, so it needs a system-wide context",
			write->n, unit->name);
	pfm_for_each_kind(kind)
		if (ask && !problem && goes_to(write, kind))
			problem = ask(write->n, write->value, flags,
				      &write->set->programs[kind]);
	return problem ? pfm_refuse(why, -EINVAL, "PMC%u: %s", write->n,
				    problem) :
			 0;
}

/*
 * Find out whether the value needs the capability, and refuse it if the caller
 * lacks that.
 */
static int check_privilege(struct pfm_pmc_write *write,
			   const struct pfm_caller *caller)
{
	pfm_privileged_fn *ask = write->unit ? write->unit->privileged :
					       pfm_pmu.ops.privileged;
	const char *what = ask ? ask(write->n, write->value) : NULL;

	write->privileged = what;
	if (!what || !pfm_need_capability(caller, what))
		return 0;
	pfm_prefix_reason(caller->why, "PMC", write->n);
	return -EPERM;
}

static __always_inline void commit_kind(const struct pfm_pmc_write *write,
					unsigned int kind)
{
	unsigned int bit = kind * pfm_pmu.nr_pmcs + write->n;
	struct pfm_set *set = write->set;

	pfm_program_write(&set->programs[kind], write->n, write->value);
	if (write->privileged != test_bit(bit, set->privileged_pmcs)) {
		__change_bit(bit, set->privileged_pmcs);
		set->privileged =
			!bitmap_empty(set->privileged_pmcs,
				      pfm_pmu.nr_kinds * pfm_pmu.nr_pmcs);
	}
}

static noinline void compare_programs(struct pfm_set *set)
{
	unsigned long running = pfm_set_running(set);

	pfm_for_each_kind(kind)
		set->programs[kind].partial =
			pfm_running(&set->programs[kind]) != running;
}

static __always_inline void commit(struct pfm_member *member, void *arg)
{
	const struct pfm_pmc_write *write = arg;
	struct pfm_set *set = write->set;

	pfm_for_each_kind(kind)
		if (goes_to(write, kind))
			commit_kind(write, kind);
	if (pfm_is_hybrid())
		compare_programs(set);
	if (set->events)
		pfm_events_update(set);
	if (member && member->set == set) {
		member->programmed = false;
		member->loaded = 0;
		member->gaps++;
	}
}

static __always_inline void apply(struct pfm_context *ctx,
				  struct pfm_pmc_write *write)
{
	if (write->privileged) {
		spin_lock(&ctx->lock);
		ctx->privileged = true;
		spin_unlock(&ctx->lock);
	}
	pfm_forget_exited(ctx);
	pfm_change_set(ctx, commit, write);
}

static int check_available(const struct pfm_program *program, unsigned int pmc,
			   struct pfm_reason *why)
{
	unsigned long counters = pfm_occupied(program);

	if (!(counters & pfm_unavailable))
		return 0;
	pfm_refuse_unavailable(counters, why);
	pfm_prefix_reason(why, "PMC", pmc);
	return -EINVAL;
}

/*
 * Check the programs that the write would make, with the units too, and reserve
 * what they need.
 */
static int try_out(struct pfm_context *ctx, const struct pfm_pmc_write *write,
		   const struct pfm_caller *caller)
{
	struct pfm_reason *why = caller->why;
	u64 *memory = pfm_alloc(ctx->quota, pfm_program_size());
	struct pfm_program trial;
	int error = 0;

	if (!memory)
		return pfm_no_memory(why, "the set's PMCs");
	pfm_for_each_kind(kind) {
		if (error || !goes_to(write, kind))
			continue;
		pfm_program_copy(&trial, memory, &write->set->programs[kind]);
		pfm_program_write(&trial, write->n, write->value);
		error = check_available(&trial, write->n, why) ?:
				pfm_program_check(&trial, why);
		if (!error)
			error = pfm_update_reservations(ctx, &trial, caller);
	}
	pfm_free(memory);
	return error;
}

/*
 * A loaded context holds the shared registers of both its old and its new
 * program while the write is under way. Afterwards it gives up those that only
 * the old one needed.
 */
static noinline int apply_with_units(struct pfm_context *ctx,
				     struct pfm_pmc_write *write,
				     const struct pfm_caller *caller)
{
	int error;

	if (write->unit &&
	    pfm_pmu.recording_units & pfm_unit_bit(write->unit) &&
	    pfm_records_alloc(ctx, write->set, caller->why))
		return -ENOMEM;

	ctx->uses_units = true;
	error = try_out(ctx, write, caller);
	if (error)
		return error;
	apply(ctx, write);
	return pfm_update_reservations(ctx, NULL, caller);
}

/* Write the PMC that @pmr names. After a refusal, the set is as it was. */
int pfm_write_pmc(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		  const struct pfm_caller *caller)
{
	struct pfm_pmc_write write __uninitialized;
	int error;

	write.set = pfm_set_to_write(ctx, pmr->reg_set, caller);
	if (IS_ERR(write.set))
		return PTR_ERR(write.set);
	error = pfm_decode_pmc(ctx, &write, pmr, caller->why);
	if (!error)
		error = check_supported(&write, ctx->flags, caller->why);
	if (!error)
		error = check_privilege(&write, caller);
	if (error)
		return error;

	if (unlikely(ctx->uses_units || write.unit))
		return apply_with_units(ctx, &write, caller);
	if (unlikely(pfm_unavailable))
		error = try_out(ctx, &write, caller);
	if (!error)
		apply(ctx, &write);
	return error;
}
