/* SPDX-License-Identifier: MIT */
/* Finding the name of an event from what the hardware has been told to count. */
#ifndef WHO_NAMES_H
#define WHO_NAMES_H

#include <stdint.h>

#include "util/base.h"

/* These are the fields of an event select, in Intel's and in AMD's manuals. */
#define SELECT_UMASK_SHIFT    8
#define SELECT_CNT_MASK_SHIFT 24

#define SELECT_EVENT	  (0xffULL | 0xfULL << 32)
#define SELECT_UMASK	  (0xffULL << SELECT_UMASK_SHIFT)
#define SELECT_USER	  BIT(16)
#define SELECT_KERNEL	  BIT(17)
#define SELECT_OCC_RESET  BIT(17) /* in the uncore */
#define SELECT_EDGE	  BIT(18)
#define SELECT_INTERRUPT  BIT(20)
#define SELECT_ANY_THREAD BIT(21)
#define SELECT_ENABLE	  BIT(22)
#define SELECT_INVERT	  BIT(23)
#define SELECT_CNT_MASK	  (0xffULL << SELECT_CNT_MASK_SHIFT)
#define SELECT_GUEST	  BIT(40)
#define SELECT_HOST	  BIT(41)

/**
 * struct hw_event - what one counter counts, in the hardware's terms
 * @selector: its select, without the level, interrupt and enable bits. For a
 *	fixed counter, it is the selector that libpfm3 has for the same event
 * @offcore: the value of its offcore response register, or 0 if it has none
 * @plm: its privilege levels, as PFM_PLM0 and PFM_PLM3. The uncore has both
 * @ldlat: its load-latency threshold, or 0
 * @precise: it is sampled with PEBS
 * @uncore: it is counted by Intel's uncore
 */
struct hw_event {
	uint64_t selector;
	uint64_t offcore;
	unsigned int plm;
	unsigned int ldlat;
	bool precise;
	bool uncore;
};

/**
 * name_event() - spell an event as -e takes it
 * @event: the event
 *
 * The name is an alias if one fits, or else one from "perfmon list", or else a
 * raw code. It has neither :u nor :k if the event counts in both modes.
 *
 * There is no raw code for the uncore. If no name fits such an event, the result
 * shows its bits in a form that -e refuses.
 *
 * Return: the name, which lasts for ever.
 */
const char *name_event(const struct hw_event *event);

#endif /* WHO_NAMES_H */
