/* SPDX-License-Identifier: MIT */
/*
 * The PMUs that perf_event offers besides the core's, such as "power" and
 * "uncore_imc_0". The kernel calls them event sources, and describes them in sysfs.
 */
#ifndef MACHINE_SOURCES_H
#define MACHINE_SOURCES_H

#include <glob.h>
#include <stdbool.h>
#include <stdint.h>

#include <linux/perf_event.h>

#define SOURCES_SYSFS "/sys/bus/event_source/devices"

/**
 * sources_find() - find the sources that a name stands for
 * @name: a name in lower case, or a pattern
 * @found: receives their directories. The caller frees it with globfree()
 *
 * As in perf, "imc" and "uncore_imc" both stand for "uncore_imc_0" and its like.
 *
 * Return: whether there are any.
 */
bool sources_find(const char *name, glob_t *found);

/**
 * sources_find_events() - find the events that sources have names for
 * @name: an event's name in lower case, or a pattern
 * @found: receives the events' files, whose paths end in SOURCE/events/NAME. The
 *	caller frees it with globfree()
 *
 * Return: whether there are any.
 */
bool sources_find_events(const char *name, glob_t *found);

/**
 * source_set_field() - put a term's value in the bits that a source has for it
 * @source: the source's directory
 * @term: the term's name, such as "umask" or "config1"
 * @value: its value
 * @attr: the event
 *
 * Return: 0; ENOENT if the source has no such term; or ERANGE if @value is too large.
 */
int source_set_field(const char *source, const char *term, uint64_t value,
		     struct perf_event_attr *attr);

/**
 * tracepoints_find() - find the tracepoints that match a name
 * @system: the part of the name before the colon, which may be a pattern
 * @name: the part after it, likewise
 * @found: receives their files, whose paths end in SYSTEM/NAME/id. The caller frees
 *	it with globfree()
 *
 * Return: whether there are any.
 */
bool tracepoints_find(const char *system, const char *name, glob_t *found);

/**
 * tracepoints_obstacle() - find out why no tracepoint can be seen
 *
 * Return: the cause and its cure, or NULL if they can be seen.
 */
const char *tracepoints_obstacle(void);

/**
 * path_part() - copy one component of a path
 * @path: the path, which has enough of them
 * @from_end: 0 for the last component, 1 for the one before it, and so on
 *
 * Return: the component, which the caller frees.
 */
char *path_part(const char *path, unsigned int from_end);

#endif /* MACHINE_SOURCES_H */
