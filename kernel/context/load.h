/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading a context on a thread, a process or a CPU. */
#ifndef _PFM_CONTEXT_LOAD_H
#define _PFM_CONTEXT_LOAD_H

#include <linux/types.h>

struct file;
struct pfarg_load;
struct pfm_caller;
struct pfm_context;
struct pfm_reason;
struct task_struct;

int pfm_load(struct pfm_context *ctx, const struct pfarg_load *arg,
	     struct file *file, const struct pfm_caller *caller);
struct task_struct *pfm_get_thread(u32 tid, struct pfm_reason *why);
int pfm_add_target(struct pfm_context *ctx, u32 tid,
		   const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_LOAD_H */
