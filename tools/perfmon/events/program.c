// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <perfmon/perfmon_ring.h>
#include <perfmon/perfmon_share.h>

#include "events/assign.h"
#include "events/events.h"
#include "events/program.h"
#include "machine/branch_stack.h"
#include "machine/registers.h"
#include "util/alloc.h"
#include "util/base.h"

static void create_sets(const struct events *events, int fd)
{
	pfarg_setdesc_t set = { .set_flags = PFM_SETFL_TIME_SWITCH };
	struct timespec tick;

	/* The module accepts only a multiple of the clock's resolution. */
	clock_getres(CLOCK_MONOTONIC, &tick);
	set.set_timeout = (TIME_SLICE_NS + tick.tv_nsec - 1) / tick.tv_nsec;
	set.set_timeout *= tick.tv_nsec;
	for (; set.set_id < events->nr_sets; set.set_id++)
		if (pfm_create_evtsets(fd, &set, 1))
			die("cannot multiplex: %s", pfm_reason());
}

/* Return: the general counter that @pmc controls, or -1 if it is another PMC. */
static int counter_of(unsigned int pmc)
{
	static uint16_t selects[MAX_REGISTERS], counters[MAX_REGISTERS];
	static unsigned int count;

	if (!count) {
		count = registers_find(PFM_ROLE_GENERAL_SELECT, selects);
		registers_find(PFM_ROLE_GENERAL_COUNTER, counters);
	}
	for (unsigned int i = 0; i < count; i++)
		if (selects[i] == pmc)
			return counters[i];
	return -1;
}

/* Return: the event that @pmc selects for a general counter, or NULL. */
static const struct event *event_of(const struct events *events,
				    const pfarg_pmc_t *pmc)
{
	int pmd = counter_of(pmc->reg_num);

	for (size_t i = 0; i < events->count; i++)
		if (events->list[i].set == pmc->reg_set &&
		    (int)events->list[i].pmd == pmd)
			return &events->list[i];
	return NULL;
}

/* Return: what to call the event or events that @pmc serves, in a message. */
static const char *name_for_pmc(const struct events *events,
				const pfarg_pmc_t *pmc)
{
	const struct event *event = event_of(events, pmc);

	if (event)
		return event->name;
	return events->count == 1 ? events->list->name : "these events";
}

/*
 * The module's reason starts with the index of the array element that it refused.
 * We write one element at a time, so the index would tell the user nothing.
 */
static const char *write_reason(void)
{
	static const char element[] = "element 0: ";
	const char *reason = pfm_reason();

	if (!strncmp(reason, element, strlen(element)))
		reason += strlen(element);
	return reason;
}

/* The module is asked only once, however many CPUs are programmed. */
static bool is_uncore_pmc(unsigned int pmc)
{
	static struct register_set pmcs;
	static bool known;

	if (!known) {
		registers_add_role(&pmcs, PFM_ROLE_UNCORE_SELECT);
		registers_add_role(&pmcs, PFM_ROLE_UNCORE_FIXED_CONTROL);
		registers_add_role(&pmcs, PFM_ROLE_UNCORE_MATCH);
		known = true;
	}
	return register_bit(pmcs.bits, pmc);
}

/* A northbridge event has an ordinary selector, which no role tells apart. */
static bool serves_uncore(const struct events *events, const pfarg_pmc_t *pmc)
{
	const struct event *event = event_of(events, pmc);

	return event ? event_is_uncore(event) : is_uncore_pmc(pmc->reg_num);
}

static void write_pmc(const struct events *events, int fd, pfarg_pmc_t *pmc)
{
	const char *reason;

	if (!pfm_write_pmcs(fd, pmc, 1))
		return;
	/* Finding the name calls libperfmon again, which may replace the reason. */
	reason = xasprintf("%s", write_reason());
	die("cannot count %s: %s", name_for_pmc(events, pmc), reason);
}

/*
 * A sample carries the index of its event as its eventid. Its followers'
 * counters are reset with it, so it has their events since the last one.
 */
static void write_pmd(const struct events *events, int fd, size_t index)
{
	const struct event *event = &events->list[index];
	pfarg_pmd_t pmd = {
		.reg_num = event->pmd,
		.reg_set = event->set,
		.reg_value = -event->period,
		.reg_long_reset = -event->period,
		.reg_short_reset = -event->period,
		.reg_smpl_eventid = index,
	};
	pfarg_pmr_t pace = { event->pmd, event->set, 0, event->frequency };

	if (events->branches)
		memcpy(pmd.reg_smpl_pmds, branch_stack_pmds()->bits,
		       sizeof(pmd.reg_smpl_pmds));
	for (unsigned int n = 1; n <= event->nr_followers; n++) {
		pmd.reg_smpl_pmds[0] |= counter_mask(event[n].pmd);
		pmd.reg_reset_pmds[0] |= counter_mask(event[n].pmd);
	}
	if (pfm_write_pmds(fd, &pmd, 1) ||
	    (event->period && pfm_pace(fd, &pace, 1)))
		die("cannot count %s: %s", event->name, write_reason());
}

/* Return: a mask of the general counters. The module is asked only once. */
static uint64_t general_counters(void)
{
	static struct register_set counters;

	if (!counters.bits[0])
		registers_add_role(&counters, PFM_ROLE_GENERAL_COUNTER);
	return counters.bits[0];
}

/*
 * Let the module move an event to any general counter that can count it. The
 * module itself knows what the fixed counters can count.
 */
static void allow_counters(const struct event *event, int fd)
{
	pfarg_pmr_t pmd = {
		.reg_num = event->pmd,
		.reg_set = event->set,
		.reg_value = event->traits.pmds & general_counters(),
	};

	if (pmd.reg_value && pfm_allow_counters(fd, &pmd, 1))
		die("cannot count %s: %s", event->name, write_reason());
}

void events_program(const struct events *events, int fd, bool with_uncore)
{
	bool skip_uncore = events->has_uncore && !with_uncore;

	if (events->nr_sets > 1)
		create_sets(events, fd);
	for (size_t i = 0; i < events->nr_pmcs; i++)
		if (!skip_uncore || !serves_uncore(events, &events->pmcs[i]))
			write_pmc(events, fd, &events->pmcs[i]);
	for (size_t i = 0; i < events->count; i++) {
		if (skip_uncore && event_is_uncore(&events->list[i]))
			continue;
		write_pmd(events, fd, i);
		allow_counters(&events->list[i], fd);
	}
}

char *events_try(const char *name, int fd)
{
	struct events one = { 0 };
	char *reason = NULL;

	if (!events_add_if_fits(&one, name)) {
		free(one.list);
		return xasprintf("%s", pfm_event_reason());
	}
	events_assign(&one, false);
	events_reassign(&one, fd);
	for (size_t i = 0; !reason && i < one.nr_pmcs; i++)
		if (pfm_write_pmcs(fd, &one.pmcs[i], 1))
			reason = xasprintf("%s", write_reason());
	free(one.pmcs);
	free(one.list->name);
	free(one.list);
	return reason;
}
