/* SPDX-License-Identifier: MIT */
/*
 * A program of two halves: one uses a library of ours, and the other a library
 * of somebody else's. Each half exits with a message if its library fails.
 */
#ifndef HALVES_H
#define HALVES_H

#include <err.h>

void use_ours(void);
void use_theirs(void);

/* Runs a loop, whose instructions check_count() expects. */
void work(void);
void check_count(const char *library, long long instructions);

#endif /* HALVES_H */
