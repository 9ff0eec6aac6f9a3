// SPDX-License-Identifier: GPL-2.0-only
/* The table of notes on tasks, which never looks into a task. */
#include <kunit/test.h>

#include "cpu/notes.h"

#define CROWD 100000

static const struct task_struct *nth_task(unsigned long n)
{
	return (void *)((n + 1) * __alignof__(struct task_struct));
}

static int keep_notes(struct kunit *test)
{
	pfm_notes_keep(true);
	return 0;
}

static void drop_notes(struct kunit *test)
{
	pfm_notes_keep(false);
}

static void notes_add_up_and_are_taken_once(struct kunit *test)
{
	pfm_notes_add(nth_task(0), PFM_NOTE_USER_FAULT);
	pfm_notes_add(nth_task(0), PFM_NOTE_MIGRATED);
	pfm_notes_add(nth_task(0), PFM_NOTE_MIGRATED);
	KUNIT_EXPECT_EQ(test, pfm_notes_take(nth_task(1)), 0);
	KUNIT_EXPECT_EQ(test, pfm_notes_take(nth_task(0)),
			PFM_NOTE_USER_FAULT | PFM_NOTE_MIGRATED);
	KUNIT_EXPECT_EQ(test, pfm_notes_take(nth_task(0)), 0);
}

static void a_new_measurement_finds_none(struct kunit *test)
{
	pfm_notes_add(nth_task(0), PFM_NOTE_MIGRATED);
	pfm_notes_keep(false);
	pfm_notes_keep(true);
	KUNIT_EXPECT_EQ(test, pfm_notes_take(nth_task(0)), 0);
}

static void sleepers_do_not_block_the_table(struct kunit *test)
{
	for (unsigned long n = 0; n < CROWD; n++)
		pfm_notes_add(nth_task(n), PFM_NOTE_KERNEL_FAULT);
	for (unsigned long n = CROWD; n < CROWD + 100; n++) {
		pfm_notes_add(nth_task(n), PFM_NOTE_MIGRATED);
		KUNIT_EXPECT_EQ(test, pfm_notes_take(nth_task(n)),
				PFM_NOTE_MIGRATED);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(notes_add_up_and_are_taken_once),
	KUNIT_CASE(a_new_measurement_finds_none),
	KUNIT_CASE(sleepers_do_not_block_the_table),
	{},
};

static struct kunit_suite suite = {
	.name = "perfmon_notes",
	.init = keep_notes,
	.exit = drop_notes,
	.test_cases = cases,
};

kunit_test_suite(suite);
