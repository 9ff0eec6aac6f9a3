/* SPDX-License-Identifier: MIT */
/* Choosing the PMU. */
#ifndef PFMLIB_INIT_H
#define PFMLIB_INIT_H

#include <perfmon/pfmlib.h>

#include "../pmu/cpu.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_initialize() - choose the PMU, unless one has been chosen
 *
 * The library calls this in place of pfm_initialize(), which in a program that
 * also has libpfm4 might be libpfm4's.
 *
 * Return: as pfm_initialize().
 */
pfm_err_t pfmlib_initialize(void);

/**
 * pfmlib_choose() - use the PMU of a processor
 * @cpu: the processor
 *
 * No other thread may be in the library.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP.
 */
pfm_err_t pfmlib_choose(const struct pfmlib_cpu *cpu);

/**
 * pfmlib_force() - use the PMU that has an event table
 * @table: libpfm4's name for the table
 *
 * No other thread may be in the library.
 *
 * Return: PFMLIB_SUCCESS, or PFMLIB_ERR_NOTSUPP.
 */
pfm_err_t pfmlib_force(const char *table);

/**
 * pfmlib_keep_text() - store a text that depends only on the PMU
 * @kept: static storage with room for it, which other threads may be reading
 * @text: the text. It is written only if @kept does not hold it yet
 *
 * Return: @kept.
 */
const char *pfmlib_keep_text(char *kept, const char *text);

#pragma GCC visibility pop

#endif /* PFMLIB_INIT_H */
