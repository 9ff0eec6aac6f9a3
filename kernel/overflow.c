// SPDX-License-Identifier: GPL-2.0-only
/*
 * What follows from an overflow: samples, resets, a set switch, or masking
 * until the restart. All of it runs as the owner of a member that is paused.
 */
#include <linux/math64.h>
#include <linux/ptrace.h>

#include "cpu/units.h"
#include "cpu.h"
#include "member.h"
#include "user.h"

static u64 random_bits(void)
{
	struct rnd_state *state = &this_cpu_ptr(&pfm_cpus)->random;

	return (u64)prandom_u32_state(state) << 32 | prandom_u32_state(state);
}

/* More than a whole period has passed since the overflow. */
static noinline u64 merge_overflows(struct pfm_context *ctx, u64 events,
				    u64 period)
{
	atomic64_add(div64_u64_rem(events, period, &events),
		     &ctx->limits.missed);
	pfm_limit_applied(&ctx->limits, PFM_LIMIT_PERIOD);
	return events;
}

/* An overflowed counter holds the events since then, and keeps them. */
static __always_inline void reset(struct pfm_member *member,
				  unsigned long overflowed, bool is_long)
{
	struct pfm_set *set = member->set;
	unsigned long counters = overflowed;
	unsigned int i;

	pfm_for_each_bit(i, overflowed) {
		u64 others = set->attrs[i].reset_pmds;

		if (others) {
			counters |= pfm_pmds_to_counters(others);
			pfm_records_reset(member->tally, others);
		}
	}

	pfm_for_each_bit(i, counters) {
		struct pfm_count *count = &member->tally->counts[i];
		const struct pfm_attr *attr = &set->attrs[i];
		u64 carried = overflowed & BIT(i) ? count->value : 0;
		u64 value = is_long ? READ_ONCE(attr->long_reset) :
				      READ_ONCE(attr->short_reset);

		if (set->random & BIT(i))
			value -= random_bits() & attr->random_mask;
		if (unlikely(value + carried < value))
			carried = merge_overflows(member->ctx, carried, -value);
		count->last_reset = value;
		count->value = value + carried;
		/* A group's member reads as its events, which stay. */
		if (!member->id)
			set->resets[i]++;
	}
	member->loaded &= ~counters;
}

void pfm_reset_long(struct pfm_member *member)
{
	reset(member, member->tally->pending, true);
	member->tally->pending = 0;
}

/* Returns those of @counters that count towards a set switch. */
static unsigned long count_down(struct pfm_member *member,
				unsigned long counters)
{
	unsigned long switching = 0;
	unsigned int i;

	pfm_for_each_bit(i, counters) {
		u64 *left = &member->tally->counts[i].switch_left;

		if (!member->set->attrs[i].switch_count)
			continue;
		switching |= BIT(i);
		if (!*left || !--*left)
			member->switch_due = true;
	}
	return switching;
}

/*
 * An interrupt may skid into the kernel, and some overflows are found there
 * without one. Unless the set may see the kernel, they get the user's address.
 */
static void locate(const struct pfm_member *member, struct pfm_sample *sample,
		   struct pt_regs *regs)
{
	struct pfm_place *place = &sample->place;

	place->cpu = smp_processor_id();
	if (member->task) {
		place->tid = READ_ONCE(member->tid);
		place->pid = READ_ONCE(member->pid);
	} else {
		place->tid = task_pid_nr_ns(current, member->ctx->pid_ns);
		place->pid = task_tgid_nr_ns(current, member->ctx->pid_ns);
	}

	if (likely(regs && user_mode(regs))) {
		sample->user_regs = regs;
		place->ip = instruction_pointer(regs);
		return;
	}
	/* A member is bound a moment before its task becomes current. */
	if ((!member->task || member->task == current) && !current->in_execve)
		sample->user_regs = pfm_arch_user_regs(regs);
	if (regs && member->set->privileged) {
		sample->kernel_regs = regs;
		place->kernel = true;
		place->ip = instruction_pointer(regs);
	} else if (sample->user_regs) {
		place->ip = instruction_pointer(sample->user_regs);
	}
}

/* Returns the counters whose samples found the buffer full. */
static unsigned long record(struct pfm_member *member,
			    struct pfm_sample *sample, unsigned long counters)
{
	struct pfm_buffer *buffer = member->ctx->buffer;

