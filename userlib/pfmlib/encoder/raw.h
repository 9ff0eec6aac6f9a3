/* SPDX-License-Identifier: MIT */
/* Events that are given as the values of registers. */
#ifndef PFMLIB_RAW_H
#define PFMLIB_RAW_H

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_set_raw() - make an event of a selector
 * @spec: receives the selector, and the privilege levels that it names
 * @raw: the selector. Its interrupt and enable bits are dropped, so it may be
 *	the value of a whole register
 */
void pfmlib_set_raw(struct pfm_event_spec *spec, uint64_t raw);

/**
 * pfmlib_read_raw() - do the same for a text, such as "r1c0" or "0x1c0"
 * @spec: receives the event
 * @word: the text
 *
 * Return: false if @word is not a raw event. @spec is then unchanged.
 */
bool pfmlib_read_raw(struct pfm_event_spec *spec, struct pfmlib_word word);

/**
 * pfmlib_set_extra() - give an event a value for its offcore or front-end register
 * @spec: the event
 * @value: the value
 */
void pfmlib_set_extra(struct pfm_event_spec *spec, uint64_t value);

/**
 * pfmlib_extra() - get that value, or 0 if the event has none
 * @spec: the event
 */
uint64_t pfmlib_extra(const struct pfm_event_spec *spec);

#pragma GCC visibility pop

#endif /* PFMLIB_RAW_H */
