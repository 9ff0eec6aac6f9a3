// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/capability.h>
#include <perfmon/perfmon_ring.h>

#include "events/events.h"
#include "machine/privilege.h"
#include "record/convert.h"
#include "record/perfdata.h"
#include "record/period.h"
#include "record/rings.h"
#include "record/tasks.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/clock.h"

#define DEFAULT_SIZE (512 * 1024)

/**
 * struct reader - the state of one context
 * @map: the mapping of its rings
 * @periods: the state of each of its events
 * @lost: the number of its lost samples that the recording already mentions
 */
struct reader {
	struct pfm_ring_smpl_hdr *map;
	struct period_state *periods;
	uint64_t lost;
};

/* A batch holds copies of the samples from one pass over all the rings. */
struct batch {
	struct pfm_ring_sample **samples;
	size_t count;
};

uint32_t rings_default_size(const struct target *target)
{
	uint64_t count = 0, offline = 0, page = getpagesize();
	uint32_t size = DEFAULT_SIZE;
	struct rlimit limit;

	for (size_t i = 0; i < target->nr_contexts; i++)
		count += !target->contexts[i].was_offline;
	if (!has_capability(CAP_IPC_LOCK))
		offline = target->nr_contexts - count;
	if (!target->system_wide)
		count *= sysconf(_SC_NPROCESSORS_CONF);
	getrlimit(RLIMIT_MEMLOCK, &limit);
	while (size > PFM_RING_MIN_SIZE &&
	       count * (size + page) +
			       offline *
				       (target_offline_ring_size(size) + page) >
		       limit.rlim_cur)
		size /= 2;
	return size;
}

void rings_open(struct rings *rings)
{
	struct target *target = rings->target;

	rings->readers = xcalloc(target->nr_contexts, sizeof(*rings->readers));
	for (size_t i = 0; i < target->nr_contexts; i++) {
		struct reader *reader = &rings->readers[i];
		int fd = target->contexts[i].fd;

		reader->map = pfm_ring_map(fd);
		if (!reader->map)
			die("cannot map the samples: %s", pfm_reason());
		reader->periods = period_states_create(rings->events,
						       target->system_wide);
		*append(target->wake_fds, target->nr_wake_fds) = fd;
	}
}

/*
 * Take at most one ringful, or a fast writer could keep us in this loop for
 * ever.
 */
static void drain_ring(struct reader *reader, unsigned int ring,
		       struct batch *batch)
{
	const struct pfm_ring_sample *sample;
	uint32_t taken = 0;

	while (taken < reader->map->ring_size &&
	       (sample = pfm_ring_peek(reader->map, ring))) {
		*append(batch->samples, batch->count) =
			memcpy(xcalloc(1, sample->size), sample, sample->size);
		reader->periods[sample->eventid].samples++;
		reader->periods[sample->eventid].events += sample->period;
		taken += sample->size;
		pfm_ring_pop(reader->map, ring);
	}
}

static void drain_context(struct rings *rings, struct reader *reader, int fd,
			  struct batch *batch)
{
	uint64_t record[] = { perfdata_id(0), 0 }, lost = 0;
	struct pfarg_info info;
	pfarg_msg_t message;

	/*
	 * Read the messages before draining the rings. A ring that fills up
	 * afterwards then leaves a new message, which wakes us.
	 */
	while (read(fd, &message, sizeof(message)) > 0)
		continue;
	for (unsigned int ring = 0; ring < reader->map->nr_rings; ring++) {
		drain_ring(reader, ring, batch);
		lost += pfm_ring_lost(reader->map, ring);
	}

	record[1] = lost - reader->lost;
	if (record[1])
		perfdata_add(PERF_RECORD_LOST, 0, record, sizeof(record), NULL,
			     &(struct perfdata_origin){ .time = now_ns() });
	rings->lost += record[1];
	reader->lost = lost;

	if (rings->frequency && !pfm_get_info(fd, &info))
		period_adjust(reader->periods, rings->events, fd,
			      rings->frequency, lost + info.missed);
}

static int compare_times(const void *a, const void *b)
{
	uint64_t x = (*(struct pfm_ring_sample *const *)a)->time;
	uint64_t y = (*(struct pfm_ring_sample *const *)b)->time;

	return (x > y) - (x < y);
}

/*
 * When the module is limiting interrupts, an overflow of a precise event can
 * give a sample without a PEBS record. Such a sample is left out.
 */
static void write_sample(struct rings *rings,
			 const struct pfm_ring_sample *sample)
{
	const struct event *event = &rings->events->list[sample->eventid];

	if (event->spec.flags & PFM_EVENT_PRECISE &&
	    !(sample->flags & PFM_SAMPLE_PRECISE)) {
		rings->imprecise++;
		return;
	}
	if (rings->scan_proc)
		tasks_describe_sample(sample);
	convert_sample(sample, rings->fields);
	rings->samples++;
}

void rings_drain(struct rings *rings)
{
	struct batch batch = { 0 };

	for (size_t i = 0; i < rings->target->nr_contexts; i++) {
		const struct context *context = &rings->target->contexts[i];
		size_t before = batch.count;

		drain_context(rings, &rings->readers[i], context->fd, &batch);
		/*
		 * The side-band events cover only the CPUs that were online at
		 * the start.
		 */
		if (context->was_offline && batch.count > before)
			rings->scan_proc = true;
	}
	if (!batch.count)
		return;

	/*
	 * A thread's name is recorded with the first of its samples that we
	 * handle. So handle them in order of time, whichever CPU they came
	 * from.
	 */
	qsort(batch.samples, batch.count, sizeof(void *), compare_times);
	for (size_t i = 0; i < batch.count; i++) {
		write_sample(rings, batch.samples[i]);
		free(batch.samples[i]);
	}
	free(batch.samples);
}

void rings_close(struct rings *rings)
{
	for (size_t i = 0; i < rings->target->nr_contexts; i++) {
		munmap(rings->readers[i].map, rings->readers[i].map->map_size);
		free(rings->readers[i].periods);
	}
	free(rings->readers);
}
