/* SPDX-License-Identifier: MIT */
/* Asking the module what the processor has, and which counters are taken. */
#ifndef PFMLIB_MODULE_H
#define PFMLIB_MODULE_H

#include "../base/text.h"
#include "cpu.h"
#include "pmu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_ask_module() - replace CPUID's counters with the module's
 * @cpu: this processor, as pfmlib_identify() has described it
 *
 * The module is the authority: it has looked at every CPU, and knows which
 * counters it can drive. If it is not loaded, @cpu is left as it is, because
 * libpfm-3 needed no kernel support to list and encode events.
 *
 * The units are not asked about until an event needs one. Each question would
 * otherwise cost every program a read of sysfs.
 */
void pfmlib_ask_module(struct pfmlib_cpu *cpu);

/**
 * pfmlib_ask_kind() - ask for the counters of one kind of core
 * @kind: the kind
 * @cpu: receives them
 *
 * Return: false if the module has no such kind. @cpu is then unchanged.
 */
bool pfmlib_ask_kind(unsigned int kind, struct pfmlib_cpu *cpu);

/**
 * pfmlib_module_has() - ask whether the module drives a unit
 * @pmu: a PMU whose design has the unit
 * @pmc: one of the unit's PMCs
 *
 * Return: false only if the module is loaded, and says that it does not.
 */
bool pfmlib_module_has(const struct pfmlib_pmu *pmu, unsigned int pmc);

/**
 * pfmlib_add_unit_cause() - say in a message why the module lacks a unit
 * @text: the message. It is unchanged if the module gives no reason
 * @pmc: one of the unit's PMCs
 */
void pfmlib_add_unit_cause(struct pfmlib_text *text, unsigned int pmc);

/**
 * pfmlib_ask_pebs() - describe PEBS as the module has found it, or else by design
 * @pmu: a PMU whose design has PEBS
 * @format: receives the format of its records
 * @pmds: receives the counters that can be precise
 */
void pfmlib_ask_pebs(const struct pfmlib_pmu *pmu, unsigned int *format,
		     uint64_t *pmds);

/**
 * pfmlib_ask_lbr() - do the same for the branch stack
 * @pmu: a PMU whose design has one
 * @lbr: receives the description
 */
void pfmlib_ask_lbr(const struct pfmlib_pmu *pmu, struct pfmlib_lbr *lbr);

/**
 * pfmlib_taken_counters() - ask which counters no context may use at present
 *
 * Those are the ones that firmware holds, or that an erratum makes unreliable.
 * The answer may change while a program runs, so it is not kept.
 *
 * Return: bit n for PMDn. It is 0 for a forced PMU, and without the module.
 */
uint64_t pfmlib_taken_counters(void);

/**
 * pfmlib_add_causes() - say in a message why counters are taken
 * @text: the message
 * @pmds: the counters. Those that are not taken are left out
 */
void pfmlib_add_causes(struct pfmlib_text *text, uint64_t pmds);

#pragma GCC visibility pop

#endif /* PFMLIB_MODULE_H */
