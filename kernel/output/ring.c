// SPDX-License-Identifier: GPL-2.0-only
/* Putting a report in a ring. */
#include <linux/align.h>
#include <linux/smp.h>
#include <linux/string.h>

#include "output/ring.h"

/**
 * pfm_ring_report() - write a report
 * @ring: the ring, whose only writer the caller is. Preemption is off
 * @report: the start of the report, which has its type, its ids and its time
 * @size: the bytes in the structure that @report is the start of
 * @name: the string that is to follow that, or NULL
 *
 * Return: false if the ring has no room.
 */
bool pfm_ring_report(struct pfm_ring_writer *ring, struct pfm_report *report,
		     u32 size, const char *name)
{
	u32 length = name ? strlen(name) : 0;
	u32 padded = name ? ALIGN(length + 1, sizeof(u64)) : 0;
	void *out = pfm_ring_reserve(ring, size + padded);

	if (!out)
		return false;
	report->size = size + padded;
	report->flags = PFM_SAMPLE_REPORT;
	report->cpu = smp_processor_id();
	memcpy(out, report, size);
	if (name)
		memcpy_and_pad(out + size, padded, name, length, 0);
	pfm_ring_commit(ring, report->size);
	return true;
}
