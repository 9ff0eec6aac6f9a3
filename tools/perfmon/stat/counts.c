// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/perfmon_group.h>

#include "stat/counts.h"
#include "stat/estimate.h"
#include "stat/kinds.h"
#include "stat/readout.h"
#include "target/target.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/procfs.h"

/**
 * struct source - a context that is read as a whole, or one thread of a context
 * @context: the context
 * @total: the identity of the thread, and the sum of its intervals so far
 * @estimators: one for each entry
 */
struct source {
	const struct context *context;
	struct row total;
	struct estimator *estimators;
};

static struct row new_row(const struct counts *counts,
			  const struct place *place)
{
	return (struct row){
		.place = *place,
		.readings = xcalloc(counts->selection->count,
				    sizeof(struct reading)),
	};
}

/* Return: a row of zeroes for each place. Threads get theirs as they are read. */
static struct rows new_rows(const struct counts *counts)
{
	struct rows rows = { 0 };

	for (size_t i = 0; i < counts->places->count; i++)
		*append(rows.list, rows.count) =
			new_row(counts, &counts->places->list[i]);
	return rows;
}

static size_t index_of(const struct counts *counts,
		       const struct context *context)
{
	return context - counts->o->target.contexts;
}

static void add_row(const struct counts *counts, struct row *sum,
		    const struct row *row)
{
	sum->cpu_time += row->cpu_time;
	for (size_t i = 0; i < counts->selection->count; i++)
		reading_add(&sum->readings[i], &row->readings[i]);
}

/*
 * Add @row, which is @source's, to the row of its place. A CPU has a source for each
 * scope, and the first one's time is the row's.
 */
static void collect(const struct counts *counts, const struct source *source,
		    struct row row, struct rows *rows)
{
	const size_t *of_context = counts->places->of_context;
	struct row *sum;

	if (counts->o->split == SPLIT_THREAD) {
		sum = append(rows->list, rows->count);
		*sum = new_row(counts, &row.place);
	} else {
		sum = &rows->list[of_context[index_of(counts, source->context)]];
	}
	if (source->context->scope)
		row.cpu_time = 0;
	add_row(counts, sum, &row);
	for (size_t i = 0; i < counts->selection->count; i++) {
		sum->readings[i].partial |=
			row.readings[i].partial ||
			!reading_is_counted(&row.readings[i]);
		sum->readings[i].parts += row.readings[i].present;
	}
}

/*
 * perf_event has nothing for a thread that is new, nor for a CPU that was offline. Those
 * readings show the time that they lack.
 */
static void read_delegated(const struct counts *counts,
			   const struct source *source, struct row *now)
{
	const struct selection *selection = counts->selection;
	bool per_thread = counts->o->split == SPLIT_THREAD;

	delegates_read(counts->delegates,
		       per_thread ? now->place.thread.tid :
				    index_of(counts, source->context),
		       now->readings);
	if (!per_thread && !counts->o->target.system_wide)
		return;
	for (size_t i = 0; i < selection->count; i++) {
		const struct entry *entry = &selection->entries[i];

		if (entry->is.by == BY_PERF && !now->readings[i].present &&
		    entry->scope == source->context->scope &&
		    !quantity_is_machine_wide(&entry->is) &&
		    (per_thread || !entry->is.delegated.kinds))
			now->readings[i] = (struct reading){
				.enabled = now->cpu_time,
				.present = true,
			};
	}
}

/* Turn @readings, which are since the start, into those of the interval. */
static void estimate_all(const struct counts *counts, struct source *source,
			 struct reading *readings, bool last)
{
	const struct reading *earlier = source->total.readings;
	const struct selection *selection = counts->selection;

	/* A total comes before its parts, and needs their estimates. */
	for (size_t i = selection->count; i--;) {
		size_t nr_parts = selection->entries[i].nr_parts;

		if (nr_parts)
			kinds_add_up(&readings[i], &earlier[i], nr_parts, last);
		else if (readings[i].present)
			readings[i] = estimate(&source->estimators[i],
					       &readings[i], &earlier[i], last);
	}
}

/*
 * Add what @source has counted since it was last read to @rows, and to its
 * total.
 */
static void read_source(const struct counts *counts, struct source *source,
			struct rows *rows, bool last)
{
	struct row row = new_row(counts, &source->total.place);
	bool absent;

	row.cpu_time = readout(source->context, row.place.thread.id,
			       counts->selection, row.readings);
	read_delegated(counts, source, &row);
	absent = source->context->was_offline && !row.cpu_time;
	row.cpu_time -= source->total.cpu_time;

	if (!absent)
		estimate_all(counts, source, row.readings, last);
	for (size_t i = 0; i < counts->selection->count; i++)
		if (absent || (counts->o->split >= SPLIT_CPU &&
			       reading_is_elsewhere(&row.readings[i])))
			row.readings[i].present = false;
	add_row(counts, &source->total, &row);
	collect(counts, source, row, rows);
	free(row.readings);
}

static void add_source(struct counts *counts, const struct context *context,
		       const struct pfarg_member *thread)
{
	struct source *source = append(counts->sources, counts->nr_sources);

	source->context = context;
	source->total = new_row(counts, &(struct place){ .thread = *thread });
	source->estimators =
		xcalloc(counts->selection->count, sizeof(*source->estimators));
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
	const struct target *target = &counts->o->target;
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
	struct pfarg_member *thread = &source->total.place.thread, now;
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

/*
 * A context that is no group has no members to ask about its thread. The name stays
 * as it last was in /proc, or is that of the command's program.
 */
static void identify_thread(const struct target *target, struct source *source)
{
	struct pfarg_member *thread = &source->total.place.thread;
	const struct context *context = source->context;
	char *name;

	if (!thread->tid) {
		thread->pid = context->pid ?: target->command.last_pid;
		thread->tid = context->tid ?: target->command.last_pid;
		snprintf(thread->comm, sizeof(thread->comm), "%s",
			 context->tid ? context->name ?: "" :
					basename(*target->command.argv));
	}
	name = thread_name(thread->tid);
	if (name)
		snprintf(thread->comm, sizeof(thread->comm), "%s", name);
	free(name);
}

struct rows counts_read(struct counts *counts, bool last)
{
	const struct target *target = &counts->o->target;
	bool per_thread = counts->o->split == SPLIT_THREAD;
	struct rows rows = new_rows(counts);

	if (per_thread && !target->no_inherit) {
		read_threads(counts, &rows, last);
		return rows;
	}
	for (size_t i = 0; i < target->nr_contexts; i++) {
		if (i == counts->nr_sources)
			add_source(counts, &target->contexts[i],
				   &(struct pfarg_member){ 0 });
		if (per_thread)
			identify_thread(target, &counts->sources[i]);
		read_source(counts, &counts->sources[i], &rows, last);
	}
	return rows;
}

struct rows counts_finish(struct counts *counts)
{
	struct rows rows = new_rows(counts);

	for (size_t i = 0; i < counts->nr_sources; i++) {
		collect(counts, &counts->sources[i], counts->sources[i].total,
			&rows);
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
