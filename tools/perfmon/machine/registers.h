/* SPDX-License-Identifier: MIT */
/* What the module says about the processor's registers. */
#ifndef MACHINE_REGISTERS_H
#define MACHINE_REGISTERS_H

#include <stdbool.h>

#include <perfmon/perfmon.h>

#define MODULE_SYSFS "/sys/kernel/perfmon"

/**
 * registers_available() - ask the module which registers a context may use
 * @registers: receives the bitmaps of PMCs and PMDs
 *
 * Return: false if the module's device cannot be opened or asked.
 */
bool registers_available(pfarg_sinfo_t *registers);

/**
 * register_exists() - find out whether the module has a register
 * @kind: "pmc" or "pmd"
 * @number: the register's number
 *
 * This needs no access to the module's device.
 *
 * Return: whether it has.
 */
bool register_exists(const char *kind, unsigned int number);

#endif /* MACHINE_REGISTERS_H */
