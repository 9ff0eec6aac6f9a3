/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The core's objects. A descriptor (pfm_file) leads to a context, which holds
 * the configuration, in sets. Each thread or CPU that the context is loaded on
 * is a member, and counts into one tally for each set.
 *
 * Documentation/architecture.md gives the locking rules.
 */
#ifndef _PFM_PERFMON_H
#define _PFM_PERFMON_H

#include <linux/irq_work.h>
#include <linux/kfifo.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/nospec.h>
#include <linux/poll.h>
#include <linux/rbtree.h>
#include <linux/sched.h>
#include <linux/wait.h>

#include <perfmon_v2.h>

#include "base/compat.h"
#include "base/headroom.h"
#include "base/quota.h"
#include "base/reason.h"
#include "base/settings.h"
#include "base/task_work.h"
#include "base/threads.h"
#include "cpu/lookup.h"
#include "cpu/member.h"
#include "cpu/owner.h"
#include "cpu/switch.h"
#include "output/blocker.h"
#include "output/buffer.h"
#include "output/fast_page.h"
#include "output/messages.h"
#include "pmu.h"

#define PFM_FL_GROUP                                         \
	(PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES | \
	 PFM_FL_WHOLE_PROCESS)

struct mem_cgroup;
struct pfm_quota;
struct pfm_reservations;

struct pfm_context {
	struct pfm_common common;
	struct mutex mutex; /* held by every ioctl on the context */
	u32 flags;
	struct pfm_member *member; /* outside groups. It may have left */
	struct pfm_set **sets;	   /* by ascending id */
	unsigned int nr_sets;
	bool has_units; /* a PMC of one has been written */

	/* The lock covers the rest of this block, and who is a member. */
	spinlock_t lock;
	bool loaded;
	bool privileged;
	bool loader_capable;
	bool announce_end;
	bool start_at_exec;
	bool inconsistent;
	kuid_t loader;
	unsigned int target_cpu;
	struct file *persistent_file; /* keeps a persistent context open */
	struct pfm_reservations *reservations;
	struct rb_root members; /* of a group, by id */
	u32 last_id;
	/* Members that have a task, those on their way in, and a running load. */
	u32 live;
	u64 unloads;
	u64 joined;
	u64 lost;
	unsigned int tallies_size; /* in each of a group's members */
	unsigned int counts_size;  /* the part of that before the records */

	struct pfarg_label label;
	struct pfm_quota *quota;
	/* A group's creator pays for its members, whoever forks them. */
	struct mem_cgroup *memcg;
	struct kref ref; /* one for each descriptor */
	/* A pin keeps this structure, its quota and its cgroup, and no more. */
	refcount_t pins;
};

struct pfm_file {
	struct pfm_context *ctx; /* set once */
	struct file *file;
	bool capable; /* whoever opened it was */
	struct pfm_reason reason;
};

static inline struct pfm_context *pfm_context_of(const struct pfm_member *member)
{
	return container_of(member->common, struct pfm_context, common);
}

static inline bool pfm_is_group(const struct pfm_context *ctx)
{
	return ctx->flags & PFM_FL_GROUP;
}

/* A target's exit unloads a context at any moment, without the mutex. */
static inline bool pfm_is_loaded(const struct pfm_context *ctx)
{
	return READ_ONCE(ctx->loaded);
}

/* access.c */
bool pfm_caller_capable(void);
bool pfm_capable(const struct pfm_file *f);
int pfm_need_capability(struct pfm_file *f, const char *what);
int pfm_may_create(struct pfm_file *f, u32 flags);
bool pfm_is_callers(struct task_struct *task);

/* May the caller make this loaded context count, or count otherwise? */
static inline int pfm_may_enable(struct pfm_file *f)
{
	if (!f->ctx->privileged)
		return 0;
	return pfm_need_capability(f, "changing a privileged context");
}

/* attach.c */
extern unsigned int pfm_task_sessions, pfm_sys_sessions;
int pfm_load(struct pfm_file *f, const struct pfarg_load __user *user);
void pfm_unload(struct pfm_context *ctx);
void pfm_count_leaver(struct pfm_context *ctx);
int pfm_find(struct pfm_file *f, const u32 __user *user);

/* claim.c */
int pfm_claim(struct pfm_file *f, u32 flags);
void pfm_unclaim(u32 flags);

