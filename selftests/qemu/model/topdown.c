// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The events behind top-down analysis, which asks what became of the pipeline's
 * slots. A cycle has as many slots as the processor is wide, and the source of
 * the cycle decides the fate of each. The second level is in brackets.
 *
 *   an instruction          one retires (light); the others wait for the back
 *                           end (core)
 *   a string's repetition   the same, but the one that retires is heavy
 *   a load                  all wait for the back end (memory)
 *   a conditional branch    one is on the wrong path (misprediction); the front
 *                           end leaves the others empty (bandwidth)
 *   an indirect branch      all are lost in a recovery (misprediction)
 *   a far transfer          all are lost in a recovery (machine clear)
 *   any other branch        the front end leaves all empty (latency)
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define ON_RETIRING (ON_STEPS | ON(PHANTOM))
#define ON_RECOVERY (ON_INDIRECT | ON(FAR))
#define ON_REDIRECT (ON_BRANCHES & ~ON_COND & ~ON_RECOVERY)

enum quantity {
	SLOTS,
	RETIRED,
	HEAVY_OPERATIONS,
	BAD_SPECULATION,
	MISPREDICTIONS,
	MACHINE_CLEARS,
	FRONT_END,
	FETCH_LATENCY,
	FETCH_BANDWIDTH,
	BACK_END,
	MEMORY_BOUND,
	CORE_BOUND,
	ISSUED, /* Intel's: nothing is issued during a recovery */
	RECOVERY_CYCLES,
	DISPATCHED, /* Zen's: with no event for recovery, it counts those slots */
	DROPPED,
	/* A core's threads never compete, so each runs as if it were alone. */
	LOST_TO_SIBLING,
	ALONE_CYCLES,
	ALONE_REFERENCE_CYCLES,
};

