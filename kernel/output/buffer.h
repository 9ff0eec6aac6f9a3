/* SPDX-License-Identifier: GPL-2.0-only */
/* Choosing a format for a sampling buffer, and paying for its memory. */
#ifndef _PFM_OUTPUT_BUFFER_H
#define _PFM_OUTPUT_BUFFER_H

#include <linux/atomic.h>

#include "base/format.h"

struct page;
struct pfm_quota;

/* This is the number of bytes in all sampling buffers together. */
extern atomic64_t pfm_buffer_bytes;

const struct pfm_format *pfm_format_at(unsigned int n);
const struct pfm_format *pfm_format_find(const char *name,
					 struct pfm_reason *why);

struct pfm_buffer *pfm_buffer_create(const struct pfm_buffer *wanted,
				     const void *arg, struct pfm_quota *quota,
				     struct pfm_reason *why);
void pfm_buffer_free(struct pfm_buffer *buffer);
struct page *pfm_buffer_page(struct pfm_buffer *buffer, pgoff_t index);

#endif /* _PFM_OUTPUT_BUFFER_H */
