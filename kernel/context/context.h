/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A context is one measurement. It holds the configuration, in event sets. Once
 * it is loaded, each thread or CPU that it measures is a member of it.
 *
 * Unless a function in this folder says otherwise, its caller holds the
 * context's mutex. Documentation/architecture.md gives the order of all the
 * locks.
 */
#ifndef _PFM_CONTEXT_CONTEXT_H
#define _PFM_CONTEXT_CONTEXT_H

#include <linux/kref.h>
#include <linux/memcontrol.h>
#include <linux/mutex.h>

#include "base/quota.h"
#include "cpu/member.h"

/* Any of these flags makes a context a group. */
#define PFM_FL_GROUP                                         \
	(PFM_FL_INHERIT_THREADS | PFM_FL_INHERIT_PROCESSES | \
	 PFM_FL_WHOLE_PROCESS)

struct pfm_caller;
struct pfm_reporter;
struct pfm_reservations;

/**
 * struct pfm_context - one measurement
 * @common: the part that its members' CPUs use
 * @mutex: is held by every ioctl on the context
 * @flags: the PFM_FL_* that it was created with
 * @member: the member of a context that is not a group. After its thread has
 *	exited, it stays here until the next unload
 * @sets: its sets, in the order of their ids
 * @only_set: serves as that array until there is a second set
 * @nr_sets: their number
 * @uses_units: true once any PMC of a unit has been written, and always if a
 *	unit needs no such write
 * @has_records: true once any set has been given room for a unit's records
 * @probes: a bit for each group of optional probes that it needs
 * @lock: covers the fields from here to @lost, and who is a member. Unlike the
 *	mutex, it can be taken by the fork, exec and exit hooks
 * @loaded: true from the load until the unload, or until the last member has
 *	left
 * @privileged: true if changing the loaded context needs the capability
 * @announce_end: true if the last member's exit is to post PFM_MSG_END
 * @start_at_exec: true while it waits for the exec that starts it
 * @inconsistent: true if a group's totals were reset, and some members were not
 * @loader: the effective uid of whoever loaded it
 * @target_cpu: the CPU that a system-wide context is loaded on
 * @persistent_file: with PFM_FL_PERSIST, a reference that keeps the context
 *	open while loaded
 * @reservations: what it holds of shared units while it is loaded, or NULL
 * @members: a group's members, in the order of their ids
 * @last_id: the id that was last given to one of them
 * @live: the members that still have their thread or CPU. A thread that is
 *	about to join counts too, and so does a load that is under way. The load
 *	ends when this falls to 0
 * @unloads: how often it has been unloaded
 * @joined: the members that have joined since the load, including those that
 *	have exited
 * @lost: the threads that it should have followed, and could not
 * @tallies_size: in a group, the bytes in all of one member's tallies
 * @counts_size: the bytes in each of those tallies, up to its last count
 * @paces_size: the bytes of paces that follow those counts
 * @reporter: what it takes to report its tasks, or NULL if it does not
 * @session: while it is loaded and does not share, links it to the others that
 *	exclude each other
 * @claimant: links it into the list of all contexts
 * @id: its place in that list
 * @creator: the process that created it
 * @creator_name: the name which that had then
 * @creator_privileged: true if it had the capability, or was set-uid
 * @label: what the user last stored with PFM_IOC_SET_LABEL
 * @quota: that of the user who created it, who pays for all its memory
 * @memcg: in a group, the creator's cgroup. It pays for every member, whoever
 *	forks that
 * @ref: one for each descriptor. The last one unloads the context and frees
 *	what it holds
 * @pins: keep only this structure, @quota and @memcg. All of @ref together hold
 *	one pin
 */
struct pfm_context {
	struct pfm_common common;
	struct mutex mutex;
	u32 flags;
	struct pfm_member *member;
	struct pfm_set **sets;
	struct pfm_set *only_set;
	unsigned int nr_sets;
	bool uses_units;
	bool has_records;
	u16 probes;

	spinlock_t lock;
	bool loaded;
	bool privileged;
	bool announce_end;
	bool start_at_exec;
	bool inconsistent;
	kuid_t loader;
	unsigned int target_cpu;
	struct file *persistent_file;
	struct pfm_reservations *reservations;
	struct rb_root members;
	u32 last_id;
	u32 live;
	u64 unloads;
	u64 joined;
	u64 lost;

	unsigned int tallies_size;
	unsigned int counts_size;
	unsigned int paces_size;
	struct pfm_reporter *reporter;
	struct hlist_node session;
	struct list_head claimant;
	u64 id;
	struct pid *creator;
	char creator_name[TASK_COMM_LEN];
	bool creator_privileged;
	struct pfarg_label label;
	struct pfm_quota *quota;
	struct mem_cgroup *memcg;
	struct kref ref;
	refcount_t pins;
};

struct pfm_context *pfm_context_create(u32 flags,
				       const struct pfm_caller *caller);
void pfm_context_put(struct pfm_context *ctx);

static inline struct pfm_context *
pfm_context_of(const struct pfm_member *member)
{
	return container_of(member->common, struct pfm_context, common);
}

static inline bool pfm_is_group(const struct pfm_context *ctx)
{
	return ctx->flags & PFM_FL_GROUP;
}

/*
 * Even under the mutex, this can turn false at any moment, because the target
 * can exit.
 */
static inline bool pfm_is_loaded(const struct pfm_context *ctx)
{
	return READ_ONCE(ctx->loaded);
}

/* Drop one of ctx->pins. The caller needs no lock, and this does not sleep. */
static inline void pfm_context_unpin(struct pfm_context *ctx)
{
	if (!refcount_dec_and_test(&ctx->pins))
		return;
	mem_cgroup_put(ctx->memcg);
	/*
	 * A hook may have found a member under RCU, and be about to take
	 * ctx->lock.
	 */
	pfm_free_rcu(ctx);
}

#endif /* _PFM_CONTEXT_CONTEXT_H */
