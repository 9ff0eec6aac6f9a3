// SPDX-License-Identifier: GPL-2.0-only
/*
 * Many events count rightly on only some of the counters, and on the others
 * they count something else, without complaint. The module has no tables of
 * events. So an event stays on the counter that the user chose, unless the
 * processor or the user vouches for others.
 */
#include "context/events.h"
#include "context/write.h"

/*
 * Follow a change to the program of a sharing context's set. What the user
 * allowed for one event says nothing about the next on that counter.
 */
void pfm_events_update(struct pfm_set *set)
{
	unsigned long running = pfm_set_core_counters(set);
	unsigned int i;

	pfm_for_each_bit(i, pfm_pmu.core_counters & ~running)
		set->events[i].allowed = 0;
	pfm_for_each_bit(i, running) {
		struct pfm_event *event = &set->events[i];
		u64 code = pfm_pmu.ops.event_of(&set->program, i);

		if (event->allowed && event->code == code)
			continue;
		event->code = code;
		event->allowed = BIT(i) | pfm_pmu.ops.unconstrained(code);
	}
}

struct permission {
	struct pfm_event *event;
	unsigned long counters;
};

static void commit(struct pfm_member *member, void *arg)
{
	const struct permission *permission = arg;

	permission->event->allowed |= permission->counters;
	if (member)
		member->programmed = false;
}

/* Turn a user's mask of PMDs into the counters that suit event @i. */
static int decode(struct permission *permission, const struct pfm_set *set,
		  unsigned int i, u64 pmds, struct pfm_reason *why)
{
	unsigned long able = permission->event->allowed;
	unsigned int n;

	if (pfm_pmu.general_counters & ~set->program.paired & BIT(i))
		able |= pfm_pmu.general_counters;
	pfm_for_each_bit(n, pmds) {
		if (!(able & BIT(pfm_counter_of(n))))
			return pfm_refuse(
				why, -EINVAL,
				"PMD%u cannot count the event of PMD%u", n,
				pfm_pmu.counters[i].pmd);
		permission->counters |= BIT(pfm_counter_of(n));
	}
	return 0;
}

/* Let the event of the PMD that @pmr names use the PMDs in its value too. */
int pfm_allow_counters(struct pfm_context *ctx, const struct pfarg_pmr *pmr,
		       const struct pfm_caller *caller)
{
	unsigned int i = pfm_counter_of(pmr->reg_num);
	struct pfm_reason *why = caller->why;
	struct permission permission = {};
	struct pfm_set *set;

	if (!pfm_shares(&ctx->common))
		return pfm_refuse(
			why, -EINVAL,
			"the context lacks PFM_FL_SHARE, so its events never move");
	if (pmr->reg_flags)
		return pfm_refuse(why, -EINVAL,
				  "allowing counters takes no flags");
	set = pfm_set_to_write(ctx, pmr->reg_set, caller);
	if (IS_ERR(set))
		return PTR_ERR(set);
	if (!(pfm_pmu.core_counters & BIT(i)))
		return pfm_refuse(why, -EINVAL,
				  "PMD%u is not one of the core's counters",
				  pmr->reg_num);
	if (!(pfm_set_running(set) & BIT(i)))
		return pfm_refuse(
			why, -EINVAL,
			"PMD%u of set %u has no event: write its PMC first",
			pmr->reg_num, pmr->reg_set);

	permission.event = &set->events[i];
	if (decode(&permission, set, i, pmr->reg_value, why))
		return -EINVAL;
	pfm_change_set(ctx, commit, &permission);
	return 0;
}
