// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "ring" format. Each ring has one writer, its CPU, and so needs no lock.
 * The reader can write to all of the mapping, so we keep our state elsewhere,
 * and read back nothing but the tail.
 */
#include <linux/log2.h>
#include <linux/ktime.h>

#include "sampling.h"
#include "user.h"

struct ring {
	struct pfm_ring *shared;
	void *data;
	u32 size;
	u32 head;
	u64 lost;
	bool callchain;
	/*
	 * These are too many for an NMI's stack. They also keep the fields above
	 * out of the next CPU's cache lines.
	 */
	u64 frames[PFM_RING_MAX_FRAMES];
};

static int ring_init(struct pfm_file *f, struct pfm_context *ctx,
		     const union pfm_format_arg *arg)
{
	u32 count = ctx->flags & PFM_FL_SYSTEM_WIDE ? 1 : nr_cpu_ids;
	struct pfm_buffer *buffer = ctx->buffer;
	struct pfm_ring_smpl_hdr *hdr;
	u32 size = arg->ring.ring_size;
	u32 offset = PAGE_ALIGN(sizeof(*hdr) + count * sizeof(struct pfm_ring));
	struct ring *rings;
	int error;

	if (size < PFM_RING_MIN_SIZE || !is_power_of_2(size))
		return pfm_refuse(
			&f->reason, -EINVAL,
			"ring_size must be a power of two, and at least %u",
			PFM_RING_MIN_SIZE);
	if (arg->ring.flags & ~PFM_RING_CALLCHAIN)
		return pfm_refuse(&f->reason, -EINVAL, "unknown ring flags %#x",
				  arg->ring.flags & ~PFM_RING_CALLCHAIN);
	error = pfm_buffer_alloc(f, ctx, offset + (u64)count * size,
				 count * sizeof(*rings));
	if (error)
		return error;

	hdr = buffer->memory;
	*hdr = (struct pfm_ring_smpl_hdr){
		.version = PFM_RING_SMPL_VERSION,
		.nr_rings = count,
		.ring_size = size,
		.data_offset = offset,
		.map_size = buffer->size,
	};
	rings = buffer->private;
	for (u32 i = 0; i < count; i++) {
		rings[i].shared = (struct pfm_ring *)(hdr + 1) + i;
		rings[i].data = buffer->memory + offset + i * size;
		rings[i].size = size;
		rings[i].callchain = arg->ring.flags & PFM_RING_CALLCHAIN;
	}
	return 0;
}

/* Room for @size bytes in one piece, or NULL. Moves the private head past it. */
static void *reserve(struct ring *ring, u32 tail, u32 size)
{
	u32 at = ring->head & (ring->size - 1), used = ring->head - tail;
	u32 pad = ring->size - at < size ? ring->size - at : 0;

	if (used > ring->size || ring->size - used < pad + size)
		return NULL;
	if (pad) {
		struct pfm_ring_sample *filler = ring->data + at;

		filler->size = pad;
		filler->flags = PFM_SAMPLE_PAD;
		at = 0;
	}
	ring->head += pad + size;
	return ring->data + at;
}

static void walk_stacks(struct ring *ring, const struct pfm_sample *sample,
			struct pfm_ring_sample *out)
{
	unsigned int n = 0;

	if (sample->kernel_regs)
		n = pfm_arch_kernel_stack(sample->kernel_regs, ring->frames,
					  PFM_RING_MAX_FRAMES);
	out->nr_kernel_frames = n;
	if (sample->user_regs && n < PFM_RING_MAX_FRAMES)
		out->nr_user_frames =
			pfm_arch_user_stack(sample->user_regs, ring->frames + n,
					    PFM_RING_MAX_FRAMES - n);
}

static void describe(const struct pfm_sample *sample,
		     struct pfm_ring_sample *out)
{
	const struct pfm_attr *attr = pfm_sample_attr(sample);
	const struct pfm_member *member = sample->member;

	*out = (struct pfm_ring_sample){
		.flags = sample->place.kernel ? PFM_SAMPLE_KERNEL : 0,
		.pid = sample->place.pid,
		.tid = sample->place.tid,
		.cpu = sample->place.cpu,
		.set = member->set->id,
		.ovfl_pmd = pfm_pmu.counters[sample->counter].pmd,
		.nr_pmds = hweight64(attr->smpl_pmds),
		.time = ktime_get_mono_fast_ns(),
		.ip = sample->place.ip,
		.period = -member->tally->counts[sample->counter].last_reset,
		.eventid = attr->eventid,
	};
	/* The kernel pads a name with zeroes. We cannot take its lock here. */
	memcpy(out->comm, (member->task ?: current)->comm,
	       sizeof(out->comm) - 1);
}

static void add_precise(struct ring *ring, const struct pfm_precise *precise,
			struct pfm_ring_sample *out)
{
	out->flags |= PFM_SAMPLE_PRECISE;
	out->data_addr = precise->data_addr;
	out->data_source = precise->data_source;
	out->data_latency = precise->data_latency;
	/* The stacks are the interrupt's, which came a little later. */
	if (out->nr_kernel_frames || !precise->kernel)
		ring->frames[0] = precise->ip;
}

static void ring_record(struct pfm_buffer *buffer,
			const struct pfm_sample *sample)
{
	struct pfm_context *ctx = sample->member->ctx;
	struct pfm_ring_sample head, *out;
	struct ring *ring = buffer->private;
	u32 frames, tail;

	if (!(ctx->flags & PFM_FL_SYSTEM_WIDE))
		ring += smp_processor_id();
	describe(sample, &head);
	if (ring->callchain)
		walk_stacks(ring, sample, &head);
	if (unlikely(sample->precise))
		add_precise(ring, sample->precise, &head);
	frames = head.nr_kernel_frames + head.nr_user_frames;
	head.size = sizeof(head) + (head.nr_pmds + frames) * sizeof(u64);

	/* The reader is done with what is behind the tail. */
	tail = smp_load_acquire(&ring->shared->tail);
	out = reserve(ring, tail, head.size);
	if (out) {
		u64 *end = pfm_sample_values(sample, (u64 *)(out + 1));

		*out = head;
		if (frames)
			memcpy(end, ring->frames, frames * sizeof(u64));
		/* A reader that sees the head finds the sample whole. */
		smp_store_release(&ring->shared->head, ring->head);
	} else {
		WRITE_ONCE(ring->shared->lost, ++ring->lost);
	}
	if (!out || ring->head - tail >= ring->size / 4)
		pfm_post(ctx, PFM_MSG_RING);
}

const struct pfm_format pfm_ring_format = {
	.name = PFM_RING_SMPL_NAME,
	.version = PFM_RING_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_ring_smpl_arg),
	.init = ring_init,
	.record = ring_record,
};
