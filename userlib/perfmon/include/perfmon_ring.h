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
 * @ring: below @hdr->nr_rings
 *
 * Return: the sample, valid until pfm_ring_pop(), or NULL if there is none.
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
