/* SPDX-License-Identifier: GPL-2.0-only */
/* What the software events must remember of a task until it next runs. */
#ifndef _PFM_CPU_NOTES_H
#define _PFM_CPU_NOTES_H

#include <linux/bits.h>
#include <linux/sched.h>

/* It has left its CPU in a page fault, or after one that has failed. */
#define PFM_NOTE_USER_FAULT   BIT(0)
#define PFM_NOTE_KERNEL_FAULT BIT(1)
/* It has been moved to another CPU. */
#define PFM_NOTE_MIGRATED BIT(2)

extern bool pfm_notes_kept;

void pfm_notes_keep(bool keep);
void pfm_notes_add(const struct task_struct *task, unsigned int notes);
unsigned int pfm_notes_remove(const struct task_struct *task);
void pfm_notes_on_migrate(void *data, struct task_struct *task, int cpu);

/* Return the notes on a task that is about to run, and forget them. */
static inline unsigned int pfm_notes_take(const struct task_struct *task)
{
	return READ_ONCE(pfm_notes_kept) ? pfm_notes_remove(task) : 0;
}

#endif /* _PFM_CPU_NOTES_H */
