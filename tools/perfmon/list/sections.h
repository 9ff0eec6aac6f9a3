/* SPDX-License-Identifier: MIT */
/* The sections of "perfmon list". Each prints its entries that match. */
#ifndef LIST_SECTIONS_H
#define LIST_SECTIONS_H

#include "list/listing.h"

typedef void section_t(struct listing *listing);

/* These are in built_in.c: the names that the library has of itself. */
section_t list_hardware, list_caches, list_ibs, list_libpfm4;

/* This is in tables.c, and needs perf's tables. */
section_t list_perf_events;

/* These are in metrics.c. */
section_t list_metrics, list_metric_groups;

/* These are in kernel.c. */
section_t list_software, list_other_pmus, list_tracepoints;

#endif /* LIST_SECTIONS_H */
