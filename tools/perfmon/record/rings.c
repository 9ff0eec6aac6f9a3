// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <perfmon/perfmon_ring.h>

#include "machine/ibs.h"
#include "record/convert.h"
#include "record/counts.h"
#include "record/files.h"
#include "record/kernel.h"
#include "record/perfdata.h"
#include "record/reports.h"
#include "record/rings.h"
#include "util/alloc.h"
#include "util/base.h"

void rings_open(struct rings *rings)
{
	struct target *target = rings->target;

	rings->maps = xcalloc(target->nr_contexts, sizeof(void *));
	for (size_t i = 0; i < target->nr_contexts; i++) {
		int fd = target->contexts[i].fd;

		rings->maps[i] = pfm_ring_map(fd);
		if (!rings->maps[i])
			die("cannot map the samples: %s", pfm_reason());
		*append(target->wake_fds, target->nr_wake_fds) = fd;
	}
	rings->latest = rings->maps[0]->created;
	rings->recording->clock_time = rings->maps[0]->created;
	rings->recording->clock_real = rings->maps[0]->created_real;
}

/*
 * When the module is limiting interrupts, an overflow of a precise event can
 * give a sample without a PEBS record. IBS gives no address for a few ops. Such
 * a sample is left out.
 */
static void take_sample(struct rings *rings,
			const struct pfm_ring_sample *sample)
{
	const struct event *event =
		&rings->recording->events.list[sample->eventid];

	rings->latest = MAX(rings->latest, sample->time);
	if (!threads_wanted(&rings->target->threads, sample->tid))
		return;
	if (event_precision(event) && !(sample->flags & PFM_SAMPLE_PRECISE)) {
		if (event_uses_ibs(event) && ibs_is_blank(sample))
			rings->blanks++;
		else
			rings->imprecise++;
		counts_carry(sample, rings->recording);
		return;
	}
	convert_sample(sample, rings->recording);
	files_note_sample(sample->pid);
	rings->samples++;
}

static void take_report(struct rings *rings, const struct pfm_report *report)
{
	struct target *target = rings->target;

	rings->latest = MAX(rings->latest, report->time);
	if (report->type == PFM_REPORT_SYMBOL)
		kernel_note_symbol((const void *)report);
	else
		reports_convert(report, rings->recording);

	if (report->type == PFM_REPORT_FORK)
		threads_note_new(&target->threads, target->contexts->fd,
				 report->tid);
	else if (report->type == PFM_REPORT_EXIT)
		threads_note_exit(&target->threads, report->tid);
}

/*
 * Take at most one ringful, or a fast writer could keep us in this loop for
 * ever. Return: false if the ring was empty.
 */
static bool drain_ring(struct rings *rings, struct pfm_ring_smpl_hdr *map,
		       unsigned int ring, uint32_t size)
{
	const struct pfm_ring_sample *record;
	uint32_t taken = 0;

	while (taken < size && (record = pfm_ring_peek(map, ring))) {
		if (record->flags & PFM_SAMPLE_REPORT)
			take_report(rings, (const void *)record);
		else
			take_sample(rings, record);
		taken += record->size;
		pfm_ring_pop(map, ring);
	}
	return taken;
}

/*
 * The module does not say which event a lost sample was of, so all count as the
 * first event's.
 */
void rings_add_losses(const struct rings *rings, uint64_t count)
{
	if (!count)
		return;
	put64(perfdata_begin(PERF_RECORD_LOST_SAMPLES, 0), count);
	perfdata_end(NULL, &(struct perfdata_origin){ .time = rings->latest });
}

/*
 * Record what has been lost since the last pass, if the rings now say so. perf
 * shows one kind of record among the samples, and adds up the other.
 */
static void note_losses(struct rings *rings, uint64_t samples, uint64_t reports)
{
	uint64_t count = samples - rings->lost + reports - rings->lost_reports;
	struct bytes *out;

	if (!count)
		return;
	out = perfdata_begin(PERF_RECORD_LOST, 0);
	put64(out, FIRST_ID);
	put64(out, count);
	perfdata_end(NULL, &(struct perfdata_origin){ .time = rings->latest });
	rings_add_losses(rings, samples - rings->lost);
	rings->lost = samples;
	rings->lost_reports = reports;
}

/*
 * This comes before the rings are drained. One that fills up afterwards then
 * leaves a new message, which wakes us. So does each sample that a full ring
 * loses, and so reading until there is none might never end.
 */
static void read_messages(const struct target *target)
{
	pfarg_msg_t message;

	for (size_t i = 0; i < target->nr_contexts; i++)
		if (read(target->contexts[i].fd, &message, sizeof(message)) <
			    0 &&
		    errno != EAGAIN)
			die_errno("cannot read the module's messages");
}

bool rings_drain(struct rings *rings)
{
	struct pfm_ring_smpl_hdr *first = rings->maps[0];
	uint64_t lost = 0;
	bool any;

	if (rings->target->woken)
		read_messages(rings->target);
	any = drain_ring(rings, first, first->nr_rings, first->task_ring_size);
	for (size_t i = 0; i < rings->target->nr_contexts; i++) {
		struct pfm_ring_smpl_hdr *map = rings->maps[i];

		for (unsigned int ring = 0; ring < map->nr_rings; ring++) {
			any |= drain_ring(rings, map, ring, map->ring_size);
			lost += pfm_ring_lost(map, ring);
		}
	}
	kernel_add_symbols();
	note_losses(rings, lost, pfm_ring_lost(first, first->nr_rings));
	if (any)
		perfdata_end_round();
	return any;
}

void rings_add_existing(struct rings *rings)
{
	struct pfarg_cursor cursor = { 0 };

	while (!cursor.done) {
		/* EINVAL means that every process has exited already. */
		if (pfm_report_tasks(rings->target->contexts->fd, &cursor)) {
			if (errno != EINVAL)
				die("cannot list the mappings: %s",
				    pfm_reason());
			return;
		}
		rings_drain(rings);
		if (!perfdata_flush())
			exit(STATUS_FAILED);
	}
}

void rings_wake_at_once(const struct rings *rings, bool at_once)
{
	for (size_t i = 0; i < rings->target->nr_contexts; i++)
		pfm_ring_set_watermark(rings->maps[i], at_once);
}

void rings_close(struct rings *rings)
{
	for (size_t i = 0; i < rings->target->nr_contexts; i++)
		munmap(rings->maps[i], rings->maps[i]->map_size);
	free(rings->maps);
}
