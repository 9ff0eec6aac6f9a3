/* SPDX-License-Identifier: MIT */
/* Deciding how each event is sampled: how often, how precisely, and with whom. */
#ifndef RECORD_SAMPLING_H
#define RECORD_SAMPLING_H

#include "record/options.h"

/**
 * sampling_choose() - complete and assign the recording's events, or exit
 * @o: the options. An event's own terms and modifiers come before them
 */
void sampling_choose(struct record_options *o);

#endif /* RECORD_SAMPLING_H */