	sample->tally = member->tally;
	sample->attrs = member->set->attrs;
	sample->task = member->task;
	sample->set = member->set->id;
	for (; counters && !buffer->full; counters &= counters - 1) {
		sample->counter = __ffs(counters);
		if (buffer->format->record(buffer, sample))
			pfm_post(&member->ctx->messages, PFM_MSG_RING);
	}
	return counters;
}

/* As record(). Where the hardware has a better address, it replaces ours. */
static noinline unsigned long record_precisely(struct pfm_member *member,
					       const struct pfm_sample *rough,
					       unsigned long counters)
{
	unsigned long held = 0;
	unsigned int i;

	pfm_for_each_bit(i, counters) {
		struct pfm_sample sample = *rough;

		sample.counter = i;
		pfm_units_annotate(member->set->program.units, &sample);
		held |= record(member, &sample, BIT(i));
	}
	return held;
}

static void notify(struct pfm_member *member, unsigned long counters)
{
	struct pfm_message message = { member->held_at, member->set->id,
				       counters };

	member->notified = true;
	pfm_post_overflow(&member->ctx->messages, &message,
			  &member->ctx->limits);
}

static noinline void mask(struct pfm_member *member, unsigned long counters,
			  const struct pfm_place *place)
{
	__set_bit(PFM_HALT_MASKED, &member->halts);
	member->gaps++;
	member->tally->pending |= counters;
	member->held_at = *place;
	if (!(counters & member->set->notify))
		return;
	if (member->blocker)
		pfm_blocker_block(member->blocker, member->task);
	notify(member, counters);
}

/* The member is bound to this CPU. @regs is an NMI's, or NULL. */
void pfm_overflow(struct pfm_member *member, unsigned long counters,
		  struct pt_regs *regs)
{
	struct pfm_buffer *buffer = member->ctx->buffer;
	struct pfm_sample sample = {};
	struct pfm_set *set = member->set;
	unsigned long switching = 0;
	bool masks;

	if (set->flags & PFM_SETFL_OVFL_SWITCH)
		switching = count_down(member, counters);
	locate(member, &sample, regs);
	if (buffer) {
		if (unlikely(set->program.units))
			member->held =
				record_precisely(member, &sample, counters);
		else
			member->held = record(member, &sample, counters);
		masks = buffer->full;
	} else {
		masks = !member->id && counters & (set->notify | ~switching);
	}

	if (unlikely(masks)) {
		mask(member, counters, &sample.place);
		return;
	}
	reset(member, counters, false);
	if (member->switch_due)
		pfm_set_enter(member, set->next);
}

/* Returns false if the samples that were waiting have filled it again. */
static bool empty_buffer(struct pfm_member *member, struct pfm_buffer *buffer)
{
	struct pfm_sample sample = { .place = member->held_at };
	unsigned long held = member->held;

	buffer->format->rewind(buffer);
	buffer->full = false;
	member->held = record(member, &sample, held);
	if (buffer->full)
		notify(member, held);
	return !buffer->full;
}

static void restart(struct pfm_member *member, void *answered)
{
	struct pfm_buffer *buffer = member->ctx->buffer;

	if (!member->notified || test_bit(PFM_HALT_GONE, &member->halts))
		return;
	*(bool *)answered = true;
	member->notified = false;
	if (buffer && !empty_buffer(member, buffer))
		return;

	pfm_reset_long(member);
	if (member->switch_due)
		pfm_set_enter(member, member->set->next);
	__clear_bit(PFM_HALT_MASKED, &member->halts);
	if (member->blocker)
		pfm_blocker_unblock(member->blocker);
}

int pfm_restart(struct pfm_file *f)
{
	struct pfm_context *ctx = f->ctx;
	bool answered = false;

	if (ctx->member)
		pfm_member_change(ctx->member, restart, &answered);
	if (!answered)
		return pfm_refuse(&f->reason, -EBUSY,
				  "there is no notification to answer");

	/* The lock keeps an exiting target from freeing the blocker. */
	spin_lock(&ctx->lock);
	if (ctx->member->blocker)
		pfm_blocker_wake(ctx->member->blocker);
	spin_unlock(&ctx->lock);
	return 0;
}
