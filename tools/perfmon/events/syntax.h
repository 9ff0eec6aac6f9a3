/* SPDX-License-Identifier: MIT */
/*
 * The parts of perf's event syntax that libpfm3 lacks: event groups in braces,
 * such as {a,b}, and terms between slashes, such as cpu/event=0xc4/.
 */
#ifndef EVENTS_SYNTAX_H
#define EVENTS_SYNTAX_H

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
 *
 * Return: the event in libpfm3's syntax, which the caller frees.
 */
char *syntax_translate(const char *text, char **name);

/**
 * syntax_advice() - get advice about an event that libpfm3 has refused
 * @text: the event
 *
 * Return: a sentence to print after libpfm3's reason.
 */
const char *syntax_advice(const char *text);

#endif /* EVENTS_SYNTAX_H */
