// SPDX-License-Identifier: MIT
/*
 * perfmon record: sample events into a perf.data file.
 *
 * The module reports what the target forks, maps and runs. So this only reads
 * rings. It never touches the target, which goes on as usual if we are killed.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "events/dry_run.h"
#include "machine/pmu.h"
#include "record/cache.h"
#include "record/datafile.h"
#include "record/kernel.h"
#include "record/losses.h"
#include "record/options.h"
#include "record/perfdata.h"
#include "record/rings.h"
#include "record/sampling.h"
#include "record/sizes.h"
#include "subcommands.h"
#include "target/options.h"
#include "target/shortfall.h"
#include "util/base.h"
#include "util/clock.h"
#include "util/format.h"

/* No sample waits longer than this to be written. */
#define BATCH_NS (20 * NSEC_PER_MSEC)

static void open_contexts(struct record_options *o)
{
	const struct recording *recording = &o->recording;
	struct pfm_ring_smpl_arg ring = { .ring_size = o->ring_size,
					  .flags = PFM_RING_TASKS,
					  .stack_size = recording->stack_size };

	if (recording->fields & PERF_SAMPLE_CALLCHAIN)
		ring.flags |= PFM_RING_CALLCHAIN;
	if (recording->stack_size)
		ring.flags |= PFM_RING_STACK;
	if (recording_has_data(recording))
		ring.flags |= PFM_RING_DATA;
	if (recording_has_kernel(recording))
		ring.flags |= PFM_RING_SYMBOLS;
	sizes_choose(&ring, &o->target);
	target_prepare(&o->target);
	target_add_scope(&o->target,
			 (struct scope){ .events = &o->recording.events });
	target_open(&o->target, &ring);
}

/*
 * Empty the rings. Return: when to do so again. While samples come, they are
 * taken in batches. Once there are none, only the next one wakes us.
 */
static uint64_t take_batch(struct rings *rings)
{
	if (!rings_drain(rings)) {
		rings_wake_at_once(rings, true);
		if (!rings_drain(rings))
			return NO_DEADLINE;
	}
	rings_wake_at_once(rings, false);
	return now_ns() + BATCH_NS;
}

static void sample(struct rings *rings)
{
	uint64_t due;

	do
		due = take_batch(rings);
	while (perfdata_flush() && target_wait(rings->target, due));
	target_stop(rings->target);
	rings_drain(rings);
}

static void summarize(const struct rings *rings, uint64_t size)
{
	bool usual = !strcmp(datafile_name(), "perf.data");
	char *path = shell_quote((char *[]){ (char *)datafile_name(), NULL });

	if (datafile_is_stream())
		warnx("wrote %s samples (%.2f MB) as a stream",
		      with_commas(rings->samples), size / 1e6);
	else
		warnx("wrote %s samples (%.2f MB) to %s; see \"perf report%s%s\"",
		      with_commas(rings->samples), size / 1e6, path,
		      usual ? "" : " -i ", usual ? "" : path);
	if (rings->recording->events.user_only)
		fputs(USER_ONLY_NOTE "\n", stderr);
	if (pmu_emulation_note())
		print_wrapped(pmu_emulation_note(), 0, stderr);
	free(path);
}

static int run(struct record_options *o)
{
	struct rings rings = { .target = &o->target,
			       .recording = &o->recording };
	struct shortfall losses = { 0 };
	uint64_t size;
	int status;

	if (!o->no_cache && getenv("HOME"))
		cache_enable();
	open_contexts(o);
	rings_open(&rings);
	perfdata_create(o->path, &o->recording);
	if (recording_has_kernel(&o->recording))
		kernel_add_mappings();
	target_load(&o->target);
	/*
	 * Among many busy tasks, our fair share may be too little to keep up. The
	 * command has been forked, so it keeps its priority. Only root succeeds.
	 */
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	if (!target_is_command(&o->target))
		rings_add_existing(&rings);
	target_start(&o->target);
	datafile_publish();
	sample(&rings);

	shortfall_add(&losses, &o->target);
	rings_add_losses(&rings, losses.missed_samples + rings.imprecise);
	perfdata_flush();
	cache_finish();
	size = perfdata_finish();
	losses_warn(&rings, &losses);
	if (size && !o->quiet)
		summarize(&rings, size);
	else if (!size && !datafile_is_stream())
		warnx("%s is readable, but ends early", datafile_name());

	rings_close(&rings);
	status = target_close(&o->target);
	return size ? status : STATUS_FAILED;
}

int record_main(int argc, char **argv)
{
	/* An exit handler uses the target. */
	static struct record_options o;

	record_parse_options(&o, argc, argv);
	sampling_choose(&o);
	if (!o.dry_run)
		return run(&o);
	events_show(&o.recording.events, stdout);
	return EXIT_SUCCESS;
}
