// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel memory that each user holds, and its limit. A user is charged what
 * the allocator really hands out, until the moment that it is really freed.
 */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/llist.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "base/quota.h"
#include "base/reason.h"
#include "base/settings.h"

/*
 * An allocation that finds the quota full waits for deferred frees, and tries
 * again. Other threads may take the room first, so it gives up in the end.
 */
#define MAX_WAITS 8

/**
 * struct pfm_quota - the memory that one user holds
 * @node: links it into the table of quotas
 * @uid: the user
 * @refs: one for each block, and one for each pfm_quota_get()
 * @deferred: the number of blocks that wait for a grace period to be freed
 * @bytes: the sum of the blocks' charges
 */
struct pfm_quota {
	struct hlist_node node;
	kuid_t uid;
	refcount_t refs;
	atomic_t deferred;
	atomic64_t bytes;
};

/* Each allocation begins with this header. The caller gets only @memory. */
struct block {
	struct pfm_quota *quota;
	struct llist_node node; /* This links it into deferred_blocks. */
	size_t charge;
	u8 memory[] __aligned(sizeof(u64));
};

static DEFINE_MUTEX(quotas_mutex);
static DEFINE_HASHTABLE(quotas, 6);
static LLIST_HEAD(deferred_blocks);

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

/*
 * Return a reference to the calling user's quota, or NULL for lack of memory.
 */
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

static void free_block(struct block *block, bool deferred)
{
	struct pfm_quota *quota = block->quota;
	size_t charge = block->charge;

	kvfree(block);
	atomic64_sub(charge, &quota->bytes);
	/*
	 * This pairs with pfm_alloc_extra(). A thread that sees no deferred
	 * block also sees the room that the last one left.
	 */
	if (deferred)
		atomic_dec_return_release(&quota->deferred);
	pfm_quota_put(quota);
}

/*
 * Free memory from pfm_alloc() at once, or do nothing for NULL. This may sleep.
 */
void pfm_free(void *memory)
{
	if (memory)
		free_block(block_of(memory), false);
}

/*
 * A worker frees the deferred blocks, because an unload can leave many
 * thousands. RCU callbacks would free them in a softirq, and so keep the CPU
 * from a real-time thread for milliseconds.
 */
static void free_deferred(struct work_struct *work)
{
	struct llist_node *list = llist_del_all(&deferred_blocks);
	struct block *block, *next;

	synchronize_rcu();
	llist_for_each_entry_safe(block, next, list, node) {
		free_block(block, true);
		cond_resched();
	}
}

static DECLARE_DELAYED_WORK(free_work, free_deferred);

/*
 * Free memory from pfm_alloc() after an RCU grace period. This does not sleep.
 */
void pfm_free_rcu(void *memory)
{
	struct block *block;

	if (!memory)
		return;
	block = block_of(memory);
	atomic_inc(&block->quota->deferred);
	/* The delay spares the caller the cost of waking a worker. */
	if (llist_add(&block->node, &deferred_blocks))
		schedule_delayed_work(&free_work, 1);
}

/* Wait until everything that was given to pfm_free_rcu() has been freed. */
void pfm_flush_frees(void)
{
	/*
	 * The thread that added the first block may not have queued the work
	 * yet.
	 */
	schedule_delayed_work(&free_work, 1);
	flush_delayed_work(&free_work);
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

/**
 * pfm_alloc_extra() - allocate memory, and charge it to a user and a cgroup
 * @quota: the user who pays
 * @size: the number of bytes to allocate
 * @extra: bytes that the caller allocates by other means. @quota pays for them
 *	too, until the returned memory is freed
 * @gfp: PFM_GFP_SLEEP or PFM_GFP_NOWAIT
 *
 * Return: zeroed memory, or NULL.
 */
void *pfm_alloc_extra(struct pfm_quota *quota, size_t size, size_t extra,
		      gfp_t gfp)
{
	for (int waits = 0;; waits++) {
		/* This pairs with the release in free_block(). */
		bool room_is_coming = atomic_read_acquire(&quota->deferred);
		struct block *block =
			try_alloc(quota, sizeof(*block) + size, extra, gfp);

		if (block)
			return block->memory;
		if (!room_is_coming || !gfpflags_allow_blocking(gfp) ||
		    waits == MAX_WAITS)
			return NULL;
		pfm_flush_frees();
	}
}

/* Refuse with ENOMEM because pfm_alloc() failed for @what. */
int pfm_no_memory(struct pfm_reason *why, const char *what)
{
	return pfm_refuse(
		why, -ENOMEM,
		"no memory for %s: the machine, the cgroup or the user's user_mem_max is exhausted",
		what);
}
