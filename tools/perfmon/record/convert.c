// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include <perfmon/perfmon_ring.h>

#include "record/branches.h"
#include "record/convert.h"
#include "record/counts.h"
#include "record/memory.h"
#include "record/perfdata.h"
#include "util/base.h"

static void put_frames(struct bytes *out, uint64_t context,
		       const uint64_t *frames, unsigned int count)
{
	if (!count)
		return;
	put64(out, context);
	put(out, frames, count * sizeof(*frames));
}

static const uint64_t *frames_of(const struct pfm_ring_sample *sample)
{
	return (const uint64_t *)(sample + 1) + sample->nr_pmds;
}

/* The chain has all of the kernel's frames, and the first @user of the others. */
static void put_callchain(struct bytes *out,
			  const struct pfm_ring_sample *sample,
			  unsigned int user)
{
	unsigned int kernel = sample->nr_kernel_frames;

	put64(out, !!kernel + kernel + !!user + user);
	put_frames(out, PERF_CONTEXT_KERNEL, frames_of(sample), kernel);
	put_frames(out, PERF_CONTEXT_USER, frames_of(sample) + kernel, user);
}

/*
 * perf replaces whatever follows PERF_CONTEXT_USER with the processor's call stack.
 * It reads the first entry of that even if there is none, as when we have attached to
 * a thread that has made no call since. Then the marker must be left out.
 */
static void put_callchain_for(struct bytes *out,
			      const struct pfm_ring_sample *sample,
			      const struct branch_stack *calls)
{
	if (calls->count || sample->flags & PFM_SAMPLE_KERNEL) {
		put_callchain(out, sample,
			      calls->count && sample->nr_user_frames);
		return;
	}
	put64(out, 1);
	put64(out, sample->ip);
}

static void put_callers_and_branches(struct bytes *out,
				     const struct pfm_ring_sample *sample,
				     const struct recording *recording)
{
	const struct branch_plan *plan = &recording->branches;
	static struct branch_stack stack;

	if (plan->wanted) {
		branch_stack_read(sample, &stack);
		branches_select(&stack, plan);
	}
	if (recording->fields & PERF_SAMPLE_CALLCHAIN) {
		if (plan->wanted & PERF_SAMPLE_BRANCH_CALL_STACK)
			put_callchain_for(out, sample, &stack);
		else
			put_callchain(out, sample, sample->nr_user_frames);
	}
	if (plan->wanted)
		branches_put(out, &stack, plan);
}

/*
 * The stack's size comes before it and after it, and two more words may follow.
 * The stack is cut so that all those fit in the record.
 */
static void put_stack(struct bytes *out, const struct pfm_ring_stack *stack)
{
	size_t size;

	if (!stack) {
		put64(out, PERF_SAMPLE_REGS_ABI_NONE);
		put64(out, 0);
		return;
	}
	put64(out, stack->word_size == sizeof(uint64_t) ?
			   PERF_SAMPLE_REGS_ABI_64 :
			   PERF_SAMPLE_REGS_ABI_32);
	put(out, stack->regs, sizeof(stack->regs));

	size = MIN(stack->size, perfdata_room() - 4 * sizeof(uint64_t));
	put64(out, size);
	put(out, stack + 1, size);
	if (size)
		put64(out, size);
}

static uint16_t misc_of(const struct pfm_ring_sample *sample)
{
	return (sample->flags & PFM_SAMPLE_KERNEL ? PERF_RECORD_MISC_KERNEL :
						    PERF_RECORD_MISC_USER) |
	       (sample->flags & PFM_SAMPLE_EXACT ? PERF_RECORD_MISC_EXACT_IP :
						   0);
}

/*
 * The order of the fields is that of PERF_RECORD_SAMPLE in
 * <linux/perf_event.h>.
 */
void convert_sample(const struct pfm_ring_sample *sample,
		    struct recording *recording)
{
	struct bytes *out = perfdata_begin(PERF_RECORD_SAMPLE, misc_of(sample));
	uint64_t fields = recording->fields;

	put64(out, recording_id(recording, sample->eventid, sample->cpu));
	put64(out, sample->ip);
	put64(out, (uint64_t)sample->tid << 32 | sample->pid);
	put64(out, sample->time);
	if (fields & PERF_SAMPLE_ADDR)
		put64(out, sample->data_addr);
	put64(out, sample->cpu);
	put64(out, pfm_ring_weight(sample));
	if (recording->events.list[sample->eventid].wishes.with_counts)
		counts_put(out, sample, recording);
	put_callers_and_branches(out, sample, recording);
	if (fields & STACK_FIELDS)
		put_stack(out, pfm_ring_user_stack(sample));
	if (fields & WEIGHT_FIELDS)
		put64(out,
		      (union perf_sample_weight){
			      .var1_dw = sample->data_latency,
			      .var2_w = sample->instr_latency }
			      .full);
	if (fields & PERF_SAMPLE_DATA_SRC)
		put64(out, memory_data_source(sample, recording));
	perfdata_end(NULL, NULL);

	if (!recording->first_sample || sample->time < recording->first_sample)
		recording->first_sample = sample->time;
	recording->last_sample = MAX(recording->last_sample, sample->time);
}
