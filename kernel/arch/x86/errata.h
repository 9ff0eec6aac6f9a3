/* SPDX-License-Identifier: GPL-2.0-only */
/* The errata of Intel's architectural PMU that limit what users may ask for. */
#ifndef _PFM_X86_ERRATA_H
#define _PFM_X86_ERRATA_H

#include <linux/types.h>

struct pfm_program;

void pfm_intel_find_errata(void);
const char *pfm_intel_event_erratum(u64 select);
u64 pfm_intel_safe_period(const struct pfm_program *program, unsigned int n,
			  u64 period);

#endif /* _PFM_X86_ERRATA_H */
