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
#include "cpu.h"

struct pfmlib_hw_event;
struct pfmlib_request;

/**
 * struct pfmlib_constraint - which counters can count some events
 * @first: the lowest event code that it covers
 * @last: the highest event code that it covers
 * @umask: the unit mask that it covers
 * @umask_bits: which bits of @umask must match
 * @counters: bit n is set if general counter n can count these events
 * @needs: if no counter can, the hardware that the module would have to drive
 *
 * The first constraint that covers an event decides. A list of them ends with
 * an empty one.
 */
struct pfmlib_constraint {
	uint16_t first, last;
	uint8_t umask, umask_bits;
	uint16_t counters;
	const char *needs;
};

/* These give a constraint's counters. */
#define ON(low, high) ((uint16_t)GENMASK(high, low))
#define ONLY(n)	      ON(n, n)

/* These give the events that a constraint covers. */
#define EVENTS(from, to)       .first = (from), .last = (to)
#define EVENT(code)	       EVENTS(code, code)
#define EVENT_MASK(code, mask) EVENT(code), .umask = (mask), .umask_bits = 0xff
#define EVENT_BITS(code, bits) \
	EVENT(code), .umask = (bits), .umask_bits = (bits)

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
	NR_ALIASES
};

#define ALIAS_CACHE(cache, event) \
	(ALIAS_FIRST_CACHE + (cache)*NR_CACHE_EVENTS + (event))

/**
 * struct pfmlib_generic - what perf counts for its generic names on one core
 * @selectors: the selector of each alias, or 0 if perf has none, or if it is
 *	among the backend's aliases
 * @offcore: the offcore response of each alias, or NULL if that register is not
 *	driven
 */
struct pfmlib_generic {
	uint64_t selectors[NR_ALIASES];
	const uint64_t *offcore;
};

/**
 * struct pfmlib_model - processors that share an event table
 * @table: libpfm4's name for the table, which LIBPFM_FORCE_PMU also takes. This
 *	build may lack the table
 * @uncore: libpfm4's name for the uncore's table, or NULL if there is none
 * @constraints: the events that cannot use every general counter, or NULL
 * @generic: the events behind perf's generic names
 * @is_guess: it stands for the cores that the library does not know, so an event
 *	list knows better than @constraints
 * @family: the CPUID family, or 0 for any
 * @models: the CPUID models, up to the first 0
 * @first_model: if @models is empty, the lowest CPUID model
 * @last_model: if @models is empty, the highest CPUID model, or 0 for any
 * @min_stepping: the lowest CPUID stepping
 * @version: the architectural version to assume when this model is forced
 * @general: the number of general counters to assume then
 * @fixed: the number of fixed counters to assume then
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
	bool is_guess;
	uint8_t family;
	uint8_t models[8];
	uint8_t first_model, last_model;
	uint8_t min_stepping;
	uint8_t version, general, fixed;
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
