/* SPDX-License-Identifier: MIT */
/* Reading an event that is written as the value of a selector. */
#ifndef PFMLIB_RAW_H
#define PFMLIB_RAW_H

#include <perfmon/pfmlib_events.h>

#include "../base/text.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_read_raw() - read a raw event, such as "r1c0", "r0x1c0" or "0x1c0"
 * @spec: receives the selector, and the privilege levels that it names
 * @word: the text
 *
 * The value of a whole register is accepted: its interrupt and enable bits are
 * dropped.
 *
 * Return: false if @word is not a raw event. @spec is then unchanged.
 */
bool pfmlib_read_raw(struct pfm_event_spec *spec, struct pfmlib_word word);

#pragma GCC visibility pop

#endif /* PFMLIB_RAW_H */
