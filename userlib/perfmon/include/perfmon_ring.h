/* SPDX-License-Identifier: MIT */
/* Reading the "ring" sampling format. One thread at a time reads each ring. */
#ifndef PERFMON_RING_H
#define PERFMON_RING_H

#include "perfmon.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * pfm_ring_map() - map a context's rings
 * @fd: a context with the format PFM_RING_SMPL_NAME
 *
 * Return: the header, or NULL with errno set. Unmap its map_size bytes to end.
 */
struct pfm_ring_smpl_hdr *pfm_ring_map(int fd);

/**
 * pfm_ring_peek() - the oldest sample in a ring
 * @hdr: the mapping
 * @ring: below @hdr->nr_rings, or that number for the task ring
 *
 * Return: the sample, valid until pfm_ring_pop(), or NULL if there is none. If
 * its flags have PFM_SAMPLE_REPORT, it is a struct pfm_report.
 */
const struct pfm_ring_sample *pfm_ring_peek(struct pfm_ring_smpl_hdr *hdr,
					    unsigned int ring);

/**
 * pfm_ring_pop() - give back the room of the sample last peeked at
 * @hdr: the mapping
 * @ring: its ring
 */
void pfm_ring_pop(struct pfm_ring_smpl_hdr *hdr, unsigned int ring);

/**
 * pfm_ring_lost() - how many samples have found a ring full
 * @hdr: the mapping
 * @ring: which ring
 */
uint64_t pfm_ring_lost(struct pfm_ring_smpl_hdr *hdr, unsigned int ring);

/**
 * pfm_ring_set_watermark() - say when to be sent PFM_MSG_RING
 * @hdr: the mapping
 * @bytes: how many must wait in one ring, or 0 for a quarter of it
 *
 * This holds for what is written from now on. So after lowering it, look at the
 * rings once more before sleeping.
 */
void pfm_ring_set_watermark(struct pfm_ring_smpl_hdr *hdr, uint32_t bytes);

/**
 * pfm_ring_weight() - how many events a sample stands for in a profile
 * @sample: the sample
 */
uint64_t pfm_ring_weight(const struct pfm_ring_sample *sample);

/**
 * pfm_ring_user_stack() - find the registers and the stack in a sample
 * @sample: the sample
 *
 * Return: the registers, which the stack's bytes follow; or NULL if it has none.
 */
const struct pfm_ring_stack *
pfm_ring_user_stack(const struct pfm_ring_sample *sample);

/**
 * pfm_report_tasks() - report the names and mappings that tasks have already
 * @fd: a loaded context that has a task ring
 * @cursor: starts zeroed. Until its done is 1, empty the ring and call again
 */
os_err_t pfm_report_tasks(int fd, struct pfarg_cursor *cursor);

/**
 * pfm_pace() - have counters sample short threads fairly, or at a frequency
 * @fd: a context that is not loaded
 * @pmds: numbers and sets; each value is samples a second, or 0 to keep the
 *	PMD's period
 * @count: how many
 */
os_err_t pfm_pace(int fd, const pfarg_pmr_t *pmds, int count);

/**
 * pfm_set_periods() - change sampling periods, even in a running group
 * @fd: the context
 * @pmds: numbers and sets; each value, -P, becomes that PMD's reset values
 * @count: how many
 */
os_err_t pfm_set_periods(int fd, pfarg_pmr_t *pmds, int count);

#ifdef __cplusplus
}
#endif

#endif /* PERFMON_RING_H */
