/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one interface between the portable core and the hardware.
 *
 * Registers are numbered in three ways. Users name PMC n, which controls, and
 * PMD n, which holds data; both numberings are libpfm's, and have holes. The
 * PMDs that count are also counter 0 to nr_counters - 1, without holes, and
 * that is how the core indexes its arrays and its unsigned long bitmaps.
 */
#ifndef _PFM_PMU_H
#define _PFM_PMU_H

#include <linux/bitops.h>
#include <linux/types.h>

#define PFM_NR_PMCS	32
#define PFM_NR_PMDS	64
#define PFM_NR_COUNTERS 16

/* Walks a bitmap of one word, which it evaluates once. */
#define pfm_for_each_reg(n, bitmap)                \
	for (typeof((bitmap) + 0) rest = (bitmap); \
	     rest && ((n) = __ffs64(rest), true); rest &= rest - 1)

struct pt_regs;

struct pfm_reg {
	char name[24];
	u32 addr;
	u8 width;
	u8 counter; /* of a PMD */
	u64 dfl;
	u64 reserved;  /* these bits always take their defaults */
	u64 interrupt; /* PFM_REGFL_NO_EMUL64 clears these */
};

/*
 * A counter is loaded with a negative number, and interrupts when it reaches
 * zero. So it has wrapped if its top bit is clear.
 */
struct pfm_counter {
	u64 mask; /* the bits that it has */
	u64 max_period;
	u32 read_addr;
	u32 write_addr;
	u32 pmd;
};

/* An event set, as the hardware sees it. pfm_pmu.prepare() fills in the end. */
struct pfm_program {
	u64 pmcs[PFM_NR_PMCS];
	unsigned long written;	/* the PMCs that the user gave */
	unsigned long counters; /* those that run */
	unsigned long silent;	/* those that run and do not interrupt */
	u64 enable;		/* for start() */
};

/**
 * struct pfm_pmu - a processor's registers, and how to drive them
 * @start: make the counters of a loaded program run
 * @stop: make them stand still
 * @load: put a program's PMCs in the stopped hardware. Returns the counters
 *	whose values that destroyed
 * @acknowledge: let the stopped hardware interrupt again
 * @claim_cpu: take this CPU's registers, unless someone else is using them
 * @release_cpu: give them back, stopped and wiped
 * @prepare: work out the rest of a program from its PMCs
 * @privileged: what a PMC's value does that needs the capability, or NULL
 * @unsupported: why it cannot work in a context with these PFM_FL_*, or NULL
 * @min_period: the fewest events between two interrupts
 * @period_step: periods are multiples of this power of two
 * @counters: the counters
 * @nr_counters: their number
 * @avail_pmcs: the PMCs that exist
 * @avail_pmds: the PMDs that exist
 * @pmcs: their descriptions
 * @pmds: likewise
 * @name: the PMU's
 *
 * The operations down to @release_cpu act on the calling CPU, with interrupts
 * off; the first four also run in NMIs. None writes a register that already
 * has the value.
 */
struct pfm_pmu {
	void (*start)(const struct pfm_program *program);
	void (*stop)(const struct pfm_program *program);
	unsigned long (*load)(const struct pfm_program *program);
	void (*acknowledge)(void);
	bool (*claim_cpu)(void);
	void (*release_cpu)(void);

	void (*prepare)(struct pfm_program *program);
	const char *(*privileged)(unsigned int pmc, u64 value);
	const char *(*unsupported)(unsigned int pmc, u64 value, u32 flags);

	unsigned int min_period;
	unsigned int period_step;
	struct pfm_counter counters[PFM_NR_COUNTERS];
	unsigned int nr_counters;
	unsigned long avail_pmcs;
	u64 avail_pmds;
	struct pfm_reg pmcs[PFM_NR_PMCS];
	struct pfm_reg pmds[PFM_NR_PMDS];
	const char *name;
};

extern struct pfm_pmu pfm_pmu;

/*
 * What an architecture provides. Its <asm/perfmon.h> adds, inline:
 *
 *	pfm_arch_read(counter), pfm_arch_write(counter, value)
 *	pfm_arch_may_read(task): can the task read counters from user mode?
 */

/* Fills in pfm_pmu, or says in the log why not. */
int pfm_arch_init(void);
void pfm_arch_exit(void);

/* Keeps perf off the counters. False if it has them. */
bool pfm_arch_reserve(void);
void pfm_arch_release(void);
/* Runs in a kernel thread on each CPU, before claim_cpu(). */
void pfm_arch_settle_cpu(void);
/* Turns off every control register of this stopped CPU. */
void pfm_arch_wipe(void);

/* Lets the calling process read counters from user mode, if it can. */
bool pfm_arch_allow_reads(void);

/* The current task's registers at its last entry from user mode, or NULL. */
struct pt_regs *pfm_arch_user_regs(void);
/* These return the number of frames, which start with the one in @regs. */
unsigned int pfm_arch_kernel_stack(struct pt_regs *regs, u64 *frames,
				   unsigned int max);
unsigned int pfm_arch_user_stack(struct pt_regs *regs, u64 *frames,
				 unsigned int max);

/* What the core provides: the overflow NMI. False if it was not ours. */
bool pfm_interrupt(struct pt_regs *regs);

#include <asm/perfmon.h>

#endif /* _PFM_PMU_H */
