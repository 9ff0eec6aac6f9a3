/* SPDX-License-Identifier: MIT */
/* What perf's lists of events have, and libpfm3's lack: braces and slashes. */
#ifndef EVENTS_SYNTAX_H
#define EVENTS_SYNTAX_H

/* Cut off and return the next event or pair of braces, or NULL at the end. */
char *syntax_next(char **list);

/**
 * syntax_translate() - spell one event as libpfm3 does
 * @text: such as "cpu/event=0xc4,umask=1,name=jumps/u", or any other event
 * @name: receives what to call it, to be freed
 *
 * Return: the event, to be freed.
 */
char *syntax_translate(const char *text, char **name);

/* Return: advice on an event that libpfm3 refused. */
const char *syntax_advice(const char *text);

#endif /* EVENTS_SYNTAX_H */
