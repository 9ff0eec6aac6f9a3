/* SPDX-License-Identifier: MIT */
/*
 * The PMU in use.
 *
 * Initialisation picks one model of one backend, fills in pfmlib_pmu, and then
 * sets pfmlib_initialised. From then on pfmlib_pmu is only read, so any thread
 * may use it without a lock.
 *
 * On a hybrid processor, each kind of core is a PMU of its own, as it is in perf.
 * pfmlib_pmu then describes only what they have in common, which is all that
 * libpfm-3's calls can use: their results have no room for a kind.
 */
#ifndef PFMLIB_PMU_H
#define PFMLIB_PMU_H

#include <stdatomic.h>

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"
#include "backend.h"
#include "generated.h"

/**
 * struct pfmlib_pmu - the PMU in use
 * @cpu: the processor, or a typical one of its kind when a PMU is forced
 * @backend: its type
 * @model: its model
 * @table: its core events. It is a more general table if this build lacks the
 *	model's own
 * @uncore_table: its uncore events, whose indexes follow, or NULL
 * @first_event: the index of its first event. That is 0 for pfmlib_pmu, and the
 *	kinds' events follow
 * @end_event: the index after its last event
 * @name: its name, as messages give it
 * @kind: which kind of core it is, as a PFM_KIND_*
 * @nr_kinds: the length of pfmlib_kinds, or 0 if there is only pfmlib_pmu
 * @units: its units. It is never NULL
 * @general: the PMDs that are general counters
 * @fixed: the PMDs that are fixed counters
 * @uncore: the PMDs that are uncore counters
 * @topdown: the PMDs that are top-down counters
 * @ibs: the PMDs of the IBS units, both their counters and their data
 * @pmcs: every PMC
 * @pmds: every PMD, but for the branch stack's
 * @selector_bits: the bits that an event may set in a core selector
 * @selector_msr: the address of PMC0
 * @counter_msr: the address of PMD0
 * @msr_step: the distance from one counter's address to the next one's
 * @width: the bits of a counter that software can write
 * @cnt_mask_lifts_exclusion: unit masks that exclude each other may still be
 *	combined in an event that has a counter mask
 *
 * A set of registers has bit n for PMCn or PMDn. See numbering.h.
 */
struct pfmlib_pmu {
	struct pfmlib_cpu cpu;
	struct pfmlib_backend *backend;
	const struct pfmlib_model *model;
	const struct pfmlib_table *table, *uncore_table;
	unsigned int first_event, end_event;
	const char *name;
	unsigned int kind, nr_kinds;
	const struct pfmlib_units *units;
	uint64_t general, fixed, uncore, topdown, ibs;
	uint64_t pmcs, pmds;
	uint64_t selector_bits;
	uint32_t selector_msr, counter_msr, msr_step;
	unsigned int width;
	bool cnt_mask_lifts_exclusion;
};

#pragma GCC visibility push(hidden)

extern struct pfmlib_pmu pfmlib_pmu;
extern struct pfmlib_pmu pfmlib_kinds[PFM_MAX_KINDS];
extern atomic_bool pfmlib_initialised;

/**
 * pfmlib_ready() - check that a PMU has been chosen
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOINIT with its reason recorded.
 */
pfm_err_t pfmlib_ready(void);

/**
 * pfmlib_kind_name() - get perf's name for a kind of core
 * @kind: the kind
 *
 * Return: a name such as "cpu_atom", or "cpu" if the processor has one kind.
 */
const char *pfmlib_kind_name(unsigned int kind);

/**
 * pfmlib_find_kind() - find the kind of core that perf has a name for
 * @name: the name, in any letter case
 *
 * Return: the kind, which this processor may lack; or -1 for any other word.
 */
int pfmlib_find_kind(struct pfmlib_word name);

#pragma GCC visibility pop

/* Returns how many kinds of core there are. That is 1 unless it is a hybrid. */
static inline unsigned int pfmlib_nr_kinds(void)
{
	return pfmlib_pmu.nr_kinds ?: 1;
}

/* Returns the set of all kinds. Such a set has bit k for kind k. */
static inline unsigned int pfmlib_all_kinds(void)
{
	return (1U << pfmlib_nr_kinds()) - 1;
}

/* Returns the first member of @kinds from @kind on, or PFM_MAX_KINDS. */
static inline unsigned int pfmlib_next_kind(unsigned int kinds,
					    unsigned int kind)
{
	while (kind < PFM_MAX_KINDS && !(kinds >> kind & 1))
		kind++;
	return kind;
}

/* Sets @kind to each member of the set @kinds in turn. */
#define for_each_kind(kind, kinds)                            \
	for (unsigned int(kind) = pfmlib_next_kind(kinds, 0); \
	     (kind) < PFM_MAX_KINDS;                          \
	     (kind) = pfmlib_next_kind(kinds, (kind) + 1))

/* Returns the PMU of a kind of core, on any processor. */
static inline const struct pfmlib_pmu *pfmlib_kind(unsigned int kind)
{
	return pfmlib_pmu.nr_kinds ? &pfmlib_kinds[kind] : &pfmlib_pmu;
}

/*
 * In the flags of a struct pfm_event_spec, this field has 1 more than the kind of
 * core that the event is for, or 0 if it is for pfmlib_pmu.
 */
#define EVENT_KIND GENMASK(17, 16)

/* Returns the flags that make an event one for @pmu. */
static inline unsigned int pfmlib_flags_for(const struct pfmlib_pmu *pmu)
{
	return pmu == &pfmlib_pmu ? 0 : FIELD_PREP(EVENT_KIND, pmu->kind + 1);
}

/* Returns the PMU that an event is for. */
static inline const struct pfmlib_pmu *
pfmlib_pmu_of(const struct pfm_event_spec *spec)
{
	unsigned int n = FIELD_GET(EVENT_KIND, spec->flags);

	return n && n <= pfmlib_pmu.nr_kinds ? &pfmlib_kinds[n - 1] :
					       &pfmlib_pmu;
}

/* Returns the greatest unit mask that the selectors of @pmu hold. */
static inline uint64_t pfmlib_max_umask(const struct pfmlib_pmu *pmu)
{
	return SEL_UMASK_HIGH & ~pmu->selector_bits ? UINT8_MAX : UINT16_MAX;
}

/* Returns the libpfm-3 operations of the PMU in use. */
static inline const pfm_pmu_support_t *pfmlib_support(void)
{
	return &pfmlib_pmu.backend->support;
}

#endif /* PFMLIB_PMU_H */
