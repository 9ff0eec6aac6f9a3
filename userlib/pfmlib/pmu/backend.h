/* SPDX-License-Identifier: MIT */
/*
 * How a type of PMU is described to the rest of the library.
 *
 * A backend is one PFMLIB_*_PMU type. Each of its models names an event table,
 * and the constraints that tie events to counters. The backends themselves are
 * in ../backends/, and the layers below reach them only through these
 * structures.
 */
#ifndef PFMLIB_BACKEND_H
#define PFMLIB_BACKEND_H

#include <perfmon/pfmlib_priv.h>

#include "../base/bits.h"
#include "constraint.h"
#include "cpu.h"
#include "units.h"

struct pfmlib_hw_event;
struct pfmlib_request;

/* perf has six names for each of these, such as "LLC-load-misses". */
enum pfmlib_cache {
	CACHE_L1D,
	CACHE_L1I,
	CACHE_LLC,
	CACHE_DTLB,
	CACHE_ITLB,
	CACHE_BRANCH,
	CACHE_NODE,
	NR_CACHES
};

enum pfmlib_cache_event {
	LOADS,
	LOAD_MISSES,
	STORES,
	STORE_MISSES,
	PREFETCHES,
	PREFETCH_MISSES,
	NR_CACHE_EVENTS
};

/* An alias is a name, such as "cycles", that works on many processors. */
enum pfmlib_alias_id {
	ALIAS_END,
	ALIAS_CYCLES,
	ALIAS_INSTRUCTIONS,
	ALIAS_REF_CYCLES,
	ALIAS_BRANCHES,
	ALIAS_BRANCH_MISSES,
	ALIAS_CACHE_REFERENCES,
	ALIAS_CACHE_MISSES,
	ALIAS_BUS_CYCLES,
	ALIAS_STALLED_FRONTEND,
	ALIAS_STALLED_BACKEND,
	ALIAS_FIRST_CACHE,
	ALIAS_MEM_LOADS = ALIAS_FIRST_CACHE + NR_CACHES * NR_CACHE_EVENTS,
	ALIAS_MEM_STORES,
	ALIAS_MEM_LDST,
	ALIAS_MEM_LOADS_AUX,
	ALIAS_SLOTS,
	/* These are in the order of the top-down counters. */
	ALIAS_RETIRING,
	ALIAS_BAD_SPECULATION,
	ALIAS_FRONTEND_BOUND,
	ALIAS_BACKEND_BOUND,
	ALIAS_HEAVY_OPERATIONS,
	ALIAS_MISPREDICTS,
	ALIAS_FETCH_LATENCY,
	ALIAS_MEMORY_BOUND,
	NR_ALIASES
};

#define ALIAS_CACHE(cache, event) \
	(ALIAS_FIRST_CACHE + (cache)*NR_CACHE_EVENTS + (event))

/**
 * struct pfmlib_generic - what perf counts for its generic names on one core
 * @selectors: the selector of each alias, or 0 if perf has none, or if it is
 *	among the backend's aliases
 */
struct pfmlib_generic {
	uint64_t selectors[NR_ALIASES];
};

/**
 * struct pfmlib_responses - the offcore responses behind some of those names
 * @llc: the response of each LLC-* name, or 0 if the core lacks that name
 * @node: the same for node-*
 */
struct pfmlib_responses {
	uint64_t llc[NR_CACHE_EVENTS];
	uint64_t node[NR_CACHE_EVENTS];
};

/**
 * struct pfmlib_model - processors that share an event table
 * @table: libpfm4's name for the table, which LIBPFM_FORCE_PMU also takes. This
 *	build may lack the table
 * @uncore: libpfm4's name for the uncore's table, or NULL if there is none
 * @constraints: the events that cannot use every general counter, or NULL
 * @generic: the events behind perf's generic names
 * @responses: the offcore responses behind them, or NULL if it has no such register
 * @units: what it has besides counters, or NULL for nothing
 * @name: for a hybrid processor, which has no table to name it, its name
 * @kinds: for a hybrid processor, the model of each kind of core
 * @is_big_core: perf calls it "cpu_core" even when it is the only kind
 * @is_guess: it stands for the cores that the library does not know, so an event
 *	list knows better than @constraints
 * @latency_needs_l3_misses: its IBS filters by latency only among the L3 misses
 * @family: the CPUID family, or 0 for any
 * @models: the CPUID models, up to the first 0
 * @first_model: if @models is empty, the lowest CPUID model
 * @last_model: if @models is empty, the highest CPUID model, or 0 for any
 * @min_stepping: the lowest CPUID stepping
 * @version: the architectural version to assume when this model is forced
 * @general: the number of general counters to assume then
 * @fixed: the fixed counters to assume then, with bit n for counter n
 * @ibs_caps: the capabilities of IBS to assume then
 * @amd_lbr: whether to assume AMD's branch stack then
 *
 * The first model that matches the processor is used. If this build lacks its
 * table, only the event names come from a later model that matches. A list of
 * models ends with an empty one.
 */
struct pfmlib_model {
	const char *table;
	const char *uncore;
	const struct pfmlib_constraint *constraints;
	const struct pfmlib_generic *generic;
	const struct pfmlib_responses *responses;
	const struct pfmlib_units *units;
	const char *name;
	const struct pfmlib_model *kinds[PFM_MAX_KINDS];
	bool is_big_core;
	bool is_guess;
	bool latency_needs_l3_misses;
	uint8_t family;
	uint8_t models[8];
	uint8_t first_model, last_model;
	uint8_t min_stepping;
	uint8_t version, general, fixed;
	uint16_t ibs_caps;
	bool amd_lbr;
};

/**
 * struct pfmlib_alias - an event that an alias may stand for
 * @id: the alias, as an enum pfmlib_alias_id
 * @event: the event and its unit masks
 *
 * A list may give one alias several events. The alias then stands for the first
 * of them that the processor can count.
 */
struct pfmlib_alias {
	uint8_t id;
	char event[63];
};

/**
 * struct pfmlib_backend - one type of PMU
 * @support: the operations that libpfm-3 defines for a type
 * @vendor: who makes it
 * @models: the processors that have it
 * @aliases: the aliases for which a model has no generic selector, up to an
 *	entry with ALIAS_END
 * @prepare: checks and adjusts one event in ways that no table can state. It
 *	may be NULL
 * @finish: adds the registers other than the core's counters and their controls
 *	to the output. It may be NULL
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

#endif /* PFMLIB_BACKEND_H */
