/* SPDX-License-Identifier: GPL-2.0-only */
/* Nehalem's units: its hardware beyond the core's counters. */
#ifndef _PFM_X86_UNITS_H
#define _PFM_X86_UNITS_H

#include "cpu.h"
#include "general.h"
#include "intel.h"
#include "models.h"
#include "msr.h"

/* libpfm's numbers. An uncore counter's PMD has the number of its PMC. */
#define PMC_PEBS	 17
#define PMC_LATENCY	 18
#define PMC_OFFCORE_0	 19
#define PMC_UNCORE	 20
#define PMC_UNCORE_MATCH 29
#define PMC_LBR		 30
#define PMC_OFFCORE_1	 31
#define PMD_LBR		 31

#define NHM_GENERAL	4
#define NHM_ALL_GENERAL GENMASK(NHM_GENERAL - 1, 0)

/* pfm_program.units has the bits of the PMCs that are in use. */
#define UNIT_PEBS    BIT(PMC_PEBS)
#define UNIT_OFFCORE (BIT(PMC_OFFCORE_0) | BIT(PMC_OFFCORE_1))
#define UNIT_UNCORE  GENMASK(PMC_UNCORE_MATCH - 1, PMC_UNCORE)
#define UNIT_LBR     BIT(PMC_LBR)

/*
 * Each unit has these, as far as it needs them:
 *
 * detect	add its registers, if they answer
 * prepare	its part of pfm_pmu.prepare()
 * start, stop	its part of pfm_arch_start_units() and pfm_arch_stop_units()
 * release	its part of pfm_pmu.release_cpu()
 */

/* lbr.c */
void pfm_lbr_detect(void);
void pfm_lbr_prepare(struct pfm_program *program);
const char *pfm_lbr_privileged(u64 select);
void pfm_lbr_start(struct pfm_cpu *cpu);
void pfm_lbr_stop(struct pfm_cpu *cpu);
void pfm_lbr_release(void);

/* pebs.c */
void pfm_pebs_detect(void);
void pfm_pebs_prepare(struct pfm_program *program);
const char *pfm_pebs_unsupported(unsigned int pmc, u64 value);
int pfm_pebs_check(struct pfm_file *f, const struct pfm_program *program);
void pfm_pebs_start(struct pfm_cpu *cpu);
void pfm_pebs_stop(struct pfm_cpu *cpu);
void pfm_pebs_release(void);

/* offcore.c */
void pfm_offcore_detect(bool westmere);
void pfm_offcore_prepare(struct pfm_program *program);
void pfm_offcore_bar_counters(struct pfm_program *program);
void pfm_offcore_start(const struct pfm_program *program);

/* shared.c */
int pfm_shares_claim(struct pfm_file *f);
int pfm_shares_change(struct pfm_file *f, const struct pfm_program *extra);
void pfm_shares_drop(struct pfm_context *ctx);

/* uncore.c */
void pfm_uncore_detect(void);
void pfm_uncore_exit(void);
void pfm_uncore_prepare(struct pfm_program *program);
const char *pfm_uncore_unsupported(unsigned int pmc, u64 value, u32 flags);
bool pfm_uncore_is_busy(unsigned int cpu);
void pfm_uncore_watch(unsigned int cpu, bool watch);
void pfm_uncore_start(struct pfm_cpu *cpu);
bool pfm_uncore_collect(struct pfm_cpu *cpu);
void pfm_uncore_stop(struct pfm_cpu *cpu);

/* units.c */
void pfm_units_detect(void);

#endif /* _PFM_X86_UNITS_H */
