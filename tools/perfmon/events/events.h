/* SPDX-License-Identifier: MIT */
/*
 * The list of events that the user has asked for. It passes through three steps:
 * events_add() parses them, events_assign() gives each one a counter, and
 * events_program() writes the result to a context. Each step exits with a message
 * if it fails.
 */
#ifndef EVENTS_EVENTS_H
#define EVENTS_EVENTS_H

#include <limits.h>
#include <stdbool.h>

#include <perfmon/pfmlib_events.h>
#include <pfmlib/api/program.h>

#include "util/base.h"
#include "util/clock.h"

struct meter_tables;
struct pfmlib_item;

#define MAX_FREQUENCY 50000

/**
 * struct sampling_wishes - what an event's text says about sampling it
 * @period: the value of period=, or 0
 * @frequency: the value of freq=, or 0
 * @most_precise: it has :P, and so is to be as precise as the machine can
 * @with_counts: it has :S, so its samples are to have its group's counts
 */
struct sampling_wishes {
	uint64_t period;
	unsigned int frequency;
	bool most_precise;
	bool with_counts;
};

/**
 * struct event - one event
 * @spec: the event as the library has parsed it
 * @traits: its selector, and the counters and features that it can use
 * @name: the name to print. It is what the user typed, with ":u" added if the
 *	event was limited to user mode for lack of privilege
 * @group: the number of the event group, {a,b}, that it is in, counted from 1.
 *	It is 0 for an event outside braces
 * @set: the event set that counts it
 * @pmd: the counter that counts it
 * @wishes: what its text says about sampling it. Only "record" acts on that
 * @period: the number of events between samples, or 0 if it is only counted.
 *	With a frequency, this is only a first guess
 * @frequency: the samples to take in a second, or 0 if @period is fixed
 * @nr_followers: how many of the events after it have their counts in its
 *	samples, and take none of their own
 */
struct event {
	struct pfm_event_spec spec;
	struct pfm_event_traits traits;
	char *name;
	unsigned int group;
	unsigned int set;
	unsigned int pmd;
	struct sampling_wishes wishes;
	uint64_t period;
	unsigned int frequency;
	unsigned int nr_followers;
};

/**
 * struct events - a list of events, which starts zeroed
 * @list: the events
 * @count: the length of @list
 * @nr_groups: the number of event groups in @list
 * @branches: each sample is to include the branch stack
 * @multiplex: several sets are allowed. events_assign() fills in this field and
 *	those below it
 * @nr_sets: the number of event sets
 * @programs: the registers of each set
 * @has_uncore: at least one event counts for a whole socket
 * @user_only: at least one event was limited to user mode for lack of privilege
 */
struct events {
	struct event *list;
	size_t count;
	unsigned int nr_groups;
	bool branches;

	bool multiplex;
	unsigned int nr_sets;
	struct pfmlib_program *programs;
	bool has_uncore;
	bool user_only;
};

/* When events are multiplexed, each set counts for this much CPU time in turn. */
#define TIME_SLICE_NS NSEC_PER_MSEC

#define USER_ONLY_NOTE "User mode only: kernel mode needs root or CAP_PERFMON."

/**
 * events_add() - parse events, and append them to a list
 * @events: the list
 * @text: the argument of -e, such as "a,{b,c}:u"
 */
void events_add(struct events *events, const char *text);

/**
 * events_cut() - cut a list into its events, or exit if it is malformed or empty
 * @text: the argument of -e
 * @nr_groups: the number of event groups so far, which is increased
 * @take: is called for each event
 * @arg: its second argument
 */
void events_cut(const char *text, unsigned int *nr_groups,
		void (*take)(const struct pfmlib_item *item, void *arg),
		void *arg);

/**
 * event_read() - read one event of a list, and do not exit if it is refused
 * @item: the event
 * @event: receives it
 *
 * Return: as pfm_parse_event().
 */
pfm_err_t event_read(const struct pfmlib_item *item, struct event *event);

/**
 * events_tables() - get perf's tables for this processor, parsed in full
 *
 * It exits if they are damaged. If there are none, they are empty and say why.
 */
const struct meter_tables *events_tables(void);

/**
 * event_is() - find out whether an event is a common one, however it was spelt
 * @event: the event
 * @alias: the name of a common event, such as "cycles". The string must never change
 *
 * Return: whether both have the same selector. Privilege levels are ignored.
 */
bool event_is(const struct event *event, const char *alias);

/**
 * event_is_uncore() - find out whether an event counts for a whole socket
 * @event: the event
 *
 * Return: true for an event of Intel's uncore or of AMD's northbridge.
 */
static inline bool event_is_uncore(const struct event *event)
{
	return event->traits.flags & (PFM_TRAIT_UNCORE | PFM_TRAIT_NORTHBRIDGE);
}

/**
 * counter_mask() - get a PMD's bit in libpfm3's masks of counters
 * @pmd: the number of any PMD
 *
 * The masks are the fields "pmds" of an event's spec and of its traits.
 *
 * Return: the bit, or 0 if the number is too high for libpfm3 to use as a counter.
 */
static inline uint64_t counter_mask(unsigned int pmd)
{
	return pmd < sizeof(uint64_t) * CHAR_BIT ? BIT(pmd) : 0;
}

#endif /* EVENTS_EVENTS_H */
