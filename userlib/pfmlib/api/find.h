/* SPDX-License-Identifier: MIT */
/* The part of the pfm_find_*() calls that clashing.c needs. */
#ifndef PFMLIB_FIND_H
#define PFMLIB_FIND_H

#include <perfmon/pfmlib.h>

#pragma GCC visibility push(hidden)

/**
 * pfmlib_find_name_or_code() - do the work of pfm_find_event()
 * @text: an event's name or its code
 * @event: receives the event's index
 *
 * Return: as pfm_find_event().
 */
pfm_err_t pfmlib_find_name_or_code(const char *text, unsigned int *event);

#pragma GCC visibility pop

#endif /* PFMLIB_FIND_H */
