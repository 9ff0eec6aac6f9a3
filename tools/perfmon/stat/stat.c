// SPDX-License-Identifier: MIT
/* perfmon stat: count events. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events/assign.h"
#include "events/dry_run.h"
#include "events/events.h"
#include "events/program.h"
#include "machine/pmu.h"
#include "stat/counts.h"
#include "stat/metrics.h"
#include "stat/output.h"
#include "stat/repeat.h"
#include "stat/report.h"
#include "stat/turns.h"
#include "subcommands.h"
#include "target/command.h"
#include "target/notes.h"
#include "target/options.h"
#include "target/shortfall.h"
#include "target/signals.h"
#include "target/target.h"
#include "util/base.h"
#include "util/cli.h"
#include "util/clock.h"

#define MAX_INTERVAL_MS (24 * 60 * 60 * 1000)
#define MAX_RUNS	1000000

static const char help[] =
	"usage: perfmon stat [OPTION]... [--] COMMAND [ARGUMENT]...\n"
	"       perfmon stat [OPTION]... -p PID | -a | -C LIST [[--] COMMAND]\n"
	"\n"
	"Count events in COMMAND, from its exec, with its threads and children.\n"
	"\n"
	"  -e, --event LIST       events, such as cycles,instructions:u,r01c0. Those\n"
	"                         that do not fit take turns; {a,b} stay together\n" TARGET_HELP
	"  -d, --detailed         add the first-level caches and the TLBs\n"
	"      --per-thread       a count for each thread\n"
	"  -A, --per-cpu          a count for each CPU, with -a or -C\n"
	"  -I, --interval-print MS  also print the counts every MS milliseconds\n"
	"  -r, --repeat N         run N times, and print the mean and its spread\n"
	"  -o, --output FILE      write there, or with - to stdout, not to stderr\n"
	"  -j, --json             write JSON: one line for each interval and the total\n"
	"      --csv              write CSV\n"
	"  -x, --field-separator C  write CSV, with C between the fields\n"
	"      --no-multiplex     take no turns, among the events or with other\n"
	"                         measurements; fail if that cannot be had\n"
	"      --dry-run          only show each event's counter, and the registers\n"
	"  -h, --help\n"
	"\n"
	"\"perfmon list\" shows the events. Modifiers: :u user mode, :k kernel mode,\n"
	":c=N cycles with at least N events, :inv fewer than N, :edge their starts.\n";

enum {
	OPT_PER_THREAD = 256,
	OPT_CSV,
	OPT_NO_MULTIPLEX,
	OPT_DRY_RUN,
};

static const struct option options[] = {
	{ "event", required_argument, NULL, 'e' },
	{ "pid", required_argument, NULL, 'p' },
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "detailed", no_argument, NULL, 'd' },
	{ "per-thread", no_argument, NULL, OPT_PER_THREAD },
	{ "per-cpu", no_argument, NULL, 'A' },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "output", required_argument, NULL, 'o' },
	{ "json", no_argument, NULL, 'j' },
	{ "csv", no_argument, NULL, OPT_CSV },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "no-multiplex", no_argument, NULL, OPT_NO_MULTIPLEX },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "help", no_argument, NULL, 'h' },
	{},
};

/*
 * Without -e, as many of these events are counted as fit on the counters at
 * once. They are therefore estimates only if other measurements are in the way.
 */
static const char *const default_events[] = {
	"instructions",	 "cycles",	     "branches",
	"branch-misses", "cache-references", "cache-misses",
};

/* -d adds those of these events that the processor has. */
static const char *const detailed_events[] = {
	"L1-dcache-loads",  "L1-dcache-load-misses", "L1-icache-load-misses",
	"dTLB-load-misses", "iTLB-load-misses",
};

