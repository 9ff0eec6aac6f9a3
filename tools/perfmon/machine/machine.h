/* SPDX-License-Identifier: MIT */
/* What the processor, the module, /proc and /sys say about this machine. */
#ifndef MACHINE_H
#define MACHINE_H

#include <sys/types.h>

#include <perfmon/perfmon.h>

#include "util/cli.h"

#define MACHINE_SYSFS "/sys/kernel/perfmon"

/*
 * Call this when @path could not be opened. Its absence may mean that a process
 * has exited, so this exits if we have merely run out of descriptors or memory.
 */
void machine_check_shortage(const char *path);

/* Open a file to read. Return: NULL if it is not there, or is not ours to read. */
FILE *machine_open(const char *path);

/* The first line of a file, to be freed, or NULL likewise. */
char *read_line(const char *fmt, ...) PRINTF(1, 2);

/* The same for what follows "KEY:" in a file such as /proc/cpuinfo. */
char *read_field(const char *key, const char *fmt, ...) PRINTF(2, 3);

/* The number that such a text starts with, or -1 for NULL. It frees @text. */
long long take_number(char *text);

/* The numbers among a directory's names, such as a process's threads. */
size_t read_ids(pid_t **ids, const char *fmt, ...) PRINTF(2, 3);

/* The process that a thread belongs to, or -1 if it has gone. */
pid_t process_of(pid_t tid);

/* Whether we have this capability, over the whole machine. */
bool machine_capable(int capability);

/* Whether the module would let us count kernel mode and whole CPUs. */
bool machine_privileged(void);

/* Return: false, with errno set, if the module cannot be asked. */
bool machine_registers(pfarg_sinfo_t *registers);

/* Whether the module has that "pmc" or "pmd". Anyone may ask. */
bool machine_offers(const char *kind, unsigned int number);

/* What to add to the module's reason, once a load has failed with @error. */
const char *machine_load_advice(int error);

/* libpfm3's name for the PMU. It exits if there is none. */
const char *machine_pmu(void);

/* What to tell people who read an emulator's counts; NULL on silicon. */
const char *machine_caveat(void);

/* The lines that "info" and "check" start with. */
void machine_describe(void);

#endif /* MACHINE_H */
