// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The events that count for real, as each kind of core encodes them.
 */
#include "qemu/osdep.h"
#include "pmu.h"

/* clang-format off */
const struct real_event architectural_events[] = {
	{ 0x3c, 0x00, ON_CYCLES },
	{ 0x3c, 0x01, ON_STEPS },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc4, 0x00, ON_ALL_BRANCHES },
	{}
};

const struct real_event p6_events[] = {
	{ 0x43, 0x00, ON(LOAD) | ON(STORE) },
	{ 0x79, 0x00, ON_CYCLES },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc4, 0x00, ON_ALL_BRANCHES },
	{ 0xc8, 0x00, ON(INTERRUPT) },
	{ 0xc9, 0x00, ON_TAKEN },
	{}
};

const struct real_event executed_branch_events[] = {
	{ 0x88, 0x00, ON_BRANCHES },
	{ 0x8b, 0x00, ON_COND },
	{ 0x8f, 0x00, ON(RETURN) },
	{ 0x92, 0x00, ON_CALLS },
	{}
};

const struct real_event amd_events[] = {
	{ 0x76, 0x00, ON_CYCLES },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc2, 0x00, ON_ALL_BRANCHES },
	{ 0xc4, 0x00, ON_TAKEN },
	{ 0xc6, 0x00, ON(FAR) },
	{ 0xc8, 0x00, ON(RETURN) },
	{}
};

const struct real_event core2_events[] = {
	{ 0x40, 0x0f, ON(LOAD) },
	{ 0x41, 0x0f, ON(STORE) },
	{ 0xc0, 0x01, ON(LOAD) },
	{ 0xc0, 0x02, ON(STORE) },
	{ 0xc4, 0x03, ON(COND_NOT_TAKEN) },
	{ 0xc4, 0x0c, ON_TAKEN },
	{ 0xc8, 0x00, ON(INTERRUPT) },
	{}
};

const struct real_event nehalem_events[] = {
	{ 0x0b, 0x01, ON(LOAD) },
	{ 0x0b, 0x02, ON(STORE) },
	{ 0x0b, 0x10, ON(SLOW_LOAD) },
	{ 0x88, 0x01, ON_COND },
	{ 0x88, 0x02, ON(JUMP) },
	{ 0x88, 0x04, ON(JUMP_INDIRECT) },
	{ 0x88, 0x08, ON(RETURN) },
	{ 0x88, 0x10, ON(CALL) },
	{ 0x88, 0x20, ON(CALL_INDIRECT) },
	{ 0x88, 0x40, ON_TAKEN & ~ON(FAR) },
	{ 0xc0, 0x01, ON_INSTRUCTIONS },
	{ 0xc4, 0x01, ON_COND },
	{ 0xc4, 0x02, ON_CALLS },
	{ 0xc4, 0x04, ON_ALL_BRANCHES },
	{}
};

/* Skylake has these too. */
const struct real_event haswell_events[] = {
	{ 0xc0, 0x01, ON_INSTRUCTIONS },
	{ 0xc4, 0x01, ON_COND },
	{ 0xc4, 0x02, ON_CALLS },
	{ 0xc4, 0x04, ON_ALL_BRANCHES },
	{ 0xc4, 0x08, ON(RETURN) },
	{ 0xc4, 0x10, ON(COND_NOT_TAKEN) },
	{ 0xc4, 0x20, ON_TAKEN & ~ON(FAR) },
	{ 0xc4, 0x40, ON(FAR) },
	{ 0xcd, 0x01, ON(SLOW_LOAD) },
	{ 0xd0, 0x81, ON(LOAD) },
	{ 0xd0, 0x82, ON(STORE) },
	{}
};

/* Haswell keeps this one, as an option can make a Sandy Bridge of it. */
const struct real_event sandy_bridge_events[] = {
	{ 0xcd, 0x02, ON(STORE) },
	{}
};

const struct real_event skylake_events[] = {
	{ 0xcb, 0x01, ON(INTERRUPT) },
	{}
};

