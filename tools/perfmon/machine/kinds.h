/* SPDX-License-Identifier: MIT */
/*
 * What the module says about the kinds of core. Every processor has kind 0, and a
 * hybrid has more.
 */
#ifndef MACHINE_KINDS_H
#define MACHINE_KINDS_H

#include <stddef.h>
#include <stdint.h>

/**
 * kind_design() - ask which of Intel's designs a kind of core has
 * @kind: the kind
 *
 * Return: a name such as "golden_cove" or "unknown", in static storage. It is ""
 * on another maker's processor, and without the module.
 */
const char *kind_design(unsigned int kind);

/**
 * kind_cpus() - list the CPUs of one kind, or exit
 * @kind: the kind
 * @cpus: receives their numbers in ascending order, which the caller frees
 *
 * Return: how many have been online since the module was loaded.
 */
size_t kind_cpus(unsigned int kind, uint16_t **cpus);

/**
 * kind_of_cpu() - find the kind of a CPU
 * @cpu: a CPU that has been online since the module was loaded
 *
 * Return: its kind.
 */
unsigned int kind_of_cpu(unsigned int cpu);

#endif /* MACHINE_KINDS_H */
