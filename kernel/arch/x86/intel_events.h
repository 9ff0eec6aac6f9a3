/* SPDX-License-Identifier: GPL-2.0-only */
/* Intel's events, apart from the general or fixed counter that counts them. */
#ifndef _PFM_X86_INTEL_EVENTS_H
#define _PFM_X86_INTEL_EVENTS_H

#include "cores.h"

bool pfm_intel_is_architectural(u64 select);
bool pfm_intel_has_data_address(u64 select);
bool pfm_intel_is_precise(enum pfm_core core, u64 event);

u64 pfm_intel_event_of(const struct pfm_program *program, unsigned int counter);
unsigned long pfm_intel_unconstrained(u64 event);
void pfm_intel_add_event(struct pfm_program *program, unsigned int counter,
			 u64 event);

#endif /* _PFM_X86_INTEL_EVENTS_H */
