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
 * struct unit - a part of the PMU that only some processors have
 * @role: the role of the PMC that controls it
 * @event: an event that needs the unit
 * @branches: the unit is needed to record the branch stack along with @event
 */
struct unit {
	const char *role;
	const char *event;
	bool branches;
};

/**
 * struct check - one test, which is one line of the report
 * @name: the name at the start of the line
 * @run: the test
 * @unit: the unit that it needs, or NULL if it applies to every processor
 */
struct check {
	const char *name;
	void (*run)(void);
	const struct unit *unit;
};

/* Each of these arrays ends with an element whose name is NULL. */
extern const struct check core_checks[], unit_checks[];

/**
 * is_core_counter() - find out whether check_counter() applies to a PMD
 * @pmd: the number of any PMD
 *
 * Return: whether libpfm3 would count instructions or cycles there.
 */
bool is_core_counter(unsigned int pmd);

/**
 * check_counter() - test that a counter counts, and interrupts when it overflows
 * @pmd: a PMD for which is_core_counter() is true
 */
void check_counter(unsigned int pmd);

/**
 * unit_is_expected() - find out whether this model of processor has a unit
 * @unit: the unit
 *
 * The answer is libpfm3's. A hypervisor may still hide the unit from the module.
 *
 * Return: whether the unit's test belongs in the report.
 */
bool unit_is_expected(const struct unit *unit);

/**
 * skip_without_unit() - skip the current test if the module does not offer a unit
 * @unit: a unit that is expected
 */
void skip_without_unit(const struct unit *unit);

#endif /* CHECK_CHECK_H */
