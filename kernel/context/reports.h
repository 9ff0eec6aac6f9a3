/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reporting forks, names, exits and mappings to the contexts that have a task
 * ring. The functions that report need no mutex, and do not sleep. Their caller
 * holds RCU, unless it holds a reference to @ctx.
 */
#ifndef _PFM_CONTEXT_REPORTS_H
#define _PFM_CONTEXT_REPORTS_H

#include "context/context.h"

int pfm_reporter_add(struct pfm_context *ctx, struct pfm_reason *why);
void pfm_reporter_free(struct pfm_context *ctx);

void pfm_report_task(struct pfm_context *ctx, u32 type,
		     struct task_struct *task, const char *name);
void pfm_report_any_task(u32 type, struct task_struct *task, const char *name);
void pfm_report_mapping(struct pfm_context *ctx, struct task_struct *task,
			struct vm_area_struct *vma);
void pfm_report_new_program(void);

#endif /* _PFM_CONTEXT_REPORTS_H */
