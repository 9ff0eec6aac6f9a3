// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>

#include <perfmon/perfmon_group.h>

#include "events/events.h"
#include "stat/counts.h"
#include "stat/estimate.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/base.h"

/* The module reads up to this many counters at the same instant. */
#define MAX_TIMED_READ 16

/**
 * struct source - a context that is read as a whole, or one thread of a context
 * @context: the context
 * @total: the identity of the CPU or thread, and the sum of its intervals so
 *	far
 * @estimators: one for each event
 */
struct source {
	const struct context *context;
	struct row total;
	struct estimator *estimators;
};

/* Return: a row of zeroes for the same CPU or thread as @like. */
static struct row new_row(const struct counts *counts, const struct row *like)
{
	struct row row = *like;

	row.cpu_time = 0;
	row.readings = xcalloc(counts->events->count, sizeof(*row.readings));
	return row;
}

static void add_row(const struct counts *counts, struct row *sum,
		    const struct row *row)
{
	sum->cpu_time += row->cpu_time;
	for (size_t i = 0; i < counts->events->count; i++) {
		const struct reading *reading = &row->readings[i];

		sum->readings[i].count += reading->count;
		sum->readings[i].raw += reading->raw;
		sum->readings[i].running += reading->running;
		sum->readings[i].enabled += reading->enabled;
		sum->readings[i].counted |= reading->counted;
		sum->readings[i].present |= reading->present;
	}
}

/*
 * Append a copy of @row to @rows, or add it to their single row if they are not
 * split.
 */
static void collect(const struct counts *counts, struct rows *rows,
		    const struct row *row)
{
	static const struct row everything = { .cpu = -1 };
	struct row *sum;

	if (counts->split || !rows->count)
		*append(rows->list, rows->count) =
			new_row(counts, counts->split ? row : &everything);
	sum = &rows->list[rows->count - 1];
	add_row(counts, sum, row);
	for (size_t i = 0; i < counts->events->count; i++)
		if (!reading_is_counted(&row->readings[i]))
			sum->readings[i].partial = true;
}

static uint64_t read_duration(const struct source *source, unsigned int set)
{
	pfarg_set_info_t info = { .set_id = set };

	if (pfm_getinfo_member(source->context->fd, source->total.thread.id,
			       &info, 1))
		die("cannot read the times: %s", pfm_reason());
	return info.set_duration;
}

/*
 * Fill in @now with the raw counts since the start of the run. Each count is
 * read together with its own times.
 */
static void read_counters(const struct source *source,
			  const struct events *events, struct row *now)
{
	bool any = false;

	for (size_t next = 0; next < events->count;) {
		struct pfarg_timed pmds[MAX_TIMED_READ];
		struct reading *owners[MAX_TIMED_READ];
		int n = 0;

		for (; next < events->count && n < MAX_TIMED_READ; next++) {
			const struct event *event = &events->list[next];

			if (event_is_uncore(event) &&
			    !source->context->counts_uncore)
				continue;
			owners[n] = &now->readings[next];
			pmds[n++] =
				(struct pfarg_timed){ .reg_num = event->pmd,
						      .reg_set = event->set };
		}
		if (n && pfm_read_timed(source->context->fd,
					source->total.thread.id, pmds, n))
			die("cannot read the counters: %s", pfm_reason());
		for (int i = 0; i < n; i++) {
			*owners[i] = (struct reading){
				.raw = pmds[i].reg_value,
				.running = pmds[i].reg_running,
				.enabled = pmds[i].reg_enabled,
				.present = true,
			};
			now->cpu_time = pmds[i].reg_enabled;
			any = true;
		}
	}
	/*
	 * If all events are uncore events that another CPU counts, nothing was
	 * read. The CPU's time must then come from its sets.
	 */
	for (unsigned int set = 0; !any && set < events->nr_sets; set++)
		now->cpu_time += read_duration(source, set);
}

/*
 * Add what @source has counted since it was last read to @rows, and to its
 * total.
 */
