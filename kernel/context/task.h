/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tracepoint probes that follow a member's thread through fork, exec, new
 * names and exit.
 */
#ifndef _PFM_CONTEXT_TASK_H
#define _PFM_CONTEXT_TASK_H

#include "base/compat.h"

struct linux_binprm;

void pfm_on_fork(void *data, struct task_struct *child,
		 PFM_CLONE_FLAGS_TYPE clone_flags);
void pfm_on_exec(void *data, struct task_struct *task, pid_t old_pid,
		 struct linux_binprm *binprm);
void pfm_on_rename(void *data, struct task_struct *task, const char *name);
void pfm_on_exit(void *data, PFM_EXIT_ARGS(task));

#endif /* _PFM_CONTEXT_TASK_H */