struct topdown {
	unsigned int width;
	struct topdown_event {
		uint16_t code; /* 0 ends the list */
		uint8_t umask;
		enum quantity quantity;
	} events[16];
	/*
	 * Golden Cove blames the front end for so many of a machine clear's
	 * slots. The formulas take them away again, by the event that counts them.
	 */
	unsigned int dropped;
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

const struct topdown golden_cove_topdown = { 6, {
	{ 0x3c, 0x02, ALONE_REFERENCE_CYCLES },
	{ 0x3c, 0x08, ALONE_REFERENCE_CYCLES },
	{ 0x9c, 0x01, FRONT_END },
	{ 0xa4, 0x01, SLOTS },
	{ 0xa4, 0x02, BACK_END },
	{ 0xa4, 0x04, BAD_SPECULATION },
	{ 0xa4, 0x08, MISPREDICTIONS },
	{ 0xa4, 0x10, MEMORY_BOUND },
	{ 0xad, 0x01, RECOVERY_CYCLES },
	{ 0xad, 0x10, DROPPED },
	{ 0xae, 0x01, ISSUED },
	{ 0xc2, 0x01, HEAVY_OPERATIONS },
	{ 0xc2, 0x02, RETIRED },
	{ 0xec, 0x02, ALONE_CYCLES },
}, .dropped = 1 };

const struct topdown lion_cove_topdown = { 8, {
	{ 0x9c, 0x01, FRONT_END },
	{ 0x9c, 0x04, FETCH_LATENCY },
	{ 0xa4, 0x01, SLOTS },
	{ 0xa4, 0x02, BACK_END },
	{ 0xa4, 0x04, BAD_SPECULATION },
	{ 0xa4, 0x08, MISPREDICTIONS },
	{ 0xa4, 0x10, MEMORY_BOUND },
	{ 0xad, 0x01, RECOVERY_CYCLES },
	{ 0xad, 0x10, DROPPED },
	{ 0xae, 0x01, ISSUED },
	{ 0xc2, 0x01, HEAVY_OPERATIONS },
	{ 0xc2, 0x02, RETIRED },
} };

const struct topdown gracemont_topdown = { 5, {
	{ 0x0e, 0x00, ISSUED },
	{ 0x71, 0x00, FRONT_END },
	{ 0x71, 0x72, FETCH_LATENCY },
	{ 0x71, 0x8d, FETCH_BANDWIDTH },
	{ 0x73, 0x00, BAD_SPECULATION },
	{ 0x73, 0x03, MACHINE_CLEARS },
	{ 0x73, 0x04, MISPREDICTIONS },
	{ 0x74, 0x00, BACK_END },
	{ 0x74, 0x01, CORE_BOUND },
	{ 0xc2, 0x00, RETIRED },
} };

const struct topdown skymont_topdown = { 8, {
	{ 0x0e, 0x00, ISSUED },
	{ 0x71, 0x00, FRONT_END },
	{ 0x71, 0x72, FETCH_LATENCY },
	{ 0x71, 0x8d, FETCH_BANDWIDTH },
	{ 0x72, 0x00, RETIRED },
	{ 0x73, 0x00, BAD_SPECULATION },
	{ 0x73, 0x03, MACHINE_CLEARS },
	{ 0x73, 0x04, MISPREDICTIONS },
	{ 0x74, 0x00, BACK_END },
	{ 0x74, 0x01, CORE_BOUND },
	{ 0x9c, 0x01, FRONT_END },
	{ 0xa4, 0x02, BACK_END },
	{ 0xc2, 0x00, RETIRED },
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
		    const struct topdown *topdown)
{
	unsigned int width = topdown->width;

	switch (quantity) {
	case SLOTS:
		meter_add(meter, ON_CYCLES, width);
		break;
	case RETIRED:
		meter_add(meter, ON_RETIRING, 1);
		break;
	case HEAVY_OPERATIONS:
		meter_add(meter, ON(REPEAT), 1);
		break;
	case BAD_SPECULATION:
		measure(meter, MISPREDICTIONS, topdown);
		measure(meter, MACHINE_CLEARS, topdown);
		break;
	case MISPREDICTIONS:
		meter_add(meter, ON_COND, 1);
		meter_add(meter, ON_INDIRECT, width);
		break;
	case MACHINE_CLEARS:
		meter_add(meter, ON(FAR), width);
		break;
	case FRONT_END:
		measure(meter, FETCH_LATENCY, topdown);
		measure(meter, FETCH_BANDWIDTH, topdown);
		break;
	case FETCH_LATENCY:
		meter_add(meter, ON_REDIRECT, width);
		measure(meter, DROPPED, topdown);
		break;
	case FETCH_BANDWIDTH:
		meter_add(meter, ON_COND, width - 1);
		break;
	case BACK_END:
		measure(meter, MEMORY_BOUND, topdown);
		measure(meter, CORE_BOUND, topdown);
		break;
	case MEMORY_BOUND:
		meter_add(meter, ON(LOAD), width);
		break;
	case CORE_BOUND:
		meter_add(meter, ON_RETIRING, width - 1);
		break;
	case ISSUED:
		meter_add(meter, ON_RETIRING | ON_COND, 1);
		break;
	case RECOVERY_CYCLES:
		meter_add(meter, ON_RECOVERY, 1);
		break;
	case DISPATCHED:
		measure(meter, RETIRED, topdown);
		measure(meter, BAD_SPECULATION, topdown);
		break;
	case DROPPED:
		meter_add(meter, ON(FAR), topdown->dropped);
		break;
	case LOST_TO_SIBLING:
		break;
	case ALONE_CYCLES:
		meter_add(meter, ON_CYCLES, 1);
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
			measure(meter, e->quantity, topdown);
			return true;
		}
	}
	return false;
}

/* @index is FIXED_SLOTS or above. A reshaped Core 2 has one slot in a cycle. */
void topdown_choose_fixed(struct meter *meter, const struct chip *chip,
			  int index)
{
	static const enum quantity quantities[MAX_FIXED] = {
		[FIXED_SLOTS] = SLOTS, BAD_SPECULATION, FRONT_END, RETIRED
	};

	if (chip->topdown)
		measure(meter, quantities[index], chip->topdown);
	else
		meter->sources = ON_CYCLES;
}

/* What byte @index of the metrics register is a fraction of the slots for. */
void topdown_choose_metric(struct meter *meter, const struct chip *chip,
			   int index)
{
	static const enum quantity quantities[MAX_METRICS] = {
		RETIRED,	  BAD_SPECULATION, FRONT_END,	  BACK_END,
		HEAVY_OPERATIONS, MISPREDICTIONS,  FETCH_LATENCY, MEMORY_BOUND
	};
	const struct topdown *topdown = chip->topdown;

	measure(meter, quantities[index], topdown);
	/* Here the dropped slots are the front end's alone, so that all add up. */
	if (quantities[index] == BAD_SPECULATION)
		meter_add(meter, ON(FAR), topdown->width - topdown->dropped);
}