/* context.c */
struct pfm_context *pfm_context_alloc(struct pfm_file *f, u32 flags);
void pfm_context_put(struct pfm_context *ctx);
void pfm_context_unpin(struct pfm_context *ctx);
int pfm_context_install(struct pfm_file *f, struct pfm_context *ctx);
int pfm_create(struct pfm_file *f, const struct pfarg_create __user *user);
int pfm_start(struct pfm_file *f, const struct pfarg_start __user *user);
int pfm_stop(struct pfm_file *f);
int pfm_get_info(struct pfm_file *f, struct pfarg_info __user *user);
int pfm_set_label(struct pfm_file *f, const struct pfarg_label __user *user);

/* device.c */
extern struct miscdevice pfm_device;

/* group.c */
struct pfm_member *pfm_group_member(struct pfm_file *f, u32 id);
int pfm_get_member(struct pfm_file *f, struct pfarg_member __user *user);
int pfm_control(struct pfm_file *f, const struct pfarg_control __user *user);

/* overflow.c */
int pfm_restart(struct pfm_file *f);

/* read.c */
int pfm_read_values(struct pfm_file *f, const struct pfarg_vec __user *user);
int pfm_read_v2(struct pfm_file *f, const struct pfarg_vec __user *user);
int pfm_read_v3(struct pfm_file *f, const struct pfarg_vec __user *user);
int pfm_read_timed(struct pfm_file *f, const struct pfarg_vec __user *user);
__cold void pfm_explain_unused(struct pfm_file *f, u16 pmd, u16 set);

/* records.c */
#define PFM_RECORDS_SIZE (pfm_pmu.nr_records * sizeof(u64))
int pfm_records_alloc(struct pfm_file *f, struct pfm_set *set);
void pfm_records_clear(struct pfm_context *ctx);
void pfm_records_inherit(struct pfm_member *member, const struct pfm_set *set);
int pfm_record_write(struct pfm_file *f, struct pfm_set *set,
		     const struct pfarg_pmr *pmr);
int pfm_records_read(struct pfm_file *f, const struct pfarg_vec *vec, u32 first,
		     u32 size);

/* registers.c */
int pfm_write_pmc(struct pfm_file *f, void *element);
int pfm_write_pmd_value(struct pfm_file *f, void *element);
int pfm_write_pmd_v2(struct pfm_file *f, void *element);
int pfm_write_pmd_v3(struct pfm_file *f, void *element);
int pfm_write_period(struct pfm_file *f, void *element);
unsigned long pfm_pmds_to_counters(u64 pmds);

/* sets.c */
struct pfm_set *pfm_set_search(struct pfm_file *f, u16 id);
struct pfm_set *pfm_set_add(struct pfm_context *ctx, u16 id);
void pfm_sets_free(struct pfm_context *ctx);
void pfm_sets_link(struct pfm_context *ctx);
int pfm_set_create(struct pfm_file *f, void *element);
int pfm_set_delete(struct pfm_file *f, void *element);
int pfm_set_report_v2(struct pfm_file *f, u32 member, void *element);
int pfm_set_report_v3(struct pfm_file *f, u32 member, void *element);

/* The set with this id. If there is none, refuses with EINVAL and gives NULL. */
static inline struct pfm_set *pfm_set_find(struct pfm_file *f, u16 id)
{
	struct pfm_context *ctx = f->ctx;

	/* Most programs number their sets from 0, without gaps. */
	if (likely(id < ctx->nr_sets)) {
		struct pfm_set *set =
			ctx->sets[array_index_nospec(id, ctx->nr_sets)];

		if (likely(set->id == id))
			return set;
	}
	return pfm_set_search(f, id);
}

/* Finds the counter that is @pmd. False unless the set uses it. */
static inline bool pfm_set_counter(const struct pfm_set *set, u16 pmd,
				   unsigned int *counter)
{
	*counter = pfm_counter_of(pmd);
	return likely(set->used & BIT(*counter));
}

/* The same, for a set in which @pmd is in use; @counter gets its index. */
static inline struct pfm_set *pfm_find_counter(struct pfm_file *f, u16 pmd,
					       u16 id, unsigned int *counter)
{
	struct pfm_set *set = pfm_set_find(f, id);

	if (unlikely(!set))
		return NULL;
	if (unlikely(!pfm_set_counter(set, pmd, counter))) {
		pfm_explain_unused(f, pmd, id);
		return NULL;
	}
	return set;
}

/* setup.c */
int pfm_setup(struct pfm_file *f, const struct pfarg_setup __user *user);

/* sysfs.c */
int pfm_sysfs_init(void);
void pfm_sysfs_exit(void);

/* task.c */
int pfm_hooks_init(void);
int pfm_hooks_register(void);
void pfm_hooks_unregister(void);
int pfm_block_hooks_register(void);
void pfm_block_hooks_unregister(void);

#endif /* _PFM_PERFMON_H */
