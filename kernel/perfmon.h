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

struct pfm_set {
	u16 id;
	u16 index; /* in the context's array; like next, set by the load */
	u32 flags;
	struct pfm_set *next;
	u64 timeout;		  /* 0 unless it switches by time */
	u64 used_pmds;		  /* the counters' that may be read */
	unsigned long notify;	  /* counters with PFM_REGFL_OVFL_NOTIFY */
	unsigned long random;	  /* and with PFM_REGFL_RANDOM */
	unsigned long privileged; /* PMCs whose values need the capability */
	/*
	 * Holds what was written. A lone member counts in it, so that values
	 * outlast the load. A group's members start from copies of it.
	 */
	struct pfm_tally *tally;
	atomic64_t total_runs;
	atomic64_t total_duration;
	struct pfm_program program;
	/* How often each counter's value in @tally has been replaced. */
	u32 resets[16];
	struct pfm_attr attrs[];
};

/* A member counts while neither it nor its context has any of these. */
enum pfm_halt {
	PFM_HALT_STOPPED,   /* context */
	PFM_HALT_RESETTING, /* context */
	PFM_HALT_OFF,	    /* member: PFM_OP_STOP */
	PFM_HALT_MASKED,    /* member */
	PFM_HALT_NEW,	    /* member: not yet to be bound to a CPU */
	PFM_HALT_GONE,	    /* member: never again */
};

struct pfm_member {
	struct hlist_node node;	  /* in pfm_members */
	struct task_struct *task; /* NULL for a CPU, and once it has left */
	struct pfm_context *ctx;

	/*
	 * These, and its tallies, belong to the CPU that it is bound to, or to
	 * the lock's holder while that is -1. See pfm_member_change().
	 */
	raw_spinlock_t lock;
	int cpu;
	unsigned long halts;
	struct pfm_set *set;
	struct pfm_tally *tally; /* of that set */
	u64 stamp; /* equal to a CPU's if that still holds what follows: */
	unsigned long loaded;	  /* these counters */
	bool programmed;	  /* and the set's PMCs */
	bool notified;		  /* a restart is due */
	bool switch_due;	  /* and so is a set switch, at the restart */
	unsigned long held;	  /* counters whose samples wait for room, */
	struct pfm_place held_at; /* and where they overflowed */
	/* How often its counts had a gap, or were zeroed. See pfm_count_epoch(). */
	u32 gaps;
	/* It last came to a CPU whose counters somebody else has. */
	bool shut_out;
	struct pfm_fast_mapping *fast_page;
	struct pfm_blocker *blocker;

	u32 id; /* 0 outside groups */
	u32 tid, pid;
	char comm[TASK_COMM_LEN]; /* once it has left */
	struct rb_node by_id;	  /* in its group's members */
	u64 tallies[];		  /* in a group: one for each set */
};

struct pfm_context {
	struct mutex mutex; /* held by every ioctl on the context */
	u32 flags;
	unsigned long halts;
	struct pfm_member *member; /* outside groups. It may have left */
	struct pfm_set **sets;	   /* by ascending id */
	unsigned int nr_sets;
	struct pfm_buffer *buffer;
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
	struct file *anchor;	   /* keeps a persistent context open */
	struct pfm_reservations *reservations;
	struct rb_root members;	   /* of a group, by id */
	u32 last_id;
	/* Members that have a task, those on their way in, and a running load. */
	u32 live;
	u64 unloads;
	u64 joined;
	u64 lost;
	unsigned int tallies_size; /* in each of a group's members */
	unsigned int tally_size;   /* of each of those tallies */
	unsigned int counts_size;  /* the part of that before the records */

	struct pfm_messages messages;
	struct pfm_limits limits;
	struct pfarg_label label;
	struct pid_namespace *pid_ns;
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

static inline bool pfm_is_group(const struct pfm_context *ctx)
{
	return ctx->flags & PFM_FL_GROUP;
}

/* A target's exit unloads a context at any moment, without the mutex. */
static inline bool pfm_is_loaded(const struct pfm_context *ctx)
{
	return READ_ONCE(ctx->loaded);
}

/* @member's tally for @set. Without a member, the set's own. */
static inline struct pfm_tally *pfm_tally_of(struct pfm_member *member,
					     const struct pfm_set *set)
{
	if (!member || !member->id)
		return set->tally;
	return (void *)member->tallies + set->index * member->ctx->tally_size;
}

/* The time for which @set has counted: in @member, or else in all members. */
static inline u64 pfm_set_duration(struct pfm_member *member,
				   const struct pfm_set *set)
{
	return pfm_tally_of(member, set)->duration +
	       (member ? 0 : atomic64_read(&set->total_duration));
}

/* What a member's counter reads as. */
static inline const u64 *pfm_count_reading(const struct pfm_member *member,
					   const struct pfm_count *count)
{
	return member->id ? &count->events : &count->value;
}

/* Is the member running, or free to, while @set's counters stand still? */
static inline bool pfm_misses_events(const struct pfm_member *member,
				     const struct pfm_set *set)
{
	return set != member->set || member->shut_out ||
	       member->halts & BIT(PFM_HALT_MASKED);
}

/*
 * The reg_epoch of a member's counter in @set. Both terms only grow, so their
 * sum changes whenever one of them does.
 */
static inline u32 pfm_count_epoch(const struct pfm_member *member,
				  const struct pfm_set *set,
				  unsigned int counter)
{
	if (pfm_misses_events(member, set))
		return 0;
	return pfm_valid_epoch(member->gaps + set->resets[counter]);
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
void pfm_overflow(struct pfm_member *member, unsigned long counters,
		  struct pt_regs *regs);
void pfm_reset_long(struct pfm_member *member);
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
void pfm_records_reset(struct pfm_tally *tally, u64 pmds);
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
void pfm_set_enter(struct pfm_member *member, struct pfm_set *set);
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
	if (unlikely(pmd >= 64 || !(set->used_pmds & BIT_ULL(pmd))))
		return false;
	*counter = pfm_counter_of(pmd);
	return true;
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
