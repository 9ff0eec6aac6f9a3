/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The page from which a thread reads its own counters without a system call.
 *
 * While the page is armed, the thread's CPU rewrites it each time that the
 * counters resume, and invalidates it when the thread is switched out. So it
 * changes only while its one reader is interrupted, and needs no barriers.
 */
#ifndef _PFM_OUTPUT_FAST_PAGE_H
#define _PFM_OUTPUT_FAST_PAGE_H

#include <linux/kref.h>

#include "base/counts.h"
#include "base/limits.h"
#include "pmu.h"

/* No set has this id. */
#define PFM_NO_SET U32_MAX

struct pfm_quota;

/**
 * struct pfm_fast_source - where one of a page's counters gets its value
 * @value: the count, as it was when the hardware was last read
 * @resets: how often the count has been replaced, for the page's epoch
 * @set: the id of the counter's set
 * @counter: the counter's index
 */
struct pfm_fast_source {
	const u64 *value;
	const u32 *resets;
	u32 set;
	unsigned int counter;
};

/**
 * struct pfm_fast_mapping - the kernel's side of one mapped fast-read page
 * @page: what the thread sees
 * @seq: the last value of page->seq that was not 0
 * @count: the number of counters that are armed
 * @set: the id of the set that they are all in, or PFM_NO_SET
 * @sources: one for each of them
 * @armed: is 1 while a thread has the page, so that no other arms it
 * @mm: the address space that mapped it. A forked copy sees only zeroes
 * @ref: one for each VMA, and one while it is armed
 */
struct pfm_fast_mapping {
	struct pfm_fast_page *page;
	u32 seq;
	unsigned int count;
	u32 set;
	struct pfm_fast_source sources[PFM_FAST_MAX];

	atomic_t armed;
	struct mm_struct *mm;
	struct kref ref;
};

/**
 * struct pfm_fast_state - what a page is told about its thread and its CPU
 * @set: the id of the set that the thread is in
 * @running: the counters that the hardware is advancing for that set
 * @map: which of the hardware's counters does that for each, or NULL if each
 *	has the one of its own number
 * @start: what the hardware held in each counter when it was last read
 * @gaps: how often the thread's counts have had a gap
 */
struct pfm_fast_state {
	u32 set;
	unsigned long running;
	const u8 *map;
	const u64 *start;
	u32 gaps;
};

struct pfm_fast_mapping *pfm_fast_alloc(struct pfm_quota *quota,
					struct mm_struct *mm);
void pfm_fast_put(struct pfm_fast_mapping *fast);

bool pfm_fast_claim(struct pfm_fast_mapping *fast);
void pfm_fast_add(struct pfm_fast_mapping *fast,
		  const struct pfm_fast_source *source);
void pfm_fast_undo_map(struct pfm_fast_mapping *fast);
void pfm_fast_release(struct pfm_fast_mapping *fast);

/*
 * Make the page valid, with the counts as they are now. @misses_events says
 * that the thread may run while even its own set counts nothing.
 */
static __always_inline void pfm_fast_publish(struct pfm_fast_mapping *fast,
					     const struct pfm_fast_state *state,
					     bool misses_events,
					     const struct pfm_limits *limits)
{
	struct pfm_fast_page *page = fast->page;
	u32 epoch = state->gaps;

	for (unsigned int n = 0; n < fast->count; n++) {
		const struct pfm_fast_source *source = &fast->sources[n];
		struct pfm_fast_counter *out = &page->counters[n];
		unsigned int i = source->counter;

		out->value = *source->value;
		/*
		 * A mask of 0 makes the reader ignore what the hardware holds.
		 */
		out->mask = 0;
		epoch += *source->resets;
		if (source->set == state->set && state->running & BIT(i)) {
			if (state->map) {
				i = state->map[i];
				out->index = pfm_pmu.counters[i].read_addr;
			}
			out->start = state->start[i];
			out->mask = pfm_pmu.counters[i].mask;
		}
	}
	page->epoch = fast->set == state->set && !misses_events ?
			      pfm_valid_epoch(epoch) :
			      0;
	page->limits = atomic_read(&limits->applied);
	fast->seq = fast->seq + 1 ?: 1;
	WRITE_ONCE(page->seq, fast->seq);
}

/* Make the reader use the ioctl, until the page is next published. */
static inline void pfm_fast_invalidate(struct pfm_fast_mapping *fast)
{
	WRITE_ONCE(fast->page->seq, 0);
}

#endif /* _PFM_OUTPUT_FAST_PAGE_H */
