/* SPDX-License-Identifier: MIT */
/* What the tests of the marks share. */
#ifndef METER_COMMON_H
#define METER_COMMON_H

#include <perfmon/meter.h>
#include <selftest.h>

/* This runs @n instructions, and no branch. */
#define NOPS(n) ({ asm volatile(".rept " #n "; nop; .endr"); })

/* This runs @turns times 2 instructions, 1 of them a branch, and 1 more to start. */
#define LOOP(turns)                                                         \
	({                                                                  \
		asm volatile("mov $" #turns ", %%ecx; 1: dec %%ecx; jnz 1b" \
			     :                                              \
			     :                                              \
			     : "ecx", "cc");                                \
	})

/* The marks have code of their own for four events, so tests run with and without. */
#define TWO_EVENTS  "instructions,branches"
#define FOUR_EVENTS TWO_EVENTS ",cycles,branch-misses"

/*
 * Prepares a test's process to count @events. On a processor that has too few
 * counters for those, it counts TWO_EVENTS.
 */
void use_events(const char *events);

/* Makes one pass of a region of 200 instructions. */
void pass_of_200(const char *name);

/* Returns a stopped context on this thread that wants every general counter. */
int new_rival(uint32_t flags);

/* Returns a region's figures for all threads. A failure ends the test. */
struct pfm_mark_figures figures_of(const char *name, const char *event);

/*
 * Tells whether a region has had @passes, each counted whole and with exactly
 * @each of @event. If not, it prints the figures as a TAP comment.
 */
bool passes_are(const char *name, const char *event, uint64_t passes,
		uint64_t each);

#endif /* METER_COMMON_H */