static void read_source(const struct counts *counts, struct source *source,
			struct rows *rows, bool last)
{
	struct row row = new_row(counts, &source->total);
	bool absent;

	read_counters(source, counts->events, &row);
	absent = source->context->was_offline && !row.cpu_time;
	row.cpu_time -= source->total.cpu_time;

	for (size_t i = 0; i < counts->events->count; i++) {
		struct reading *reading = &row.readings[i];

		if (absent)
			reading->present = false;
		else if (reading->present)
			*reading = estimate(&source->estimators[i], reading,
					    &source->total.readings[i], last);
	}
	add_row(counts, &source->total, &row);
	collect(counts, rows, &row);
	free(row.readings);
}

static void add_source(struct counts *counts, const struct context *context,
		       const struct pfarg_member *thread)
{
	struct source *source = append(counts->sources, counts->nr_sources);

	source->context = context;
	source->total = new_row(counts, &(struct row){ .cpu = context->cpu,
						       .thread = *thread });
	source->estimators =
		xcalloc(counts->events->count, sizeof(*source->estimators));
	*append(counts->live, counts->nr_live) = counts->nr_sources - 1;
}

/*
 * Find the context's first member whose id is at least @id. Return: false if
 * there is none.
 */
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

static void add_new_threads(struct counts *counts)
{
	const struct target *target = counts->target;
	struct pfarg_member member;

	if (!counts->last_ids)
		counts->last_ids =
			xcalloc(target->nr_contexts, sizeof(*counts->last_ids));
	for (size_t i = 0; i < target->nr_contexts; i++) {
		const struct context *context = &target->contexts[i];

		while (next_member(context, counts->last_ids[i] + 1, &member)) {
			add_source(counts, context, &member);
			counts->last_ids[i] = member.id;
		}
	}
}

/*
 * Read a thread's counts, and also its name, which may have changed. Return:
 * false if the thread has exited, and so need not be read again.
 */
static bool read_thread(const struct counts *counts, struct source *source,
			struct rows *rows, bool last)
{
	struct pfarg_member *thread = &source->total.thread, now;
	bool exited;

	if (!next_member(source->context, thread->id, &now) ||
	    now.id != thread->id)
		die("the module no longer knows thread %u", thread->tid);
	*thread = now;
	exited = thread->state & PFM_MEMBER_EXITED;
	read_source(counts, source, rows, last || exited);
	if (exited && !last)
		pfm_control(source->context->fd, thread->id, PFM_OP_FORGET);
	if (exited) {
		free(source->estimators);
		source->estimators = NULL;
	}
	return !exited;
}

static void read_threads(struct counts *counts, struct rows *rows, bool last)
{
	size_t kept = 0;

	add_new_threads(counts);
	for (size_t i = 0; i < counts->nr_live; i++)
		if (read_thread(counts, &counts->sources[counts->live[i]], rows,
				last))
			counts->live[kept++] = counts->live[i];
	counts->nr_live = kept;
}

struct rows counts_read(struct counts *counts, bool last)
{
	const struct target *target = counts->target;
	struct rows rows = { 0 };

	if (counts->split && !target->system_wide) {
		read_threads(counts, &rows, last);
		return rows;
	}
	for (size_t i = 0; i < target->nr_contexts; i++) {
		if (i == counts->nr_sources)
			add_source(counts, &target->contexts[i],
				   &(struct pfarg_member){ 0 });
		read_source(counts, &counts->sources[i], &rows, last);
	}
	return rows;
}

struct rows counts_finish(struct counts *counts)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < counts->nr_sources; i++) {
		collect(counts, &rows, &counts->sources[i].total);
		free(counts->sources[i].total.readings);
		free(counts->sources[i].estimators);
	}
	free(counts->sources);
	free(counts->live);
	free(counts->last_ids);
	return rows;
}

void rows_free(struct rows *rows)
{
	for (size_t i = 0; i < rows->count; i++)
		free(rows->list[i].readings);
	free(rows->list);
}
