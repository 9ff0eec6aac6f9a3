// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "machine/cpus.h"
#include "machine/kinds.h"
#include "stat/delegates.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/ids.h"
#include "util/procfs.h"

#define NOBODY (-1)

/* This is a perf event, and the index of the entry that it counts. */
struct handle {
	int fd;
	size_t entry;
};

struct owner {
	pid_t id;
	struct handle *handles;
	size_t count;
};

/**
 * struct opener - one instance of one entry, which is being opened
 * @delegates: receives the perf events
 * @target: what is measured
 * @entry: the entry
 * @index: its index
 * @attr: the instance
 * @per_thread: each thread is to be an owner
 */
struct opener {
	struct delegates *delegates;
	const struct target *target;
	const struct entry *entry;
	size_t index;
	struct perf_event_attr attr;
	bool per_thread;
};

/* A thread may exit, and a CPU go offline, at any moment. */
static void open_one(const struct opener *p, pid_t id, pid_t pid, int cpu,
		     unsigned long flags)
{
	struct delegates *delegates = p->delegates;
	int fd = delegated_open(&p->attr, pid, cpu, flags);
	struct owner *owner;

	if (fd < 0 && (errno == ESRCH || (errno == ENODEV && cpu >= 0)))
		return;
	if (fd < 0)
		die("cannot count %s: %s", p->entry->is.name,
		    delegated_refusal(errno));
	owner = id_get(&delegates->owners, id, sizeof(*owner));
	if (!owner->count)
		*append(delegates->all, delegates->count) = owner;
	*append(owner->handles, owner->count) = (struct handle){ fd, p->index };
}

static void open_on_thread(const struct opener *p, pid_t tid)
{
	open_one(p, p->per_thread ? tid : 0, tid, -1, 0);
}

static void open_on_process(const struct opener *p, pid_t pid)
{
	pid_t *tids;
	size_t count = read_ids(&tids, "/proc/%d/task", pid);

	for (size_t i = 0; i < count; i++)
		open_on_thread(p, tids[i]);
	free(tids);
}

/* perf_event adds a new thread's count to its creator's, so that cannot be split. */
static void open_on_tasks(struct opener *p)
{
	const struct target *target = p->target;

	p->attr.inherit = !target->no_inherit && !p->per_thread;
	if (target_is_command(target)) {
		p->attr.enable_on_exec = !target->delay;
		open_on_thread(p, target->command.pid);
		return;
	}
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (target->contexts[i].tid)
			open_on_thread(p, target->contexts[i].tid);
		else
			open_on_process(p, target->contexts[i].pid);
}

static bool is_of_kinds(int cpu, unsigned int kinds)
{
	return !kinds || kinds & 1U << kind_of_cpu(cpu);
}

static void open_on_cpus(const struct opener *p)
{
	const struct target *target = p->target;
	const struct scope *scope = &target->scopes[p->entry->scope];

	for (size_t i = 0; i < target->nr_contexts; i++)
		if (target->contexts[i].scope == p->entry->scope &&
		    is_of_kinds(target->contexts[i].cpu,
				p->entry->is.delegated.kinds))
			open_one(p, i, scope->cgroup_fd,
				 target->contexts[i].cpu,
				 scope->cgroup ? PERF_FLAG_PID_CGROUP : 0);
}

static bool shares_part(int a, int b, enum part part)
{
	struct part_id x = part_of(a, part), y = part_of(b, part);

	return !part_compare(&x, &y);
}

/*
 * A PMU is read through one CPU of each core or socket. Return: the context whose row
 * gets @cpu's count, which is @cpu's own or else a neighbour's; or NOBODY.
 */
static pid_t owner_of(const struct opener *p, int cpu, enum part part)
{
	const struct target *target = p->target;
	const struct context *contexts = target->contexts;

	if (!target->system_wide)
		return 0;
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (contexts[i].scope == p->entry->scope &&
		    contexts[i].cpu == cpu)
			return i;
	for (size_t i = 0; i < target->nr_contexts; i++)
		if (contexts[i].scope == p->entry->scope &&
		    shares_part(contexts[i].cpu, cpu, part))
			return i;
	return NOBODY;
}

/* Return: the largest kind of part that has no two of a PMU's CPUs. */
static enum part part_of_pmu(const bool marks[MAX_CPUS])
{
	size_t count = 0;

	for (int cpu = 0; cpu < MAX_CPUS; cpu++)
		count += marks[cpu];
	if (count <= parts_count(PART_SOCKET))
		return PART_SOCKET;
	return count <= parts_count(PART_DIE) ? PART_DIE : PART_CORE;
}

/* Nothing turns these on at a command's exec, so then they start at once. */
static void open_on_machine(struct opener *p, const char *cpus)
{
	const struct target *target = p->target;
	bool marks[MAX_CPUS] = { 0 }, any = false;
	enum part part;

	p->attr.disabled = !target_is_command(target) || target->delay;
	cpus_parse_list(cpus, marks);
	part = target->cpu_list ? part_of_pmu(marks) : PART_SOCKET;
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		pid_t owner = marks[cpu] ? owner_of(p, cpu, part) : NOBODY;

		if (owner != NOBODY)
			open_one(p, owner, -1, cpu, 0);
		any |= owner != NOBODY;
	}
	if (!any)
		die("%s is counted only on CPU %s: add one of those to -C",
		    p->entry->is.name, cpus);
}

static void open_instance(struct opener *p, const struct instance *instance)
{
	p->attr = instance->attr;
	p->attr.disabled = true;
	if (instance->cpus)
		open_on_machine(p, instance->cpus);
	else if (p->target->system_wide)
		open_on_cpus(p);
	else
		open_on_tasks(p);
}

void delegates_open(struct delegates *delegates,
		    const struct selection *selection, struct stat_options *o)
{
	struct opener p = { .delegates = delegates,
			    .target = &o->target,
			    .per_thread = o->split == SPLIT_THREAD };

	for (; p.index < selection->count; p.index++) {
		p.entry = &selection->entries[p.index];
		for (size_t n = 0; n < p.entry->is.delegated.count; n++)
			open_instance(&p, &p.entry->is.delegated.instances[n]);
	}
	o->target.has_perf_events = delegates->count;
}

void delegates_read(const struct delegates *delegates, pid_t id,
		    struct reading *readings)
{
	const struct owner *owner = id_find(&delegates->owners, id);

	for (size_t i = 0; owner && i < owner->count; i++) {
		struct reading *reading = &readings[owner->handles[i].entry];
		struct {
			uint64_t value, enabled, running;
		} now;

		if (read(owner->handles[i].fd, &now, sizeof(now)) !=
		    sizeof(now))
			die_errno("cannot read a count from perf_event");
		reading->raw += now.value;
		reading->enabled += now.enabled;
		reading->running += now.running;
		reading->present = true;
	}
}

void delegates_close(struct delegates *delegates)
{
	while (delegates->count) {
		struct owner *owner = delegates->all[--delegates->count];

		while (owner->count)
			close(owner->handles[--owner->count].fd);
		free(owner->handles);
		owner->handles = NULL;
	}
	free((void *)delegates->all);
	delegates->all = NULL;
}
