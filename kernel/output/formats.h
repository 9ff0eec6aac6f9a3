/* SPDX-License-Identifier: GPL-2.0-only */
/* The portable sampling formats, and what they have in common. */
#ifndef _PFM_OUTPUT_FORMATS_H
#define _PFM_OUTPUT_FORMATS_H

#include "base/format.h"
#include "base/sample.h"
#include "pmu.h"

extern const struct pfm_format pfm_default_format;
extern const struct pfm_format pfm_ring_format;

/*
 * Store the values of the PMDs in reg_smpl_pmds at @to, and return their end.
 */
static inline u64 *pfm_sample_values(const struct pfm_sample *sample, u64 *to)
{
	const struct pfm_attr *attr = &sample->attrs[sample->counter];
	const struct pfm_tally *tally = sample->tally;
	unsigned int n;

	if (!attr->nr_smpl_pmds)
		return to;
	for_each_set_bit(n, attr->bitmaps, pfm_pmu.nr_pmds) {
		unsigned int i = pfm_pmu.counter_of[n];

		*to++ = i == PFM_NO_COUNTER ?
				tally->records[pfm_pmu.pmds[n].record] :
				tally->counts[i].value;
	}
	return to;
}

/* Return the weight of a paced counter's sample, or 0 for any other's. */
static inline u64 pfm_sample_weight(const struct pfm_sample *sample)
{
	const struct pfm_pace *paces = sample->tally->paces;

	return paces ? paces[sample->counter].period : 0;
}

#endif /* _PFM_OUTPUT_FORMATS_H */
