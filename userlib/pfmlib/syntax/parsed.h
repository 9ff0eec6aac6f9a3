/* SPDX-License-Identifier: MIT */
/* An event that has been read. */
#ifndef PFMLIB_PARSED_H
#define PFMLIB_PARSED_H

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"

/**
 * struct pfmlib_parsed - all that the text of an event says
 * @spec: what the encoder needs
 * @label: the value of name=
 * @period: the value of period=, which may end in a unit
 * @frequency: the value of freq=, likewise
 * @most_precise: it has :P, and so is to be as precise as the machine can
 * @with_counts: it has :S, so its samples are to have its group's counts
 *
 * The start of a word is NULL if the event lacks that term.
 */
struct pfmlib_parsed {
	struct pfm_event_spec spec;
	struct pfmlib_word label;
	struct pfmlib_word period;
	struct pfmlib_word frequency;
	bool most_precise;
	bool with_counts;
};

#endif /* PFMLIB_PARSED_H */
