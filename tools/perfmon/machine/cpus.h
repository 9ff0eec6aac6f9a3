/* SPDX-License-Identifier: MIT */
/* The machine's CPUs, which may come and go, and lists of them. */
#ifndef MACHINE_CPUS_H
#define MACHINE_CPUS_H

#include <stdbool.h>
#include <stddef.h>

#define CPU_SYSFS "/sys/devices/system/cpu"

/* Linux supports no more on x86. */
#define MAX_CPUS 8192

/* Add the CPUs of a list such as "0,2-3" to @marks. */
void cpus_parse_list(const char *list, bool marks[MAX_CPUS]);

/* Return: the list of the "online" or the "possible" CPUs, to be freed. */
char *cpus_read_list(const char *which);

/* Return: how many CPUs are online. *@cpus has their numbers, to be freed. */
size_t cpus_online(int **cpus);

/* Return: the socket of @cpu, or -1 if it is offline. */
int cpu_socket(int cpu);

/* Return: a descriptor for cpu_stayed_online(), or -1 if @cpu is offline. */
int cpu_hotplug_open(int cpu);

/* Whether the CPU has been online ever since cpu_hotplug_open() gave @fd. */
bool cpu_stayed_online(int fd);

#endif /* MACHINE_CPUS_H */
