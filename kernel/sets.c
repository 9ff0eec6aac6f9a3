// SPDX-License-Identifier: GPL-2.0-only
/* Event sets: defining them, moving between them, and their statistics. */
#include <linux/log2.h>
#include <linux/math64.h>

#include "context/program.h"
#include "member.h"
#include "user.h"

static unsigned int nr_counters(const struct pfm_context *ctx)
{
	return ctx->flags & PFM_FL_SYSTEM_WIDE ? pfm_pmu.nr_counters :
						 pfm_pmu.nr_thread_counters;
}

/* A set and its own tally are one allocation. */
static size_t set_size(const struct pfm_context *ctx)
{
	return sizeof(struct pfm_set) + sizeof(struct pfm_tally) +
	       nr_counters(ctx) *
		       (sizeof(struct pfm_attr) + sizeof(struct pfm_count));
}

/* The index of the first set whose id is at least @id. */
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

struct pfm_set *pfm_set_search(struct pfm_file *f, u16 id)
{
	struct pfm_set *set = lookup(f->ctx, id);

	if (!set)
		pfm_explain(&f->reason, "there is no set %u", id);
	return set;
}

static void default_program(struct pfm_set *set)
{
	pfm_program_reset(&set->program);
	set->privileged = 0;
}

/* The array doubles whenever its length reaches a power of two. */
static bool make_room(struct pfm_context *ctx)
{
	struct pfm_set **sets;

	if (ctx->sets && !is_power_of_2(ctx->nr_sets))
		return true;
	sets = pfm_alloc(ctx->quota, max(2 * ctx->nr_sets, 1U) * sizeof(*sets));
	if (!sets)
		return false;
	for (unsigned int i = 0; i < ctx->nr_sets; i++)
		sets[i] = ctx->sets[i];
	pfm_free(ctx->sets);
	ctx->sets = sets;
	return true;
}

/* A set that the context lacks, or NULL for lack of memory. */
struct pfm_set *pfm_set_add(struct pfm_context *ctx, u16 id)
{
	unsigned int i = position(ctx, id);
	struct pfm_set *set;

	if (!make_room(ctx))
		return NULL;
	set = pfm_alloc(ctx->quota, set_size(ctx));
	if (!set)
		return NULL;
	set->id = id;
	set->tally = (void *)&set->attrs[nr_counters(ctx)];
	default_program(set);

	memmove(&ctx->sets[i + 1], &ctx->sets[i],
		(ctx->nr_sets - i) * sizeof(*ctx->sets));
	ctx->sets[i] = set;
	ctx->nr_sets++;
	return set;
}

static void remove_set(struct pfm_context *ctx, unsigned int i)
{
	pfm_free(ctx->sets[i]->tally->records);
	pfm_free(ctx->sets[i]);
	ctx->nr_sets--;
	memmove(&ctx->sets[i], &ctx->sets[i + 1],
		(ctx->nr_sets - i) * sizeof(*ctx->sets));
}

void pfm_sets_free(struct pfm_context *ctx)
{
	while (ctx->nr_sets) {
		remove_set(ctx, ctx->nr_sets - 1);
		cond_resched();
	}
	pfm_free(ctx->sets);
}

/* At load. A switch then costs the same however many sets there are. */
void pfm_sets_link(struct pfm_context *ctx)
{
	for (unsigned int i = 0; i < ctx->nr_sets; i++) {
		ctx->sets[i]->index = i;
		ctx->sets[i]->next = ctx->sets[(i + 1) % ctx->nr_sets];
	}
}

static int check_unloaded(struct pfm_file *f)
{
	if (pfm_is_loaded(f->ctx))
		return pfm_refuse(&f->reason, -EBUSY,
				  "a loaded context's sets cannot change");
	return 0;
}

static int check_switching(struct pfm_file *f, const struct pfarg_setdesc *desc)
{
	const u32 both = PFM_SETFL_OVFL_SWITCH | PFM_SETFL_TIME_SWITCH;
	u32 rest;

	if (desc->set_flags & ~both)
		return pfm_refuse(&f->reason, -EINVAL,
				  "set %u: unknown flags %#x", desc->set_id,
				  desc->set_flags & ~both);
	if (desc->set_flags == both)
		return pfm_refuse(
			&f->reason, -EINVAL,
			"set %u cannot switch both by time and by overflow",
			desc->set_id);
	if (desc->set_flags != PFM_SETFL_TIME_SWITCH)
		return 0;

	div_u64_rem(desc->set_timeout, hrtimer_resolution, &rest);
	if (rest || !desc->set_timeout)
		return pfm_refuse(
			&f->reason, -EINVAL,
			"set %u: the time-out must be a non-zero multiple of %u ns",
			desc->set_id, hrtimer_resolution);
	return 0;
}

