/* SPDX-License-Identifier: MIT */
/*
 * The parts of perf's event syntax that libpfm3 lacks: event groups in braces,
 * such as {a,b}; terms between slashes, such as cpu/event=0xc4/ and
 * cycles/period=1M/; and the modifiers :P and :S.
 */
#ifndef EVENTS_SYNTAX_H
#define EVENTS_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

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
 * syntax_next() - cut the next item off a list of events
 * @list: points into a writable string, and is advanced past the item
 *
 * Commas between braces or slashes do not end an item. It exits if the braces
 * or the slashes do not pair up.
 *
 * Return: one event or one event group, or NULL at the end of the list.
 */
char *syntax_next(char **list);

/**
 * syntax_translate() - spell one event as libpfm3 does
 * @text: any event, such as "cpu/event=0xc4,umask=1,name=jumps/u"
 * @name: receives the name to print for the event, which the caller frees
 * @wishes: is zeroed, and receives what libpfm3 has no words for
 *
 * Return: the event in libpfm3's syntax, which the caller frees.
 */
char *syntax_translate(const char *text, char **name,
		       struct sampling_wishes *wishes);

/**
 * syntax_advice() - get advice about an event that libpfm3 has refused
 * @text: the event
 *
 * Return: a sentence to print after libpfm3's reason.
 */
const char *syntax_advice(const char *text);

#endif /* EVENTS_SYNTAX_H */
