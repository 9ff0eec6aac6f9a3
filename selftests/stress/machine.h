/* SPDX-License-Identifier: MIT */
/* What the stress tests need beyond the module's tests' support. */
#ifndef STRESS_MACHINE_H
#define STRESS_MACHINE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* These return -1 with errno if they fail. */
int write_file(const char *path, const char *text);
int perf_instructions(pid_t pid, int cpu); /* in user mode, and started */

/* Whether an event, or a context, on the caller counts a known loop. */
bool perf_counts(int event);
bool we_count(int fd);

/* The number at the start of a file, or after @label in it. */
long long read_number(const char *path, const char *label);

/* The NMIs that the first CPU has taken since boot. */
long long nmis_so_far(void);

void set_online(int cpu, bool online);

/* Two ways to lose the registers. CPU 0 cannot go offline. */
#define VICTIM 1
void unplug(void);  /* nth_cpu(VICTIM) goes, and comes back */
void suspend(void); /* needs --bzimage */

/* No session, no buffer, and no reference to the module. */
bool module_is_unused(void);

/* A nameless copy of @file, set-uid to a user who owns nothing else. */
int setuid_copy(int file);

void send_fd(int socket, int fd);
int receive_fd(int socket);

/* How many times over to run a race: $STRESS_EFFORT, or 1. */
int effort(void);

#endif /* STRESS_MACHINE_H */
