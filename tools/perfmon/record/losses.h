/* SPDX-License-Identifier: MIT */
/* Telling the user what a recording lacks, and why. */
#ifndef RECORD_LOSSES_H
#define RECORD_LOSSES_H

#include "record/rings.h"
#include "target/shortfall.h"

/**
 * losses_warn() - print a warning for each cause of missing samples
 * @rings: the rings, after they have been drained for the last time
 * @losses: what the module has reported
 */
void losses_warn(const struct rings *rings, const struct shortfall *losses);

#endif /* RECORD_LOSSES_H */
