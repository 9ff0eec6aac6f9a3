/* SPDX-License-Identifier: GPL-2.0-only */
/* What PEBS and IBS both do to a sample. */
#ifndef _PFM_X86_PRECISE_H
#define _PFM_X86_PRECISE_H

#include "base/sample.h"

/*
 * Add what the hardware has recorded. Its address replaces that of the
 * interrupt, which came a little later.
 */
static inline void pfm_x86_make_precise(struct pfm_sample *sample,
					const struct pfm_precise *precise)
{
	sample->precise = precise;
	sample->place.ip = precise->ip;
	sample->place.kernel = precise->kernel;
	if (!precise->kernel)
		sample->kernel_regs = NULL;
}

#endif /* _PFM_X86_PRECISE_H */
