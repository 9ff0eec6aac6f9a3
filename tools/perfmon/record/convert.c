// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include <perfmon/perfmon_ring.h>

#include "machine/branch_stack.h"
#include "record/convert.h"
#include "record/perfdata.h"
#include "util/alloc.h"
#include "util/base.h"

/* These bits are in the third word of a struct perf_branch_entry. */
#define BRANCH_MISPREDICTED BIT(0)
#define BRANCH_PREDICTED    BIT(1)

#define SOURCE_KINDS 16
#define HIT(level, number, snoop)                        \
	(PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, level) | \
	 PERF_MEM_S(LVLNUM, number) | PERF_MEM_S(SNOOP, snoop))
#define REMOTE PERF_MEM_S(REMOTE, REMOTE)

/*
 * The index is Nehalem's code for where a load found its data, and the value is
 * perf's. The meanings are those that pfm_nhm_data_src_desc() gives.
 */
static const uint64_t sources[SOURCE_KINDS] = {
	[0x0] = PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L3) |
		PERF_MEM_S(LVLNUM, L3) | PERF_MEM_S(SNOOP, NA),
	[0x1] = HIT(L1, L1, NONE),
	[0x2] = HIT(LFB, LFB, NONE),
	[0x3] = HIT(L2, L2, NONE),
	[0x4] = HIT(L3, L3, NONE),
	[0x5] = HIT(L3, L3, HIT),
	[0x6] = HIT(L3, L3, HITM),
	[0x8] = HIT(REM_CCE1, L3, HIT) | REMOTE,
	[0xa] = HIT(LOC_RAM, RAM, HIT),
	[0xb] = HIT(REM_RAM1, RAM, HIT) | REMOTE,
	[0xc] = HIT(LOC_RAM, RAM, MISS),
	[0xd] = HIT(REM_RAM1, RAM, MISS) | REMOTE,
	[0xf] = HIT(UNC, NA, NONE),
};

static uint64_t data_source(const struct pfm_ring_sample *sample)
{
	uint64_t unknown = PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA) |
			   PERF_MEM_S(SNOOP, NA);
	uint64_t rest = PERF_MEM_S(TLB, NA) | PERF_MEM_S(LOCK, NA) |
			PERF_MEM_S(BLK, NA);

	/* Only load-latency sampling fills in the sample's data_* fields. */
	if (!sample->data_latency)
		return PERF_MEM_S(OP, NA) | unknown | rest;
	return PERF_MEM_S(OP, LOAD) | rest |
	       (sources[sample->data_source % SOURCE_KINDS] ?: unknown);
}

/*
 * Return: the events of a leader's @nth follower since the previous sample. A
 * sample has those in the order of their PMDs.
 */
static uint64_t follower_events(const struct pfm_ring_sample *sample,
				const struct event *leader, unsigned int nth)
{
	const uint64_t *values = (const uint64_t *)(sample + 1);

	for (unsigned int n = 1; n <= leader->nr_followers; n++)
		values += leader[n].pmd < leader[nth].pmd;
	return *values;
}

/* perf wants running totals, and takes their differences again. */
static void put_counts(struct bytes *out, const struct pfm_ring_sample *sample,
		       const struct recording *recording)
{
	const struct event *leader = &recording->events.list[sample->eventid];
	static uint64_t *totals;

	if (!totals)
		totals = xcalloc(recording->events.count * recording->nr_ids,
				 sizeof(*totals));
	put64(out, 1 + leader->nr_followers);
	for (unsigned int n = 0; n <= leader->nr_followers; n++) {
		uint64_t id = recording_id(recording, sample->eventid + n,
					   sample->cpu);

		totals[id - FIRST_ID] +=
			n ? follower_events(sample, leader, n) : sample->period;
		put64(out, totals[id - FIRST_ID]);
		put64(out, id);
	}
}

static void put_frames(struct bytes *out, uint64_t context,
		       const uint64_t *frames, unsigned int count)
{
	if (!count)
		return;
	put64(out, context);
	put(out, frames, count * sizeof(*frames));
}

static void put_callchain(struct bytes *out,
			  const struct pfm_ring_sample *sample)
{
	const uint64_t *frames =
		(const uint64_t *)(sample + 1) + sample->nr_pmds;
	unsigned int kernel = sample->nr_kernel_frames;
	unsigned int user = sample->nr_user_frames;

	put64(out, !!kernel + kernel + !!user + user);
	put_frames(out, PERF_CONTEXT_KERNEL, frames, kernel);
	put_frames(out, PERF_CONTEXT_USER, frames + kernel, user);
}

/* Entries that are unused, or that the module has hidden from us, are left out. */
static void put_branches(struct bytes *out,
			 const struct pfm_ring_sample *sample)
{
	struct branch branches[MAX_BRANCHES];
	unsigned int depth = branch_stack_read(sample, branches), count = 0;

	for (unsigned int i = 0; i < depth; i++)
		if (branches[i].from && branches[i].to)
			branches[count++] = branches[i];
	put64(out, count);
	for (unsigned int i = 0; i < count; i++) {
		put64(out, branches[i].from);
		put64(out, branches[i].to);
		put64(out, branches[i].mispredicted ? BRANCH_MISPREDICTED :
						      BRANCH_PREDICTED);
	}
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

/*
 * The order of the fields is that of PERF_RECORD_SAMPLE in
 * <linux/perf_event.h>.
 */
void convert_sample(const struct pfm_ring_sample *sample,
		    struct recording *recording)
{
	struct bytes *out = perfdata_begin(PERF_RECORD_SAMPLE,
					   sample->flags & PFM_SAMPLE_KERNEL ?
						   PERF_RECORD_MISC_KERNEL :
						   PERF_RECORD_MISC_USER);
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
		put_counts(out, sample, recording);
	if (fields & PERF_SAMPLE_CALLCHAIN)
		put_callchain(out, sample);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		put_branches(out, sample);
	if (fields & STACK_FIELDS)
		put_stack(out, pfm_ring_user_stack(sample));
	if (fields & PERF_SAMPLE_WEIGHT)
		put64(out, sample->data_latency);
	if (fields & PERF_SAMPLE_DATA_SRC)
		put64(out, data_source(sample));
	perfdata_end(NULL, NULL);

	if (!recording->first_sample || sample->time < recording->first_sample)
		recording->first_sample = sample->time;
	recording->last_sample = MAX(recording->last_sample, sample->time);
}
