/* SPDX-License-Identifier: MIT */
/* The part of pfm_open_events() that libpfmeter needs too. */
#ifndef PFMLIB_OPEN_H
#define PFMLIB_OPEN_H

#include "../encoder/layout.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_open() - create a context that counts events which have been read
 * @events: the events, which have been through pfmlib_keep_off_ibs()
 * @count: how many
 * @flags: as for pfm_open_events()
 * @counters: receives the PMD of each event
 *
 * Return: as pfm_open_events().
 */
int pfmlib_open(const struct pfmlib_event *events, unsigned int count,
		int flags, struct pfm_counters *counters);

/**
 * pfmlib_errno() - get the errno that stands for an error of the library's
 * @err: the error
 */
int pfmlib_errno(pfm_err_t err);

#pragma GCC visibility pop

#endif /* PFMLIB_OPEN_H */
