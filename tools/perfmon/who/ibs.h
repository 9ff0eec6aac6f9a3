/* SPDX-License-Identifier: MIT */
/* Naming what a unit of AMD's instruction-based sampling (IBS) samples. */
#ifndef WHO_IBS_H
#define WHO_IBS_H

#include <stdint.h>

/**
 * name_ibs_event() - find the event that gives a unit's control its value
 * @unit: PFM_EVENT_IBS_OP or PFM_EVENT_IBS_FETCH
 * @control: the value of that unit's PMC
 *
 * Return: a name that "perfmon record -e" takes, which is never freed.
 */
const char *name_ibs_event(unsigned int unit, uint64_t control);

#endif /* WHO_IBS_H */
