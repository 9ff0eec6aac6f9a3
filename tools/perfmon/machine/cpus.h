/* SPDX-License-Identifier: MIT */
/* The machine's CPUs, which may come and go, and lists of them. */
#ifndef CPUS_H
#define CPUS_H

#include <stdbool.h>
#include <stddef.h>

#define CPU_SYSFS "/sys/devices/system/cpu"

/* Linux supports no more on x86. */
#define MAX_CPUS 8192

/* Add the CPUs of a list such as "0,2-3" to @marks. */
void cpus_mark(const char *list, bool marks[MAX_CPUS]);

/* Return: the list of the "online" or the "possible" CPUs, to be freed. */
char *cpus_list(const char *which);

/* Return: how many CPUs are online. *@cpus has their numbers, to be freed. */
size_t cpus_online(int **cpus);

/* Return: the socket of @cpu, or -1 if it is offline. */
int cpu_socket(int cpu);

/* Return: a descriptor for cpu_has_stayed(), or -1 if @cpu is offline. */
int cpu_watch(int cpu);

/* Whether the CPU has been online ever since cpu_watch() gave @fd. */
bool cpu_has_stayed(int fd);

#endif /* CPUS_H */