/**
 * struct stat_state - the options and the progress of "perfmon stat"
 * @target: what is measured
 * @events: the events
 * @report: the latest interval, or the totals of the latest run
 * @repeat: the means of the runs so far
 * @left_out: a note for each event of -d that cannot be counted
 * @print: the function for the chosen format
 * @path: the argument of -o, or NULL
 * @out: the stream that reports are printed on
 * @interval: the argument of -I in nanoseconds, or 0
 * @runs: the argument of -r, or 1
 * @detailed: -d was given
 * @per_thread: --per-thread was given
 * @per_cpu: --per-cpu was given
 * @no_multiplex: --no-multiplex was given
 * @dry_run: --dry-run was given
 * @failed: a report could not be written
 * @printed_total: the totals have been printed
 */
struct stat_state {
	struct target target;
	struct events events;
	struct report report;
	struct repeat repeat;
	struct notes left_out;
	void (*print)(const struct report *report, FILE *out);
	const char *path;
	FILE *out;
	uint64_t interval;
	unsigned int runs;
	bool detailed;
	bool per_thread;
	bool per_cpu;
	bool no_multiplex;
	bool dry_run;
	bool failed;
	bool printed_total;
};

static void choose_format(struct stat_state *s,
			  void (*print)(const struct report *, FILE *))
{
	if (s->print != report_text && s->print != print)
		die("choose one of --json and --csv");
	s->print = print;
}

static void take_option(struct stat_state *s, int option)
{
	cli_once(options, option, "epC");
	switch (option) {
	case 'e':
		events_add(&s->events, optarg);
		break;
	case 'd':
		s->detailed = true;
		break;
	case OPT_PER_THREAD:
		s->per_thread = true;
		break;
	case 'A':
		s->per_cpu = true;
		break;
	case 'I':
		s->interval = cli_number("-I", optarg, 1, MAX_INTERVAL_MS) *
			      NSEC_PER_MSEC;
		break;
	case 'r':
		s->runs = cli_number("-r", optarg, 1, MAX_RUNS);
		break;
	case 'o':
		s->path = optarg;
		break;
	case 'j':
		choose_format(s, report_json);
		break;
	case 'x':
		if (!strcmp(optarg, "\\t"))
			optarg = "\t";
		if (strlen(optarg) != 1 || strchr("\"\r\n", *optarg))
			die("-x takes one character, such as a comma, not \"%s\"",
			    optarg);
		s->report.separator = *optarg;
		choose_format(s, report_csv);
		break;
	case OPT_CSV:
		choose_format(s, report_csv);
		break;
	case OPT_NO_MULTIPLEX:
		s->no_multiplex = true;
		s->target.priority = true;
		break;
	case OPT_DRY_RUN:
		s->dry_run = true;
		break;
	default:
		target_parse_option(&s->target, option, optarg);
	}
}

static void check_options(const struct stat_state *s)
{
	if (s->per_cpu && !s->target.system_wide)
		die("--per-cpu needs -a or -C");
	if (s->per_thread && s->target.system_wide)
		die("--per-thread needs a command or -p; with -a or -C, use --per-cpu");
	if (s->runs > 1 && !s->target.command.argv)
		die("-r needs a command to repeat");
	if (s->runs > 1 && s->interval)
		die("-r does not go with -I: the runs' intervals do not line up");
	if (s->runs > 1 && s->per_thread)
		die("-r does not go with --per-thread: each run has new threads");
}

/*
 * The user has not named these events, so one that the module refuses is left
 * out with a note. If no context can be had, the run itself will say why.
 */
static void add_details(struct stat_state *s)
{
	size_t before = s->events.count;
	int trial = pfm_create(PFM_FL_SHARE, NULL);

	for (size_t i = 0; i < ARRAY_SIZE(detailed_events); i++) {
		const char *name = detailed_events[i];
		struct pfm_event_spec spec;

		if (pfm_parse_event(name, &spec))
			continue;
		if (trial >= 0 && events_try(name, trial))
			notes_add(&s->left_out, "%s is left out: %s.", name,
				  pfm_event_reason());
		else
			events_add(&s->events, name);
	}
	if (trial >= 0)
		close(trial);
	if (s->events.count == before && !s->left_out.count)
		warnx("-d adds nothing: the cache events of %s are not known",
		      pmu_name());
}

