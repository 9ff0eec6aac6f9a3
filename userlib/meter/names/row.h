/* SPDX-License-Identifier: MIT */
/* From a row of perf's tables to an event that the encoder takes. */
#ifndef METER_ROW_H
#define METER_ROW_H

#include <jansson.h>

#include <perfmon/pfmlib_events.h>

#pragma GCC visibility push(hidden)

/**
 * meter_read_row() - encode an event of the core, as perf does
 * @row: its row
 * @spec: has the event's name, and receives its selector, its counters and the
 *	value of any other register
 *
 * Return: PFMLIB_SUCCESS, PFMLIB_ERR_NOTSUPP if it sets a field or a register that
 * perfmon does not know, or PFMLIB_ERR_INVAL if the row is damaged.
 */
pfm_err_t meter_read_row(const json_t *row, struct pfm_event_spec *spec);

#pragma GCC visibility pop

#endif /* METER_ROW_H */
