// SPDX-License-Identifier: GPL-2.0-only
/*
 * Many events count rightly on only some of the counters, and on the others
 * they count something else, without complaint. The module has no tables of
 * events. So an event stays on the counter that the user chose, unless the
 * processor or the user vouches for others.
 */
#include "context/events.h"
#include "context/write.h"

static __always_inline void update(struct pfm_event *events,
				   const struct pfm_program *program)
{
	unsigned long running = pfm_core_running(program);
	unsigned int i;

	pfm_for_each_bit(i, pfm_pmu.core_counters & ~running)
		events[i].allowed = 0;
	pfm_for_each_bit(i, running) {
		u64 code = pfm_pmu.ops.event_of(program, i);

		if (events[i].allowed && events[i].code == code)
			continue;
		events[i].code = code;
		events[i].allowed = BIT(i) | pfm_pmu.ops.unconstrained(code);
	}
}

/*
 * Follow a change to the programs of a sharing context's set. What the user
 * allowed for one event says nothing about the next on that counter.
 */
void pfm_events_update(struct pfm_set *set)
{
	pfm_for_each_kind(kind)
		update(pfm_set_events(set, kind), &set->programs[kind]);
}

/**
 * struct permission - what a user allows
 * @set: the set
 * @counter: the counter whose event may move
 * @kinds: the kinds of core on which it may
 * @counters: where to
 */
struct permission {
	struct pfm_set *set;
	unsigned int counter;
	unsigned long kinds;
	unsigned long counters;
};

static struct pfm_event *event_on(const struct permission *permission,
				  unsigned int kind)
{
	return &pfm_set_events(permission->set, kind)[permission->counter];
}

static void commit(struct pfm_member *member, void *arg)
{
	const struct permission *permission = arg;
	unsigned int kind;

	pfm_for_each_bit(kind, permission->kinds)
		event_on(permission, kind)->allowed |= permission->counters;
	if (member)
		member->programmed = false;
}

/* Add a user's mask of PMDs, if they all suit the event on this kind of core. */
static int decode(struct permission *permission, unsigned int kind, u64 pmds,
		  struct pfm_reason *why)
{
	unsigned long paired = permission->set->programs[kind].paired;
	unsigned long able = event_on(permission, kind)->allowed;
	unsigned int n, i = permission->counter;

	if (pfm_pmu.general_counters & ~paired & BIT(i))
		able |= pfm_pmu.general_counters;
	pfm_for_each_bit(n, pmds) {
		if (!(able & BIT(pfm_counter_of(n))))
			return pfm_refuse(
				why, -EINVAL,
				"PMD%u cannot count the event of PMD%u", n,
				pfm_pmu.counters[i].pmd);
		permission->counters |= BIT(pfm_counter_of(n));
	}
	permission->kinds |= BIT(kind);
	return 0;
}

/* Let the event of the PMD that @pmr names use the PMDs in its value too. */
int pfm_allow_counters(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		       const struct pfm_caller *caller)
{
	unsigned int i = pfm_counter_of(pmr->reg_num);
	struct pfm_reason *why = caller->why;
	unsigned int kinds = pfm_kinds_in(pmr->reg_flags) ?: pfm_all_kinds();
	struct permission permission = { .counter = i };
	struct pfm_set *set;

	if (!pfm_shares(&ctx->common))
		return pfm_refuse(
			why, -EINVAL,
			"the context lacks PFM_FL_SHARE, so its events never move");
	if (pmr->reg_flags & ~PFM_REGFL_KINDS)
		return pfm_refuse(
			why, -EINVAL,
			"allowing counters takes no flags but PFM_REGFL_KIND()");
	set = pfm_set_to_write(ctx, pmr->reg_set, caller);
	if (IS_ERR(set))
		return PTR_ERR(set);
	if (!(pfm_pmu.core_counters & BIT(i)))
		return pfm_refuse(why, -EINVAL,
				  "PMD%u is not one of the core's counters",
				  pmr->reg_num);

	permission.set = set;
	pfm_for_each_kind(kind)
		if (kinds & BIT(kind) && pfm_set_runs_on(set, i, kind) &&
		    decode(&permission, kind, pmr->reg_value, why))
			return -EINVAL;
	if (!permission.kinds)
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u of set %u has no event: write its PMC first",
			pmr->reg_num, pmr->reg_set);
	pfm_change_set(ctx, commit, &permission);
	return 0;
}
