// SPDX-License-Identifier: GPL-2.0-only
/*
 * A context that shares is never refused a resource, and never keeps one from a
 * context that does not share. It has all its resources on loan, or else it is
 * barred from counting until it gets them.
 *
 * The CPUs cannot settle that among themselves, because one would have to wait
 * in its switch hook for another to stop. So loans are decided here, whenever
 * somebody's needs change, and by a worker for as long as anybody is barred.
 */
#include <linux/workqueue.h>

#include "base/reason.h"
#include "context/loans.h"
#include "context/resources.h"
#include "cpu/owner.h"

#define TURN_MS 10

/* A decision walks all requests under a spinlock, so each user is limited. */
#define MAX_REQUESTS 1024

/* The requests with priority, oldest first, and those that take turns. */
static LIST_HEAD(urgent);
static LIST_HEAD(patient);
static struct list_head *const queues[] = { &urgent, &patient };

#define for_each_request(all)                                 \
	for (unsigned int q = 0; q < ARRAY_SIZE(queues); q++) \
		list_for_each_entry(all, queues[q], queued)

/* This is held from when loans are decided until all CPUs act on that. */
static DEFINE_MUTEX(loans_mutex);

static void next_turn(struct work_struct *work);
static DECLARE_DELAYED_WORK(turn_work, next_turn);

static kuid_t user_of(const struct pfm_reservations *all)
{
	return all->ctx->common.user;
}

/* Queue a context for the resources in all->used, unless it is queued. */
int pfm_loan_request(struct pfm_reservations *all, struct pfm_reason *why)
{
	struct pfm_reservations *other;
	unsigned int own = 0;

	if (!list_empty(&all->queued))
		return 0;
	for_each_request(other)
		own += uid_eq(user_of(other), user_of(all));
	if (own == MAX_REQUESTS)
		return pfm_refuse(
			why, -ENOSPC,
			"at most %u of a user's sharing contexts can use registers of a core or a socket",
			MAX_REQUESTS);
	list_add_tail(&all->queued, all->ctx->common.rank == PFM_RANK_PRIORITY ?
					    &urgent :
					    &patient);
	return 0;
}

static void take_back(struct pfm_reservations *all)
{
	for (unsigned int i = 0; i < pfm_nr_resources; i++)
		list_del_init(&all->of[i].node);
}

/* End the request of a context that is no longer loaded. */
void pfm_loan_end(struct pfm_reservations *all)
{
	take_back(all);
	list_del(&all->queued);
	clear_bit(PFM_HALT_BARRED, &all->ctx->common.halts);
}

/* Lend a context all that it wants, or else nothing. */
static bool lend(struct pfm_reservations *all)
{
	unsigned int i;

	pfm_for_each_bit(i, all->used) {
		struct pfm_reservation *own = &all->of[i];

		if (pfm_find_rival(&pfm_resources[i].owners, own, own->value) ||
		    pfm_find_rival(&pfm_resources[i].borrowers, own,
				   own->value))
			return false;
	}
	pfm_for_each_bit(i, all->used)
		list_add(&all->of[i].node, &pfm_resources[i].borrowers);
	return true;
}

/* Decide all loans afresh. Return true if that bars somebody who was not. */
static bool bar_losers(void)
{
	struct pfm_reservations *all;
	bool changed = false;

	spin_lock(&pfm_resources_lock);
	for_each_request(all)
		take_back(all);
	for_each_request(all) {
		all->granted = lend(all);
		if (all->granted)
			continue;
		changed |= !test_and_set_bit(PFM_HALT_BARRED,
					     &all->ctx->common.halts);
		queue_delayed_work(system_freezable_wq, &turn_work,
				   msecs_to_jiffies(TURN_MS));
	}
	spin_unlock(&pfm_resources_lock);
	return changed;
}

/* Return true if somebody who was barred has got a loan. */
static bool admit_winners(void)
{
	struct pfm_reservations *all;
	bool changed = false;

	spin_lock(&pfm_resources_lock);
	for_each_request(all)
		if (all->granted)
			changed |= test_and_clear_bit(PFM_HALT_BARRED,
						      &all->ctx->common.halts);
	spin_unlock(&pfm_resources_lock);
	return changed;
}

/*
 * Follow a change in what anybody holds or wants. When this returns, nobody who
 * has lost a loan is still using it. It may sleep.
 */
void pfm_loans_update(void)
{
	mutex_lock(&loans_mutex);
	if (bar_losers())
		pfm_sharers_refresh();
	if (admit_winners())
		pfm_sharers_refresh();
	mutex_unlock(&loans_mutex);
}

/*
 * Those who have had a loan go behind those who have waited. Behind them all
 * goes the user who was first, who so gains nothing by having many contexts.
 */
static void rotate(void)
{
	struct pfm_reservations *all, *next;
	LIST_HEAD(served);
	LIST_HEAD(last);
	kuid_t leader;

	if (list_empty(&patient))
		return;
	leader = user_of(list_first_entry(&patient, typeof(*all), queued));
	list_for_each_entry_safe(all, next, &patient, queued)
		if (all->granted)
			list_move_tail(&all->queued, &served);
	list_splice_tail(&served, &patient);
	list_for_each_entry_safe(all, next, &patient, queued)
		if (uid_eq(user_of(all), leader))
			list_move_tail(&all->queued, &last);
	list_splice_tail(&last, &patient);
}

static void next_turn(struct work_struct *work)
{
	spin_lock(&pfm_resources_lock);
	rotate();
	spin_unlock(&pfm_resources_lock);
	pfm_loans_update();
}

void pfm_loans_exit(void)
{
	cancel_delayed_work_sync(&turn_work);
}
