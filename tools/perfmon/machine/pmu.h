/* SPDX-License-Identifier: MIT */
/* Which PMU this machine has. */
#ifndef MACHINE_PMU_H
#define MACHINE_PMU_H

#include <stdbool.h>

/**
 * pmu_name() - initialise libpfm3, and get its name for the PMU
 *
 * It exits with libpfm3's reason if the processor is not supported.
 *
 * Return: the name, in static storage.
 */
const char *pmu_name(void);

/**
 * pmu_is_amd() - find out whether that PMU is one of AMD's, or of Hygon's
 */
bool pmu_is_amd(void);

/**
 * pmu_is_forced() - tell whether LIBPFM_FORCE_PMU has us pose as another machine
 */
bool pmu_is_forced(void);

/**
 * pmu_emulation_note() - get the warning that goes with an emulated PMU's counts
 *
 * Return: a paragraph, or NULL if the processor is real.
 */
const char *pmu_emulation_note(void);

#endif /* MACHINE_PMU_H */
