// SPDX-License-Identifier: MIT
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <perfmon/perfmon_fast.h>

#include "check/check.h"
#include "check/probe.h"
#include "events/assign.h"
#include "events/events.h"
#include "events/program.h"
#include "machine/kinds.h"
#include "machine/privilege.h"
#include "target/shortfall.h"
#include "util/alloc.h"
#include "util/base.h"
#include "util/format.h"

#define RING_SIZE (64 * 1024)

/*
 * Silicon counts each interrupt as an instruction, so an exact test takes the
 * lowest count of several runs.
 */
#define MIN_TRIES 5
#define MAX_TRIES 100

/* probe_near() allows SLACK extra events, plus one for every SLACK_DIVISOR. */
#define SLACK	      20000
#define SLACK_DIVISOR 1000

/* These are the kinds of core that the current test is for. */
static unsigned int kinds = UINT_MAX;

bool probe_in_loop(uint64_t address)
{
	return address >= (uintptr_t)probe_loop_start &&
	       address < (uintptr_t)probe_loop_end;
}

char *probe_big_buffer(void)
{
	return memset(xcalloc(BIG_SIZE, 1), 1, BIG_SIZE);
}

void probe_open(struct probe *probe)
{
	struct pfm_ring_smpl_arg ring = { .ring_size = RING_SIZE };
	pfarg_ctx_t ctx = { .ctx_flags = probe->flags | PFM_FL_SHARE |
					 PFM_FL_PRIORITY };
	bool system_wide = probe->flags & PFM_FL_SYSTEM_WIDE;

	probe->events.branches = probe->branches;
	probe->events.branch_filter = probe->branch_filter;
	probe->events.branch_plm = PFM_PLM3;
	events_add(&probe->events, probe->event);
	for (size_t i = 0; i < probe->events.count; i++) {
		struct event *event = &probe->events.list[i];

		if (!event_set_kinds(event, kinds))
			skip("%s is not known for this kind of core",
			     event->name);
		event_set_counters(event, probe->pmds);
	}
	probe->events.list->period = probe->period;
	events_assign(&probe->events, probe->events.count > 1);

	probe->fd = probe->sampling ?
			    pfm_create_context(&ctx, PFM_RING_SMPL_NAME, &ring,
					       sizeof(ring)) :
			    pfm_create_context(&ctx, NULL, NULL, 0);
	if (probe->fd < 0)
		die("%s", pfm_reason());
	events_program(&probe->events, probe->fd, true);
	if (probe->sampling)
		probe->ring = pfm_ring_map(probe->fd);
	if (system_wide)
		probe_pin(-1);
	if ((probe->sampling && !probe->ring) ||
	    pfm_attach(probe->fd, 0, system_wide ? sched_getcpu() : gettid()))
		die("%s", pfm_reason());
}

void probe_close(struct probe *probe)
{
	if (probe->ring)
		munmap(probe->ring, probe->ring->map_size);
	close(probe->fd);
}

void probe_need_all_time(const struct probe *probe)
{
	struct pfarg_info info;

	if (pfm_get_info(probe->fd, &info))
		die("%s", pfm_reason());
	if (info.limits & PFM_LIMIT_SHARED)
		skip("it lost time, because " WAITING_CAUSE);
}

/* Return: the number by which RDPMC knows the counter that @event names. */
static uint32_t rdpmc_index(const struct event *event)
{
	return event->pmd < PMD_FIXED(0) ?
		       event->pmd :
		       RDPMC_FIXED + event->pmd - PMD_FIXED(0);
}

/* Only the fast page shows which counter the module has chosen. */
void probe_need_named_counter(const struct probe *probe)
{
	const struct event *event = probe->events.list;
	struct pfm_fast *fast =
		pfm_fast_open(probe->fd,
			      &(pfarg_pmr_t){ .reg_num = event->pmd }, 1);

	if (!fast || pfm_start(probe->fd, NULL))
		die("%s", pfm_reason());
	if (fast->page.counters[0].mask &&
	    fast->page.counters[0].index != rdpmc_index(event))
		skip("another measurement has it (see \"perfmon who\")");
	if (pfm_stop(probe->fd))
		die("%s", pfm_reason());
	pfm_fast_close(fast);
}

