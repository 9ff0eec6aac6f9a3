// SPDX-License-Identifier: GPL-2.0-only
/*
 * Moving a member into a set, at its load or when its turn in another is over.
 */
#include "cpu/member.h"
#include "cpu/pace.h"
#include "cpu/reset.h"

/**
 * pfm_set_enter() - make a set the one in which a member counts next
 * @member: a member that is not counting at the moment
 * @set: one of its context's sets. If it is the member's own, that starts a new
 *	turn
 *
 * Context: The caller is the member's owner, and may be in an NMI.
 */
void pfm_set_enter(struct pfm_member *member, struct pfm_set *set)
{
	struct pfm_tally *tally = pfm_tally_of(member, set);
	unsigned int i;

	member->gaps += set != member->set;
	WRITE_ONCE(member->set, set);
	member->tally = tally;
	member->program = &set->programs[member->kind];
	member->loaded = 0;
	member->programmed = false;
	member->switch_due = false;
	member->unrecorded = 0;

	tally->runs++;
	if (pfm_in_group(member))
		atomic64_inc(&set->total_runs);
	tally->time_left = set->timeout;
	if (set->flags & PFM_SETFL_OVFL_SWITCH)
		pfm_for_each_bit(i, pfm_set_running(set))
			tally->counts[i].switch_left =
				set->attrs[i].switch_count;
	if (tally->pending)
		pfm_reset_long(member);
}

/* Act on the time-out of a member's set. The context is as above. */
void pfm_set_time_out(struct pfm_member *member)
{
	struct pfm_set *set = member->set;

	member->tally->time_left = set->timeout;
	if (set->paced)
		pfm_paces_review(member);
	if (set->flags & PFM_SETFL_TIME_SWITCH)
		pfm_set_enter(member, set->next);
}
