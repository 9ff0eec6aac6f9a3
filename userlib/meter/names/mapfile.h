/* SPDX-License-Identifier: MIT */
/* Finding the folder that has perf's tables for this processor. */
#ifndef METER_MAPFILE_H
#define METER_MAPFILE_H

#include "../../pfmlib/base/report.h"

#define no_memory() pfmlib_fail(PFMLIB_ERR_NOMEM, "no memory for perf's tables")

#pragma GCC visibility push(hidden)

/**
 * meter_find_folder() - look the PMU in use up in the tables' mapfile.csv
 * @folder: receives the folder's path, which the caller frees, or NULL if there
 *	are no tables for this processor
 * @why_not: in that case, receives the reason and the cure
 *
 * Return: PFMLIB_SUCCESS; PFMLIB_ERR_INVAL if there are tables, or PERFMON_EVENT_DIR
 * says so, and they cannot be read; or PFMLIB_ERR_NOMEM.
 */
pfm_err_t meter_find_folder(char **folder, struct pfmlib_text *why_not);

#pragma GCC visibility pop

#endif /* METER_MAPFILE_H */
