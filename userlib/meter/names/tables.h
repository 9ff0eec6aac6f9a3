/* SPDX-License-Identifier: MIT */
/*
 * perf's tables for this processor: JSON files, each an array of rows. A row is an
 * object of strings, and describes an event or a metric.
 *
 * Parsing them all takes tens of milliseconds, so a file is parsed only once it is
 * needed. Each function may fail with PFMLIB_ERR_INVAL, for a file that is damaged
 * or unreadable, or with PFMLIB_ERR_NOMEM.
 */
#ifndef METER_TABLES_H
#define METER_TABLES_H

#include <jansson.h>

#include "../../pfmlib/base/report.h"

/**
 * struct meter_tables - the tables, which start zeroed
 * @is_open: the folder has been looked for
 * @why_not: if there are no tables for this processor, the reason
 * @unparsed: an array of the paths of the files that are not parsed yet
 * @events: maps each event's name, in lower case, to an array of its rows. On a
 *	hybrid processor there is a row for each kind of core
 * @metrics: the same for the metrics
 */
struct meter_tables {
	bool is_open;
	struct pfmlib_text why_not;
	json_t *unparsed;
	json_t *events;
	json_t *metrics;
};

#pragma GCC visibility push(hidden)

/**
 * meter_tables_find() - look up an event of the core
 * @tables: the tables
 * @name: its name, in any letter case
 * @rows: receives its array of rows, or NULL if there is none. They may be
 *	another unit's
 */
pfm_err_t meter_tables_find(struct meter_tables *tables,
			    struct pfmlib_word name, json_t **rows);

/**
 * meter_tables_load() - parse every file, those of metrics and other units too
 * @tables: the tables
 */
pfm_err_t meter_tables_load(struct meter_tables *tables);

/**
 * meter_tables_get() - look up a name among those that have been parsed
 * @index: the tables' events or metrics
 * @name: the name, in any letter case
 *
 * Return: its array of rows, or NULL.
 */
json_t *meter_tables_get(const json_t *index, struct pfmlib_word name);

/**
 * meter_tables_free() - free the tables, and leave them zeroed
 * @tables: the tables
 */
void meter_tables_free(struct meter_tables *tables);

#pragma GCC visibility pop

/* Returns the text of a row's field, or NULL if it has none. */
static inline const char *meter_field(const json_t *row, const char *key)
{
	return json_string_value(json_object_get(row, key));
}

#endif /* METER_TABLES_H */
