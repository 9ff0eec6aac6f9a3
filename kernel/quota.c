// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel memory that each user holds, and its limit. A user is charged what
 * the allocator really hands out, until the moment that it is really freed.
 */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/llist.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "user.h"

/* Other threads may take the room that an allocation has waited for. */
#define MAX_WAITS 8

struct pfm_quota {
	struct hlist_node node;
	kuid_t uid;
	refcount_t refs;  /* one for each block, and each pfm_quota_get() */
	atomic_t retired; /* blocks that wait for a grace period */
	atomic64_t bytes;
};

/* What pfm_alloc() hands out is the end of one of these. */
struct block {
	struct pfm_quota *quota;
	struct llist_node node; /* once it is retired */
	size_t charge;
	u8 memory[] __aligned(sizeof(u64));
};

static DEFINE_MUTEX(quotas_mutex);
static DEFINE_HASHTABLE(quotas, 6);
static LLIST_HEAD(retired_blocks);

static struct pfm_quota *find_or_add(kuid_t uid)
{
	struct pfm_quota *quota;

	hash_for_each_possible(quotas, quota, node, __kuid_val(uid)) {
		if (uid_eq(quota->uid, uid)) {
			refcount_inc(&quota->refs);
			return quota;
		}
	}

	quota = kzalloc(sizeof(*quota), PFM_GFP_SLEEP);
	if (quota) {
		quota->uid = uid;
		refcount_set(&quota->refs, 1);
		hash_add(quotas, &quota->node, __kuid_val(uid));
	}
	return quota;
}

/* The caller's quota, or NULL for lack of memory. */
struct pfm_quota *pfm_quota_get(void)
{
	struct pfm_quota *quota;

	mutex_lock(&quotas_mutex);
	quota = find_or_add(current_uid());
	mutex_unlock(&quotas_mutex);
	return quota;
}

void pfm_quota_put(struct pfm_quota *quota)
{
	if (!refcount_dec_and_mutex_lock(&quota->refs, &quotas_mutex))
		return;
	hash_del(&quota->node);
	mutex_unlock(&quotas_mutex);
	WARN_ON_ONCE(atomic64_read(&quota->bytes));
	kfree(quota);
}

static struct block *block_of(void *memory)
{
	return memory - offsetof(struct block, memory);
}

static void free_block(struct block *block, bool retired)
{
	struct pfm_quota *quota = block->quota;
	size_t charge = block->charge;

	kvfree(block);
	atomic64_sub(charge, &quota->bytes);
	/* Pairs with pfm_alloc_beside(): who sees none retired sees the room. */
	if (retired)
		atomic_dec_return_release(&quota->retired);
	pfm_quota_put(quota);
}

/* Frees memory from pfm_alloc(), or NULL, at once. May sleep. */
void pfm_free(void *memory)
{
	if (memory)
		free_block(block_of(memory), false);
}

/*
 * An unload can retire many thousands of blocks. RCU callbacks would free them
 * in a softirq, and so keep the CPU from a real-time thread for milliseconds.
 */
static void free_retired(struct work_struct *work)
{
	struct llist_node *list = llist_del_all(&retired_blocks);
	struct block *block, *next;

	synchronize_rcu();
	llist_for_each_entry_safe(block, next, list, node) {
		free_block(block, true);
		cond_resched();
	}
}

static DECLARE_DELAYED_WORK(reaper, free_retired);

/* The same after an RCU grace period. It does not sleep. */
void pfm_free_later(void *memory)
{
	struct block *block;

	if (!memory)
		return;
	block = block_of(memory);
	atomic_inc(&block->quota->retired);
	/* The delay spares the caller the cost of waking a worker. */
	if (llist_add(&block->node, &retired_blocks))
		schedule_delayed_work(&reaper, 1);
}

/* Returns when all that was given to pfm_free_later() is free. */
void pfm_free_retired(void)
{
	/* Whoever began the list may not have scheduled the work yet. */
	schedule_delayed_work(&reaper, 1);
	flush_delayed_work(&reaper);
}

static struct block *try_alloc(struct pfm_quota *quota, size_t size,
			       size_t extra, gfp_t gfp)
{
	/* Beyond its caches, kmalloc() rounds up to a power of two of pages. */
	bool by_page = size > KMALLOC_MAX_CACHE_SIZE &&
		       gfpflags_allow_blocking(gfp);
	size_t charge = extra + (by_page ? PAGE_ALIGN(size) :
					   kmalloc_size_roundup(size));
	struct block *block = NULL;

	if (atomic64_add_return(charge, &quota->bytes) <=
	    READ_ONCE(pfm_settings.user_mem_max))
		block = by_page ? __vmalloc(size, gfp | __GFP_ZERO) :
				  kzalloc(size, gfp);
	if (!block) {
		atomic64_sub(charge, &quota->bytes);
		return NULL;
	}
	refcount_inc(&quota->refs);
	block->quota = quota;
	block->charge = charge;
	return block;
}

/*
 * Returns zeroed memory that is charged to @quota and to the memory cgroup, or
 * NULL. For as long as it lives, @quota also pays for @extra bytes, which the
 * caller allocates elsewhere. @gfp is PFM_GFP_SLEEP or PFM_GFP_NOWAIT.
 */
void *pfm_alloc_beside(struct pfm_quota *quota, size_t size, size_t extra,
		       gfp_t gfp)
{
	for (int waits = 0;; waits++) {
		/* Pairs with free_block(). */
		bool room_is_coming = atomic_read_acquire(&quota->retired);
		struct block *block =
			try_alloc(quota, sizeof(*block) + size, extra, gfp);

		if (block)
			return block->memory;
		if (!room_is_coming || !gfpflags_allow_blocking(gfp) ||
		    waits == MAX_WAITS)
			return NULL;
		pfm_free_retired();
	}
}

int pfm_no_memory(struct pfm_file *f, const char *what)
{
	return pfm_refuse(
		f, -ENOMEM,
		"no memory for %s: the machine, the cgroup or the user's user_mem_max is exhausted",
		what);
}
