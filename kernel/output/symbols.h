/* SPDX-License-Identifier: GPL-2.0-only */
/* Naming the code that the kernel has generated, such as eBPF programs. */
#ifndef _PFM_OUTPUT_SYMBOLS_H
#define _PFM_OUTPUT_SYMBOLS_H

#include "output/ring.h"

void pfm_symbols_forget(void);
void pfm_report_symbols(struct pfm_ring_writer *ring,
			const struct pfm_ring_sample *sample, const u64 *frames,
			unsigned int count, char *text);

#endif /* _PFM_OUTPUT_SYMBOLS_H */
