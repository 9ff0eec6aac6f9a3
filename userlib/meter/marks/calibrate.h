/* SPDX-License-Identifier: MIT */
/*
 * Measuring what a mark counts outside its two reads. calibrate.c and marks.c call
 * each other, since the calibration has to make the very marks that it measures.
 */
#ifndef METER_CALIBRATE_H
#define METER_CALIBRATE_H

#include "thread.h"

#pragma GCC visibility push(hidden)

/**
 * meter_calibrate() - find the costs of the calling thread's clocks
 * @thread: the calling thread, which is within a mark
 *
 * If the counters are not its own for long enough, it stays uncalibrated.
 */
void meter_calibrate(struct meter_thread *thread);

#pragma GCC visibility pop

#endif /* METER_CALIBRATE_H */
