/* SPDX-License-Identifier: MIT */
/* Turning perf's branch filters, as -j takes them, into the processor's. */
#ifndef RECORD_BRANCH_FILTER_H
#define RECORD_BRANCH_FILTER_H

#include "record/options.h"

/**
 * branch_filter_parse() - read the argument of -j, or exit
 * @text: perf's names, with commas between them
 *
 * Return: their PERF_SAMPLE_BRANCH_* bits, with at least one type of branch.
 */
uint64_t branch_filter_parse(const char *text);

/**
 * branch_filter_choose() - have the events record the branches asked for, or exit
 * @o: the options, whose events are known but have not been assigned
 */
void branch_filter_choose(struct record_options *o);

#endif /* RECORD_BRANCH_FILTER_H */
