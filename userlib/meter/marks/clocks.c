// SPDX-License-Identifier: MIT
/* Keep a thread's clocks when the fast page has changed, or cannot be used. */
#include "../../perfmon/call.h"
#include "clocks.h"

/**
 * struct reading - the time and the full counts, at one moment
 * @values: the time, and then each event
 * @epoch: the counters' epoch, or 0 if they could not be read
 * @has_counts: @values has more than the time
 * @retries: how often the read had to be repeated
 */
struct reading {
	uint64_t values[1 + PFM_MAX_EVENTS];
	uint32_t epoch;
	bool has_counts;
	unsigned int retries;
};

static void read_by_ioctl(const struct meter_thread *thread, struct reading *r)
{
	struct pfarg_vec vec = { (uintptr_t)thread->regs, thread->nr_events,
				 0 };
	bool missing = false;
	uint32_t sum = 0;

	r->has_counts = thread->fd >= 0 &&
			!pfm_ioctl(thread->fd, PFM_IOC_READ_TIMED, &vec);
	for (unsigned int i = 0; r->has_counts && i < thread->nr_events; i++) {
		r->values[1 + i] = thread->regs[i].reg_value;
		missing |= !thread->regs[i].reg_epoch;
		sum += thread->regs[i].reg_epoch;
	}
	/* Epochs only grow, so their sum changes whenever one of them does. */
	r->epoch = missing || !r->has_counts ? 0 : (sum ?: UINT32_MAX);
}

/* Returns false if RDPMC cannot be used. */
static bool read_by_rdpmc(struct meter_thread *thread, struct reading *r)
{
	const struct pfm_fast *fast = thread->fast;

	for (r->retries = 0; r->retries <= MAX_RETRIES; r->retries++) {
		uint32_t seq = __pfm_fast_seq(fast);

		meter_fence(thread);
		r->values[0] = __builtin_ia32_rdtsc();
		if (!seq)
			break;
		for (unsigned int i = 0; i < thread->nr_events; i++)
			r->values[1 + i] = __pfm_fast_counter(fast, i);
		r->epoch = fast->page.epoch;
		__pfm_fast_barrier();
		r->has_counts = __pfm_fast_seq(fast) ==
				(seq ^ thread->force_retry);
		if (r->has_counts)
			return true;
		thread->force_retry = 0;
	}
	return false;
}

/* Returns the full count that the clock's event had when the latest mark ended. */
static uint64_t last_count(const struct meter_clock *clock)
{
	const struct pfm_fast_counter *source = &clock->source;

	return source->value +
	       ((clock->raw.whole - source->start) & source->mask);
}

struct meter_thread *meter_pause_slowly(struct meter_thread *thread,
					enum meter_way way)
{
	struct reading r;

	if (!read_by_rdpmc(thread, &r))
		read_by_ioctl(thread, &r);

	/*
	 * The clocks have stopped already if the expression for a mark's name has
	 * made a mark itself, or has thrown an exception.
	 */
	if (!thread->running_seq) {
		thread->gaps++;
		return thread;
	}
	thread->running_seq = 0;
	thread->gaps += !r.epoch || r.epoch != thread->epoch ||
			!thread->is_calibrated;

	for (unsigned int i = 0; i <= (r.has_counts ? thread->nr_events : 0);
	     i++) {
		struct meter_clock *clock = &thread->clocks[i];
		uint64_t last = i ? last_count(clock) : clock->raw.whole;

		clock->now += r.values[i] - last - clock->cost[way] -
			      clock->slow_cost[way] -
			      r.retries * clock->retry_cost;
	}
	return thread;
}

/* A source whose mask is 0 gives just its value. */
static void resume_by_ioctl(struct meter_thread *thread)
{
	struct reading r;

	read_by_ioctl(thread, &r);
	for (unsigned int i = 1; r.has_counts && i <= thread->nr_events; i++)
		thread->clocks[i].source =
			(struct pfm_fast_counter){ .value = r.values[i] };
	thread->epoch = r.epoch;
	thread->running_seq = UINT32_MAX;
	thread->clocks[0].raw.whole = __builtin_ia32_rdtsc();
}

/* If the page changes during the copy, meter_resume() finds that out. */
bool meter_refresh(struct meter_thread *thread)
{
	const struct pfm_fast *fast = thread->fast;
	uint32_t seq = __pfm_fast_seq(fast);

	if (!seq) {
		resume_by_ioctl(thread);
		return false;
	}
	__pfm_fast_barrier();
	for (unsigned int i = 0; i < thread->nr_events; i++)
		thread->clocks[1 + i].source = fast->page.counters[i];
	thread->epoch = fast->page.epoch;
	thread->seq = seq;
	thread->whole_seq = thread->epoch && thread->is_calibrated ? seq : ~seq;
	return true;
}
