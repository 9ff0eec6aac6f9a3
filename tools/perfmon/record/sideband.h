/* SPDX-License-Identifier: MIT */
/*
 * Side-band records, which say what the threads are called and what they have
 * mapped. With -a or -C there are too many processes to trace. Instead, the
 * kernel reports each fork, name and mapping to a dummy perf event, which uses
 * no counter.
 */
#ifndef RECORD_SIDEBAND_H
#define RECORD_SIDEBAND_H

#include <stdbool.h>

#include "target/target.h"

/**
 * sideband_open() - start to collect side-band records on every online CPU
 * @target: the target, whose target_wait() is to return when a buffer fills up
 * @with_data: collect mappings of data, as well as of code
 *
 * Return: false, with errno set, if the kernel refuses.
 */
bool sideband_open(struct target *target, bool with_data);

/**
 * sideband_copy() - move the collected records to the recording
 *
 * It does nothing if sideband_open() has not been called.
 *
 * Return: the number of records that the kernel has lost so far.
 */
uint64_t sideband_copy(void);

#endif /* RECORD_SIDEBAND_H */
