/* SPDX-License-Identifier: MIT */
/* Asking the module what one context, or one of its members, has counted so far. */
#ifndef STAT_READOUT_H
#define STAT_READOUT_H

#include "stat/reading.h"
#include "stat/selection.h"
#include "target/target.h"

/**
 * readout() - read the raw counts and their times, since the start of the run; or exit
 * @context: the context
 * @member: the id of one of its members, or 0 for all of it
 * @selection: what is counted
 * @readings: one for each entry. Those that the context counts become present, but for
 *	the totals of a hybrid's parts
 *
 * Return: the nanoseconds of CPU time.
 */
uint64_t readout(const struct context *context, uint32_t member,
		 const struct selection *selection, struct reading *readings);

#endif /* STAT_READOUT_H */
