// SPDX-License-Identifier: MIT
/* perfmon record: sample events into a perf.data file. */
#include <stdlib.h>
#include <string.h>

#include <perfmon/perfmon_group.h>

#include "events/assign.h"
#include "events/dry_run.h"
#include "events/events.h"
#include "machine/pmu.h"
#include "record/datafile.h"
#include "record/maps.h"
#include "record/perfdata.h"
#include "record/period.h"
#include "record/rings.h"
#include "record/sideband.h"
#include "record/tasks.h"
#include "record/trace.h"
#include "subcommands.h"
#include "target/notes.h"
#include "target/options.h"
#include "target/shortfall.h"
#include "target/signals.h"
#include "target/target.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/clock.h"
#include "util/format.h"
#include "util/share.h"

#define DEFAULT_FREQUENCY 4000
#define MAX_FREQUENCY	  50000
#define MAX_RING_SIZE	  (256 << 20)

/*
 * The rings are drained every PASS_NS. The first passes come sooner, so that a
 * badly guessed period is corrected quickly.
 */
#define FIRST_PASS_NS NSEC_PER_MSEC
#define PASS_NS	      (20 * NSEC_PER_MSEC)

#define SHORT_PREFIX "the recording is short"

static const char help[] =
	"usage: perfmon record [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       perfmon record [OPTION]... -p PID | -a | -C LIST [[--] COMMAND]\n"
	"\n"
	"Sample COMMAND, with its threads and children, into a file that \"perf report\",\n"
	"\"perf annotate\" and \"perf script\" read.\n"
	"\n"
	"  -e, --event LIST       the events, as in \"perfmon stat\" (default: cycles)\n"
	"  -c, --count PERIOD     take a sample every PERIOD events, such as 100k or 1M\n"
	"  -F, --freq HZ          or HZ samples a second of CPU time (default: 4000)\n"
	"  -g, --call-graph fp    add the callers, by frame pointers\n"
	"  -b, --branch-any       add the last 16 branches (Nehalem, Westmere)\n"
	"      --precise          sample without skid, by PEBS (Nehalem, Westmere)\n"
	"      --mem              sample loads, with address, source and latency (same)\n" TARGET_HELP
	"  -o, --output FILE      default: perf.data. An earlier one becomes FILE.old\n"
	"  -m, --mmap-pages N     each CPU's buffer: pages, or a size such as 512K\n"
	"      --no-ptrace        do not trace; short-lived processes lose their symbols\n"
	"      --dry-run          only show each event's counter, and the registers\n"
	"  -q, --quiet            print warnings only\n"
	"  -h, --help\n";

enum {
	OPT_CALL_GRAPH = 256,
	OPT_PRECISE,
	OPT_MEM,
	OPT_NO_PTRACE,
	OPT_DRY_RUN,
};

static const struct option options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "count", required_argument, NULL, 'c' },
	{ "freq", required_argument, NULL, 'F' },
	{ "call-graph", required_argument, NULL, OPT_CALL_GRAPH },
	{ "branch-any", no_argument, NULL, 'b' },
	{ "precise", no_argument, NULL, OPT_PRECISE },
	{ "mem", no_argument, NULL, OPT_MEM },
	{ "pid", required_argument, NULL, 'p' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "output", required_argument, NULL, 'o' },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "no-ptrace", no_argument, NULL, OPT_NO_PTRACE },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "quiet", no_argument, NULL, 'q' },
	{ "help", no_argument, NULL, 'h' },
	{},
};

/**
 * struct record_state - the options and the progress of "perfmon record"
 * @target: what is measured
 * @events: the events
 * @rings: the reader of the samples
 * @ring: the settings that each context's rings are created with
 * @path: the argument of -o
 * @period: the argument of -c, or 0 to sample at a frequency
 * @precise: --precise was given
 * @mem: --mem was given
 * @no_ptrace: --no-ptrace was given
 * @dry_run: --dry-run was given
 * @quiet: -q was given
 */
struct record_state {
	struct target target;
	struct events events;
	struct rings rings;
	struct pfm_ring_smpl_arg ring;
	const char *path;
	uint64_t period;
	bool precise;
	bool mem;
	bool no_ptrace;
	bool dry_run;
	bool quiet;
};

/* As in perf, the argument of -m is rounded up to a power of two. */
static uint32_t parse_size(const char *text)
{
	uint32_t wanted = cli_size("-m", text, MAX_RING_SIZE);
	uint32_t size = PFM_RING_MIN_SIZE;

	while (size < wanted)
		size *= 2;
	return size;
}

