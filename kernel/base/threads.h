/* SPDX-License-Identifier: GPL-2.0-only */
/* Walking the threads of a process, in a way that lets the caller sleep. */
#ifndef _PFM_BASE_THREADS_H
#define _PFM_BASE_THREADS_H

struct task_struct;

struct task_struct *pfm_next_thread(struct task_struct *task,
				    struct task_struct *prev);

#endif /* _PFM_BASE_THREADS_H */