static void define(struct pfm_context *ctx, struct pfm_set *set,
		   const struct pfarg_setdesc *desc)
{
	set->flags = desc->set_flags;
	set->timeout = 0;
	if (set->flags & PFM_SETFL_TIME_SWITCH) {
		set->timeout = max_t(u64, desc->set_timeout, PFM_MIN_TIMEOUT);
		if (set->timeout != desc->set_timeout)
			pfm_limit_applied(&ctx->common.limits, PFM_LIMIT_TIMEOUT);
	}
	set->tally->time_left = set->timeout;
	set->tally->runs = 0;
	set->tally->duration = 0;
	atomic64_set(&set->total_runs, 0);
	atomic64_set(&set->total_duration, 0);
	default_program(set);
}

int pfm_set_create(struct pfm_file *f, void *element)
{
	const struct pfarg_setdesc *desc = element;
	struct pfm_context *ctx = f->ctx;
	struct pfm_set *set = lookup(ctx, desc->set_id);
	int error = check_unloaded(f) ?: check_switching(f, desc);

	if (error)
		return error;
	if (!set && ctx->nr_sets == PFM_MAX_SETS)
		return pfm_refuse(&f->reason, -ENOSPC,
				  "a context has at most %u sets",
				  PFM_MAX_SETS);

	pfm_unload(ctx); /* Members that have left still refer to the sets. */
	set = set ?: pfm_set_add(ctx, desc->set_id);
	if (!set)
		return pfm_no_memory(&f->reason, "the set");
	define(ctx, set, desc);
	return 0;
}

int pfm_set_delete(struct pfm_file *f, void *element)
{
	const struct pfarg_setdesc *desc = element;

	if (check_unloaded(f))
		return -EBUSY;
	if (!pfm_set_find(f, desc->set_id))
		return -EINVAL;
	pfm_unload(f->ctx);
	remove_set(f->ctx, position(f->ctx, desc->set_id));
	return 0;
}

struct report {
	struct pfm_set *set;
	struct pfarg_set_info info;
};

static void take_report(struct pfm_member *member, void *arg)
{
	struct report *report = arg;
	struct pfm_set *set = report->set;
	const struct pfm_tally *tally = pfm_tally_of(member, set);

	report->info = (struct pfarg_set_info){
		.set_id = set->id,
		.set_runs = tally->runs,
		.set_timeout = tally->time_left,
		.set_duration = pfm_set_duration(member, set),
	};
	pfm_counters_to_pmds(tally->pending, report->info.set_ovfl_pmds);
	if (!member)
		report->info.set_runs += atomic64_read(&set->total_runs);
}

static int get_report(struct pfm_file *f, u32 member, u16 id,
		      struct report *report)
{
	report->set = pfm_set_find(f, id);
	if (!report->set)
		return -EINVAL;
	return pfm_inspect(f, member, take_report, report);
}

int pfm_set_report_v2(struct pfm_file *f, u32 member, void *element)
{
	struct pfarg_setinfo *info = element;
	struct report report;
	int error = get_report(f, member, info->set_id, &report);

	if (error)
		return error;
	*info = (struct pfarg_setinfo){
		.set_id = report.set->id,
		.set_flags = report.set->flags,
		.set_ovfl_pmds = { report.info.set_ovfl_pmds[0] },
		.set_runs = report.info.set_runs,
		.set_timeout = report.info.set_timeout,
		.set_act_duration = report.info.set_duration,
	};
	bitmap_to_arr64(info->set_avail_pmcs, pfm_pmu.avail_pmcs, PFM_MAX_PMCS);
	bitmap_to_arr64(info->set_avail_pmds, pfm_pmu.avail_pmds, PFM_MAX_PMDS);
	return 0;
}

int pfm_set_report_v3(struct pfm_file *f, u32 member, void *element)
{
	struct pfarg_set_info *info = element;
	struct report report;
	int error = get_report(f, member, info->set_id, &report);

	if (!error)
		*info = report.info;
	return error;
}
