/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The description of a processor's PMU.
 */
#ifndef PMU_CHIP_H
#define PMU_CHIP_H

#include "qemu/bitops.h"

/*
 * What the model observes of the guest. Every real event is a sum of some of
 * these. The kinds of branch come first, as they index pmu_live.branches.
 */
enum source {
	SRC_COND_TAKEN,
	SRC_COND_NOT_TAKEN,
	SRC_CALL,
	SRC_CALL_INDIRECT,
	SRC_RETURN,
	SRC_JUMP,
	SRC_JUMP_INDIRECT,
	SRC_FAR,
	NR_BRANCH_KINDS,
	SRC_INSN = NR_BRANCH_KINDS,
	SRC_REPEAT, /* a repetition of a string instruction */
	SRC_LOAD,   /* an instruction that reads memory */
	SRC_STORE,
	SRC_SLOW_LOAD, /* a load above the latency threshold */
	SRC_INTERRUPT, /* an external one */
	SRC_PHANTOM,   /* the branch that silicon adds for an interrupt */
	SRC_RING_ENTRY,
	SRC_HALT,
	NR_SOURCES
};

#define ON(source)	BIT(SRC_##source)
#define ON_COND		(ON(COND_TAKEN) | ON(COND_NOT_TAKEN))
#define ON_CALLS	(ON(CALL) | ON(CALL_INDIRECT))
#define ON_BRANCHES	(BIT(NR_BRANCH_KINDS) - 1)
#define ON_TAKEN	(ON_BRANCHES & ~ON(COND_NOT_TAKEN))
#define ON_INSTRUCTIONS (ON(INSN) | ON(PHANTOM))
#define ON_ALL_BRANCHES (ON_BRANCHES | ON(PHANTOM))
#define ON_STEPS	(ON(INSN) | ON(REPEAT))
#define ON_STALLS	(ON(LOAD) | ON_BRANCHES)
#define ON_CYCLES	(ON_STEPS | ON(PHANTOM) | ON_STALLS)

/* An event that counts for real. Rows with the same code can be combined. */
struct real_event {
	uint16_t code;
	uint8_t umask;
	uint32_t sources;
};

/* Codes first to last count only on these counters. The first match holds. */
struct constraint {
	uint16_t first, last;
	uint8_t counters;
};

enum family {
	FAMILY_NONE,
	FAMILY_P6,
	FAMILY_INTEL,
	FAMILY_AMD
};

/* A hybrid processor, and the CPUID leaf that tells its cores apart. */
#define MODEL_ALDER_LAKE 151
#define LEAF_CORE_TYPE	 0x1a
enum core_type {
	CORE_UNIFORM,
	CORE_SMALL = 0x20,
	CORE_BIG = 0x40
};

struct chip {
	const char *name;
	enum family family;
	enum core_type core_type;
	uint8_t version; /* Intel's architectural version, or AMD's PerfMonV2 */
	uint8_t nr_general, nr_fixed, width;
	uint8_t missing_events; /* CPUID leaf 0xa, EBX */
	uint8_t nr_offcore;
	bool masks_lvt; /* an overflow interrupt masks LVTPC */
	bool full_width, enable_erratum, lbr, pebs, uncore;
	uint64_t debugctl_bits;
	const struct real_event *events[3];   /* each ends with no sources */
	const struct constraint *constraints; /* ends with no counters */
};

const struct chip *chip_find(const char *name);
void chip_make_hybrid(struct chip *chip, enum core_type type);
uint32_t chip_real_sources(const struct chip *chip, unsigned int code,
			   unsigned int umask);
bool chip_counts_on(const struct chip *chip, unsigned int code, int counter);

#endif
