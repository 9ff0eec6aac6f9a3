// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include <perfmon/perfmon_group.h>

#include "counts.h"

/* So many elements of either kind fit in the smallest arg_mem_max. */
#define AT_ONCE 32

/**
 * struct source - a context, or one member of it
 * @context: the context
 * @total: who it is, and the sum of its intervals
 * @covered: for each event, the @enabled time that estimates account for
 * @exited: it has been read for the last time
 */
struct source {
	const struct context *context;
	struct row total;
	uint64_t *covered;
	bool exited;
};

/* @like says whose row it is. */
static struct row new_row(const struct counts *counts, const struct row *like)
{
	struct row row = *like;

	row.cpu_time = 0;
	row.figures = xcalloc(counts->events->count, sizeof(*row.figures));
	return row;
}

static void add_row(const struct counts *counts, struct row *sum,
		    const struct row *row)
{
	sum->cpu_time += row->cpu_time;
	for (size_t i = 0; i < counts->events->count; i++) {
		const struct figure *figure = &row->figures[i];

		sum->figures[i].count += figure->count;
		sum->figures[i].raw += figure->raw;
		sum->figures[i].running += figure->running;
		sum->figures[i].enabled += figure->enabled;
		sum->figures[i].present |= figure->present;
	}
}

/* Give @row a place of its own in @rows, or add it to their only one. */
static void collect(const struct counts *counts, struct rows *rows,
		    const struct row *row)
{
	static const struct row everything = { .cpu = -1 };

	if (counts->split || !rows->count)
		*append(rows->list, rows->count) =
			new_row(counts, counts->split ? row : &everything);
	add_row(counts, &rows->list[rows->count - 1], row);
}

/* Return: the sum of @durations, which has an element for each set. */
static uint64_t read_durations(const struct source *source, unsigned int count,
			       uint64_t *durations)
{
	uint64_t sum = 0;

	for (unsigned int first = 0; first < count; first += AT_ONCE) {
		unsigned int n = MIN(count - first, AT_ONCE);
		pfarg_set_info_t sets[AT_ONCE] = { 0 };

		for (unsigned int i = 0; i < n; i++)
			sets[i].set_id = first + i;
		if (pfm_getinfo_member(source->context->fd,
				       source->total.thread.id, sets, n))
			die("cannot read the times: %s", pfm_reason());
		for (unsigned int i = 0; i < n; i++) {
			durations[first + i] = sets[i].set_duration;
			sum += sets[i].set_duration;
		}
	}
	return sum;
}

static void read_counters(const struct source *source,
			  const struct events *events, struct figure *figures)
{
	for (size_t next = 0; next < events->count;) {
		struct figure *owners[AT_ONCE];
		pfarg_pmr_t pmds[AT_ONCE];
		int n = 0;

		for (; next < events->count && n < AT_ONCE; next++) {
			const struct event *event = &events->list[next];

			if (event_is_uncore(event) && !source->context->uncore)
				continue;
			owners[n] = &figures[next];
			pmds[n++] = (pfarg_pmr_t){ .reg_num = event->pmd,
						   .reg_set = event->set };
		}
		if (pfm_read_member(source->context->fd,
				    source->total.thread.id, pmds, n))
			die("cannot read the counters: %s", pfm_reason());
		while (n--) {
			owners[n]->raw = pmds[n].reg_value;
			owners[n]->present = true;
		}
	}
}

static uint64_t scale(uint64_t raw, uint64_t enabled, uint64_t running)
{
	return (long double)raw * enabled / running + 0.5L;
}

/*
 * Turn @figure, which was read from the start of the run, into what has come
 * since @before. An interval in which the event had no turn is made up for in
 * the next that has one, so that the intervals add up to a whole estimate.
 */
