/* SPDX-License-Identifier: MIT */
/* The NMI watchdog, which is a perf event on every CPU. */
#ifndef MACHINE_WATCHDOG_H
#define MACHINE_WATCHDOG_H

#include <stdbool.h>

/**
 * watchdog_is_on() - ask the kernel whether the watchdog is on
 *
 * Return: false also while the module has paused it.
 */
bool watchdog_is_on(void);

/**
 * watchdog_may_be_paused() - read the module's parameter pause_watchdog
 *
 * Return: false if it is N, or if the module is not loaded.
 */
bool watchdog_may_be_paused(void);

#endif /* MACHINE_WATCHDOG_H */
