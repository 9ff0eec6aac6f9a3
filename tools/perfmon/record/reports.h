/* SPDX-License-Identifier: MIT */
/* Converting the module's reports of tasks and mappings to perf's records. */
#ifndef RECORD_REPORTS_H
#define RECORD_REPORTS_H

#include <perfmon/perfmon.h>

#include "record/perfdata.h"
#include "record/recording.h"

/**
 * reports_convert() - add a report from the task ring to the recording
 * @report: the report
 * @recording: the recording
 */
void reports_convert(const struct pfm_report *report,
		     const struct recording *recording);

/**
 * reports_add_mapping() - add a PERF_RECORD_MMAP2
 * @mapping: the mapping, which need not be a report of the module's
 * @name: its name
 * @mode: PERF_RECORD_MISC_USER or PERF_RECORD_MISC_KERNEL
 */
void reports_add_mapping(const struct pfm_report_mapping *mapping,
			 const char *name, uint16_t mode);

/**
 * report_origin() - say whose and when a record is, as a report does
 * @report: the report
 *
 * Return: the end of the record.
 */
static inline struct perfdata_origin
report_origin(const struct pfm_report *report)
{
	return (struct perfdata_origin){ .pid = report->pid,
					 .tid = report->tid,
					 .time = report->time,
					 .cpu = report->cpu };
}

#endif /* RECORD_REPORTS_H */
