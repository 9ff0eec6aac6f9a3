/* SPDX-License-Identifier: MIT */
/* A place is what one row of counts is for: a thread, a CPU, a core, and so on. */
#ifndef STAT_PLACES_H
#define STAT_PLACES_H

#include <perfmon/perfmon.h>

#include "machine/topology.h"
#include "target/target.h"

/* This is the kind of place. The last four are in the order of enum part. */
enum split {
	SPLIT_NONE,
	SPLIT_THREAD,
	SPLIT_CPU,
	SPLIT_CORE,
	SPLIT_DIE,
	SPLIT_SOCKET,
	SPLIT_NODE,
};

/**
 * struct place - one place
 * @part: from SPLIT_CORE on, the core, die, socket or node
 * @cpu: with SPLIT_CPU, the CPU
 * @thread: with SPLIT_THREAD, the thread
 */
struct place {
	struct part_id part;
	int cpu;
	struct pfarg_member thread;
};

/**
 * struct places - the places of a target, other than threads
 * @list: the places, in order
 * @count: the length of @list
 * @of_context: for each of the target's contexts, an index into @list
 */
struct places {
	struct place *list;
	size_t count;
	size_t *of_context;
};

/**
 * places_find() - find out which contexts make up each place
 * @target: the target, which has all its scopes
 * @split: the kind of place. There are none yet for SPLIT_THREAD
 *
 * Nothing tells where a CPU is while it is offline, so all such are in socket -1.
 */
struct places places_find(const struct target *target, enum split split);

/**
 * place_label() - name a place as perf does, such as "CPU3" or "S0-D0-C1"
 * @place: the place
 * @split: its kind, which is not SPLIT_NONE
 *
 * Return: the name, which may have any bytes in it and which the caller frees.
 */
char *place_label(const struct place *place, enum split split);

/**
 * split_name() - get the word for a kind of place, such as "core"
 * @split: the kind, which is not SPLIT_NONE
 */
const char *split_name(enum split split);

#endif /* STAT_PLACES_H */
