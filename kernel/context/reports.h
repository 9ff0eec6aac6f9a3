/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reporting forks, names, exits and mappings to the contexts that have a task
 * ring. The functions that report need no mutex, and do not sleep. Their caller
 * holds RCU, unless it holds a reference to @ctx.
 */
#ifndef _PFM_CONTEXT_REPORTS_H
#define _PFM_CONTEXT_REPORTS_H

#include "context/context.h"

/**
 * struct pfm_reporter - what the writers of a context's task ring share
 * @ctx: the context
 * @node: links a system-wide one into pfm_system_reporters
 * @with_data: true if it wants mappings of data, and not only of code
 * @missed: the reports that could not be made, and that the next one is to
 *	count as lost
 * @lock: makes its holder the ring's writer. It is not the context's own lock,
 *	because a task is renamed under task_lock(), which nests inside that
 * @path: the path that is being reported
 */
struct pfm_reporter {
	struct pfm_context *ctx;
	struct hlist_node node;
	bool with_data;
	atomic_t missed;
	spinlock_t lock;
	char path[PATH_MAX];
};

/* This lists those of the system-wide contexts. It is read under RCU. */
extern struct hlist_head pfm_system_reporters;

void pfm_report_task(struct pfm_context *ctx, u32 type,
		     struct task_struct *task, const char *name);
void pfm_report_any_task(u32 type, struct task_struct *task, const char *name);
void pfm_report_mapping(struct pfm_context *ctx, struct task_struct *task,
			struct vm_area_struct *vma);
void pfm_report_own_mapping(struct vm_area_struct *vma);

/* These two may be called in an NMI. */
bool pfm_has_listener(bool is_code);
void pfm_report_loss(void);

#endif /* _PFM_CONTEXT_REPORTS_H */
