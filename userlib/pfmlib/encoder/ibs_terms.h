/* SPDX-License-Identifier: MIT */
/* The names of the two IBS units, and of the bits in their controls. */
#ifndef PFMLIB_IBS_TERMS_H
#define PFMLIB_IBS_TERMS_H

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"

/* An event with one of these flags exists only on that unit. */
#define IBS_FLAGS (PFM_EVENT_IBS_FETCH | PFM_EVENT_IBS_OP)

/**
 * struct pfmlib_ibs_term - a bit of a unit's control that an event may set
 * @name: the term for it, as in "ibs_op/cnt_ctl=1/"
 * @unit: the unit, as one of IBS_FLAGS
 * @bit: the bit
 * @cap: the IBS_CAP_* that the processor needs for it, or 0
 * @since: the processor that brought that capability
 */
struct pfmlib_ibs_term {
	char name[12];
	unsigned int unit;
	uint64_t bit;
	uint32_t cap;
	char since[28];
};

#pragma GCC visibility push(hidden)

/* This list ends with an empty term. */
extern const struct pfmlib_ibs_term pfmlib_ibs_terms[];

/**
 * pfmlib_set_ibs() - make an event one of an IBS unit
 * @spec: the event
 * @unit: the unit, as one of IBS_FLAGS
 * @bits: the bits of its control
 */
void pfmlib_set_ibs(struct pfm_event_spec *spec, unsigned int unit,
		    uint64_t bits);

/**
 * pfmlib_read_ibs() - do the same for a unit's name, with no bits
 * @spec: receives the event
 * @name: the name
 *
 * Return: false if @name is neither "ibs_op" nor "ibs_fetch".
 */
bool pfmlib_read_ibs(struct pfm_event_spec *spec, struct pfmlib_word name);

/**
 * pfmlib_add_ibs_event() - spell an event of an IBS unit
 * @text: receives it, as pfm_parse_event() takes it
 * @spec: the event
 */
void pfmlib_add_ibs_event(struct pfmlib_text *text,
			  const struct pfm_event_spec *spec);

#pragma GCC visibility pop

#endif /* PFMLIB_IBS_TERMS_H */
