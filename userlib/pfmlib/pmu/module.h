/* SPDX-License-Identifier: MIT */
/* Asking the module which counters the processor has. */
#ifndef PFMLIB_MODULE_H
#define PFMLIB_MODULE_H

#include "cpu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_ask_module() - replace CPUID's counters with the module's
 * @cpu: this processor, as pfmlib_identify() has described it
 *
 * The module is the authority: it has looked at every CPU, and knows which
 * counters it can drive. If it is not loaded, @cpu is left as it is, because
 * libpfm-3 needed no kernel support to list and encode events.
 *
 * The other units, such as PEBS and the uncore, are not asked about here. Each
 * question would cost every program a read of sysfs, and a context tells which
 * of their registers are available when it is created.
 */
void pfmlib_ask_module(struct pfmlib_cpu *cpu);

#pragma GCC visibility pop

#endif /* PFMLIB_MODULE_H */
