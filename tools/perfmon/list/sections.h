/* SPDX-License-Identifier: MIT */
/* The sections of "perfmon list". Each prints its entries that match. */
#ifndef LIST_SECTIONS_H
#define LIST_SECTIONS_H

#include "list/listing.h"

typedef void section_t(struct listing *listing);

/* These are in built_in.c: the names that the library has of itself. */
section_t list_hardware, list_caches, list_libpfm4;

/* These are in tables.c, and need perf's tables. */
section_t list_perf_events, list_metrics, list_metric_groups;

#endif /* LIST_SECTIONS_H */
