/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A member is one thread or one CPU that a context is loaded on. A group has
 * many members, and any other context has at most one.
 *
 * A member's counts and state have one "owner" at a time. While the member is
 * bound to a CPU, that CPU is the owner. Otherwise, whoever holds member->lock
 * is. Code that is not the owner has its work done by the owner, through
 * cpu/owner.h.
 */
#ifndef _PFM_CPU_MEMBER_H
#define _PFM_CPU_MEMBER_H

#include <linux/rbtree.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/uidgid.h>

#include "base/limits.h"
#include "base/sample.h"
#include "cpu/set.h"
#include "output/messages.h"

struct cgroup;
struct pfm_blocker;
struct pfm_fast_mapping;
struct pfm_software;

/**
 * enum pfm_halt - the reasons why a member may not count, as bit numbers
 * @PFM_HALT_STOPPED: its context is stopped
 * @PFM_HALT_RESETTING: its group is in the middle of PFM_OP_RESET_ALL
 * @PFM_HALT_BARRED: its context shares, and another has registers of a core or
 *	a socket that it needs. Unlike the other halts, this counts as waiting
 * @PFM_HALT_OFF: PFM_OP_STOP has turned this member off
 * @PFM_HALT_OUTSIDE: its CPU runs a task that is outside its context's cgroup
 * @PFM_HALT_MASKED: an overflow has masked it, until the restart
 * @PFM_HALT_NEW: it is still being added, and may not be bound to a CPU yet
 * @PFM_HALT_EVICTED: it is leaving, and may never be bound again
 *
 * The first three are set in struct pfm_common, and the others in struct
 * pfm_member.
 */
enum pfm_halt {
	PFM_HALT_STOPPED,
	PFM_HALT_RESETTING,
	PFM_HALT_BARRED,
	PFM_HALT_OFF,
	PFM_HALT_OUTSIDE,
	PFM_HALT_MASKED,
	PFM_HALT_NEW,
	PFM_HALT_EVICTED,
};

/**
 * enum pfm_rank - who gets counters first, when a CPU has several members
 * @PFM_RANK_EXCLUSIVE: the context lacks PFM_FL_SHARE
 * @PFM_RANK_PRIORITY: it shares, and has PFM_FL_PRIORITY
 * @PFM_RANK_TURNS: it shares, and takes turns
 */
enum pfm_rank {
	PFM_RANK_EXCLUSIVE,
	PFM_RANK_PRIORITY,
	PFM_RANK_TURNS,
};

/**
 * enum pfm_lot - what a merged program does for one of its CPU's members
 * @PFM_LOT_NONE: nothing, since the member is halted or meets an obstacle
 * @PFM_LOT_COUNTS: it has the member's events
 * @PFM_LOT_WAITS: others have their turn
 * @PFM_LOT_STUCK: the member waits too, but no turn would have room for its set
 */
enum pfm_lot {
	PFM_LOT_NONE,
	PFM_LOT_COUNTS,
	PFM_LOT_WAITS,
	PFM_LOT_STUCK,
} __packed;

/*
 * Every context's signature has the first of these bits, and a sharing one's
 * has the second. A group's has a few more, which tell it from most others.
 */
#define PFM_SIGN_ANY	 BIT(0)
#define PFM_SIGN_SHARING BIT(1)

/**
 * struct pfm_common - the part of a context that its members' CPUs use
 * @halts: the reasons why none of the members may count
 * @signature: shows other CPUs where its members are bound. See struct pfm_cpu
 * @rank: its rank
 * @user: the real user who created it
 * @load_number: if it shares, this is higher for a later load
 * @loader_capable: true if whoever loaded it had the capability
 * @buffer: the sampling buffer, or NULL
 * @pid_ns: the namespace in which samples and messages give ids
 * @tally_size: in a group, the bytes in each of a member's tallies
 * @tally_counters: in a group, the counters for which those have room
 * @software_totals: with PFM_FL_SOFTWARE, the software events of all members
 * @cgroup: the cgroup to whose tasks a system-wide context is confined, or NULL
 * @limits: what has cut counts or samples short
 * @messages: what the reader has yet to hear
 */
struct pfm_common {
	unsigned long halts;
	unsigned long signature;
	enum pfm_rank rank;
	kuid_t user;
	u64 load_number;
	bool loader_capable;
	struct pfm_buffer *buffer;
	struct pid_namespace *pid_ns;
	unsigned int tally_size;
	unsigned int tally_counters;
	atomic64_t *software_totals;
	struct cgroup *cgroup;
	struct pfm_limits limits;
	struct pfm_messages messages;
};

