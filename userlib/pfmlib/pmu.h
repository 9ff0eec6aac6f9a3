/* SPDX-License-Identifier: MIT */
/*
 * What the library knows of processors, and of the one that it runs on.
 *
 * A backend is one PFMLIB_*_PMU type. Each of its models names an event table
 * and the rules that tie events to counters. Initialisation picks one model and
 * fills in pfmlib_pmu, which nothing writes afterwards.
 *
 * A set of registers is a uint64_t, with bit n for PMCn or PMDn.
 */
#ifndef PFMLIB_PMU_H
#define PFMLIB_PMU_H

#include <perfmon/pfmlib_events.h>
#include <perfmon/pfmlib_priv.h>

#include "table.h"
#include "text.h"
#include "x86.h"

struct pfmlib_hw_event;
struct pfmlib_request;

enum pfmlib_vendor {
	PFMLIB_OTHER,
	PFMLIB_INTEL,
	PFMLIB_AMD,
};

/**
 * struct pfmlib_cpu - what CPUID says
 * @vendor: who made it
 * @family: with its extension
 * @model: likewise
 * @stepping: its revision
 * @version: of Intel's architectural PMU, or 0
 * @general: the number of general counters, or 0 if CPUID does not tell
 * @fixed: bit n is set if fixed counter n exists
 * @missing: bit n is set if architectural event n does not work
 * @any_thread: the selector has the AnyThread bit
 * @hybrid: it has two kinds of core
 * @amd_extended: its counters are at the addresses that came with family 0x15
 */
struct pfmlib_cpu {
	enum pfmlib_vendor vendor;
	unsigned int family, model, stepping;
	unsigned int version;
	unsigned int general;
	uint32_t fixed;
	uint32_t missing;
	bool any_thread;
	bool hybrid;
	bool amd_extended;
};

/**
 * struct pfmlib_constraint - where some events can be counted
 * @first: the lowest event code that it covers
 * @last: the highest
 * @umask: the unit mask that it covers
 * @umask_bits: which bits of @umask must match
 * @counters: the general counters that can count them
 * @needs: if there are none, what the module would have to drive
 *
 * The first rule that covers an event decides. A list ends with an empty rule.
 */
struct pfmlib_constraint {
	uint16_t first, last;
	uint8_t umask, umask_bits;
	uint16_t counters;
	const char *needs;
};

#define ON(low, high) ((uint16_t)GENMASK(high, low))
#define ONLY(n)	      ON(n, n)

#define EVENTS(from, to)       .first = (from), .last = (to)
#define EVENT(code)	       EVENTS(code, code)
#define EVENT_MASK(code, mask) EVENT(code), .umask = (mask), .umask_bits = 0xff
#define EVENT_BITS(code, bits) \
	EVENT(code), .umask = (bits), .umask_bits = (bits)

/**
 * struct pfmlib_model - processors that share an event table
 * @table: libpfm4's name for it, which is also the name to force it by
 * @uncore: likewise for the uncore's table, if any
 * @constraints: or NULL
 * @family: the family, or 0 for any
 * @models: the models, up to a zero
 * @last_model: if there is no list, the highest model; 0 for any
 * @min_stepping: the lowest stepping
 * @version: with @general and @fixed, what to assume when it is forced
 * @general: the number of general counters
 * @fixed: the number of fixed counters
 *
 * The first model that matches wins. A list ends with an empty one.
 */
struct pfmlib_model {
	const char *table;
	const char *uncore;
	const struct pfmlib_constraint *constraints;
	uint8_t family;
	uint8_t models[8];
	uint8_t last_model;
	uint8_t min_stepping;
	uint8_t version, general, fixed;
};

enum pfmlib_alias_id {
	ALIAS_END,
	ALIAS_CYCLES,
	ALIAS_INSTRUCTIONS,
	ALIAS_REF_CYCLES,
	ALIAS_BRANCHES,
	ALIAS_BRANCH_MISSES,
	ALIAS_CACHE_REFERENCES,
	ALIAS_CACHE_MISSES,
	ALIAS_L1D_LOADS,
	ALIAS_L1D_LOAD_MISSES,
	ALIAS_L1D_STORES,
	ALIAS_L1I_MISSES,
	ALIAS_DTLB_MISSES,
	ALIAS_ITLB_MISSES,
	ALIAS_MEM_LOADS,
	NR_ALIASES
};

