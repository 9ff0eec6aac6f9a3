/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampling buffers, and the formats that fill them. */
#ifndef _PFM_SAMPLING_H
#define _PFM_SAMPLING_H

#include "perfmon.h"

/* One counter's overflow. The member's tally is from before the resets. */
struct pfm_sample {
	struct pfm_member *member;
	unsigned int counter;
	struct pfm_place place;
	struct pt_regs *kernel_regs; /* where the two stacks start, or NULL */
	struct pt_regs *user_regs;
	const struct pfm_precise *precise; /* or NULL */
};

union pfm_format_arg {
	struct pfm_dfl_smpl_arg dfl;
	struct pfm_pebs_smpl_arg pebs;
	struct pfm_ring_smpl_arg ring;
};

/**
 * struct pfm_format - a way to lay out samples
 * @name: what users ask for
 * @version: major and minor, 16 bits each
 * @arg_size: of its member of the union
 * @init: check the argument, call pfm_buffer_alloc(), and write the header
 * @record: store a sample in a buffer that is not full. Runs as the member's
 *	owner, often in an NMI
 * @rewind: empty the buffer, for a restart. A format without it never becomes
 *	full: its reader frees the room, through a writable mapping
 */
struct pfm_format {
	const char *name;
	u32 version;
	u32 arg_size;
	int (*init)(struct pfm_file *f, struct pfm_context *ctx,
		    const union pfm_format_arg *arg);
	void (*record)(struct pfm_buffer *buffer,
		       const struct pfm_sample *sample);
	void (*rewind)(struct pfm_buffer *buffer);
};

struct pfm_buffer {
	const struct pfm_format *format;
	void *memory;	     /* what users map */
	size_t size;	     /* of that, in whole pages */
	void *private;	     /* the format's own, out of their reach */
	struct page **pages; /* of the memory */
	unsigned int nr_pages;
	struct mm_struct *payer;
	bool full; /* set by the format, to mask until the restart */
};

extern const struct pfm_format pfm_default_format, pfm_ring_format;
extern const struct pfm_format *pfm_formats[]; /* ends with NULL */
extern atomic64_t pfm_buffer_bytes;

void pfm_format_add(const struct pfm_format *format);
int pfm_buffer_create(struct pfm_file *f, struct pfm_context *ctx,
		      const struct pfarg_create *create);
int pfm_buffer_alloc(struct pfm_file *f, struct pfm_context *ctx, u64 size,
		     size_t private_size);
void pfm_buffer_free(struct pfm_context *ctx);
int pfm_buffer_map(struct pfm_file *f, struct vm_area_struct *vma);

static inline const struct pfm_attr *pfm_sample_attr(const struct pfm_sample *s)
{
	return &s->member->set->attrs[s->counter];
}

/* Stores the values of the sample's reg_smpl_pmds, and returns their end. */
static inline u64 *pfm_sample_values(const struct pfm_sample *sample, u64 *to)
{
	const struct pfm_tally *tally = sample->member->tally;
	u64 pmds = pfm_sample_attr(sample)->smpl_pmds;
	unsigned int n;

	pfm_for_each_reg(n, pmds) {
		if (unlikely(pfm_pmu.record_pmds & BIT_ULL(n)))
			return pfm_records_copy(tally, pmds, to);
		*to++ = tally->counts[pfm_pmu.pmds[n].counter].value;
	}
	return to;
}

#endif /* _PFM_SAMPLING_H */
