// SPDX-License-Identifier: MIT
/* The kinds of core, by the module's word, and the events that differ by core. */
#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "selftest.h"

/*
 * The table has a second unit mask just above an event's code and first unit mask,
 * as Intel's lists do. A select has it further up.
 */
#define CODE_BITS    16
#define UMASK2_SHIFT 40

static const struct test_core cores[] = {
	{ "core2", 0, 0, {} },
	{ "nehalem", 3, 0, { 0x01c4, 0x100b, 0, 0x01b7 } },
	{ "westmere", 3, 0, { 0x01c4, 0x100b, 0, 0x01b7, 0x01bb } },
	{ "sandy_bridge", 3, 3, { 0x01c4, 0x01cd, 0x02cd, 0x01b7, 0x01bb } },
	{ "haswell", 3, 1, { 0x01c4, 0x01cd, 0x82d0, 0x01b7, 0x01bb } },
	{ "skylake", 3, 1, { 0x01c4, 0x01cd, 0x82d0, 0x01b7, 0x01bb, 0x01c6 } },
	{ "ice_lake", 3, 1, { 0x11c4, 0x01cd, 0x82d0, 0x01b7, 0x01bb, 0x01c6 } },
	{ "golden_cove",
	  1,
	  0,
	  { 0x11c4, 0x01cd, 0x02cd, 0x012a, 0x012b, 0x01c6 } },
	{ "redwood_cove",
	  1,
	  0,
	  { 0x11c4, 0x01cd, 0x02cd, 0x012a, 0x012b, 0x03c6 } },
	{ "lion_cove",
	  2,
	  1,
	  { 0x111c4, 0x01cd, 0x02cd, 0x012a, 0x012b, 0x03c6 } },
	{ "gracemont", 1, 0, { 0x7ec4, 0x05d0, 0x06d0, 0x01b7, 0x02b7 } },
	{ "crestmont", 1, 0, { 0x7ec4, 0x05d0, 0x06d0, 0x01b7, 0x02b7 } },
	{ "skymont", 0, 1, { 0x7ec4, 0x05d0, 0x06d0, 0x01b7, 0x02b7 } },
};

/* @text may be NULL. The result is valid until the next call. */
static const char *without_newline(const char *text)
{
	static __thread char line[1024];

	if (!text)
		return NULL;
	snprintf(line, sizeof(line), "%.*s", (int)strcspn(text, "\n"), text);
	return line;
}

const char *kind_text(unsigned int kind, const char *file)
{
	return without_newline(read_sysfs_text("kinds/%u/%s", kind, file));
}

unsigned int nr_kinds(void)
{
	static unsigned int count;

	if (!count)
		while (kind_text(count, "name"))
			count++;
	return count;
}

const struct test_core *core_of(unsigned int kind)
{
	const char *name = kind_text(kind, "core") ?: "none";

	for (size_t i = 0; i < sizeof(cores) / sizeof(*cores); i++)
		if (!strcmp(name, cores[i].name))
			return &cores[i];
	errx(EXIT_FAILURE, "%s does not list the core %s", __FILE__, name);
}

/* Returns how many numbers a list such as "0-3,16" has from @low to @high. */
static unsigned int count_in(const char *list, long low, long high)
{
	unsigned int count = 0;
	char *end;

	for (; list && isdigit(*list); list = end + (*end == ',')) {
		long first = strtol(list, &end, 10);
		long last = *end == '-' ? strtol(end + 1, &end, 10) : first;

		for (; first <= last; first++)
			count += first >= low && first <= high;
	}
	return count;
}

static const char *registers_of(unsigned int kind, const char *role)
{
	return read_sysfs_text("kinds/%u/roles/%s", kind, role);
}

unsigned int nr_kind_registers(unsigned int kind, const char *role)
{
	return count_in(registers_of(kind, role), 0, PFM_MAX_PMDS);
}

bool is_of_some_kinds(const char *type, unsigned int reg)
{
	/* This comes first, because it may read sysfs and so overwrite @role. */
	const unsigned int all = nr_kinds();
	const char *role = without_newline(
		read_sysfs_text("pmu_desc/%s%u/role", type, reg));
	unsigned int kinds = 0;

	if (!role)
		return false;
	for (unsigned int kind = 0; kind < all; kind++)
		kinds += count_in(registers_of(kind, role), reg, reg);
	return kinds && kinds < all;
}

unsigned int kind_of_nth(int n)
{
	for (unsigned int kind = 0; kind < nr_kinds(); kind++)
		if (count_in(kind_text(kind, "cpus"), nth_cpu(n), nth_cpu(n)))
			return kind;
	errx(EXIT_FAILURE, "CPU %d is of no kind", nth_cpu(n));
}

int first_of_kind(unsigned int kind)
{
	for (int n = 0; n < nr_cpus(); n++)
		if (kind_of_nth(n) == kind)
			return n;
	errx(EXIT_FAILURE, "the test has no CPU of kind %u", kind);
}

uint64_t core_select(unsigned int kind, enum core_event event)
{
	uint64_t code = core_of(kind)->events[event];

	if (!code)
		return 0;
	return USER_EVENT((uint16_t)code | code >> CODE_BITS << UMASK2_SHIFT);
}

void write_kind_pmc(int fd, unsigned int kind, unsigned int reg, uint64_t value)
{
	pfarg_pmc_t pmc = { .reg_num = reg,
			    .reg_flags = PFM_REGFL_KIND(kind),
			    .reg_value = value };

	must(pfm_write_pmcs(fd, &pmc, 1));
}

void select_core_event(int fd, unsigned int reg, enum core_event event)
{
	for (unsigned int kind = 0; kind < nr_kinds(); kind++)
		write_kind_pmc(fd, kind, reg, core_select(kind, event));
}
