// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "default" format stores entries one after another until the buffer is
 * full. Users can only read the buffer, so its header can also be our state.
 */
#include <linux/ktime.h>

#include "base/reason.h"
#include "output/formats.h"

/* The largest entry is one that records every PMD. */
static size_t largest_entry(void)
{
	return sizeof(struct pfm_dfl_smpl_entry) +
	       (pfm_pmu.nr_counters + pfm_pmu.nr_records) * sizeof(u64);
}

static int default_check(const struct pfm_buffer *buffer, const void *data,
			 struct pfm_buffer_size *size, struct pfm_reason *why)
{
	size_t least = sizeof(struct pfm_dfl_smpl_hdr) + largest_entry();
	const struct pfm_dfl_smpl_arg *arg = data;

	if (arg->buf_size < least)
		return pfm_refuse(why, -EINVAL, "buf_size must be at least %zu",
				  least);
	size->memory = arg->buf_size;
	return 0;
}

static void default_rewind(struct pfm_buffer *buffer)
{
	struct pfm_dfl_smpl_hdr *hdr = buffer->memory;

	hdr->hdr_count = 0;
	hdr->hdr_cur_offs = sizeof(*hdr);
}

static int default_init(struct pfm_buffer *buffer, const void *data,
			struct pfm_reason *why)
{
	struct pfm_dfl_smpl_hdr *hdr = buffer->memory;
	const struct pfm_dfl_smpl_arg *arg = data;

	hdr->hdr_buf_size = arg->buf_size;
	hdr->hdr_min_buf_space = largest_entry();
	hdr->hdr_version = PFM_DFL_SMPL_VERSION;
	hdr->hdr_buf_flags = arg->buf_flags;
	default_rewind(buffer);
	return 0;
}

static bool default_record(struct pfm_buffer *buffer,
			   const struct pfm_sample *sample)
{
	struct pfm_dfl_smpl_hdr *hdr = buffer->memory;
	struct pfm_dfl_smpl_entry *entry = buffer->memory + hdr->hdr_cur_offs;
	void *end;

	*entry = (struct pfm_dfl_smpl_entry){
		.pid = sample->place.tid,
		.ovfl_pmd = pfm_pmu.counters[sample->counter].pmd,
		.last_reset_val =
			sample->tally->counts[sample->counter].last_reset,
		.ip = sample->place.ip,
		.tstamp = ktime_get_mono_fast_ns(),
		.cpu = sample->place.cpu,
		.set = sample->set,
		.tgid = sample->place.pid,
	};
	end = pfm_sample_values(sample, (u64 *)(entry + 1));

	/* A reader that sees the new count must find the entry whole. */
	smp_wmb();
	hdr->hdr_cur_offs = end - buffer->memory;
	hdr->hdr_count++;
	if (hdr->hdr_buf_size - hdr->hdr_cur_offs < hdr->hdr_min_buf_space) {
		hdr->hdr_overflows++;
		buffer->full = true;
	}
	return false;
}

const struct pfm_format pfm_default_format = {
	.name = PFM_DFL_SMPL_NAME,
	.version = PFM_DFL_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_dfl_smpl_arg),
	.check = default_check,
	.init = default_init,
	.record = default_record,
	.rewind = default_rewind,
};
