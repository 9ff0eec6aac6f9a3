/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Running a function as a member's owner, wherever that member is. The caller
 * of any of these holds no spinlock, because they may make a cross-call. It may
 * be in an RCU read-side section.
 */
#ifndef _PFM_CPU_OWNER_H
#define _PFM_CPU_OWNER_H

struct pfm_common;
struct pfm_member;

/* Such a function runs with interrupts off, and perhaps on another CPU. */
typedef void (*pfm_member_fn)(struct pfm_member *member, void *arg);

void pfm_member_change(struct pfm_member *member, pfm_member_fn fn, void *arg);
void pfm_member_inspect(struct pfm_member *member, pfm_member_fn fn, void *arg);
void pfm_member_inspect_events(struct pfm_member *member, pfm_member_fn fn,
			       void *arg);

void pfm_group_refresh(struct pfm_common *common);
void pfm_group_collect(struct pfm_common *common);
void pfm_group_inspect(struct pfm_common *common, pfm_member_fn fn);
void pfm_sharers_refresh(void);

#endif /* _PFM_CPU_OWNER_H */