static void want_callers(struct record_state *s, const char *method)
{
	if (strcasecmp(method, "fp") != 0)
		die("--call-graph knows only fp, not \"%s\": compile with -fno-omit-frame-pointer",
		    method);
	s->ring.flags |= PFM_RING_CALLCHAIN;
	s->rings.fields |= PERF_SAMPLE_CALLCHAIN;
}

static void take_option(struct record_state *s, int option)
{
	cli_once(options, option, "epC");
	switch (option) {
	case 'e':
		events_add(&s->events, optarg);
		break;
	case 'c':
		s->period = cli_amount("-c", optarg, INT64_MAX);
		break;
	case 'F':
		s->rings.frequency =
			strcasecmp(optarg, "max") ?
				cli_amount("-F", optarg, MAX_FREQUENCY) :
				MAX_FREQUENCY;
		break;
	case 'g':
	case OPT_CALL_GRAPH:
		want_callers(s, option == 'g' ? "fp" : optarg);
		break;
	case 'b':
		s->events.branches = true;
		s->rings.fields |= PERF_SAMPLE_BRANCH_STACK;
		break;
	case OPT_PRECISE:
		s->precise = true;
		break;
	case OPT_MEM:
		s->mem = true;
		break;
	case 'o':
		s->path = optarg;
		break;
	case 'm':
		s->ring.ring_size = parse_size(optarg);
		break;
	case OPT_NO_PTRACE:
		s->no_ptrace = true;
		break;
	case OPT_DRY_RUN:
		s->dry_run = true;
		break;
	case 'q':
		s->quiet = true;
		break;
	default:
		target_parse_option(&s->target, option, optarg);
	}
}

static void prepare_event(struct record_state *s, struct event *event)
{
	if (event_is_uncore(event))
		die("%s belongs to a whole socket, and to no code: count it with \"perfmon stat -a\"",
		    event->name);
	if (event->traits.flags & PFM_TRAIT_LATENCY)
		s->rings.fields |= PERFDATA_MEMORY_FIELDS;
	if (s->precise || event->traits.flags & PFM_TRAIT_LATENCY)
		event->spec.flags |= PFM_EVENT_PRECISE;
	event->period = s->period ?: period_initial(event, s->rings.frequency);
}

static void choose_events(struct record_state *s)
{
	if (s->period && s->rings.frequency)
		die("choose one of -c and -F");
	if (!s->period && !s->rings.frequency)
		s->rings.frequency = DEFAULT_FREQUENCY;

	if (!s->events.count && s->mem &&
	    !events_add_if_fits(&s->events, "mem-loads"))
		die("--mem needs load-latency sampling, which perfmon drives on Nehalem and Westmere, and not here (%s)",
		    pmu_name());
	if (!s->events.count)
		events_add(&s->events, "cycles");
	for (size_t i = 0; i < s->events.count; i++)
		prepare_event(s, &s->events.list[i]);
	if (s->mem && !(s->rings.fields & PERF_SAMPLE_ADDR))
		die("--mem needs the event mem-loads: add it, or leave out -e");
	events_assign(&s->events, false);
}

static bool samples_kernel(const struct events *events)
{
	for (size_t i = 0; i < events->count; i++)
		if (events->list[i].spec.event.plm & PFM_PLM0)
			return true;
	return false;
}

/*
 * Choose how the recording learns the threads' names and mappings: from the
 * kernel's side-band records for CPUs, and otherwise from /proc and ptrace.
 */
static void watch_tasks(struct record_state *s)
{
	bool with_data = s->rings.fields & PERF_SAMPLE_ADDR;

	if (with_data)
		maps_include_data();
	if (samples_kernel(&s->events))
		maps_add_kernel();

	if (s->target.system_wide && sideband_open(&s->target, with_data)) {
		tasks_add_all();
		return;
	}
	if (s->target.system_wide)
		warn("short-lived processes will lack symbols, as the kernel will not report them");
	else if (!s->no_ptrace)
		s->target.tracer = &mapping_tracer;
	s->rings.scan_proc = true;
}

/*
 * Drain the rings until the run ends. target_wait() also returns for every
 * ptrace stop, so a pass is made only when one is due or a buffer is filling
 * up.
 */
static void sample(struct record_state *s)
{
	uint64_t pause = FIRST_PASS_NS, due = now_ns() + pause;

	while (target_wait(&s->target, due)) {
		if (now_ns() < due && !s->target.woken)
			continue;
		rings_drain(&s->rings);
		sideband_copy();
		if (!perfdata_flush())
			break;
		pause = pause < PASS_NS / 2 ? 2 * pause : PASS_NS;
		due = now_ns() + pause;
	}
	target_stop(&s->target);
	rings_drain(&s->rings);
	tasks_rescan_sampled();
}

