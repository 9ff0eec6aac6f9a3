/* SPDX-License-Identifier: MIT */
/* perf's names for events, as the event syntax asks for them. */
#ifndef METER_NAMES_H
#define METER_NAMES_H

#include "../../pfmlib/syntax/event.h"
#include "tables.h"

/**
 * struct meter_names - perf's names. One thread at a time may use them
 * @names: what to give to pfmlib_parse()
 * @tables: the tables. Whoever has finished with them calls meter_tables_free()
 */
struct meter_names {
	struct pfmlib_names names;
	struct meter_tables tables;
};

#pragma GCC visibility push(hidden)

/**
 * meter_names_init() - prepare to look up names, and read nothing yet
 * @names: receives the state
 */
void meter_names_init(struct meter_names *names);

/**
 * meter_other_unit() - tell whether an event of the tables is not the core's
 * @rows: its rows
 *
 * Return: the name of its unit, such as "iMC", or NULL if it is the core's.
 */
const char *meter_other_unit(const json_t *rows);

/**
 * meter_row_for() - choose the row of an event or a metric for one kind of core
 * @rows: its rows. One that names no kind is for any
 * @kind: the kind
 *
 * Return: the row, or NULL if that kind lacks it.
 */
const json_t *meter_row_for(const json_t *rows, unsigned int kind);

#pragma GCC visibility pop

#endif /* METER_NAMES_H */
