/* SPDX-License-Identifier: MIT */
/* The third step of encoding, which writes out the registers. */
#ifndef PFMLIB_EMIT_H
#define PFMLIB_EMIT_H

#include "request.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_emit() - write out the counters, their controls and the units' registers
 * @request: events that have been given their counters
 * @out: the output. Its pfp_pmds[i] becomes the counter of event i
 */
void pfmlib_emit(const struct pfmlib_request *request,
		 pfmlib_output_param_t *out);

/**
 * pfmlib_set_reg() - describe one register of the output
 * @reg: the element to fill in
 * @number: the number of the PMC or PMD
 * @msr: its address
 */
void pfmlib_set_reg(pfmlib_reg_t *reg, unsigned int number, uint32_t msr);

/**
 * pfmlib_add_pmc() - append a PMC to the output
 * @out: the output
 * @pmc: the number of the PMC
 * @msr: its address
 * @value: what the program is to write to it
 */
void pfmlib_add_pmc(pfmlib_output_param_t *out, unsigned int pmc, uint32_t msr,
		    uint64_t value);

/**
 * pfmlib_add_pmd() - append a PMD to the output
 * @out: the output
 * @pmd: the number of the PMD
 * @msr: its address
 */
void pfmlib_add_pmd(pfmlib_output_param_t *out, unsigned int pmd, uint32_t msr);

/**
 * pfmlib_add_enable() - append PMC0 with just its enable bit, if it is unused
 * @request: events that have been given their counters
 * @out: the output
 *
 * On P6 and the Core Duo, that one bit enables both counters. So PMC0 has to be
 * written even when only counter 1 has an event.
 */
void pfmlib_add_enable(const struct pfmlib_request *request,
		       pfmlib_output_param_t *out);

#pragma GCC visibility pop

#endif /* PFMLIB_EMIT_H */
