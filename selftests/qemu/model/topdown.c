// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The events behind the first level of top-down analysis, which asks what became
 * of the pipeline's slots. A cycle has as many slots as the processor is wide,
 * and the source of the cycle decides the fate of each:
 *
 *   a step                       one retires; the others wait for the back end
 *   a load                       all wait for the back end
 *   a conditional branch         one is on the wrong path; the front end
 *                                leaves the others empty
 *   an indirect or far branch    all are lost while the pipeline recovers
 *   any other branch             the front end leaves all empty
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define ON_RETIRING (ON_STEPS | ON(PHANTOM))
#define ON_RECOVERY (ON(CALL_INDIRECT) | ON(JUMP_INDIRECT) | ON(FAR))
#define ON_REDIRECT (ON_BRANCHES & ~ON_COND & ~ON_RECOVERY)

enum quantity {
	RETIRED,
	ISSUED, /* Intel's: nothing is issued during a recovery */
	RECOVERY_CYCLES,
	DISPATCHED, /* Zen's: with no event for recovery, it counts those slots */
	FRONT_END,
	BACK_END,
	/* A core's threads never compete, so each runs as if it were alone. */
	LOST_TO_SIBLING,
	ALONE_REFERENCE_CYCLES,
};

struct topdown {
	unsigned int width;
	struct topdown_event {
		uint16_t code; /* 0 ends the list */
		uint8_t umask;
		enum quantity quantity;
	} events[8];
};

/* clang-format off */
const struct topdown haswell_topdown = { 4, {
	{ 0x0d, 0x03, RECOVERY_CYCLES },
	{ 0x0e, 0x01, ISSUED },
	{ 0x3c, 0x02, ALONE_REFERENCE_CYCLES },
	{ 0x9c, 0x01, FRONT_END },
	{ 0xc2, 0x01, RETIRED },
	{ 0xc2, 0x02, RETIRED },
} };

const struct topdown skylake_topdown = { 4, {
	{ 0x0d, 0x01, RECOVERY_CYCLES },
	{ 0x0e, 0x01, ISSUED },
	{ 0x3c, 0x02, ALONE_REFERENCE_CYCLES },
	{ 0x9c, 0x01, FRONT_END },
	{ 0xc2, 0x02, RETIRED },
} };

const struct topdown zen_topdown = { 6, {
	{ 0x0aa, 0x07, DISPATCHED },
	{ 0x0c1, 0x00, RETIRED },
	{ 0x1a0, 0x01, FRONT_END },
	{ 0x1a0, 0x1e, BACK_END },
	{ 0x1a0, 0x60, LOST_TO_SIBLING },
} };
/* clang-format on */

static void measure(struct meter *meter, enum quantity quantity,
		    unsigned int width)
{
	switch (quantity) {
	case RETIRED:
		meter_add(meter, ON_RETIRING, 1);
		break;
	case ISSUED:
		meter_add(meter, ON_RETIRING | ON_COND, 1);
		break;
	case RECOVERY_CYCLES:
		meter_add(meter, ON_RECOVERY, 1);
		break;
	case DISPATCHED:
		meter_add(meter, ON_RETIRING | ON_COND, 1);
		meter_add(meter, ON_RECOVERY, width);
		break;
	case FRONT_END:
		meter_add(meter, ON_COND, width - 1);
		meter_add(meter, ON_REDIRECT, width);
		break;
	case BACK_END:
		meter_add(meter, ON_RETIRING, width - 1);
		meter_add(meter, ON(LOAD), width);
		break;
	case LOST_TO_SIBLING:
		break;
	case ALONE_REFERENCE_CYCLES:
		meter_add(meter, ON_STEPS, 1);
		break;
	}
}

/* Set up @meter and return true, if @select is one of the chip's events. */
bool topdown_choose_event(struct meter *meter, const struct chip *chip,
			  uint64_t select)
{
	const struct topdown *topdown = chip->topdown;

	if (!topdown)
		return false;
	for (const struct topdown_event *e = topdown->events; e->code; e++) {
		if (e->code == select_code(select) &&
		    e->umask == select_umask(select)) {
			measure(meter, e->quantity, topdown->width);
			return true;
		}
	}
	return false;
}
