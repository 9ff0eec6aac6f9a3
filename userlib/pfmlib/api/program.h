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
#include "setup.h"

/* No kind of core has more PMCs, or more counters, than this. */
#define MAX_WRITES (PFM_MAX_KINDS * PFM_MAX_EVENTS)

/**
 * struct pfmlib_program - the registers of one event set, as the module takes them
 * @set: the number of the set
 * @pmcs: the control registers and their values. On a hybrid processor, each has
 *	PFM_REGFL_KIND()
 * @nr_pmcs: the length of @pmcs
 * @moves: where the events may move when the context shares, as
 *	pfm_allow_counters() takes it
 * @nr_moves: the length of @moves
 * @nr_events: the number of events
 * @kinds: the kinds of core that count each event
 * @pmds: the counter of each event on each of those kinds
 * @counters: bit n is set if PMDn is used. Some may be for events that the encoder
 *	has added, because others depend on them
 * @socket_wide: bit n is set if PMCn and PMDn count for a whole socket or node
 */
struct pfmlib_program {
	unsigned int set;
	pfarg_pmr_t pmcs[MAX_WRITES];
	unsigned int nr_pmcs;
	pfarg_pmr_t moves[MAX_WRITES];
	unsigned int nr_moves;
	unsigned int nr_events;
	uint8_t kinds[PFM_MAX_EVENTS];
	uint8_t pmds[PFM_MAX_EVENTS][PFM_MAX_KINDS];
	uint64_t counters;
	uint64_t socket_wide;
};

/**
 * struct pfmlib_scratch - room to encode in, which is too large for a small stack
 * @layout: the events
 * @out: the registers of one kind of core
 */
struct pfmlib_scratch {
	struct pfmlib_layout layout;
	pfmlib_output_param_t out;
};

/* Returns the counter of event @index on the first kind of core that counts it. */
static inline unsigned int
pfmlib_first_pmd(const struct pfmlib_program *program, unsigned int index)
{
	return program->pmds[index][pfmlib_lowest(program->kinds[index])];
}

/* These are the flags of pfmlib_write_program(). */
#define PROGRAM_SHARES	  0x1 /* the context has PFM_FL_SHARE */
#define PROGRAM_CORE_ONLY 0x2 /* leave out what counts for a socket or a node */

#pragma GCC visibility push(hidden)

/**
 * pfmlib_make_program() - encode events that are to count at once
 * @program: receives the registers
 * @set: the number of the event set
 * @events: the events
 * @count: how many
 * @setup: defaults and limits
 * @scratch: room to work in
 *
 * Return: as pfm_encode_events().
 */
pfm_err_t pfmlib_make_program(struct pfmlib_program *program, unsigned int set,
			      const struct pfmlib_event *events,
			      unsigned int count,
			      const struct pfmlib_setup *setup,
			      struct pfmlib_scratch *scratch);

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
