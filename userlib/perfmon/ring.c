// SPDX-License-Identifier: MIT
/* The reader's side of the "ring" sampling format. */
#include <stddef.h>
#include <sys/mman.h>

#include <perfmon/perfmon_ring.h>

#include "call.h"

static struct pfm_ring_smpl_hdr *map(int fd, size_t size)
{
	void *hdr = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (hdr != MAP_FAILED)
		return hdr;
	pfm_call_failed(fd, errno);
	return NULL;
}

struct pfm_ring_smpl_hdr *pfm_ring_map(int fd)
{
	struct pfm_ring_smpl_hdr *hdr = map(fd, sizeof(*hdr));
	size_t size;

	if (!hdr)
		return NULL;
	size = hdr->map_size;
	munmap(hdr, sizeof(*hdr));
	return map(fd, size);
}

static struct pfm_ring *control(struct pfm_ring_smpl_hdr *hdr,
				unsigned int ring)
{
	return (struct pfm_ring *)(hdr + 1) + ring;
}

static const struct pfm_ring_sample *oldest(struct pfm_ring_smpl_hdr *hdr,
					    unsigned int ring)
{
	size_t start = hdr->data_offset + (size_t)ring * hdr->ring_size;
	uint32_t size = ring < hdr->nr_rings ? hdr->ring_size :
					       hdr->task_ring_size;
	uint32_t tail = control(hdr, ring)->tail & (size - 1);

	return (const void *)((const char *)hdr + start + tail);
}

const struct pfm_ring_sample *pfm_ring_peek(struct pfm_ring_smpl_hdr *hdr,
					    unsigned int ring)
{
	struct pfm_ring *ctl = control(hdr, ring);

	/* Acquire: the kernel writes a sample before it moves the head. */
	while (ctl->tail != __atomic_load_n(&ctl->head, __ATOMIC_ACQUIRE)) {
		const struct pfm_ring_sample *sample = oldest(hdr, ring);

		if (!(sample->flags & PFM_SAMPLE_PAD))
			return sample;
		pfm_ring_pop(hdr, ring);
	}
	return NULL;
}

void pfm_ring_pop(struct pfm_ring_smpl_hdr *hdr, unsigned int ring)
{
	struct pfm_ring *ctl = control(hdr, ring);

	/* Release: our reads of the sample end before the kernel reuses it. */
	__atomic_store_n(&ctl->tail, ctl->tail + oldest(hdr, ring)->size,
			 __ATOMIC_RELEASE);
}

uint64_t pfm_ring_lost(struct pfm_ring_smpl_hdr *hdr, unsigned int ring)
{
	return __atomic_load_n(&control(hdr, ring)->lost, __ATOMIC_RELAXED);
}

void pfm_ring_set_watermark(struct pfm_ring_smpl_hdr *hdr, uint32_t bytes)
{
	__atomic_store_n(&hdr->watermark, bytes, __ATOMIC_RELAXED);
	/* Either the kernel sees it, or our next peek sees the kernel's head. */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static const uint64_t *after_frames(const struct pfm_ring_sample *sample)
{
	return (const uint64_t *)(sample + 1) + sample->nr_pmds +
	       sample->nr_kernel_frames + sample->nr_user_frames;
}

uint64_t pfm_ring_weight(const struct pfm_ring_sample *sample)
{
	return sample->flags & PFM_SAMPLE_WEIGHT ? *after_frames(sample) :
						   sample->period;
}

const struct pfm_ring_stack *
pfm_ring_user_stack(const struct pfm_ring_sample *sample)
{
	if (!(sample->flags & PFM_SAMPLE_STACK))
		return NULL;
	return (const void *)(after_frames(sample) +
			      !!(sample->flags & PFM_SAMPLE_WEIGHT));
}

int pfm_report_tasks(int fd, struct pfarg_cursor *cursor)
{
	return pfm_call(fd, PFM_IOC_REPORT_TASKS, cursor);
}

int pfm_pace(int fd, const pfarg_pmr_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_PACE, 0, (void *)pmds, count);
}

int pfm_set_periods(int fd, pfarg_pmr_t *pmds, int count)
{
	return pfm_call_vec(fd, PFM_IOC_SET_PERIODS, 0, pmds, count);
}
