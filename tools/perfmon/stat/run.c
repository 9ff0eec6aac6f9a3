// SPDX-License-Identifier: MIT
#include "stat/counts.h"
#include "stat/output.h"
#include "stat/run.h"
#include "stat/turns.h"
#include "target/shortfall.h"
#include "util/base.h"
#include "util/clock.h"

void run_print(struct runner *runner)
{
	static void (*const printers[])(const struct report *, FILE *) = {
		[FORMAT_TEXT] = report_text,
		[FORMAT_JSON] = report_json,
		[FORMAT_CSV] = report_csv,
		[FORMAT_PERF_JSON] = report_perf,
		[FORMAT_PERF_CSV] = report_perf,
	};

	printers[runner->o.format](&runner->report, runner->out);
	runner->report.first = false;
	notes_clear(&runner->report.notes);
	runner->failed = !output_flush(runner->out);
}

/* As in perf, the times of a run are from the end of its delay. */
static uint64_t origin(const struct target *target)
{
	return target->started +
	       (target->delay == NO_DEADLINE ? 0 : target->delay);
}

/* A command that is still running has no CPU times yet. */
static struct reading read_time(const struct report *report,
				enum software_kind kind)
{
	uint64_t time = kind == SOFTWARE_USER_TIME ? report->user :
						     report->system;

	if (kind == SOFTWARE_DURATION)
		return reading_exact(report->duration, report->duration);
	if (report->has_usage)
		return reading_exact(time, report->duration);
	return (struct reading){ .enabled = report->duration, .partial = true };
}

/* Metrics need the times in every row. Only the first shows them, so that sums are right. */
static void replace_rows(struct report *report, struct rows rows)
{
	rows_free(&report->rows);
	report->rows = rows;
	for (size_t i = 0; i < report->selection->count; i++) {
		const struct quantity *is = &report->selection->entries[i].is;

		for (size_t n = 0; is->by == BY_COMMAND && n < rows.count;
		     n++) {
			rows.list[n].readings[i] =
				read_time(report, is->software);
			rows.list[n].readings[i].present = !n;
			rows.list[n].readings[i].parts = 1;
		}
	}
}

/*
 * Read the counters, and print the interval that has ended if -I was given. *@time_on is
 * that of the intervals so far.
 */
static void take_interval(struct runner *runner, struct counts *counts,
			  uint64_t *time_on, bool last)
{
	const struct target *target = &runner->o.target;
	struct report *report = &runner->report;
	struct shortfall shortfall = { 0 };
	uint64_t now = now_ns();

	report->elapsed = now - MIN(now, origin(target));
	report->duration = target_time_on(target) - *time_on;
	*time_on += report->duration;
	report->interval = true;
	replace_rows(report, counts_read(counts, last));
	if (!runner->o.interval)
		return;
	shortfall_add(&shortfall, target);
	shortfall_explain(&shortfall, SHORT_COUNTS_PREFIX, &report->notes);
	turns_explain(report, &shortfall);
	run_print(runner);
}

/* Wait for the end of the run, and take all its intervals but the last. */
static enum limit follow(struct runner *runner, struct counts *counts,
			 uint64_t *time_on)
{
	struct stat_options *o = &runner->o;
	struct target *target = &o->target;
	uint64_t due = o->interval ? origin(target) + o->interval : NO_DEADLINE;
	uint64_t end = o->timeout ? origin(target) + o->timeout : NO_DEADLINE;
	uint64_t nr_intervals = 0;

	while (!runner->failed && target_wait(target, MIN(due, end))) {
		if (target->woken)
			control_serve(&runner->control, target);
		if (now_ns() >= end)
			return LIMIT_TIMEOUT;
		if (now_ns() < due)
			continue;
		if (++nr_intervals == o->nr_intervals)
			return LIMIT_INTERVALS;
		take_interval(runner, counts, time_on, false);
		due += ((now_ns() - due) / o->interval + 1) * o->interval;
	}
	return LIMIT_NONE;
}

static uint64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_usec * 1000ULL;
}

void run_once(struct runner *runner)
{
	struct counts counts = { .o = &runner->o,
				 .selection = &runner->selection,
				 .places = &runner->places,
				 .delegates = &runner->delegates };
	struct target *target = &runner->o.target;
	struct report *report = &runner->report;
	uint64_t time_on = 0;

	target_open(target, NULL);
	target_load(target);
	delegates_open(&runner->delegates, &runner->selection, &runner->o);
	target_start(target);
	runner->limit = follow(runner, &counts, &time_on);
	target_stop(target);
	target->ends_command = runner->limit == LIMIT_TIMEOUT;
	take_interval(runner, &counts, &time_on, true);
	delegates_close(&runner->delegates);

	report->duration = time_on;
	report->has_usage = target_is_command(target) && !target->command.pid;
	report->status = command_exit_status(&target->command);
	report->user = timeval_ns(target->command.usage.ru_utime);
	report->system = timeval_ns(target->command.usage.ru_stime);
	replace_rows(report, counts_finish(&counts));
}
