/* SPDX-License-Identifier: MIT */
/*
 * Writing encoded events to a context. Every library, and the command, does that
 * here.
 */
#ifndef PFMLIB_PROGRAM_H
#define PFMLIB_PROGRAM_H

#include <stdbool.h>

#include <perfmon/pfmlib_events.h>

#include "../pmu/numbering.h"

/**
 * struct pfmlib_program - the registers of one event set, as the module takes them
 * @pmcs: the control registers and their values
 * @nr_pmcs: the length of @pmcs
 * @counters: the counter of each event. Bit n of a reg_value is set if the event
 *	may move to general counter n, when the context shares
 * @nr_counters: the length of @counters
 * @socket_wide: bit n is set if PMCn and PMDn count for a whole socket or node
 */
struct pfmlib_program {
	pfarg_pmr_t pmcs[NR_REGISTERS];
	unsigned int nr_pmcs;
	pfarg_pmr_t counters[PFM_MAX_EVENTS];
	unsigned int nr_counters;
	uint64_t socket_wide;
};

/* These are the flags of pfmlib_write_program(). */
#define PROGRAM_SHARES	  0x1 /* the context has PFM_FL_SHARE */
#define PROGRAM_CORE_ONLY 0x2 /* leave out what counts for a socket or a node */

#pragma GCC visibility push(hidden)

/**
 * pfmlib_make_program() - encode events that are to count at once
 * @program: receives the registers
 * @set: the number of the event set
 * @specs: the events
 * @count: how many
 * @setup: as for pfm_encode_events(), but not NULL
 * @scratch: room to work in. It is too large for a small stack
 *
 * Return: as pfm_encode_events().
 */
pfm_err_t pfmlib_make_program(struct pfmlib_program *program, unsigned int set,
			      const struct pfm_event_spec *specs,
			      unsigned int count,
			      const struct pfm_event_setup *setup,
			      pfmlib_output_param_t *scratch);

/**
 * pfmlib_write_program() - write the control registers, and zero the counters
 * @program: the registers
 * @fd: a context that has their set
 * @flags: PROGRAM_*
 * @culprit: receives the index of the event that the module refused, or -1 if no
 *	one event is to blame. It may be NULL
 *
 * Return: 0, or the module's errno. pfm_event_reason() then has its reason.
 */
int pfmlib_write_program(const struct pfmlib_program *program, int fd,
			 unsigned int flags, int *culprit);

#pragma GCC visibility pop

#endif /* PFMLIB_PROGRAM_H */
