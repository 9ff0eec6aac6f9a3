// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "default" format: entries one after another, until the buffer is full.
 * Users can only read it, so the header is also our own state.
 */
#include <linux/ktime.h>

#include "sampling.h"
#include "user.h"

static void default_rewind(struct pfm_buffer *buffer)
{
	struct pfm_dfl_smpl_hdr *hdr = buffer->memory;

	hdr->hdr_count = 0;
	hdr->hdr_cur_offs = sizeof(*hdr);
}

static int default_init(struct pfm_file *f, struct pfm_context *ctx,
			const union pfm_format_arg *arg)
{
	size_t largest = sizeof(struct pfm_dfl_smpl_entry) +
			 hweight64(pfm_pmu.avail_pmds) * sizeof(u64);
	struct pfm_dfl_smpl_hdr *hdr;
	int error;

	if (arg->dfl.buf_size < sizeof(*hdr) + largest)
		return pfm_refuse(&f->reason, -EINVAL,
				  "buf_size must be at least %zu",
				  sizeof(*hdr) + largest);
	error = pfm_buffer_alloc(f, ctx, arg->dfl.buf_size, 0);
	if (error)
		return error;

	hdr = ctx->buffer->memory;
	hdr->hdr_buf_size = arg->dfl.buf_size;
	hdr->hdr_min_buf_space = largest;
	hdr->hdr_version = PFM_DFL_SMPL_VERSION;
	hdr->hdr_buf_flags = arg->dfl.buf_flags;
	default_rewind(ctx->buffer);
	return 0;
}

static void default_record(struct pfm_buffer *buffer,
			   const struct pfm_sample *sample)
{
	struct pfm_dfl_smpl_hdr *hdr = buffer->memory;
	struct pfm_dfl_smpl_entry *entry = buffer->memory + hdr->hdr_cur_offs;
	const struct pfm_member *member = sample->member;
	void *end;

	*entry = (struct pfm_dfl_smpl_entry){
		.pid = sample->place.tid,
		.ovfl_pmd = pfm_pmu.counters[sample->counter].pmd,
		.last_reset_val =
			member->tally->counts[sample->counter].last_reset,
		.ip = sample->place.ip,
		.tstamp = ktime_get_mono_fast_ns(),
		.cpu = sample->place.cpu,
		.set = member->set->id,
		.tgid = sample->place.pid,
	};
	end = pfm_sample_values(sample, (u64 *)(entry + 1));

	smp_wmb(); /* A reader that sees the count finds the entry whole. */
	hdr->hdr_cur_offs = end - buffer->memory;
	hdr->hdr_count++;
	if (hdr->hdr_buf_size - hdr->hdr_cur_offs < hdr->hdr_min_buf_space) {
		hdr->hdr_overflows++;
		buffer->full = true;
	}
}

const struct pfm_format pfm_default_format = {
	.name = PFM_DFL_SMPL_NAME,
	.version = PFM_DFL_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_dfl_smpl_arg),
	.init = default_init,
	.record = default_record,
	.rewind = default_rewind,
};
