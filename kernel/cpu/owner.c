// SPDX-License-Identifier: GPL-2.0-only
/*
 * A member is in one of three places. If it is bound to this CPU, the work is
 * done here; that is the case of a thread that measures itself, and it is kept
 * short. If it is bound to another CPU, a cross-call does the work there. If it
 * is not bound, the work is done under its lock.
 */
#include <linux/smp.h>

#include "cpu/counters.h"
#include "cpu/interrupt.h"
#include "cpu/owner.h"
#include "cpu/switch.h"

/*
 * Such a function calls @fn for the bound member, and deals with its counters
 * around that.
 */
typedef void (*bound_fn)(struct pfm_cpu *cpu, pfm_member_fn fn, void *arg);

static __always_inline void change(struct pfm_cpu *cpu, pfm_member_fn fn,
				   void *arg)
{
	pfm_cpu_pause(cpu, NULL);
	if (fn)
		fn(cpu->member, arg);
	if (unlikely(cpu->member->halts & BIT(PFM_HALT_EVICTED)))
		pfm_cpu_unbind(cpu);
	else
		pfm_cpu_resume(cpu);
}

static __always_inline void inspect(struct pfm_cpu *cpu, pfm_member_fn fn,
				    void *arg)
{
	pfm_cpu_collect(cpu);
	if (fn)
		fn(cpu->member, arg);
}

static __always_inline void inspect_events(struct pfm_cpu *cpu,
					   pfm_member_fn fn, void *arg)
{
	pfm_cpu_collect_events(cpu);
	fn(cpu->member, arg);
}

/* Do the work and return true, if @member is bound to this CPU. */
static __always_inline bool try_here(struct pfm_member *member, bound_fn bound,
				     pfm_member_fn fn, void *arg)
{
	struct pfm_cpu *cpu;
	unsigned long flags;
	bool here;

	local_irq_save(flags);
	cpu = pfm_cpu_enter();
	here = cpu->member == member;
	if (here)
		bound(cpu, fn, arg);
	pfm_cpu_leave(cpu);
	local_irq_restore(flags);
	return here;
}

struct call {
	struct pfm_member *member;
	bound_fn bound;
	pfm_member_fn fn;
	void *arg;
	bool done;
};

static void try_there(void *info)
{
	struct call *call = info;

	call->done = try_here(call->member, call->bound, call->fn, call->arg);
}

/*
 * The member may have left a CPU by the time that the cross-call arrives, so
 * this retries.
 */
static noinline void run_elsewhere(struct pfm_member *member, bound_fn bound,
				   pfm_member_fn fn, void *arg)
{
	struct call call = { member, bound, fn, arg };

	do {
		unsigned long flags;
		int cpu;

		raw_spin_lock_irqsave(&member->lock, flags);
		/*
		 * This pairs with pfm_cpu_unbind(), which does not take the
		 * lock.
		 */
		cpu = smp_load_acquire(&member->cpu);
		if (cpu < 0 && fn)
			fn(member, arg);
		raw_spin_unlock_irqrestore(&member->lock, flags);
		if (cpu < 0)
			return;
		smp_call_function_single(cpu, try_there, &call, true);
	} while (!call.done);
}

/**
 * pfm_member_change() - pause a member, change it, and resume it
 * @member: the member
 * @fn: makes the change. If it is NULL, the member only takes note of its
 *	context's halts
 * @arg: is passed to @fn
 */
void pfm_member_change(struct pfm_member *member, pfm_member_fn fn, void *arg)
{
	if (!try_here(member, change, fn, arg))
		run_elsewhere(member, change, fn, arg);
}

/**
 * pfm_member_inspect() - bring a member's tally up to date, and look at it
 * @member: the member, whose counters keep running
 * @fn: looks, and changes nothing. It may be NULL
 * @arg: is passed to @fn
 */
void pfm_member_inspect(struct pfm_member *member, pfm_member_fn fn, void *arg)
{
	if (!try_here(member, inspect, fn, arg))
		run_elsewhere(member, inspect, fn, arg);
}

/*
 * Inspect a member without reading the clock, for an @fn that does not look at
 * its times.
 */
void pfm_member_inspect_events(struct pfm_member *member, pfm_member_fn fn,
			       void *arg)
{
	if (!try_here(member, inspect_events, fn, arg))
		run_elsewhere(member, inspect_events, fn, arg);
}

struct group_call {
	struct pfm_common *common;
	bound_fn bound;
};

static bool runs_member(int cpu, void *info)
{
	struct group_call *call = info;

	/*
	 * This pairs with pfm_cpu_unbind(), so a CPU that is skipped has added
	 * to the totals.
	 */
	return smp_load_acquire(&per_cpu(pfm_cpus, cpu).common) == call->common;
}

static void on_member(void *info)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct group_call *call = info;

	if (cpu->common == call->common)
		call->bound(cpu, NULL, NULL);
	pfm_cpu_leave(cpu);
}

/*
 * This visits the CPUs that run a member, so its cost does not grow with the
 * group.
 */
static noinline void on_group(struct pfm_common *common, bound_fn bound)
{
	struct group_call call = { common, bound };

	/*
	 * This pairs with bind(), and orders the caller's change of halts
	 * before the search.
	 */
	smp_mb();
	on_each_cpu_cond(runs_member, on_member, &call, true);
}

/* Have every running member of a group take note of the halts in @common. */
void pfm_group_refresh(struct pfm_common *common)
{
	on_group(common, change);
}

/* Have every running member of a group add its newest events to the totals. */
void pfm_group_collect(struct pfm_common *common)
{
	on_group(common, inspect);
}
