// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel attaches no probe until a grace period after it has detached one.
 * So that one measurement does not hold up the next, probes stay for a second
 * after their last user. They go sooner if the machine's last context does,
 * because the next one then has to wait for the scheduler's probe anyway.
 */
#include <linux/workqueue.h>

#include "context/optional_probes.h"
#include "cpu/notes.h"

/* The mutex covers the two variables that follow it. */
static DEFINE_MUTEX(optional_mutex);
static unsigned int nr_users[PFM_NR_PROBES];
static unsigned long attached;

static int attach(enum pfm_probes group)
{
	int error = pfm_probes_attach(group);

	if (error)
		return error;
	if (group == PFM_PROBES_MIGRATIONS)
		pfm_notes_keep(true);
	set_bit(group, &attached);
	return 0;
}

static void detach(enum pfm_probes group)
{
	if (group == PFM_PROBES_MIGRATIONS)
		pfm_notes_keep(false);
	pfm_probes_detach(group);
	clear_bit(group, &attached);
}

static void detach_later(struct work_struct *work)
{
	pfm_detach_unused_probes();
}

static DECLARE_DELAYED_WORK(detach_work, detach_later);

/* Detach at once the probes that no context needs. */
void pfm_detach_unused_probes(void)
{
	unsigned int group;

	mutex_lock(&optional_mutex);
	cancel_delayed_work(&detach_work);
	for_each_set_bit(group, &attached, PFM_NR_PROBES)
		if (!nr_users[group])
			detach(group);
	mutex_unlock(&optional_mutex);
}

/* See to it that a group of probes is attached for the rest of @ctx's life. */
int pfm_need_probes(struct pfm_context *ctx, enum pfm_probes group)
{
	int error = 0;

	if (ctx->probes & BIT(group))
		return 0;
	mutex_lock(&optional_mutex);
	if (!test_bit(group, &attached))
		error = attach(group);
	if (!error) {
		nr_users[group]++;
		ctx->probes |= BIT(group);
	}
	mutex_unlock(&optional_mutex);
	return error;
}

/* Undo every pfm_need_probes() of a context that is being freed. */
void pfm_put_probes(struct pfm_context *ctx)
{
	unsigned long group;

	mutex_lock(&optional_mutex);
	pfm_for_each_bit(group, ctx->probes)
		if (!--nr_users[group])
			mod_delayed_work(system_power_efficient_wq,
					 &detach_work, HZ);
	mutex_unlock(&optional_mutex);
}

void pfm_optional_probes_exit(void)
{
	cancel_delayed_work_sync(&detach_work);
}
