/* SPDX-License-Identifier: MIT */
/* How the CPUs make up cores, dies, sockets and NUMA nodes. */
#ifndef MACHINE_TOPOLOGY_H
#define MACHINE_TOPOLOGY_H

#include <stdbool.h>
#include <stddef.h>

/* These are the kinds of part that a CPU can belong to. */
enum part {
	PART_CORE,
	PART_DIE,
	PART_SOCKET,
	PART_NODE,
};

/**
 * struct part_id - one core, die, socket or node, by the kernel's numbers
 * @socket: its package
 * @die: its die in that package
 * @core: its core
 * @node: its NUMA node
 *
 * A number that does not apply to the kind of part is 0. For a CPU that is offline,
 * the others are -1.
 */
struct part_id {
	int socket;
	int die;
	int core;
	int node;
};

/**
 * part_of() - find the core, die, socket or node that a CPU is in
 * @cpu: the CPU
 * @part: which of those
 */
struct part_id part_of(int cpu, enum part part);

/**
 * part_compare() - put parts of one kind in order, as for qsort()
 * @a: a struct part_id
 * @b: another
 */
int part_compare(const void *a, const void *b);

/**
 * parts_count() - count the cores, dies, sockets or nodes that have a CPU online
 * @part: which of those
 */
size_t parts_count(enum part part);

/**
 * cpus_are_whole_cores() - tell whether some CPUs include all their siblings
 * @list: the CPUs, such as "0,2-3"
 */
bool cpus_are_whole_cores(const char *list);

#endif /* MACHINE_TOPOLOGY_H */