static void estimate(struct figure *figure, const struct figure *before,
		     uint64_t *covered, bool last)
{
	const struct figure whole = *figure;
	uint64_t uncovered = whole.enabled - *covered;

	figure->raw -= before->raw;
	figure->running -= before->running;
	figure->enabled -= before->enabled;

	if (figure->running == uncovered)
		figure->count = figure->raw;
	else if (figure->running)
		figure->count = scale(figure->raw, uncovered, figure->running);
	else if (last && whole.running)
		figure->count = scale(whole.raw, uncovered, whole.running);
	else
		return;
	*covered = whole.enabled;
}

static void read_source(const struct counts *counts, struct source *source,
			struct rows *rows, bool last)
{
	const struct events *events = counts->events;
	uint64_t *durations = xcalloc(events->nr_sets, sizeof(*durations));
	struct row row = new_row(counts, &source->total);
	uint64_t enabled;

	read_counters(source, events, row.figures);
	enabled = read_durations(source, events->nr_sets, durations);
	row.cpu_time = enabled - source->total.cpu_time;

	for (size_t i = 0; i < events->count; i++) {
		struct figure *figure = &row.figures[i];

		if (!figure->present)
			continue;
		figure->running = durations[events->list[i].set];
		figure->enabled = enabled;
		estimate(figure, &source->total.figures[i], &source->covered[i],
			 last);
	}
	add_row(counts, &source->total, &row);
	collect(counts, rows, &row);
	free(row.figures);
	free(durations);
}

static void add_source(struct counts *counts, const struct context *context,
		       const struct pfarg_member *thread)
{
	struct source *source = append(counts->sources, counts->nr_sources);

	source->context = context;
	source->total = new_row(counts, &(struct row){ .cpu = context->cpu,
						       .thread = *thread });
	source->covered = xcalloc(counts->events->count, sizeof(uint64_t));
}

static bool next_member(const struct context *context, uint32_t id,
			struct pfarg_member *member)
{
	*member = (struct pfarg_member){ .id = id };
	if (!pfm_get_member(context->fd, member))
		return true;
	if (errno != ENOENT)
		die("cannot list the threads: %s", pfm_reason());
	return false;
}

static void add_new_threads(struct counts *counts,
			    const struct context *context)
{
	struct pfarg_member member = { 0 };

	for (size_t i = counts->nr_sources; i-- && !member.id;)
		if (counts->sources[i].context == context)
			member = counts->sources[i].total.thread;
	while (next_member(context, member.id + 1, &member))
		add_source(counts, context, &member);
}

/* A thread may have been renamed. Once it has exited, the module can free it. */
static void read_thread(const struct counts *counts, struct source *source,
			struct rows *rows, bool last)
{
	struct pfarg_member *thread = &source->total.thread, now;

	if (source->exited)
		return;
	if (!next_member(source->context, thread->id, &now) ||
	    now.id != thread->id)
		die("the module no longer knows thread %u", thread->tid);
	*thread = now;
	source->exited = thread->state & PFM_MEMBER_EXITED;
	read_source(counts, source, rows, last || source->exited);
	if (source->exited && !last)
		pfm_control(source->context->fd, thread->id, PFM_OP_FORGET);
}

struct rows counts_read(struct counts *counts, bool last)
{
	const struct target *target = counts->target;
	bool threads = counts->split && !target->system_wide;
	struct rows rows = { 0 };

	for (size_t i = 0; i < target->nr_contexts; i++)
		if (threads)
			add_new_threads(counts, &target->contexts[i]);
		else if (i == counts->nr_sources)
			add_source(counts, &target->contexts[i],
				   &(struct pfarg_member){ 0 });

	for (size_t i = 0; i < counts->nr_sources; i++)
		if (threads)
			read_thread(counts, &counts->sources[i], &rows, last);
		else
			read_source(counts, &counts->sources[i], &rows, last);
	return rows;
}

struct rows counts_finish(struct counts *counts)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < counts->nr_sources; i++) {
		collect(counts, &rows, &counts->sources[i].total);
		free(counts->sources[i].total.figures);
		free(counts->sources[i].covered);
	}
	free(counts->sources);
	return rows;
}

void rows_free(struct rows *rows)
{
	for (size_t i = 0; i < rows->count; i++)
		free(rows->list[i].figures);
	free(rows->list);
}
