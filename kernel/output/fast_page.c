// SPDX-License-Identifier: GPL-2.0-only
/* The life of a fast-read page: it is mapped, armed, released and freed. */
#include <linux/sched/mm.h>

#include "base/quota.h"
#include "output/fast_page.h"

static void free_mapping(struct kref *ref)
{
	struct pfm_fast_mapping *fast = container_of(ref, typeof(*fast), ref);

	free_page((unsigned long)fast->page);
	mmdrop(fast->mm);
	pfm_free_rcu(fast);
}

void pfm_fast_put(struct pfm_fast_mapping *fast)
{
	kref_put(&fast->ref, free_mapping);
}

/* Return a reference to a new page for @mm, or NULL for lack of memory. */
struct pfm_fast_mapping *pfm_fast_alloc(struct pfm_quota *quota,
					struct mm_struct *mm)
{
	struct pfm_fast_mapping *fast;

	fast = pfm_alloc_extra(quota, sizeof(*fast), PAGE_SIZE, PFM_GFP_SLEEP);
	if (!fast)
		return NULL;
	kref_init(&fast->ref);
	fast->mm = mm;
	mmgrab(mm);
	fast->page = (void *)get_zeroed_page(PFM_GFP_SLEEP);
	if (fast->page)
		return fast;
	pfm_fast_put(fast);
	return NULL;
}

/*
 * Begin to arm the page for the calling thread, with no counters yet, and take
 * a reference to it. Return false if another thread has it.
 */
bool pfm_fast_claim(struct pfm_fast_mapping *fast)
{
	if (atomic_xchg(&fast->armed, 1))
		return false;
	kref_get(&fast->ref);
	fast->count = 0;
	fast->set = PFM_NO_SET;
	return true;
}

/* The reader executes RDPMC even for a counter that is not running. */
static void use_own_counter(struct pfm_fast_mapping *fast, unsigned int n)
{
	unsigned int i = fast->sources[n].counter;

	if (!(pfm_pmu.common_counters & BIT(i)))
		i = __ffs(pfm_pmu.common_counters);
	fast->page->counters[n].index = pfm_pmu.counters[i].read_addr;
}

/* Add a counter to a page that is claimed, and has fewer than PFM_FAST_MAX. */
void pfm_fast_add(struct pfm_fast_mapping *fast,
		  const struct pfm_fast_source *source)
{
	unsigned int n = fast->count++;

	fast->set = !n || source->set == fast->set ? source->set : PFM_NO_SET;
	fast->sources[n] = *source;
	use_own_counter(fast, n);
}

/*
 * Invalidate a page that has been published with a map, and make it fit to be
 * published without one.
 */
void pfm_fast_undo_map(struct pfm_fast_mapping *fast)
{
	pfm_fast_invalidate(fast);
	for (unsigned int n = 0; n < fast->count; n++)
		use_own_counter(fast, n);
}

/* Undo pfm_fast_claim(), once no CPU can publish the page any more. */
void pfm_fast_release(struct pfm_fast_mapping *fast)
{
	pfm_fast_invalidate(fast);
	atomic_set_release(&fast->armed, 0);
	pfm_fast_put(fast);
}