/**
 * struct pfm_member - one thread or CPU that is being measured
 * @node: links it into one of the chains that cpu/lookup.h searches
 * @task: its thread. It is NULL for a CPU, and after the member has left its
 *	thread
 * @common: what it shares with the other members of its context
 * @lock: makes its holder the owner, while @cpu is -1
 * @cpu: the CPU that it is bound to, or -1
 * @halts: the reasons why this member may not count
 * @set: the set that it is in
 * @tally: its tally for that set
 * @program: that set's program for @kind
 * @generation: equals that of a CPU if nobody has used the CPU's registers
 *	since this member did. Only then do @loaded and @programmed hold. After
 *	a merged program, it has the complement, and @planned and @map hold
 * @loaded: the counters that have been loaded with their periods
 * @programmed: true if the set's PMCs have been loaded, or if a merged program
 *	has taken them into account
 * @restart_due: true if the user has been notified of an overflow, and has not
 *	restarted
 * @switch_due: true if it is to enter the next set, which may have to await a
 *	restart
 * @planned: its lot in the merged program
 * @lot: the same, or PFM_LOT_NONE if it has been halted since
 * @running_units: the units that it has started
 * @unrecorded: the counters whose samples found the buffer full, and await the
 *	restart
 * @masked_at: where the overflow happened that masked it
 * @gaps: how often it has missed events, or had its counts zeroed
 * @apart: while it waits, those of its set's counters that count all the same
 * @shut_out: true if an obstacle, another's turn or its kind of core makes it
 *	miss events
 * @kind: the kind of core to which it is bound, or was last
 * @map: where the merged program counts each of its set's counters
 * @fast_page: the fast-read page that its thread has armed, or NULL
 * @blocker: with PFM_FL_NOTIFY_BLOCK, what its thread sleeps on; otherwise NULL
 * @software: with PFM_FL_SOFTWARE, its software events; otherwise NULL
 * @id: its id in its group, or 0 if the context is not a group
 * @tid: its thread id, in the context's pid namespace
 * @pid: its process id, in the same namespace
 * @comm: the name that its thread had when it left
 * @by_id: links it into its group's tree of members
 * @tallies: in a group, its own tally for each set
 *
 * The fields from @cpu to @blocker but for @id, and the tallies, belong to the
 * owner. They are in the order that keeps a member within a block of 256 bytes.
 */
struct pfm_member {
	struct hlist_node node;
	struct task_struct *task;
	struct pfm_common *common;

	raw_spinlock_t lock;
	int cpu;
	unsigned long halts;
	struct pfm_set *set;
	struct pfm_tally *tally;
	const struct pfm_program *program;
	u64 generation;
	unsigned long loaded;
	bool programmed;
	bool restart_due : 1;
	bool switch_due : 1;
	bool shut_out : 1;
	enum pfm_lot planned;
	enum pfm_lot lot;
	u32 unrecorded;
	struct pfm_place masked_at;
	u32 gaps;
	u32 apart;
	u16 running_units;
	u8 kind;
	u8 map[PFM_MAX_CORE_COUNTERS];
	u32 id;
	struct pfm_fast_mapping *fast_page;
	struct pfm_blocker *blocker;

	struct pfm_software *software;
	u32 tid;
	u32 pid;
	char comm[TASK_COMM_LEN];
	struct rb_node by_id;
	u64 tallies[];
};

static inline bool pfm_shares(const struct pfm_common *common)
{
	return common->rank != PFM_RANK_EXCLUSIVE;
}

static __always_inline unsigned long pfm_halts(const struct pfm_member *member)
{
	return member->halts | READ_ONCE(member->common->halts);
}

static inline bool pfm_in_group(const struct pfm_member *member)
{
	return member->id;
}

/* Return @member's tally for @set. If @member is NULL, return the set's own. */
static inline struct pfm_tally *pfm_tally_of(struct pfm_member *member,
					     const struct pfm_set *set)
{
	if (!member || !pfm_in_group(member))
		return set->tally;
	return (void *)member->tallies +
	       set->index * member->common->tally_size;
}

/*
 * Return for how long @set has counted in @member, or in all members if that is
 * NULL.
 */
static inline u64 pfm_set_duration(struct pfm_member *member,
				   const struct pfm_set *set)
{
	return pfm_tally_of(member, set)->duration +
	       (member ? 0 : atomic64_read(&set->total_duration));
}

/* Return in the same way for how long @set has waited for counters. */
static inline u64 pfm_set_waited(struct pfm_member *member,
				 const struct pfm_set *set)
{
	return pfm_tally_of(member, set)->waited +
	       (member ? 0 : atomic64_read(&set->total_waited));
}

/* Return in the same way for how much of that time @counter has counted. */
static inline u64 pfm_time_apart(struct pfm_member *member,
				 const struct pfm_set *set,
				 unsigned int counter)
{
	if (!set->total_apart || !(pfm_pmu.core_counters & BIT(counter)))
		return 0;
	return pfm_tally_of(member, set)->apart[counter] +
	       (member ? 0 : atomic64_read(&set->total_apart[counter]));
}

/*
 * A group's member reads as its share of the total, and any other as the PMD
 * itself.
 */
static inline const u64 *pfm_count_reading(const struct pfm_member *member,
					   const struct pfm_count *count)
{
	return pfm_in_group(member) ? &count->events : &count->value;
}

/*
 * Return true if @member's thread can run while even its own set counts
 * nothing.
 */
static inline bool pfm_misses_events(const struct pfm_member *member)
{
	return member->shut_out || member->halts & BIT(PFM_HALT_MASKED);
}

/*
 * Return the reg_epoch of one of @member's counters in @set. Both terms of the
 * sum only ever grow, so the sum changes whenever one of them does.
 */
static inline u32 pfm_count_epoch(const struct pfm_member *member,
				  const struct pfm_set *set,
				  unsigned int counter)
{
	if (set != member->set || pfm_misses_events(member))
		return 0;
	return pfm_valid_epoch(member->gaps + set->attrs[counter].resets);
}

#endif /* _PFM_CPU_MEMBER_H */
