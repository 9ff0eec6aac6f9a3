// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "pebs" format: copies of the processor's records, one after another,
 * until the buffer is full. Users can only read it, so the header is also our
 * own state.
 */
#include "sampling.h"
#include "units.h"
#include "user.h"

#define ENTRY_SIZE sizeof(struct pfm_pebs_nhm_smpl_entry)

/* What the processor reloads counter @n with, as a positive number. */
u64 pfm_pebs_format_period(const struct pfm_buffer *buffer, unsigned int n)
{
	const u64 *periods = buffer->private;

	return periods[n];
}

unsigned int pfm_pebs_format_room(const struct pfm_buffer *buffer)
{
	const struct pfm_pebs_smpl_hdr *hdr = buffer->memory;

	return (u32)hdr->pebs_size / ENTRY_SIZE - hdr->count;
}

/* The buffer is not full. */
void pfm_pebs_format_add(struct pfm_buffer *buffer,
			 const struct pfm_pebs_nhm_smpl_entry *record)
{
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;
	struct pfm_pebs_nhm_smpl_entry *entries = (void *)(hdr + 1);

	entries[hdr->count] = *record;
	smp_wmb(); /* A reader that sees the count finds the entry whole. */
	hdr->count++;
	if (!pfm_pebs_format_room(buffer)) {
		hdr->overflows++;
		buffer->full = true;
	}
}

static int get_periods(struct pfm_file *f, struct pfm_context *ctx,
		       const u64 *resets, u64 *periods)
{
	for (unsigned int n = 0; n < NHM_GENERAL; n++) {
		const struct pfm_counter *counter = &pfm_pmu.counters[n];
		u64 period = (-resets[n] & counter->mask) ?:
							    counter->max_period;

		if (period > counter->max_period)
			return pfm_refuse(
				&f->reason, -EINVAL,
				"cnt_reset[%u] must be 0, or minus a period of at most %llu",
				n, counter->max_period);
		periods[n] = max_t(u64, period, pfm_pmu.min_period);
		if (periods[n] != period)
			pfm_limit_applied(ctx, PFM_LIMIT_PERIOD);
	}
	return 0;
}

static int pebs_init(struct pfm_file *f, struct pfm_context *ctx,
		     const union pfm_format_arg *arg)
{
	struct pfm_buffer *buffer = ctx->buffer;
	u64 size = arg->pebs.buf_size;
	struct pfm_pebs_smpl_hdr *hdr;
	int error;

	if (size < sizeof(*hdr) + ENTRY_SIZE)
		return pfm_refuse(&f->reason, -EINVAL,
				  "buf_size must be at least %zu",
				  sizeof(*hdr) + ENTRY_SIZE);
	error = pfm_buffer_alloc(f, ctx, size, NHM_GENERAL * sizeof(u64));
	if (error)
		return error;

	hdr = buffer->memory;
	hdr->buf_size = size;
	hdr->pebs_size = rounddown((size_t)size - sizeof(*hdr), ENTRY_SIZE);
	hdr->version = PFM_PEBS_SMPL_VERSION;
	hdr->entry_size = ENTRY_SIZE;
	return get_periods(f, ctx, arg->pebs.cnt_reset, buffer->private);
}

/* An overflow of any other counter leaves no entry. */
static void pebs_record(struct pfm_buffer *buffer,
			const struct pfm_sample *sample)
{
}

static void pebs_rewind(struct pfm_buffer *buffer)
{
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;

	hdr->count = 0;
}

const struct pfm_format pfm_pebs_format = {
	.name = PFM_PEBS_SMPL_NAME,
	.version = PFM_PEBS_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_pebs_smpl_arg),
	.init = pebs_init,
	.record = pebs_record,
	.rewind = pebs_rewind,
};
