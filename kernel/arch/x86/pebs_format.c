// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "pebs" format stores copies of the processor's records one after another,
 * until the buffer is full. Users can only read the buffer, so its header can
 * also be our state. The private state is the period of each precise counter.
 */
#include "base/limits.h"
#include "base/reason.h"
#include "pebs_format.h"
#include "pmu.h"

#define ENTRY_SIZE sizeof(struct pfm_pebs_nhm_smpl_entry)

static_assert(sizeof(struct pfm_pebs_smpl_arg) <= PFM_FORMAT_ARG_MAX);

/* Return the period with which the processor is to reload counter @n. */
u64 pfm_pebs_format_period(const struct pfm_buffer *buffer, unsigned int n)
{
	const u64 *periods = buffer->private;

	return periods[n];
}

/* Return how many more records the buffer can take. */
unsigned int pfm_pebs_format_room(const struct pfm_buffer *buffer)
{
	const struct pfm_pebs_smpl_hdr *hdr = buffer->memory;

	return (u32)hdr->pebs_size / ENTRY_SIZE - hdr->count;
}

/* Copy a record into a buffer that is not full. */
void pfm_pebs_format_add(struct pfm_buffer *buffer,
			 const struct pfm_pebs_nhm_smpl_entry *record)
{
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;
	struct pfm_pebs_nhm_smpl_entry *entries = (void *)(hdr + 1);

	entries[hdr->count] = *record;
	/* A reader that sees the new count must find the entry whole. */
	smp_wmb();
	hdr->count++;
	if (!pfm_pebs_format_room(buffer)) {
		hdr->overflows++;
		buffer->full = true;
	}
}

static int pebs_check(const struct pfm_buffer *buffer, const void *data,
		      struct pfm_buffer_size *size, struct pfm_reason *why)
{
	size_t least = sizeof(struct pfm_pebs_smpl_hdr) + ENTRY_SIZE;
	const struct pfm_pebs_smpl_arg *arg = data;

	if (arg->buf_size < least)
		return pfm_refuse(why, -EINVAL, "buf_size must be at least %zu",
				  least);
	size->memory = arg->buf_size;
	size->private = PEBS_COUNTERS * sizeof(u64);
	return 0;
}

/* Users give each period as the negative value that the counter is reset to. */
static int set_periods(struct pfm_buffer *buffer, const u64 *resets,
		       struct pfm_reason *why)
{
	u64 *periods = buffer->private;

	for (unsigned int n = 0; n < PEBS_COUNTERS; n++) {
		const struct pfm_counter *counter = &pfm_pmu.counters[n];
		u64 period = -resets[n] & counter->mask;

		if (!period)
			period = counter->max_period;
		if (period > counter->max_period)
			return pfm_refuse(
				why, -EINVAL,
				"cnt_reset[%u] must be 0, or minus a period of at most %llu",
				n, counter->max_period);
		periods[n] = max_t(u64, period, pfm_pmu.min_period);
		if (periods[n] != period)
			pfm_limit_applied(buffer->limits, PFM_LIMIT_PERIOD);
	}
	return 0;
}

static int pebs_init(struct pfm_buffer *buffer, const void *data,
		     struct pfm_reason *why)
{
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;
	const struct pfm_pebs_smpl_arg *arg = data;

	hdr->buf_size = arg->buf_size;
	hdr->pebs_size =
		rounddown((size_t)arg->buf_size - sizeof(*hdr), ENTRY_SIZE);
	hdr->version = PFM_PEBS_SMPL_VERSION;
	hdr->entry_size = ENTRY_SIZE;
	return set_periods(buffer, arg->cnt_reset, why);
}

/* Only the processor's records go into the buffer. Overflows leave no entry. */
static bool pebs_record(struct pfm_buffer *buffer,
			const struct pfm_sample *sample)
{
	return false;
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
	.check = pebs_check,
	.init = pebs_init,
	.record = pebs_record,
	.rewind = pebs_rewind,
};
