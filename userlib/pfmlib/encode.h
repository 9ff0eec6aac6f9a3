/* SPDX-License-Identifier: MIT */
/*
 * From events to registers, in three steps: prepare each event by itself, plan
 * where they all go, and emit the values. pfm_dispatch_events() and
 * pfm_encode_events() differ only in how they state the request.
 */
#ifndef PFMLIB_ENCODE_H
#define PFMLIB_ENCODE_H

#include "pmu.h"

#define PLM_BOTH (PFM_PLM0 | PFM_PLM3)

/* The lowest load-latency threshold that the hardware takes. */
#define MIN_LATENCY 3

/**
 * struct pfmlib_hw_event - one event on its way to a counter
 * @spec: what was asked for
 * @selector: without the level, interrupt and enable bits
 * @counters: the PMDs that can count it
 * @preferred: the one of those to take if it is free, or 0 for the lowest
 * @needs_pmcs: PMCs that it needs besides its counter's
 * @shared_value: what it needs @shared_pmc to hold
 * @shared_pmc: a PMC that serves all counters, or 0
 * @plm: the levels to count at
 * @traits: PFM_TRAIT_*
 * @precise: it uses PEBS
 * @pmd: the counter that it got
 */
struct pfmlib_hw_event {
	const struct pfm_event_spec *spec;
	uint64_t selector;
	uint64_t counters;
	uint64_t preferred;
	uint64_t needs_pmcs;
	uint64_t shared_value;
	unsigned int shared_pmc;
	unsigned int plm;
	unsigned int traits;
	bool precise;
	unsigned int pmd;
};

/**
 * struct pfmlib_request - events to count at once
 * @pmcs: the PMCs to choose from
 * @pmds: the PMDs to choose from
 * @plm: the levels of events that name none
 * @branches: record branches too
 * @branch_plm: at these levels
 * @branch_filter: but not these kinds
 * @count: the number of @hw_events
 * @hw_events: the events
 */
struct pfmlib_request {
	uint64_t pmcs, pmds;
	unsigned int plm;
	bool branches;
	unsigned int branch_plm, branch_filter;
	unsigned int count;
	struct pfmlib_hw_event hw_events[PFM_MAX_EVENTS];
};

/**
 * struct pfmlib_dispatch - a call of pfm_dispatch_events()
 * @request: what holds for all events; its events are not there yet
 * @specs: the events, to which the backend adds the options in its model_in
 */
struct pfmlib_dispatch {
	struct pfmlib_request request;
	struct pfm_event_spec specs[PFM_MAX_EVENTS];
};

/* Every model's header gives its option flags these values. */
#define OPTION_FILTERS (PFM_EVENT_INVERT | PFM_EVENT_EDGE)

/* The events that compete, and the counters that are too few for them. */
struct pfmlib_shortage {
	uint32_t events;
	uint64_t counters;
};

#pragma GCC visibility push(hidden)

/* prepare.c */
pfm_err_t pfmlib_prepare(const struct pfm_event_spec *spec, unsigned int plm,
			 struct pfmlib_hw_event *hw);
pfm_err_t pfmlib_check_plm(unsigned int plm, const char *whose);
uint64_t pfmlib_table_selector(const pfmlib_event_t *e);
void pfmlib_add_name(struct pfmlib_text *text,
		     const struct pfm_event_spec *spec);
void pfmlib_explain_event(const struct pfm_event_spec *spec, const char *fmt,
			  ...) PFMLIB_PRINTF(2);

/* assign.c */
bool pfmlib_assign(struct pfmlib_hw_event *hw_events, unsigned int count,
		   uint64_t usable, struct pfmlib_shortage *shortage);

/* encode.c */
pfm_err_t pfmlib_plan(struct pfmlib_request *request);
pfm_err_t pfmlib_encode(struct pfmlib_request *request,
			const struct pfm_event_spec *specs, unsigned int count,
			pfmlib_output_param_t *out);
pfm_err_t pfmlib_too_many(unsigned int count);
void pfmlib_add_pmc(pfmlib_output_param_t *out, unsigned int pmc, uint32_t msr,
		    uint64_t value);
void pfmlib_set_reg(pfmlib_reg_t *reg, unsigned int number, uint32_t msr);
void pfmlib_add_enable(const struct pfmlib_request *request,
		       pfmlib_output_param_t *out);

/* dispatch.c */
pfm_err_t pfmlib_begin_dispatch(struct pfmlib_dispatch *call,
				const pfmlib_input_param_t *in);
pfm_err_t pfmlib_set_options(struct pfm_event_spec *spec,
			     unsigned long cnt_mask, unsigned int flags,
			     unsigned int known_flags);
pfm_err_t pfmlib_end_dispatch(struct pfmlib_dispatch *call,
			      pfmlib_output_param_t *out);
pfm_err_t pfmlib_check_query(const pfmlib_event_t *e, int type, int or_type);

/* intel.c */
int pfmlib_intel_detect(void);
int pfmlib_intel_init(void);
void pfmlib_intel_limit(unsigned int general, unsigned int fixed);
pfm_err_t pfmlib_intel_prepare(struct pfmlib_hw_event *hw);

#pragma GCC visibility pop

/* Like pfmlib_fail(), with the event's name before the reason. */
#define pfmlib_refuse(spec, err, ...) \
	(pfmlib_explain_event(spec, __VA_ARGS__), (err))

/* The event's code: AMD has four more bits of it, far from the others. */
static inline unsigned int pfmlib_code(uint64_t selector)
{
	return (unsigned int)(FIELD_GET(SEL_EVENT, selector) |
			      FIELD_GET(SEL_EVENT_HIGH, selector) << 8);
}

#endif /* PFMLIB_ENCODE_H */
