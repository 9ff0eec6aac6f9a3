/* SPDX-License-Identifier: MIT */
/*
 * A whole machine cannot be traced. Instead, the kernel reports every fork,
 * name and mapping on it to a software event of perf's, which takes no counter.
 */
#ifndef RECORD_SIDEBAND_H
#define RECORD_SIDEBAND_H

#include <stdbool.h>

#include "target/target.h"

/* Have @target wake for the reports. Return: false, with errno, if refused. */
bool sideband_open(struct target *target, bool with_data);

/* Copy the reports to the file. Return: how many have been lost so far. */
uint64_t sideband_copy(void);

#endif /* RECORD_SIDEBAND_H */