/*
 * An alias stands for the first of its events that the processor can count.
 * One that libpfm4 has no name for is written TABLE::rCODE.
 */
struct pfmlib_alias {
	uint8_t id;
	char event[63];
};

/**
 * struct pfmlib_backend - one type of PMU
 * @support: its operations
 * @vendor: who makes it
 * @models: the processors that have it
 * @aliases: up to ALIAS_END
 * @prepare: apply the rules that no table can state to one event; or NULL
 * @finish: add the registers that are not counters or selectors; or NULL
 */
struct pfmlib_backend {
	pfm_pmu_support_t support;
	enum pfmlib_vendor vendor;
	const struct pfmlib_model *models;
	const struct pfmlib_alias *aliases;
	pfm_err_t (*prepare)(struct pfmlib_hw_event *hw);
	void (*finish)(const struct pfmlib_request *request,
		       pfmlib_output_param_t *out);
};

/**
 * struct pfmlib_pmu - the PMU in use
 * @cpu: the processor, or what stands in for it when a PMU is forced
 * @backend: its type
 * @model: its model
 * @table: its core events, which have the first indexes
 * @uncore_table: its uncore events, which follow; or NULL
 * @name: for people
 * @general: the PMDs that are general counters
 * @fixed: the PMDs that are fixed counters
 * @uncore: the PMDs that are uncore counters
 * @pmcs: every PMC
 * @pmds: every PMD
 * @branch_pmcs: the PMCs that recording branches takes, or 0 if it cannot
 * @branch_pmds: the PMDs that hold the record
 * @selector_bits: what an event may set in a core selector
 * @selector_msr: the address of PMC0
 * @counter_msr: the address of PMD0
 * @msr_step: from one counter's address to the next
 * @width: the bits of a counter that software can write
 * @cnt_mask_lifts_exclusion: a counter mask lets exclusive unit masks combine
 */
struct pfmlib_pmu {
	struct pfmlib_cpu cpu;
	struct pfmlib_backend *backend;
	const struct pfmlib_model *model;
	const struct pfmlib_table *table, *uncore_table;
	const char *name;
	uint64_t general, fixed, uncore;
	uint64_t pmcs, pmds;
	uint64_t branch_pmcs, branch_pmds;
	uint64_t selector_bits;
	uint32_t selector_msr, counter_msr, msr_step;
	unsigned int width;
	bool cnt_mask_lifts_exclusion;
};

#pragma GCC visibility push(hidden)

extern struct pfmlib_pmu pfmlib_pmu;

extern struct pfmlib_backend pfmlib_ppro, pfmlib_pii, pfmlib_p6, pfmlib_pm;
extern struct pfmlib_backend pfmlib_coreduo, pfmlib_core, pfmlib_atom;
extern struct pfmlib_backend pfmlib_nehalem, pfmlib_westmere;
extern struct pfmlib_backend pfmlib_intel, pfmlib_amd;

/* cpu.c */
typedef void pfmlib_cpuid_t(uint32_t leaf, uint32_t regs[4]);
void pfmlib_cpuid(uint32_t leaf, uint32_t regs[4]);
void pfmlib_identify(pfmlib_cpuid_t *cpuid, struct pfmlib_cpu *cpu);

/* init.c */
pfm_err_t pfmlib_choose(const struct pfmlib_cpu *cpu);
pfm_err_t pfmlib_force(const char *table);
pfm_err_t pfmlib_initialize(void);
pfm_err_t pfmlib_ready(void);
int pfmlib_match_model(void);

/* table.c */
const struct pfmlib_table *pfmlib_find_table(const char *name);
const struct pfmlib_entry *pfmlib_entry(unsigned int event);
const struct pfmlib_mask *pfmlib_mask(unsigned int event, unsigned int mask);
bool pfmlib_is_uncore(unsigned int event);
bool pfmlib_is_precise(const pfmlib_event_t *e);
pfm_err_t pfmlib_check_masks(const pfmlib_event_t *e);
pfm_err_t pfmlib_need_mask(const pfmlib_event_t *e);
pfm_err_t pfmlib_check_event(const pfmlib_event_t *e);
pfm_err_t pfmlib_add_defaults(pfmlib_event_t *e);
pfm_err_t pfmlib_add_mask(pfmlib_event_t *e, unsigned int mask);
void pfmlib_add_mask_names(struct pfmlib_text *text, unsigned int event);

