/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * AMD's instruction-based sampling (IBS). It has two engines, each of which counts
 * up to its period and then tags one op or one fetch (ibs.c). ibs_op.c and
 * ibs_fetch.c describe what was tagged, and ibs_registers.c is what software sees.
 */
#ifndef PMU_IBS_H
#define PMU_IBS_H

#include "pmu.h"

/* Both controls start with bits 19:4 of the period. */
#define PERIOD_LOW   MAKE_64BIT_MASK(0, 16)
#define PERIOD_SHIFT 4

/* The fetch control */
#define FETCH_COUNT	    MAKE_64BIT_MASK(16, 16) /* bits 19:4 */
#define FETCH_LATENCY	    MAKE_64BIT_MASK(32, 16)
#define FETCH_ENABLE	    BIT_ULL(48)
#define FETCH_VALID	    BIT_ULL(49)
#define FETCH_COMPLETE	    BIT_ULL(50)
#define FETCH_L1_MISS	    BIT_ULL(51)
#define FETCH_PHYSICAL	    BIT_ULL(52)
#define FETCH_PAGE_SIZE	    MAKE_64BIT_MASK(53, 2)
#define FETCH_TLB_MISSES    MAKE_64BIT_MASK(55, 2)
#define FETCH_RANDOM	    BIT_ULL(57)
#define FETCH_L2_MISS	    BIT_ULL(58)
#define FETCH_L3_MISS_ONLY  BIT_ULL(59)
#define FETCH_OP_CACHE_MISS BIT_ULL(60)
#define FETCH_L3_MISS	    BIT_ULL(61)

/* The op control */
#define OP_L3_MISS_ONLY	     BIT_ULL(16)
#define OP_ENABLE	     BIT_ULL(17)
#define OP_VALID	     BIT_ULL(18)
#define OP_COUNT_OPS	     BIT_ULL(19)
#define OP_PERIOD_HIGH	     MAKE_64BIT_MASK(20, 7) /* bits 26:20, in place */
#define OP_COUNT	     MAKE_64BIT_MASK(32, 27)
#define OP_COUNT_HIGH	     MAKE_64BIT_MASK(52, 7)
#define OP_LATENCY_THRESHOLD MAKE_64BIT_MASK(59, 4)
#define OP_LATENCY_FILTER    BIT_ULL(63)

/* Either engine's second control */
#define CONTROL_2_DISABLE BIT_ULL(0)

/* Op data 1: the op's timing, and its branch */
#define DATA_COMPLETION_TO_RETIRE MAKE_64BIT_MASK(0, 16)
#define DATA_TAG_TO_RETIRE	  MAKE_64BIT_MASK(16, 16)
#define DATA_RETURN		  BIT_ULL(34)
#define DATA_TAKEN		  BIT_ULL(35)
#define DATA_MISPREDICTED	  BIT_ULL(36)
#define DATA_BRANCH		  BIT_ULL(37)
#define DATA_IP_INVALID		  BIT_ULL(38)
#define DATA_MICROCODE		  BIT_ULL(40)

/* Op data 2: where a load's data came from */
#define SOURCE_ZEN4_L3	    1
#define SOURCE_LOCAL_CACHE  2
#define SOURCE_DRAM	    3
#define SOURCE_REMOTE_CACHE 4
#define SOURCE_IO	    7
#define SOURCE_NOT_MODIFIED BIT_ULL(5)

/* Op data 3: the op's load or store */
#define MEMORY_LOAD	      BIT_ULL(0)
#define MEMORY_STORE	      BIT_ULL(1)
#define MEMORY_TLB_MISSES     MAKE_64BIT_MASK(2, 2)
#define MEMORY_L1_MISS	      BIT_ULL(7)
#define MEMORY_UNCACHED	      BIT_ULL(14)
#define MEMORY_LOCKED	      BIT_ULL(15)
#define MEMORY_LINE_IN_FLIGHT BIT_ULL(16) /* AMD's DcMissNoMabAlloc */
#define MEMORY_LINEAR	      BIT_ULL(17)
#define MEMORY_PHYSICAL	      BIT_ULL(18)
#define MEMORY_L2_MISS	      BIT_ULL(20)
#define MEMORY_MISS_LATENCY   MAKE_64BIT_MASK(32, 16)

/* How many low bits of a count the hardware makes random. */
#define RANDOM_BITS	  7
#define FETCH_RANDOM_BITS 4

static inline uint64_t field_get(uint64_t mask, uint64_t value)
{
	return (value & mask) >> ctz64(mask);
}

static inline uint64_t field_make(uint64_t mask, uint64_t value)
{
	return value << ctz64(mask) & mask;
}

/*
 * The hardware tests the count for equality with the period, apart from its low
 * bits. So a count that starts beyond the period has to wrap first.
 */
static inline uint32_t ibs_events_left(const struct ibs_engine *engine)
{
	if (engine->count >> PERIOD_SHIFT == engine->period >> PERIOD_SHIFT)
		return 0;
	return (engine->period - engine->count) & engine->count_mask;
}

/* Count @events, and return true if one of them comes after the period's end. */
static inline bool ibs_engine_count(struct ibs_engine *engine,
				    unsigned int events)
{
	uint32_t left = ibs_events_left(engine);

	if (!engine->counting)
		return false;
	engine->count = (engine->count + MIN(events, left)) &
			engine->count_mask;
	return events > left;
}

/* Where a linear address leads. */
struct location {
	bool mapped, device;
	uint64_t physical;
};

/* ibs.c */
void ibs_engine_sampled(struct ibs *ibs, struct ibs_engine *engine,
			uint64_t valid);
uint32_t ibs_random(struct ibs *ibs, unsigned int bits);
struct location ibs_locate(struct pmu *pmu, uint64_t address);

/* ibs_op.c, ibs_fetch.c: an instruction, or a repetition, at @ip has retired */
void ibs_op_retire(struct pmu *pmu, uint64_t ip, struct step step);
void ibs_fetch_retire(struct pmu *pmu, uint64_t ip, struct step step);

#endif