/* Return: the share of the target's time in which it had the counters. */
static double sampled_share(const struct record_state *s)
{
	uint64_t running = 0, enabled = 0;

	for (size_t i = 0; i < s->target.nr_contexts; i++) {
		struct pfarg_timed pmd = { .reg_num = s->events.list->pmd };

		if (pfm_read_timed(s->target.contexts[i].fd, 0, &pmd, 1))
			die("cannot read the times: %s", pfm_reason());
		running += pmd.reg_running;
		enabled += pmd.reg_enabled;
	}
	return time_share(running, enabled);
}

static void warn_of_losses(const struct record_state *s, uint64_t lost_records)
{
	struct shortfall losses = { 0 };
	struct notes notes = { 0 };

	shortfall_add(&losses, &s->target);
	shortfall_explain(&losses, SHORT_PREFIX, &notes);
	if (losses.waited)
		notes_add(
			&notes,
			SHORT_PREFIX
			": it sampled for %.2f%% of the time, because " WAITING_CAUSE
			".",
			share_percent(sampled_share(s)));
	for (size_t i = 0; i < notes.count; i++)
		warnx("%s", notes.list[i]);
	if (signals_killed_command())
		warnx("the command was killed, because SIGTERM did not end it");
	if (s->rings.lost)
		warnx("%s samples were lost to full buffers: raise -m, or sample less often",
		      with_commas(s->rings.lost));
	if (losses.missed_samples)
		warnx("%s samples were lost to the limits on interrupts: sample less often",
		      with_commas(losses.missed_samples));
	if (s->rings.imprecise)
		warnx("%s samples were not precise, and were left out: sample less often",
		      with_commas(s->rings.imprecise));
	if (lost_records)
		warnx("%s reports of processes were lost, so some symbols may not resolve",
		      with_commas(lost_records));
	if (!s->rings.samples && !s->rings.lost && !s->rings.imprecise &&
	    !losses.missed_samples && !notes.count)
		warnx("there are no samples: the event came too seldom; try a %s",
		      s->period ? "smaller -c" : "higher -F, or a longer run");
	notes_clear(&notes);
}

static void summarize(const struct record_state *s, uint64_t size)
{
	bool usual = !strcmp(datafile_name(), "perf.data");
	char *path = shell_quote((char *[]){ (char *)datafile_name(), NULL });

	warnx("wrote %s samples (%.2f MB) to %s; see \"perf report%s%s\"",
	      with_commas(s->rings.samples), size / 1e6, path,
	      usual ? "" : " -i ", usual ? "" : path);
	if (s->events.user_only)
		fputs(USER_ONLY_NOTE "\n", stderr);
	if (pmu_emulation_note())
		print_wrapped(pmu_emulation_note(), 0, stderr);
	free(path);
}

static int run(struct record_state *s, char **argv)
{
	uint64_t size, lost_records;
	int status;

	s->ring.ring_size = s->ring.ring_size ?: rings_default_size(&s->target);
	target_prepare(&s->target);
	target_open(&s->target, &s->events, 0, &s->ring);
	rings_open(&s->rings);
	perfdata_create(s->path, &s->events, s->rings.fields,
			s->rings.frequency);
	watch_tasks(s);
	target_start(&s->target);
	datafile_publish();
	sample(s);

	lost_records = sideband_copy();
	size = perfdata_finish(argv);
	warn_of_losses(s, lost_records);
	if (!size)
		warnx("%s is readable, but ends early", datafile_name());
	else if (!s->quiet)
		summarize(s, size);

	rings_close(&s->rings);
	status = target_close(&s->target);
	return size ? status : STATUS_FAILED;
}

int record_main(int argc, char **argv)
{
	static struct record_state s = {
		.rings = { .target = &s.target,
			   .events = &s.events,
			   .fields = PERFDATA_FIELDS },
		.path = "perf.data",
	};
	int option;

	while ((option = cli_option(argc, argv,
				    "+e:c:F:gbo:m:qh" TARGET_LETTERS, options,
				    help)) >= 0)
		take_option(&s, option);
	if (!s.dry_run)
		target_resolve(&s.target, argv + optind);
	choose_events(&s);
	if (!s.dry_run)
		return run(&s, argv);
	events_show(&s.events);
	return EXIT_SUCCESS;
}
