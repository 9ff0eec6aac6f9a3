// SPDX-License-Identifier: GPL-2.0-only
/*
 * Binding members to CPUs as their threads come and go, and reaching a member
 * from elsewhere.
 */
#include <linux/smp.h>

#include "cpu.h"
#include "member.h"

DEFINE_PER_CPU(struct pfm_cpu, pfm_cpus);

/* The member's thread is about to run uncounted. */
static noinline void shut_out(struct pfm_member *member)
{
	pfm_limit_applied(&member->ctx->limits, PFM_LIMIT_TAKEN);
	raw_spin_lock(&member->lock);
	member->shut_out = true;
	member->gaps++;
	member->stamp = 0; /* No CPU has it, so the next bind ends this. */
	raw_spin_unlock(&member->lock);
}

static void bind(struct pfm_cpu *cpu, struct pfm_member *member)
{
	if (unlikely(!cpu->owned)) {
		if (cpu->taken)
			shut_out(member);
		return;
	}

	WRITE_ONCE(cpu->ctx, member->ctx);
	raw_spin_lock(&member->lock);
	/* Either we see the group's new halts, or on_group() sees cpu->ctx. */
	smp_mb__after_spinlock();
	if (unlikely(member->halts &
		     (BIT(PFM_HALT_NEW) | BIT(PFM_HALT_GONE)))) {
		raw_spin_unlock(&member->lock);
		WRITE_ONCE(cpu->ctx, NULL);
		return;
	}
	WRITE_ONCE(member->cpu, smp_processor_id());
	raw_spin_unlock(&member->lock);

	cpu->member = member;
	if (member->stamp != cpu->stamp) {
		pfm_cpu_forget(cpu);
		cpu->foreign = cpu->dirty;
		member->stamp = cpu->stamp;
		member->loaded = 0;
		member->programmed = false;
		member->shut_out = false;
	}
	pfm_cpu_resume(cpu);
}

/* The registers keep their values, in the hope that the member comes back. */
void pfm_cpu_unbind(struct pfm_cpu *cpu)
{
	struct pfm_member *member = cpu->member;

	pfm_cpu_pause(cpu, NULL);
	if (member->fast_page)
		pfm_fast_invalidate(member->fast_page);
	cpu->member = NULL;
	/* Whoever sees this also sees the group's totals, */
	smp_store_release(&cpu->ctx, NULL);
	/* and whoever sees this, the tally. The member may now be freed. */
	smp_store_release(&member->cpu, -1);
}

/* Zeroes the counters that hold other counts than the bound member's. */
static void hide_counts(struct pfm_cpu *cpu)
{
	unsigned int i;

	if (!cpu->member) {
		pfm_cpu_forget(cpu);
		cpu->foreign = cpu->dirty;
	}
	pfm_for_each_bit(i, cpu->foreign)
		pfm_arch_write(&pfm_pmu.counters[i], 0);
	cpu->dirty &= ~cpu->foreign;
	cpu->foreign = 0;
}

static noinline void hand_over(struct task_struct *prev,
			       struct task_struct *next,
			       struct pfm_member *member)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();

	if (cpu->member && cpu->member->task)
		pfm_cpu_unbind(cpu);
	if (pfm_perf_enables_counters(prev, next) && cpu->owned &&
	    !cpu->member) {
		pfm_arch_wipe();
		pfm_cpu_forget(cpu);
	}
	if (member && !cpu->member)
		bind(cpu, member);
	if (cpu->dirty && pfm_arch_may_read(next))
		hide_counts(cpu);
	pfm_cpu_leave(cpu);
}

/* The sched_switch tracepoint: interrupts are off and the run queue locked. */
void pfm_switch(void *data, bool preempt, struct task_struct *prev,
		struct task_struct *next, unsigned int prev_state)
{
	struct pfm_member *member = pfm_member_of(next);

	if (member || __this_cpu_read(pfm_cpus.member) ||
	    (__this_cpu_read(pfm_cpus.dirty) && pfm_arch_may_read(next)) ||
	    pfm_perf_enables_counters(prev, next))
		hand_over(prev, next, member);
}

void pfm_bind_current(void *unused)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct pfm_member *member = rcu_dereference_sched(cpu->resident);

	if (!member)
		member = pfm_member_of(current);
	if (member && !cpu->member)
		bind(cpu, member);
	pfm_cpu_leave(cpu);
}

/* What to do to the member that is bound to this CPU. */
typedef void (*bound_fn)(struct pfm_cpu *cpu, pfm_member_fn fn, void *arg);

static __always_inline void change(struct pfm_cpu *cpu, pfm_member_fn fn,
				   void *arg)
{
	pfm_cpu_pause(cpu, NULL);
	if (fn)
		fn(cpu->member, arg);
	if (unlikely(cpu->member->halts & BIT(PFM_HALT_GONE)))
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

/* The member may have moved on by the time that a cross-call arrives. */
static noinline void chase(struct pfm_member *member, bound_fn bound,
			   pfm_member_fn fn, void *arg)
{
	struct call call = { member, bound, fn, arg };

	do {
		unsigned long flags;
		int cpu;

		raw_spin_lock_irqsave(&member->lock, flags);
		/* Pairs with pfm_cpu_unbind(), which does not take the lock. */
		cpu = smp_load_acquire(&member->cpu);
		if (cpu < 0 && fn)
			fn(member, arg);
		raw_spin_unlock_irqrestore(&member->lock, flags);
		if (cpu < 0)
			return;
		smp_call_function_single(cpu, try_there, &call, true);
	} while (!call.done);
}

void pfm_member_change(struct pfm_member *member, pfm_member_fn fn, void *arg)
{
	if (!try_here(member, change, fn, arg))
		chase(member, change, fn, arg);
}

void pfm_member_inspect(struct pfm_member *member, pfm_member_fn fn, void *arg)
{
	if (!try_here(member, inspect, fn, arg))
		chase(member, inspect, fn, arg);
}

void pfm_member_inspect_events(struct pfm_member *member, pfm_member_fn fn,
			       void *arg)
{
	if (!try_here(member, inspect_events, fn, arg))
		chase(member, inspect_events, fn, arg);
}

struct group_call {
	struct pfm_context *ctx;
	bound_fn bound;
};

static bool runs_member(int cpu, void *info)
{
	struct group_call *call = info;

	/* Pairs with pfm_cpu_unbind(). */
	return smp_load_acquire(&per_cpu(pfm_cpus, cpu).ctx) == call->ctx;
}

static void on_member(void *info)
{
	struct pfm_cpu *cpu = pfm_cpu_enter();
	struct group_call *call = info;

	if (cpu->ctx == call->ctx)
		call->bound(cpu, NULL, NULL);
	pfm_cpu_leave(cpu);
}

/* Costs by the CPU, however many members there are. */
static noinline void on_group(struct pfm_context *ctx, bound_fn bound)
{
	struct group_call call = { ctx, bound };

	smp_mb(); /* Pairs with bind(). */
	on_each_cpu_cond(runs_member, on_member, &call, true);
}

void pfm_context_refresh(struct pfm_context *ctx)
{
	if (pfm_is_group(ctx))
		on_group(ctx, change);
	else
		pfm_member_change(ctx->member, NULL, NULL);
}

void pfm_group_collect(struct pfm_context *ctx)
{
	on_group(ctx, inspect);
}
