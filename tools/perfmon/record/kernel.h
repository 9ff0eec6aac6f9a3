/* SPDX-License-Identifier: MIT */
/* Recording where the kernel's code is: itself, its modules and eBPF programs. */
#ifndef RECORD_KERNEL_H
#define RECORD_KERNEL_H

#include <perfmon/perfmon.h>

/**
 * kernel_add_mappings() - record the addresses of the kernel and of its modules
 */
void kernel_add_mappings(void);

/**
 * kernel_note_symbol() - take note of a symbol that has come with a sample
 * @symbol: the report, which is copied
 */
void kernel_note_symbol(const struct pfm_report_symbol *symbol);

/**
 * kernel_add_symbols() - record those of the noted symbols that are new
 *
 * Call this when all rings have been emptied. One program may have replaced
 * another at its address, so the symbols of all CPUs are taken in order of time.
 */
void kernel_add_symbols(void);

#endif /* RECORD_KERNEL_H */
