/* SPDX-License-Identifier: MIT */
/* What the tests of Nehalem's units share. */
#ifndef UNITS_H
#define UNITS_H

#include "../../module/support/support.h"

#define PMC_PEBS	 17
#define PMC_LATENCY	 18
#define PMC_OFFCORE_0	 19
#define PMC_UNCORE_FIXED 20 /* an uncore PMD has the number of its PMC */
#define PMC_UNCORE	 21
#define PMC_UNCORE_MATCH 29
#define PMC_LBR		 30
#define PMC_OFFCORE_1	 31
#define PMD_LBR		 31

#define NR_GENERAL 4
#define NR_UNCORE  8
#define LBR_DEPTH  16
#define LBR_WORDS  (1 + 2 * LBR_DEPTH)
#define LBR_PMDS   (~0ull << PMD_LBR)

#define USER_EVENT(code) ((code) | SELECT_USER | SELECT_ENABLE)
#define CONDITIONALS	 USER_EVENT(0x01c4)
#define SLOW_LOADS	 USER_EVENT(0x100b)

#define PEBS_ON(n)	  (1ull << (n))
#define PEBS_LATENCY(n)	  (PEBS_ON(n) | 1ull << (32 + (n)))
#define UNCORE_FIXED_ON	  1
#define LBR_NO_KERNEL	  1
#define LBR_NO_USER	  2
#define LBR_WITHOUT(kind) (4u << (kind))
#define LBR_MISPREDICTED  (1ull << 63)

/* In the order of LBR_SELECT's bits. */
enum branch_kind {
	BRANCH_CONDITIONAL,
	BRANCH_CALL,
	BRANCH_INDIRECT_CALL,
	BRANCH_RETURN,
	BRANCH_INDIRECT_JUMP,
	BRANCH_JUMP,
	BRANCH_FAR,
	NR_BRANCH_KINDS
};

struct branch {
	uintptr_t from, to;
};

/* Each turn takes 8 branches, these among them. There must be a turn. */
workload_t chain, chain_twin;
extern const char chain_end[], chain_twin_end[];
extern const struct branch chain_branches[NR_BRANCH_KINDS];
extern const struct branch chain_twin_branches[NR_BRANCH_KINDS];

/* PMD31 to PMD63. */
struct lbr {
	uint64_t top;
	struct {
		uint64_t from, to;
	} pairs[LBR_DEPTH];
};

/* Of @member, which is 0 outside groups. */
struct lbr read_lbr(int fd, unsigned int set, uint32_t member);

bool offers_pmc(unsigned int pmc);
int try_pmc(int fd, unsigned int set, unsigned int reg, uint64_t value);
int try_load(int fd, int target);

/* An unloaded context with nothing written, in the format of that name. */
int pebs_context(uint32_t flags, unsigned int records, uint64_t period);
int empty_ring_context(uint32_t flags, uint32_t ring_flags);
const pfm_pebs_smpl_hdr_t *map_records(int fd, unsigned int records);

/* Has general counter @reg sample precisely, and no other. */
void sample_precisely(int fd, unsigned int reg, uint64_t select,
		      uint64_t period);

/* A child that moves thread @tid from CPU to CPU until it is killed. */
pid_t bounce(pid_t tid);

/* The model's rate for a synthetic event, for each 1024 instructions. */
uint64_t synthetic_rate(uint64_t select, uint64_t qualifier);

#endif /* UNITS_H */