/* support.c: the operations that all backends share. */
int pfmlib_event_code(unsigned int event, unsigned int counter, int *code);
int pfmlib_mask_code(unsigned int event, unsigned int mask, unsigned int *code);
char *pfmlib_event_name(unsigned int event);
char *pfmlib_mask_name(unsigned int event, unsigned int mask);
void pfmlib_event_counters(unsigned int event, pfmlib_regmask_t *pmds);
unsigned int pfmlib_nr_masks(unsigned int event);
void pfmlib_impl_pmcs(pfmlib_regmask_t *pmcs);
void pfmlib_impl_pmds(pfmlib_regmask_t *pmds);
void pfmlib_impl_counters(pfmlib_regmask_t *pmds);
void pfmlib_counter_width(unsigned int *bits);
int pfmlib_event_desc(unsigned int event, char **text);
int pfmlib_mask_desc(unsigned int event, unsigned int mask, char **text);
int pfmlib_cycle_event(pfmlib_event_t *e);
int pfmlib_instruction_event(pfmlib_event_t *e);
int pfmlib_has_default(unsigned int event);
int pfmlib_copy_text(const char *text, char **copy);

#define PFMLIB_TABLE_OPERATIONS                                               \
	.get_event_code = pfmlib_event_code,                                  \
	.get_event_mask_code = pfmlib_mask_code,                              \
	.get_event_name = pfmlib_event_name,                                  \
	.get_event_mask_name = pfmlib_mask_name,                              \
	.get_event_counters = pfmlib_event_counters,                          \
	.get_num_event_masks = pfmlib_nr_masks,                               \
	.get_impl_pmcs = pfmlib_impl_pmcs, .get_impl_pmds = pfmlib_impl_pmds, \
	.get_impl_counters = pfmlib_impl_counters,                            \
	.get_hw_counter_width = pfmlib_counter_width,                         \
	.get_event_desc = pfmlib_event_desc,                                  \
	.get_event_mask_desc = pfmlib_mask_desc,                              \
	.get_cycle_event = pfmlib_cycle_event,                                \
	.get_inst_retired_event = pfmlib_instruction_event

/* find.c */
bool pfmlib_find_event(struct pfmlib_word name, unsigned int *event);
pfm_err_t pfmlib_find_name_or_code(const char *text, unsigned int *event);
bool pfmlib_find_mask(unsigned int event, struct pfmlib_word name,
		      unsigned int *mask);
pfm_err_t pfmlib_add_masks_by_code(pfmlib_event_t *e, uint64_t code);
pfm_err_t pfmlib_no_such_event(struct pfmlib_word name, bool or_alias);
pfm_err_t pfmlib_no_such_mask(unsigned int event, struct pfmlib_word name,
			      const char *what);
pfm_err_t pfmlib_find_full_event(struct pfmlib_word text, pfmlib_event_t *e);

/* parse.c */
bool pfmlib_read_raw(struct pfm_event_spec *spec, struct pfmlib_word word);

/* alias.c */
enum pfmlib_alias_id pfmlib_find_alias(struct pfmlib_word name);
pfm_err_t pfmlib_alias_event(enum pfmlib_alias_id id,
			     struct pfm_event_spec *spec);
void pfmlib_consider_aliases(struct pfmlib_nearest *nearest);

#pragma GCC visibility pop

static inline const pfm_pmu_support_t *pfmlib_support(void)
{
	return &pfmlib_pmu.backend->support;
}

static inline unsigned int pfmlib_weight(uint64_t set)
{
	return (unsigned int)__builtin_popcountll(set);
}

static inline unsigned int pfmlib_lowest(uint64_t set)
{
	return (unsigned int)__builtin_ctzll(set);
}

#define pfmlib_null(what) pfmlib_fail(PFMLIB_ERR_INVAL, what " is NULL")

#endif /* PFMLIB_PMU_H */
