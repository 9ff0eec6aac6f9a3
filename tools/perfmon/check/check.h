/* SPDX-License-Identifier: MIT */
/*
 * The tests of "perfmon check". Each one runs in a process of its own, and prints
 * one line of findings. It passes by returning, and fails by calling die().
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include <stdbool.h>

#define STATUS_SKIPPED 77

/* End a test that cannot run here, and print the reason. */
#define skip(...) errx(STATUS_SKIPPED, __VA_ARGS__)

/**
 * struct check - one test, which is one line of the report
 * @name: the name at the start of the line
 * @run: the test
 */
struct check {
	const char *name;
	void (*run)(void);
};

/* These apply to every processor. The last element's name is NULL. */
extern const struct check core_checks[];

/**
 * is_core_counter() - find out whether check_counter() applies to a PMD
 * @pmd: the number of any PMD
 * @kind: a kind of core
 *
 * Return: whether libpfm3 would count instructions, cycles or slots there.
 */
bool is_core_counter(unsigned int pmd, unsigned int kind);

/**
 * check_counter() - test that a counter counts, and interrupts when it overflows
 * @pmd: a PMD for which is_core_counter() is true, on probe_kind()
 */
void check_counter(unsigned int pmd);

/**
 * check_migration() - test a thread's count while it moves between kinds of core
 */
void check_migration(void);

#endif /* CHECK_CHECK_H */
