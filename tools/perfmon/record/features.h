/* SPDX-License-Identifier: MIT */
/*
 * The features of a recording describe the machine and the run. Each has a
 * number, which is its bit in the header of a file.
 */
#ifndef RECORD_FEATURES_H
#define RECORD_FEATURES_H

#include <stdbool.h>

#include "record/bytes.h"
#include "record/recording.h"

/* Every feature that we write has a lower number than this. */
#define NR_FEATURES 31

/**
 * feature_put() - append the contents of one feature
 * @out: where to
 * @feature: its number
 * @recording: the recording
 *
 * Return: false if the recording does not have that feature.
 */
bool feature_put(struct bytes *out, unsigned int feature,
		 const struct recording *recording);

/**
 * feature_is_known_early() - find out whether a stream can have a feature
 * @feature: its number
 *
 * Return: false if it depends on the samples.
 */
bool feature_is_known_early(unsigned int feature);

#endif /* RECORD_FEATURES_H */