static void choose_events(struct stat_state *s)
{
	if (!s->events.count)
		for (size_t i = 0; i < ARRAY_SIZE(default_events); i++)
			events_add_if_fits(&s->events, default_events[i]);
	/*
	 * If none of them can be counted, adding the first one reports the
	 * reason.
	 */
	if (!s->events.count)
		events_add(&s->events, default_events[0]);
	if (s->detailed)
		add_details(s);

	for (size_t i = 0; i < s->events.count; i++)
		if (s->events.list[i].spec.flags & PFM_EVENT_PRECISE)
			die("%s is a precise event, which can only be sampled: use \"perfmon record\"",
			    s->events.list[i].name);
	events_assign(&s->events, !s->no_multiplex);
}

static void print(struct stat_state *s)
{
	s->print(&s->report, s->out);
	s->report.first = false;
	notes_clear(&s->report.notes);
	s->failed = !output_flush(s->out);
}

/* Read the counters, and print the interval that has ended if -I was given. */
static void take_interval(struct stat_state *s, struct counts *counts,
			  bool last)
{
	struct report *report = &s->report;
	struct shortfall shortfall = { 0 };
	struct rows rows;

	report->elapsed = now_ns() - s->target.started;
	rows = counts_read(counts, last);
	rows_free(&report->rows);
	report->rows = rows;
	report->interval = true;
	if (!s->interval)
		return;
	shortfall_add(&shortfall, &s->target);
	shortfall_explain(&shortfall, SHORT_COUNTS_PREFIX, &report->notes);
	turns_explain(report, shortfall.waited);
	print(s);
}

static uint64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * 1000ULL;
}

/* Do one run. Its totals are left in the report, and its contexts stay open. */
static void measure(struct stat_state *s)
{
	struct counts counts = { .target = &s->target,
				 .events = &s->events,
				 .split = s->per_thread || s->per_cpu };
	struct target *target = &s->target;
	struct report *report = &s->report;
	uint64_t due;

	target_open(target, &s->events, s->per_thread ? PFM_FL_KEEP_EXITED : 0,
		    NULL);
	target_load(target);
	target_start(target);
	due = s->interval ? target->started + s->interval : NO_DEADLINE;
	while (!s->failed && target_wait(target, due)) {
		if (now_ns() < due)
			continue;
		take_interval(s, &counts, false);
		due += ((now_ns() - due) / s->interval + 1) * s->interval;
	}
	target_stop(target);
	take_interval(s, &counts, true);

	rows_free(&report->rows);
	report->rows = counts_finish(&counts);
	report->has_usage = target_is_command(target);
	report->user = timeval_ns(target->command.usage.ru_utime);
	report->system = timeval_ns(target->command.usage.ru_stime);
}

static enum outcome run_outcome(const struct target *target)
{
	const struct command *command = &target->command;

	if (signals_stop_request() || command->pid ||
	    WIFSIGNALED(command->status))
		return RUN_INTERRUPTED;
	return command->status ? RUN_FAILED : RUN_SUCCEEDED;
}

/*
 * Add a note if a signal may have cut the command short. Without a command, a
 * signal is the usual way to end a run, and needs no note.
 */
static void note_signal(const struct command *command, struct notes *notes)
{
	if (!command->argv || command->pid)
		return;
	if (signals_killed_command())
		notes_add(
			notes,
			"The command was killed, because SIGTERM did not end it.");
	else if (WIFSIGNALED(command->status))
		notes_add(notes, "The command was ended by a signal: %s.",
			  strsignal(WTERMSIG(command->status)));
	else if (signals_stop_request())
		notes_add(
			notes,
			"The command was sent a signal, and may have ended early: %s.",
			strsignal(signals_stop_request()));
}

