// SPDX-License-Identifier: MIT
/* The registers that have each role, by the module's word, and their bitmaps. */
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "selftest.h"

static const char *const names[] = {
	PFM_ROLE_GENERAL_SELECT,
	PFM_ROLE_GENERAL_COUNTER,
	PFM_ROLE_FIXED_CONTROL,
	PFM_ROLE_FIXED_COUNTER,
	PFM_ROLE_PEBS_ENABLE,
	PFM_ROLE_LOAD_LATENCY,
	PFM_ROLE_OFFCORE_RESPONSE,
	PFM_ROLE_LBR_SELECT,
	PFM_ROLE_LBR_TOP,
	PFM_ROLE_LBR_FROM,
	PFM_ROLE_LBR_TO,
	PFM_ROLE_LBR_INFO,
	PFM_ROLE_FRONTEND,
	PFM_ROLE_TOPDOWN_ENABLE,
	PFM_ROLE_TOPDOWN_COUNTER,
	PFM_ROLE_IBS_FETCH_CONTROL,
	PFM_ROLE_IBS_FETCH_COUNTER,
	PFM_ROLE_IBS_FETCH_DATA,
	PFM_ROLE_IBS_OP_CONTROL,
	PFM_ROLE_IBS_OP_COUNTER,
	PFM_ROLE_IBS_OP_DATA,
	PFM_ROLE_UNCORE_SELECT,
	PFM_ROLE_UNCORE_COUNTER,
	PFM_ROLE_UNCORE_FIXED_CONTROL,
	PFM_ROLE_UNCORE_FIXED_COUNTER,
	PFM_ROLE_UNCORE_MATCH,
};

#define NR_ROLES (sizeof(names) / sizeof(*names))

static struct role {
	unsigned int count;
	uint16_t regs[PFM_MAX_PMDS];
} roles[NR_ROLES];

static void ask_module(void)
{
	for (size_t i = 0; i < NR_ROLES; i++)
		roles[i].count =
			must(pfm_find_registers(names[i], roles[i].regs,
						PFM_MAX_PMDS));
}

static const struct role *find_role(const char *name)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, ask_module);
	for (size_t i = 0; i < NR_ROLES; i++)
		if (!strcmp(names[i], name))
			return &roles[i];
	errx(EXIT_FAILURE, "%s does not list the role %s", __FILE__, name);
}

unsigned int nr_registers(const char *role)
{
	return find_role(role)->count;
}

uint16_t nth_register(const char *role, unsigned int n)
{
	const struct role *found = find_role(role);

	if (n >= found->count)
		errx(EXIT_FAILURE,
		     "%u registers have the role %s, and the test needs %u",
		     found->count, role, n + 1);
	return found->regs[n];
}

bool has_register(const uint64_t *bitmap, unsigned int reg)
{
	return bitmap[reg / PFM_BPL] >> reg % PFM_BPL & 1;
}

bool has_only_register(const uint64_t *bitmap, unsigned int reg)
{
	for (unsigned int other = 0; other < PFM_MAX_PMDS; other++)
		if (has_register(bitmap, other) != (other == reg))
			return false;
	return true;
}

void add_register(uint64_t *bitmap, unsigned int reg)
{
	bitmap[reg / PFM_BPL] |= 1ull << reg % PFM_BPL;
}

void add_lbr_pmds(uint64_t *bitmap)
{
	add_register(bitmap, PMD_LBR_TOP);
	for (unsigned int n = 0; n < LBR_DEPTH; n++) {
		add_register(bitmap, PMD_LBR_FROM(n));
		add_register(bitmap, PMD_LBR_TO(n));
	}
	for (unsigned int n = 0; n < nr_registers(PFM_ROLE_LBR_INFO); n++)
		add_register(bitmap, PMD_LBR_INFO(n));
}