/* The big cores from Golden Cove on */
const struct real_event cove_events[] = {
	{ 0xc4, 0x02, ON_CALLS },
	{ 0xc4, 0x08, ON(RETURN) },
	{ 0xc4, 0x10, ON(COND_NOT_TAKEN) },
	{ 0xc4, 0x20, ON_TAKEN & ~ON(FAR) },
	{ 0xc4, 0x40, ON(FAR) },
	{ 0xc4, 0x80, ON_INDIRECT },
	{ 0xcb, 0x01, ON(INTERRUPT) },
	{ 0xcd, 0x01, ON(SLOW_LOAD) },
	{ 0xcd, 0x02, ON(STORE) },
	{ 0xd0, 0x81, ON(LOAD) },
	{ 0xd0, 0x82, ON(STORE) },
	{}
};

const struct real_event golden_cove_events[] = {
	{ 0xc4, 0x01, ON_COND_TAKEN },
	{}
};

/* A forward branch has its bit in the second unit mask. */
const struct real_event lion_cove_events[] = {
	{ 0xc4, 0x001, ON(COND_BACKWARD) },
	{ 0xc4, 0x100, ON(COND_FORWARD) },
	{ 0xd0, 0x087, ON(LOAD) | ON(STORE) },
	{}
};

/* Gracemont and Skymont. The bits of a branch's unit mask exclude. */
const struct real_event mont_events[] = {
	{ 0xc4, 0x7e, ON_COND, .alone = true },
	{ 0xc4, 0x7f, ON(COND_NOT_TAKEN), .alone = true },
	{ 0xc4, 0x80, ON_TAKEN, .alone = true },
	{ 0xc4, 0xbf, ON(FAR), .alone = true },
	{ 0xc4, 0xc0, ON_TAKEN & ~ON(FAR), .alone = true },
	{ 0xc4, 0xdf, ON(JUMP), .alone = true },
	{ 0xc4, 0xeb, ON_INDIRECT, .alone = true },
	{ 0xc4, 0xef, ON(JUMP_INDIRECT), .alone = true },
	{ 0xc4, 0xf7, ON(RETURN), .alone = true },
	{ 0xc4, 0xf9, ON_CALLS, .alone = true },
	{ 0xc4, 0xfb, ON(CALL_INDIRECT), .alone = true },
	{ 0xc4, 0xfd, ON(CALL), .alone = true },
	{ 0xc4, 0xfe, ON_COND_TAKEN, .alone = true },
	{ 0xd0, 0x05, ON(SLOW_LOAD), .alone = true },
	{ 0xd0, 0x06, ON(STORE), .alone = true },
	{ 0xd0, 0x81, ON(LOAD) },
	{ 0xd0, 0x82, ON(STORE) },
	{}
};

const struct real_event k8_events[] = {
	{ 0x40, 0x00, ON(LOAD) | ON(STORE) },
	{ 0xcf, 0x00, ON(INTERRUPT) },
	{}
};

const struct real_event zen_events[] = {
	{ 0x29, 0x01, ON(LOAD) },
	{ 0x29, 0x02, ON(STORE) },
	{ 0x40, 0x00, ON(LOAD) | ON(STORE) },
	{ 0xd1, 0x00, ON_COND },
	{}
};
/* clang-format on */

/* Add the rows of @table that fit the unit mask, and return their bits. */
static unsigned int match(const struct real_event *table, unsigned int code,
			  unsigned int umask, uint64_t *sources)
{
	unsigned int covered = 0;

	for (const struct real_event *e = table; e->sources; e++) {
		if (e->code != code || e->umask & ~umask ||
		    (umask && !e->umask) || (e->alone && umask != e->umask))
			continue;
		covered |= e->umask;
		*sources |= e->sources;
	}
	return covered;
}

/* None, unless the chip's rows account for the whole unit mask. */
uint64_t chip_real_sources(const struct chip *chip, unsigned int code,
			   unsigned int umask)
{
	unsigned int covered = 0;
	uint64_t sources = 0;

	for (int i = 0; i < ARRAY_SIZE(chip->events) && chip->events[i]; i++)
		covered |= match(chip->events[i], code, umask, &sources);
	return covered == umask ? sources : 0;
}
