// SPDX-License-Identifier: GPL-2.0-only
/*
 * A thread's member keeps the notes on that thread. But a CPU's software events
 * are about every task, and the scheduler's hooks cannot allocate. So while a
 * CPU's are counted, notes also go into a table of fixed size.
 *
 * A note lasts only until its task runs, so the table is nearly empty. If a row
 * is full all the same, a new note replaces an old one, so that tasks which
 * sleep for ever cannot block it.
 *
 * The scheduler's locks order all calls for any one task.
 */
#include <linux/hash.h>

#include "cpu/notes.h"

#define ROW_BITS   11
#define ROW_LENGTH 8
#define NOTE_MASK \
	(PFM_NOTE_USER_FAULT | PFM_NOTE_KERNEL_FAULT | PFM_NOTE_MIGRATED)

static_assert(__alignof__(struct task_struct) > NOTE_MASK);

/* A slot holds 0, or a task's address with its notes in the lowest bits. */
static unsigned long table[1 << ROW_BITS][ROW_LENGTH] __cacheline_aligned;

bool pfm_notes_kept __read_mostly;

/* Begin to keep notes, in an empty table, or cease to. */
void pfm_notes_keep(bool keep)
{
	if (keep)
		memset(table, 0, sizeof(table));
	/* No note is to be added before the table has been emptied. */
	smp_store_release(&pfm_notes_kept, keep);
}

/* Return the notes on @task, and take them out of the table. */
unsigned int pfm_notes_remove(const struct task_struct *task)
{
	unsigned long *row = table[hash_ptr(task, ROW_BITS)];

	for (unsigned long *slot = row; slot < row + ROW_LENGTH; slot++) {
		unsigned long old = READ_ONCE(*slot);

		if ((old & ~NOTE_MASK) == (unsigned long)task &&
		    try_cmpxchg(slot, &old, 0))
			return old & NOTE_MASK;
	}
	return 0;
}

/* Add to the notes on a task that is not running, if notes are being kept. */
void pfm_notes_add(const struct task_struct *task, unsigned int notes)
{
	unsigned long *row = table[hash_ptr(task, ROW_BITS)], new;

	/* This pairs with pfm_notes_keep(). */
	if (!smp_load_acquire(&pfm_notes_kept))
		return;
	new = (unsigned long)task | notes | pfm_notes_remove(task);
	for (unsigned long *slot = row; slot < row + ROW_LENGTH; slot++)
		if (!READ_ONCE(*slot) && !cmpxchg(slot, 0, new))
			return;
	WRITE_ONCE(row[hash_ptr(task, 2 * ROW_BITS) % ROW_LENGTH], new);
}

/* This is the probe on sched_migrate_task, which also sees tasks that stay. */
void pfm_notes_on_migrate(void *data, struct task_struct *task, int cpu)
{
	if (task_cpu(task) != cpu)
		pfm_notes_add(task, PFM_NOTE_MIGRATED);
}
