// SPDX-License-Identifier: GPL-2.0-only
/* The kernel memory that each user holds, and its limit. */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/slab.h>

#include "user.h"

struct pfm_quota {
	struct hlist_node node;
	kuid_t uid;
	unsigned int contexts;
	atomic64_t bytes;
};

static DEFINE_MUTEX(quotas_mutex);
static DEFINE_HASHTABLE(quotas, 6);

static struct pfm_quota *find_or_add(kuid_t uid)
{
	struct pfm_quota *quota;

	hash_for_each_possible(quotas, quota, node, __kuid_val(uid))
		if (uid_eq(quota->uid, uid))
			return quota;

	quota = kzalloc(sizeof(*quota), GFP_KERNEL_ACCOUNT);
	if (quota) {
		quota->uid = uid;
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
	if (quota)
		quota->contexts++;
	mutex_unlock(&quotas_mutex);
	return quota;
}

void pfm_quota_put(struct pfm_quota *quota)
{
	if (!quota)
		return;
	mutex_lock(&quotas_mutex);
	if (!--quota->contexts) {
		WARN_ON_ONCE(atomic64_read(&quota->bytes));
		hash_del(&quota->node);
		kfree(quota);
	}
	mutex_unlock(&quotas_mutex);
}

bool pfm_charge(struct pfm_quota *quota, size_t size)
{
	if (atomic64_add_return(size, &quota->bytes) <=
	    READ_ONCE(pfm_settings.user_mem_max))
		return true;
	pfm_refund(quota, size);
	return false;
}

void pfm_refund(struct pfm_quota *quota, size_t size)
{
	atomic64_sub(size, &quota->bytes);
}

/* Zeroed memory, charged to @quota and to the memory cgroup. */
void *pfm_alloc(struct pfm_quota *quota, size_t size, gfp_t gfp)
{
	void *memory;

	if (!pfm_charge(quota, size))
		return NULL;
	memory = kzalloc(size, gfp | __GFP_ACCOUNT | __GFP_NOWARN);
	if (!memory)
		pfm_refund(quota, size);
	return memory;
}

int pfm_no_memory(struct pfm_file *f, const char *what)
{
	return pfm_refuse(
		f, -ENOMEM,
		"no memory for %s: the machine, the cgroup or the user's user_mem_max is exhausted",
		what);
}
