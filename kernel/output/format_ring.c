// SPDX-License-Identifier: GPL-2.0-only
/*
 * The "ring" format has a ring for each CPU. That CPU is the ring's only
 * writer, so it needs no lock. The reader can write to all of the mapping, so
 * we keep our state elsewhere, and read back nothing from the mapping but the
 * tail.
 */
#include <linux/ktime.h>
#include <linux/log2.h>
#include <linux/mm.h>

#include "base/reason.h"
#include "output/formats.h"

/**
 * struct ring - the writer's state for one ring
 * @shared: the head, the tail and the lost count that the reader sees
 * @data: the ring's bytes, which the reader sees too
 * @size: their number, a power of two
 * @head: how many bytes have ever been written
 * @lost: how many samples have found no room
 * @callchain: true if samples have call chains
 * @frames: the call chain that is being walked. It is too large for an NMI's
 *	stack, and it also keeps the other fields out of the next CPU's cache
 *	lines
 */
struct ring {
	struct pfm_ring *shared;
	void *data;
	u32 size;
	u32 head;
	u64 lost;
	bool callchain;
	u64 frames[PFM_RING_MAX_FRAMES];
};

static u32 nr_rings(const struct pfm_buffer *buffer)
{
	return buffer->flags & PFM_FL_SYSTEM_WIDE ? 1 : nr_cpu_ids;
}

/*
 * The header and every ring's head and tail come before the first ring's data.
 */
static u32 data_offset(const struct pfm_buffer *buffer)
{
	return PAGE_ALIGN(sizeof(struct pfm_ring_smpl_hdr) +
			  nr_rings(buffer) * sizeof(struct pfm_ring));
}

static int ring_check(const struct pfm_buffer *buffer, const void *data,
		      struct pfm_buffer_size *size, struct pfm_reason *why)
{
	const struct pfm_ring_smpl_arg *arg = data;

	if (arg->ring_size < PFM_RING_MIN_SIZE ||
	    !is_power_of_2(arg->ring_size))
		return pfm_refuse(
			why, -EINVAL,
			"ring_size must be a power of two, and at least %u",
			PFM_RING_MIN_SIZE);
	if (arg->flags & ~PFM_RING_CALLCHAIN)
		return pfm_refuse(why, -EINVAL, "unknown ring flags %#x",
				  arg->flags & ~PFM_RING_CALLCHAIN);
	size->memory =
		data_offset(buffer) + (u64)nr_rings(buffer) * arg->ring_size;
	size->private = nr_rings(buffer) * sizeof(struct ring);
	return 0;
}

static int ring_init(struct pfm_buffer *buffer, const void *data,
		     struct pfm_reason *why)
{
	struct pfm_ring_smpl_hdr *hdr = buffer->memory;
	const struct pfm_ring_smpl_arg *arg = data;
	struct ring *rings = buffer->private;
	u32 offset = data_offset(buffer);

	*hdr = (struct pfm_ring_smpl_hdr){
		.version = PFM_RING_SMPL_VERSION,
		.nr_rings = nr_rings(buffer),
		.ring_size = arg->ring_size,
		.data_offset = offset,
		.map_size = buffer->size,
	};
	for (u32 i = 0; i < nr_rings(buffer); i++) {
		rings[i].shared = (struct pfm_ring *)(hdr + 1) + i;
		rings[i].data = buffer->memory + offset + i * arg->ring_size;
		rings[i].size = arg->ring_size;
		rings[i].callchain = arg->flags & PFM_RING_CALLCHAIN;
	}
	return 0;
}

/*
 * Return room for @size bytes in one piece, or NULL if the ring has none. This
 * moves the private head past the room. The reader does not see that yet.
 */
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
	const struct pfm_attr *attr = &sample->attrs[sample->counter];

	*out = (struct pfm_ring_sample){
		.flags = sample->place.kernel ? PFM_SAMPLE_KERNEL : 0,
		.pid = sample->place.pid,
		.tid = sample->place.tid,
		.cpu = sample->place.cpu,
		.set = sample->set,
		.ovfl_pmd = pfm_pmu.counters[sample->counter].pmd,
		.nr_pmds = attr->nr_smpl_pmds,
		.time = ktime_get_mono_fast_ns(),
		.ip = sample->place.ip,
		.period = -sample->tally->counts[sample->counter].last_reset,
		.eventid = attr->eventid,
	};
	/*
	 * An NMI cannot take the lock that get_task_comm() may need. A plain
	 * copy leaks nothing, because the kernel pads a task's name with
	 * zeroes.
	 */
	memcpy(out->comm, (sample->task ?: current)->comm,
	       sizeof(out->comm) - 1);
}

static void add_precise(struct ring *ring, const struct pfm_precise *precise,
			struct pfm_ring_sample *out)
{
	out->flags |= PFM_SAMPLE_PRECISE;
	out->data_addr = precise->data_addr;
	out->data_source = precise->data_source;
	out->data_latency = precise->data_latency;
	/*
	 * The call chain was walked at the interrupt, a little after the event.
	 * Make it start at the event, unless that would put a kernel address
	 * among the user's frames.
	 */
	if (out->nr_kernel_frames || !precise->kernel)
		ring->frames[0] = precise->ip;
}

/* The reader is woken once the ring is a quarter full, or has lost a sample. */
static bool ring_record(struct pfm_buffer *buffer,
			const struct pfm_sample *sample)
{
	struct pfm_ring_sample head, *out;
	struct ring *ring = buffer->private;
	u32 frames, tail;
	u64 *end;

	if (!(buffer->flags & PFM_FL_SYSTEM_WIDE))
		ring += smp_processor_id();
	describe(sample, &head);
	if (ring->callchain)
		walk_stacks(ring, sample, &head);
	if (unlikely(sample->precise))
		add_precise(ring, sample->precise, &head);
	frames = head.nr_kernel_frames + head.nr_user_frames;
	head.size = sizeof(head) + (head.nr_pmds + frames) * sizeof(u64);

	/*
	 * We may overwrite only what the reader had read before it moved the
	 * tail.
	 */
	tail = smp_load_acquire(&ring->shared->tail);
	out = reserve(ring, tail, head.size);
	if (!out) {
		WRITE_ONCE(ring->shared->lost, ++ring->lost);
		return true;
	}

	end = pfm_sample_values(sample, (u64 *)(out + 1));
	*out = head;
	if (frames)
		memcpy(end, ring->frames, frames * sizeof(u64));
	/* A reader that sees the new head must find the sample whole. */
	smp_store_release(&ring->shared->head, ring->head);
	return ring->head - tail >= ring->size / 4;
}

const struct pfm_format pfm_ring_format = {
	.name = PFM_RING_SMPL_NAME,
	.version = PFM_RING_SMPL_VERSION,
	.arg_size = sizeof(struct pfm_ring_smpl_arg),
	.check = ring_check,
	.init = ring_init,
	.record = ring_record,
};
