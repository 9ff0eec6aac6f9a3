/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one interface between the portable core and the hardware.
 *
 * Registers are numbered in three ways. Users name PMC n, which controls, and
 * PMD n, which holds data; both numberings are libpfm's, and have holes. The
 * PMDs that count are also counter 0 to nr_counters - 1, without holes, and
 * that is how the core indexes its arrays and its unsigned long bitmaps.
 *
 * A processor may also have units: hardware that the architecture drives by
 * itself, through the hooks at the end. A unit may take over some counters, add
 * counters that only system-wide contexts have, or add records, which are PMDs
 * that do not count. Records are numbered from 0 too, and their PMDs come last.
 */
#ifndef _PFM_PMU_H
#define _PFM_PMU_H

#include <linux/bitops.h>
#include <linux/types.h>

#include <perfmon_v2.h>

#define PFM_NR_PMCS	32
#define PFM_NR_PMDS	64
#define PFM_NR_COUNTERS 16
#define PFM_NR_RECORDS	33

/* Walks a bitmap of one word, which it evaluates once. */
#define pfm_for_each_reg(n, bitmap)                \
	for (typeof((bitmap) + 0) rest = (bitmap); \
	     rest && ((n) = __ffs64(rest), true); rest &= rest - 1)

struct pfm_context;
struct pfm_cpu;
struct pfm_file;
struct pfm_precise;
struct pt_regs;

struct pfm_reg {
	char name[24];
	const char *role; /* one of PFM_ROLE_* */
	u32 addr;
	u8 width;
	u8 counter; /* or record, of a PMD */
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
	unsigned long written;	     /* the PMCs that the user gave */
	unsigned long counters;	     /* those that run */
	unsigned long silent;	     /* those that run and do not interrupt */
	u64 enable;		     /* for start() */
	unsigned long units;	     /* 0 unless it needs the units' hooks */
	unsigned long unit_counters; /* those that run, but not among counters */
};

/**
 * struct pfm_pmu_ops - how to drive the core's counters on one kind of
 *	processor
 * @unsupported: say why a PMC's value cannot work in a context with these
 *	PFM_FL_*, or return NULL if it can. This operation is optional
 * @privileged: say what a PMC's value does that needs the capability, or return
 *	NULL if it needs none
 * @prepare: work out a program's counters, silent and enable from its PMCs
 * @load: put a program's PMCs into the stopped hardware. It returns the
 *	counters whose values it had to destroy
 * @start: make the counters of a loaded program run
 * @stop: make them stand still
 * @acknowledge: let the hardware interrupt again, after an overflow
 *
 * The last four act on the calling CPU, with interrupts off, and also run in
 * NMIs.
 */
struct pfm_pmu_ops {
	const char *(*unsupported)(unsigned int pmc, u64 value, u32 flags);
	const char *(*privileged)(unsigned int pmc, u64 value);
	void (*prepare)(struct pfm_program *program);
	unsigned long (*load)(const struct pfm_program *program);
	void (*start)(const struct pfm_program *program);
	void (*stop)(const struct pfm_program *program);
	void (*acknowledge)(void);
};

/**
 * struct pfm_pmu - a processor's registers, and how to drive them
 * @ops: the operations of this kind of processor
 * @min_period: the fewest events between two interrupts
 * @period_step: periods are multiples of this power of two
 * @counters: the counters
 * @nr_counters: their number
 * @nr_system_counters: the same with those of @system_pmds, which come last
 * @avail_pmcs: the PMCs that exist
 * @avail_pmds: the PMDs that exist
 * @system_pmds: those that only a system-wide context has
 * @record_pmds: those that are records
 * @unit_pmcs: the PMCs that control units
 * @record_pmcs: those that make a unit fill the records
 * @pmcs: their descriptions
 * @pmds: likewise
 * @name: the PMU's
 */
struct pfm_pmu {
	struct pfm_pmu_ops ops;
	unsigned int min_period;
	unsigned int period_step;
	struct pfm_counter counters[PFM_NR_COUNTERS];
	unsigned int nr_counters;
	unsigned int nr_system_counters;
	unsigned long avail_pmcs;
	u64 avail_pmds;
	u64 system_pmds;
	u64 record_pmds;
	unsigned long unit_pmcs;
	unsigned long record_pmcs;
	struct pfm_reg pmcs[PFM_NR_PMCS];
	struct pfm_reg pmds[PFM_NR_PMDS];
	const char *name;
};

extern struct pfm_pmu pfm_pmu;

/* Set the bit of each counter's PMD in @pmds, which is a bitmap of the ABI. */
static inline void pfm_counters_to_pmds(unsigned long counters, u64 *pmds)
{
	unsigned int i;

	pfm_for_each_reg(i, counters)
		pmds[0] |= BIT_ULL(pfm_pmu.counters[i].pmd);
}

/*
 * What an architecture provides. Its <asm/perfmon.h> adds, inline:
 *
 *	pfm_arch_read(counter), pfm_arch_write(counter, value)
 *	pfm_arch_may_read(task): can the task read counters from user mode?
 *	pfm_arch_trace_next_return(), with PFM_ARCH_RETURN_TRACEPOINT
 */

typedef bool pfm_interrupt_fn(struct pt_regs *regs);

/* Fills in pfm_pmu, or says in the log why not. */
int pfm_arch_init(pfm_interrupt_fn *handler);
void pfm_arch_exit(void);

/* Keeps perf off the counters. False if it has them. */
bool pfm_arch_reserve(void);
void pfm_arch_release(void);
/* Runs in a kernel thread on each CPU, before claim_cpu(). */
void pfm_arch_prepare_cpu(void);
bool pfm_arch_claim_cpu(void);
void pfm_arch_release_cpu(void);
/* Turns off every control register of this stopped CPU. */
void pfm_arch_wipe(void);

/* Lets the calling process read counters from user mode, if it can. */
bool pfm_arch_allow_reads(void);

/*
 * The current task's registers at its last entry from user mode, or NULL. They
 * never hold a kernel address. @nmi is the NMI's registers, if this is one.
 */
struct pt_regs *pfm_arch_user_regs(struct pt_regs *nmi);
/* Has this NMI found its stack half full? Then NMIs must cease for a while. */
bool pfm_arch_nmi_stack_is_low(const struct pt_regs *nmi);
/* These return the number of frames, which start with the one in @regs. */
unsigned int pfm_arch_kernel_stack(struct pt_regs *regs, u64 *frames,
				   unsigned int max);
unsigned int pfm_arch_user_stack(struct pt_regs *regs, u64 *frames,
				 unsigned int max);

/*
 * For a context that has written one of unit_pmcs. The first decides whether it
 * may be loaded, and the second whether it may stay so, with @extra (or NULL)
 * beside its sets' programs. Both refuse with a reason. They may set
 * ctx->shares, which calls for the third when the load ends; that one cannot
 * sleep.
 */
int pfm_arch_admit(struct pfm_file *f);
int pfm_arch_readmit(struct pfm_file *f, const struct pfm_program *extra);
void pfm_arch_dismiss(struct pfm_context *ctx);

/*
 * For a cpu->set whose program has units: before start(), and after stop(). The
 * third tallies them as they run, and returns false if they must stop for that.
 */
void pfm_arch_start_units(struct pfm_cpu *cpu);
void pfm_arch_stop_units(struct pfm_cpu *cpu);
bool pfm_arch_collect_units(struct pfm_cpu *cpu);
/* What that stop found out about one of the unit_counters, or NULL. */
const struct pfm_precise *pfm_arch_precise(unsigned int counter);

#include <asm/perfmon.h>

#endif /* _PFM_PMU_H */
