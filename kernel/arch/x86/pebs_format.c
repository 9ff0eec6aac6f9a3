// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "pebs" and "pebs_core" formats store copies of the processor's records
 * one after another, until the buffer is full. They differ only in their
 * arguments and their headers.
 */
#include "base/limits.h"
#include "base/reason.h"
#include "pebs.h"
#include "pebs_format.h"

static_assert(sizeof(struct pfm_pebs_smpl_arg) <= PFM_FORMAT_ARG_MAX);

/**
 * struct state - what either format keeps to itself
 * @periods: the period of each of the first PMDs
 * @entries: where the entries start
 * @count: their number
 * @limit: the number with which the buffer is full
 */
struct state {
	u64 periods[PFM_PEBS_NUM_CNT_RESET];
	void *entries;
	unsigned int count;
	unsigned int limit;
};

static unsigned int entry_size(void)
{
	if (pfm_pebs.format == PEBS_CORE2)
		return sizeof(struct pfm_pebs_core_smpl_entry);
	if (pfm_pebs.format == PEBS_NEHALEM)
		return sizeof(struct pfm_pebs_nhm_smpl_entry);
	return sizeof(struct pfm_pebs_exact_smpl_entry);
}

/* Return the period that the format's argument gives a PMD, or 0 if none. */
u64 pfm_pebs_format_period(const struct pfm_buffer *buffer, unsigned int pmd)
{
	const struct state *state = buffer->private;

	return pmd < ARRAY_SIZE(state->periods) ? state->periods[pmd] : 0;
}

/* Return how many more records the buffer can take. */
unsigned int pfm_pebs_format_room(const struct pfm_buffer *buffer)
{
	const struct state *state = buffer->private;

	return state->limit - state->count;
}

static void set_count(struct pfm_buffer *buffer, unsigned int count)
{
	struct pfm_pebs_core_smpl_hdr *core = buffer->memory;
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;
	struct state *state = buffer->private;

	state->count = count;
	buffer->full = count == state->limit;
	if (buffer->format == &pfm_pebs_core_format) {
		core->ds.pebs_index = sizeof(*core) + count * entry_size();
		core->overflows += buffer->full;
	} else {
		hdr->count = count;
		hdr->overflows += buffer->full;
	}
}

/* Copy a record into a buffer that is not full. */
void pfm_pebs_format_add(struct pfm_buffer *buffer,
			 const struct pfm_pebs_exact_smpl_entry *record)
{
	struct state *state = buffer->private;

	memcpy(state->entries + state->count * entry_size(), record,
	       entry_size());
	/* A reader that sees the new count must find the entry whole. */
	smp_wmb();
	set_count(buffer, state->count + 1);
}

static int check_size(u64 buf_size, size_t header, struct pfm_buffer_size *size,
		      struct pfm_reason *why)
{
	if (buf_size < header + entry_size())
		return pfm_refuse(why, -EINVAL, "buf_size must be at least %zu",
				  header + entry_size());
	size->memory = buf_size;
	size->private = sizeof(struct state);
	return 0;
}

static void place_entries(struct pfm_buffer *buffer, size_t buf_size,
			  size_t header)
{
	struct state *state = buffer->private;

	state->entries = buffer->memory + header;
	state->limit = (buf_size - header) / entry_size();
}

/* Users give a period as the negative value that the counter is reset to. */
static int set_period(struct pfm_buffer *buffer, unsigned int n, u64 reset,
		      struct pfm_reason *why)
{
	const struct pfm_counter *counter = &pfm_pmu.counters[n];
	u64 period = -reset & counter->mask ?: counter->max_period;
	struct state *state = buffer->private;

	if (period > counter->max_period)
		return pfm_refuse(
			why, -EINVAL,
			"cnt_reset[%u] must be 0, or minus a period of at most %llu",
			n, counter->max_period);
	state->periods[n] = max_t(u64, period, pfm_pmu.min_period);
	if (state->periods[n] != period)
		pfm_limit_applied(buffer->limits, PFM_LIMIT_PERIOD);
	return 0;
}

/* Only the processor's records go into the buffer. Overflows leave no entry. */
static bool record_nothing(struct pfm_buffer *buffer,
			   const struct pfm_sample *sample)
{
	return false;
}

static void rewind(struct pfm_buffer *buffer)
{
	set_count(buffer, 0);
}

static int pebs_check(const struct pfm_buffer *buffer, const void *data,
		      struct pfm_buffer_size *size, struct pfm_reason *why)
{
	const struct pfm_pebs_smpl_arg *arg = data;

	return check_size(arg->buf_size, sizeof(struct pfm_pebs_smpl_hdr), size,
			  why);
}

static int pebs_init(struct pfm_buffer *buffer, const void *data,
		     struct pfm_reason *why)
{
	struct pfm_pebs_smpl_hdr *hdr = buffer->memory;
	const struct pfm_pebs_smpl_arg *arg = data;
	unsigned int n;

	place_entries(buffer, arg->buf_size, sizeof(*hdr));
	hdr->buf_size = arg->buf_size;
	hdr->pebs_size = pfm_pebs_format_room(buffer) * entry_size();
	hdr->version = PFM_PEBS_SMPL_VERSION;
	hdr->entry_size = entry_size();
	pfm_for_each_bit(n, pfm_pebs.kinds[0].counters & pfm_x86.general)
		if (n < ARRAY_SIZE(arg->cnt_reset) &&
		    set_period(buffer, n, arg->cnt_reset[n], why))
			return -EINVAL;
	return 0;
}

const struct pfm_format pfm_pebs_format = {
	.name = PFM_PEBS_SMPL_NAME,
	.version = PFM_PEBS_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_pebs_smpl_arg),
	.check = pebs_check,
	.init = pebs_init,
	.record = record_nothing,
	.rewind = rewind,
};

static int core_check(const struct pfm_buffer *buffer, const void *data,
		      struct pfm_buffer_size *size, struct pfm_reason *why)
{
	const struct pfm_pebs_core_smpl_arg *arg = data;

	return check_size(arg->buf_size, sizeof(struct pfm_pebs_core_smpl_hdr),
			  size, why);
}

static int core_init(struct pfm_buffer *buffer, const void *data,
		     struct pfm_reason *why)
{
	struct pfm_pebs_core_smpl_hdr *hdr = buffer->memory;
	const struct pfm_pebs_core_smpl_arg *arg = data;
	struct state *state = buffer->private;

	place_entries(buffer, arg->buf_size, sizeof(*hdr));
	if (arg->intr_thres > state->limit)
		return pfm_refuse(
			why, -EINVAL,
			"with this buf_size, intr_thres must be at most %u",
			state->limit);

	hdr->buf_size = arg->buf_size;
	hdr->version = PFM_PEBS_CORE_SMPL_VERSION;
	hdr->ds.pebs_buf_base = sizeof(*hdr);
	hdr->ds.pebs_abs_max = sizeof(*hdr) + state->limit * entry_size();
	state->limit = arg->intr_thres ?: state->limit;
	hdr->ds.pebs_intr_thres = sizeof(*hdr) + state->limit * entry_size();
	hdr->ds.pebs_cnt_reset = arg->cnt_reset;
	rewind(buffer);
	return set_period(buffer, 0, arg->cnt_reset, why);
}

const struct pfm_format pfm_pebs_core_format = {
	.name = PFM_PEBS_CORE_SMPL_NAME,
	.version = PFM_PEBS_CORE_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_pebs_core_smpl_arg),
	.check = core_check,
	.init = core_init,
	.record = record_nothing,
	.rewind = rewind,
};
