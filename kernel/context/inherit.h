/* SPDX-License-Identifier: GPL-2.0-only */
/* Passing a group on to a member's new thread or child. */
#ifndef _PFM_CONTEXT_INHERIT_H
#define _PFM_CONTEXT_INHERIT_H

struct pfm_member;
struct task_struct;

void pfm_inherit(struct pfm_member *parent, struct task_struct *child);

#endif /* _PFM_CONTEXT_INHERIT_H */