void probe_run(const struct probe *probe, probe_work *work,
	       unsigned long iterations)
{
	if (pfm_start(probe->fd, NULL))
		die("%s", pfm_reason());
	work(iterations);
	if (pfm_stop(probe->fd))
		die("%s", pfm_reason());
	probe_need_all_time(probe);
}

uint64_t probe_read(const struct probe *probe, size_t event)
{
	pfarg_pmr_t pmd = { .reg_num = probe->events.list[event].pmd,
			    .reg_set = probe->events.list[event].set };

	if (pfm_read(probe->fd, 0, PFM_RW_PMD, &pmd, sizeof(pmd)))
		die("%s", pfm_reason());
	return pmd.reg_value;
}

static __attribute__((noinline)) uint64_t
measure(const struct probe *probe, probe_work *work, unsigned long iterations)
{
	pfarg_pmr_t pmd = { .reg_num = probe->events.list->pmd };

	if (pfm_write(probe->fd, 0, PFM_RW_PMD, &pmd, sizeof(pmd)))
		die("%s", pfm_reason());
	probe_run(probe, work, iterations);
	return probe_read(probe, 0);
}

/*
 * Compare a run of 1 iteration with a run of 1 + @iterations. The code that
 * starts and stops the counters is the same in both, and so cancels out.
 */
void probe_exact(const struct probe *probe, probe_work *work,
		 unsigned long iterations, uint64_t expected)
{
	uint64_t base = UINT64_MAX, least = UINT64_MAX, count;

	for (int i = 0;
	     i < MAX_TRIES && (i < MIN_TRIES || least - base != expected);
	     i++) {
		count = measure(probe, work, 1);
		base = MIN(base, count);
		count = measure(probe, work, 1 + iterations);
		least = MIN(least, count);
	}
	if (least - base != expected)
		die("counted %" PRId64 " instead of %" PRIu64 ", on CPU %d",
		    least - base, expected, sched_getcpu());
}

void probe_near(uint64_t count, uint64_t expected)
{
	if (count < expected ||
	    count > expected + SLACK + expected / SLACK_DIVISOR)
		die("counted %" PRIu64 " instead of just over %" PRIu64, count,
		    expected);
}

void probe_expect_counts(struct probe *probe, probe_work *work,
			 unsigned long iterations)
{
	probe_open(probe);
	probe_run(probe, work, iterations);
	for (size_t i = 0; i < probe->events.count; i++)
		if (!probe_read(probe, i))
			die("%s counted nothing", probe->events.list[i].name);
	for (size_t i = 0; i < probe->events.count; i++)
		printf("%s%s %s", i ? ", " : "",
		       with_commas(probe_read(probe, i)),
		       probe->events.list[i].name);
}

const struct pfm_ring_sample *probe_sample(const struct probe *probe)
{
	static union {
		struct pfm_ring_sample sample;
		char bytes[PFM_RING_MIN_SIZE];
	} copy;

	for (unsigned int ring = 0; ring < probe->ring->nr_rings; ring++) {
		const struct pfm_ring_sample *sample =
			pfm_ring_peek(probe->ring, ring);

		if (!sample)
			continue;
		memcpy(&copy, sample, MIN(sample->size, sizeof(copy)));
		pfm_ring_pop(probe->ring, ring);
		return &copy.sample;
	}
	return NULL;
}

bool probe_pin(int cpu)
{
	cpu_set_t set;

	if (cpu < 0)
		cpu = sched_getcpu();
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

int probe_cpu_of(unsigned int kind)
{
	uint16_t *cpus;
	size_t count = kind_cpus(kind, &cpus);

	for (size_t i = 0; i < count; i++) {
		int cpu = cpus[i];

		if (probe_pin(cpu)) {
			free(cpus);
			return cpu;
		}
	}
	skip("no CPU of %s is online, and allowed to us",
	     pfmlib_kind_name(kind));
}

void probe_keep_to_kind(unsigned int kind)
{
	kinds = BIT(kind);
	if (pfmlib_nr_kinds() > 1)
		probe_pin(probe_cpu_of(kind));
}

unsigned int probe_kind(void)
{
	return pfmlib_lowest(kinds);
}

void probe_need_privilege(void)
{
	if (!is_privileged())
		skip("needs root or CAP_PERFMON");
}
