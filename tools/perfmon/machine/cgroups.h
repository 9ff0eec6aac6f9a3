/* SPDX-License-Identifier: MIT */
/* Finding a cgroup by the name that perf has for it. */
#ifndef MACHINE_CGROUPS_H
#define MACHINE_CGROUPS_H

/**
 * cgroup_open() - open a cgroup's directory, or exit
 * @name: its path below the root of the cgroup2 file system, or the whole of its path
 *
 * Return: a descriptor that is closed at an exec.
 */
int cgroup_open(const char *name);

#endif /* MACHINE_CGROUPS_H */