static void print_total(struct stat_state *s)
{
	const struct repeat *repeat = &s->repeat;
	struct notes *notes = &s->report.notes;

	s->printed_total = true;
	s->report.interval = false;
	repeat_finish(repeat, &s->report);
	if (repeat->best == RUN_INTERRUPTED)
		note_signal(&s->target.command, notes);
	shortfall_explain(&repeat->shortfall, SHORT_COUNTS_PREFIX, notes);
	for (size_t i = 0; i < s->left_out.count; i++)
		notes_add(notes, "%s", s->left_out.list[i]);
	turns_explain(&s->report, repeat->shortfall.waited);
	if (s->events.user_only)
		notes_add(notes, USER_ONLY_NOTE);
	if (pmu_emulation_note())
		notes_add(notes, "%s", pmu_emulation_note());
	print(s);
}

/*
 * This exit handler prints the means of the finished runs, if a later run could
 * not be started or read.
 */
static void print_runs_so_far(int status __attribute__((unused)),
			      void *stat_state)
{
	struct stat_state *s = stat_state;

	if (s->printed_total || !s->repeat.elapsed.count)
		return;
	notes_add(&s->report.notes,
		  "An error ended the series after %u of %u runs.",
		  s->repeat.runs, s->runs);
	print_total(s);
}

/* Return: whether --no-multiplex has not been kept to, after a message. */
static bool lost_time(const struct stat_state *s)
{
	const struct shortfall *shortfall = &s->repeat.shortfall;

	if (!s->no_multiplex ||
	    !(shortfall->waited || shortfall->counters_taken))
		return false;
	warnx("--no-multiplex failed: for some of the time, %s",
	      shortfall->counters_taken ?
		      "firmware or perf had taken the counters" :
		      WAITING_CAUSE
		      ". Those that do not share come first, and so does an earlier --no-multiplex");
	return true;
}

/* Return: the exit status of the last run that failed, or 0 if none did. */
static int run_all(struct stat_state *s)
{
	int status = EXIT_SUCCESS;
	bool last = false;

	/*
	 * Opening a FIFO blocks until it has a reader, so do it before taking
	 * the counters.
	 */
	s->out = output_open(s->path);
	on_exit(print_runs_so_far, s);
	target_prepare(&s->target);
	while (!last) {
		measure(s);
		repeat_add(&s->repeat, &s->report, run_outcome(&s->target));
		last = s->repeat.runs == s->runs || signals_stop_request() ||
		       (s->target.attached && target_has_exited(&s->target));
		if (last)
			print_total(s);
		status = target_close(&s->target) ?: status;
	}
	if (lost_time(s))
		return STATUS_FAILED;
	/*
	 * If stderr could not be written, no message explains a status of ours.
	 * The command's own failure is then the more useful status.
	 */
	return s->failed && (s->path || !status) ? STATUS_FAILED : status;
}

int stat_main(int argc, char **argv)
{
	static struct stat_state s = {
		.print = report_text,
		.runs = 1,
		.report = { .target = &s.target,
			    .events = &s.events,
			    .first = true,
			    .separator = ',' },
	};
	int option;

	while ((option = cli_option(argc, argv,
				    "+e:dAI:r:o:jx:h" TARGET_LETTERS, options,
				    help)) >= 0)
		take_option(&s, option);
	if (!s.dry_run) {
		target_resolve(&s.target, argv + optind);
		check_options(&s);
	}
	choose_events(&s);
	if (s.dry_run) {
		events_show(&s.events);
		for (size_t i = 0; i < s.left_out.count; i++)
			puts(s.left_out.list[i]);
		return EXIT_SUCCESS;
	}
	s.report.metrics = metrics_choose(&s.events);
	return run_all(&s);
}
