/* SPDX-License-Identifier: MIT */
/* The report of a process's marks, as JSON. Documentation/marks.md lists the keys. */
#ifndef METER_DOCUMENT_H
#define METER_DOCUMENT_H

#include <jansson.h>

#include "identity.h"

#pragma GCC visibility push(hidden)

/**
 * meter_document() - gather the figures of every thread
 * @who: the calling process
 *
 * Return: the report, or NULL for lack of memory.
 */
json_t *meter_document(const struct meter_identity *who);

#pragma GCC visibility pop

#endif /* METER_DOCUMENT_H */
