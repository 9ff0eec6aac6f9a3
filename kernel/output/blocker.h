/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeping a target asleep from an overflow to the restart: PFM_FL_NOTIFY_BLOCK.
 */
#ifndef _PFM_OUTPUT_BLOCKER_H
#define _PFM_OUTPUT_BLOCKER_H

#include <linux/types.h>

struct pfm_blocker;
struct pfm_quota;
struct task_struct;

struct pfm_blocker *pfm_blocker_alloc(struct pfm_quota *quota);
void pfm_blocker_free(struct pfm_blocker *blocker);

void pfm_blocker_block(struct pfm_blocker *blocker, struct task_struct *task);
bool pfm_blocker_enforce(struct pfm_blocker *blocker, struct task_struct *task);
void pfm_blocker_enforce_late(struct pfm_blocker *blocker);
void pfm_blocker_unblock(struct pfm_blocker *blocker);
void pfm_blocker_wake(struct pfm_blocker *blocker);

#endif /* _PFM_OUTPUT_BLOCKER_H */
