// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "machine/branch_stack.h"
#include "record/convert.h"
#include "record/perfdata.h"
#include "util/base.h"

/* These bits are in the third word of a struct perf_branch_entry. */
#define BRANCH_MISPREDICTED BIT(0)
#define BRANCH_PREDICTED    BIT(1)

/*
 * No sample needs more 64-bit words than this. The fixed fields and the counts
 * take fewer than 16. Then come the kernel's frames, the user's, and the
 * branches.
 */
#define MAX_WORDS (16 + 2 * PFM_RING_MAX_FRAMES + 3 * MAX_BRANCHES)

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

static uint64_t *put_frames(uint64_t *word, uint64_t context,
			    const uint64_t *frames, unsigned int count)
{
	if (count)
		*word++ = context;
	for (unsigned int i = 0; i < MIN(count, PFM_RING_MAX_FRAMES); i++)
		*word++ = frames[i];
	return word;
}

static uint64_t *put_callchain(uint64_t *word,
			       const struct pfm_ring_sample *sample)
{
	const uint64_t *frames =
		(const uint64_t *)(sample + 1) + sample->nr_pmds;
	uint64_t *count = word++;

	word = put_frames(word, PERF_CONTEXT_KERNEL, frames,
			  sample->nr_kernel_frames);
	word = put_frames(word, PERF_CONTEXT_USER,
			  frames + sample->nr_kernel_frames,
			  sample->nr_user_frames);
	*count = word - count - 1;
	return word;
}

/* Entries that are unused, or that the module has hidden from us, are left out. */
static uint64_t *put_branches(uint64_t *word,
			      const struct pfm_ring_sample *sample)
{
	struct branch branches[MAX_BRANCHES];
	unsigned int depth = branch_stack_read(sample, branches);
	uint64_t *count = word++;

	*count = 0;
	for (unsigned int i = 0; i < depth; i++) {
		if (!branches[i].from || !branches[i].to)
			continue;
		*word++ = branches[i].from;
		*word++ = branches[i].to;
		*word++ = branches[i].mispredicted ? BRANCH_MISPREDICTED :
						     BRANCH_PREDICTED;
		++*count;
	}
	return word;
}

/*
 * The order of the fields is that of PERF_RECORD_SAMPLE in
 * <linux/perf_event.h>.
 */
void convert_sample(const struct pfm_ring_sample *sample, uint64_t fields)
{
	uint64_t body[MAX_WORDS], *word = body;

	*word++ = perfdata_id(sample->eventid);
	*word++ = sample->ip;
	*word++ = (uint64_t)sample->tid << 32 | sample->pid;
	*word++ = sample->time;
	if (fields & PERF_SAMPLE_ADDR)
		*word++ = sample->data_addr;
	*word++ = sample->cpu;
	*word++ = sample->period;
	if (fields & PERF_SAMPLE_CALLCHAIN)
		word = put_callchain(word, sample);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		word = put_branches(word, sample);
	if (fields & PERF_SAMPLE_WEIGHT)
		*word++ = sample->data_latency;
	if (fields & PERF_SAMPLE_DATA_SRC)
		*word++ = data_source(sample);

	perfdata_add(PERF_RECORD_SAMPLE,
		     sample->flags & PFM_SAMPLE_KERNEL ?
			     PERF_RECORD_MISC_KERNEL :
			     PERF_RECORD_MISC_USER,
		     body, (word - body) * sizeof(*word), NULL, NULL);
}
