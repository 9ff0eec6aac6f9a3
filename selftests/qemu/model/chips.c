// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The processors: their units, real events and counter constraints.
 */
#include "qemu/osdep.h"
#include "pmu.h"

/* clang-format off */
static const struct real_event architectural_events[] = {
	{ 0x3c, 0x00, ON_CYCLES },
	{ 0x3c, 0x01, ON_STEPS },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc4, 0x00, ON_ALL_BRANCHES },
	{}
};

static const struct real_event p6_events[] = {
	{ 0x43, 0x00, ON(LOAD) | ON(STORE) },
	{ 0x79, 0x00, ON_CYCLES },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc4, 0x00, ON_ALL_BRANCHES },
	{ 0xc8, 0x00, ON(INTERRUPT) },
	{ 0xc9, 0x00, ON_TAKEN },
	{}
};

static const struct real_event executed_branch_events[] = {
	{ 0x88, 0x00, ON_BRANCHES },
	{ 0x8b, 0x00, ON_COND },
	{ 0x8f, 0x00, ON(RETURN) },
	{ 0x92, 0x00, ON_CALLS },
	{}
};

static const struct real_event amd_events[] = {
	{ 0x76, 0x00, ON_CYCLES },
	{ 0xc0, 0x00, ON_INSTRUCTIONS },
	{ 0xc2, 0x00, ON_ALL_BRANCHES },
	{ 0xc4, 0x00, ON_TAKEN },
	{ 0xc6, 0x00, ON(FAR) },
	{ 0xc8, 0x00, ON(RETURN) },
	{}
};

static const struct real_event core2_events[] = {
	{ 0x40, 0x0f, ON(LOAD) },
	{ 0x41, 0x0f, ON(STORE) },
	{ 0xc0, 0x01, ON(LOAD) },
	{ 0xc0, 0x02, ON(STORE) },
	{ 0xc4, 0x03, ON(COND_NOT_TAKEN) },
	{ 0xc4, 0x0c, ON_TAKEN },
	{ 0xc8, 0x00, ON(INTERRUPT) },
	{}
};

static const struct real_event nehalem_events[] = {
	{ 0x0b, 0x01, ON(LOAD) },
	{ 0x0b, 0x02, ON(STORE) },
	{ 0x0b, 0x10, ON(SLOW_LOAD) },
	{ 0x88, 0x01, ON_COND },
	{ 0x88, 0x02, ON(JUMP) },
	{ 0x88, 0x04, ON(JUMP_INDIRECT) },
	{ 0x88, 0x08, ON(RETURN) },
	{ 0x88, 0x10, ON(CALL) },
	{ 0x88, 0x20, ON(CALL_INDIRECT) },
	{ 0x88, 0x40, ON_TAKEN & ~ON(FAR) },
	{ 0xc0, 0x01, ON_INSTRUCTIONS },
	{ 0xc4, 0x01, ON_COND },
	{ 0xc4, 0x02, ON_CALLS },
	{ 0xc4, 0x04, ON_ALL_BRANCHES },
	{}
};

/* Skylake has these too. */
static const struct real_event haswell_events[] = {
	{ 0xc4, 0x01, ON_COND },
	{ 0xc4, 0x02, ON_CALLS },
	{ 0xc4, 0x04, ON_ALL_BRANCHES },
	{ 0xc4, 0x08, ON(RETURN) },
	{ 0xc4, 0x10, ON(COND_NOT_TAKEN) },
	{ 0xc4, 0x20, ON_TAKEN & ~ON(FAR) },
	{ 0xc4, 0x40, ON(FAR) },
	{ 0xd0, 0x81, ON(LOAD) },
	{ 0xd0, 0x82, ON(STORE) },
	{}
};

static const struct real_event skylake_events[] = {
	{ 0xcb, 0x01, ON(INTERRUPT) },
	{}
};

static const struct real_event hybrid_events[] = {
	{ 0xd0, 0x81, ON(LOAD) },
	{ 0xd0, 0x82, ON(STORE) },
	{}
};

static const struct real_event k8_events[] = {
	{ 0x40, 0x00, ON(LOAD) | ON(STORE) },
	{ 0xcf, 0x00, ON(INTERRUPT) },
	{}
};

static const struct real_event zen_events[] = {
	{ 0x29, 0x01, ON(LOAD) },
	{ 0x29, 0x02, ON(STORE) },
	{ 0x40, 0x00, ON(LOAD) | ON(STORE) },
	{ 0xd1, 0x00, ON_COND },
	{}
};

static const struct constraint unconstrained[] = {
	{}
};

static const struct constraint p6_constraints[] = {
	{ 0x10, 0x10, 0x1 }, { 0x11, 0x13, 0x2 }, { 0x14, 0x14, 0x1 },
	{ 0xc1, 0xc1, 0x1 },
	{}
};

static const struct constraint core2_constraints[] = {
	{ 0x10, 0x10, 0x1 }, { 0x11, 0x13, 0x2 }, { 0x14, 0x14, 0x1 },
	{ 0x18, 0x18, 0x1 }, { 0x19, 0x19, 0x2 }, { 0xa1, 0xa1, 0x1 },
	{ 0xc9, 0xc9, 0x1 }, { 0xcb, 0xcb, 0x1 },
	{}
};

static const struct constraint nehalem_constraints[] = {
	{ 0x40, 0x43, 0x3 }, { 0x48, 0x48, 0x3 }, { 0x4e, 0x4e, 0x3 },
	{ 0x51, 0x51, 0x3 }, { 0x63, 0x63, 0x3 },
	{}
};

static const struct constraint westmere_constraints[] = {
	{ 0x51, 0x51, 0x3 }, { 0x60, 0x60, 0x1 }, { 0x63, 0x63, 0x3 },
	{ 0xb3, 0xb3, 0x1 },
	{}
};

static const struct constraint haswell_constraints[] = {
	{ 0xcd, 0xcd, 0x8 },
	{}
};

static const struct constraint skylake_constraints[] = {
	{ 0xc6, 0xc6, 0xf }, { 0xcd, 0xcd, 0xf }, { 0xd0, 0xd2, 0xf },
	{}
};

static const struct constraint golden_cove_constraints[] = {
	{ 0x2e, 0x2e, 0xff }, { 0x3c, 0x3c, 0xff }, { 0x01, 0x8f, 0xf },
	{ 0xd0, 0xdf, 0xf },
	{}
};

static const struct constraint lion_cove_constraints[] = {
	{ 0x20, 0x20, 0xf }, { 0xd0, 0xdf, 0xf },
	{}
};

static const struct constraint zen_constraints[] = {
	{ 0x003, 0x003, 0x15 },
	{}
};

static const struct hybrid alder_lake = {
	.model = 151, .core_model = 1, .common_general = 6, .common_fixed = 3,
	.kinds = {
		{ CORE_BIG, 8, 4, 0, golden_cove_constraints },
		{ CORE_SMALL, 6, 3, 0, unconstrained },
	},
};

static const struct hybrid lunar_lake = {
	.model = 189, .core_model = 3, .common_general = 8, .common_fixed = 3,
	.kinds = {
		{ CORE_BIG, 10, 4, 0, lion_cove_constraints },
		{ CORE_SMALL, 8, 7, BIT(3), unconstrained },
	},
};

#define P6_DEBUGCTL	MAKE_64BIT_MASK(0, 7)
#define CORE2_DEBUGCTL	(MAKE_64BIT_MASK(0, 2) | MAKE_64BIT_MASK(6, 7) | BIT(14))
#define NHM_DEBUGCTL	(CORE2_DEBUGCTL | DEBUGCTL_UNCORE_PMI)
#define AMD_DEBUGCTL	MAKE_64BIT_MASK(0, 6)

static const struct chip chips[] = {
	{
		.name = "none",
		.debugctl_bits = P6_DEBUGCTL,
	}, {
		.name = "p6", .family = FAMILY_P6,
		.nr_general = 2, .width = 40,
		.debugctl_bits = P6_DEBUGCTL,
		.events = { p6_events },
		.misses = { p6_misses },
		.constraints = p6_constraints,
	}, {
		.name = "pentium-m", .family = FAMILY_P6,
		.nr_general = 2, .width = 40, .masks_lvt = true,
		.debugctl_bits = P6_DEBUGCTL,
		.events = { p6_events, executed_branch_events },
		.misses = { p6_misses },
		.constraints = p6_constraints,
	}, {
		.name = "core2", .family = FAMILY_INTEL, .version = 2,
		.nr_general = 2, .nr_fixed = 3, .width = 40, .masks_lvt = true,
		.debugctl_bits = CORE2_DEBUGCTL,
		.events = { architectural_events, executed_branch_events,
			    core2_events },
		.misses = { architectural_misses, core2_misses },
		.constraints = core2_constraints,
	}, {
		.name = "nehalem", .family = FAMILY_INTEL, .version = 3,
		.nr_general = 4, .nr_fixed = 3, .width = 48, .masks_lvt = true,
		.missing_events = 0x44, .enable_erratum = true,
		.lbr = true, .pebs = true, .uncore = true, .nr_offcore = 1,
		.debugctl_bits = NHM_DEBUGCTL,
		.events = { architectural_events, nehalem_events },
		.misses = { architectural_misses, nehalem_misses },
		.constraints = nehalem_constraints,
	}, {
		.name = "westmere", .family = FAMILY_INTEL, .version = 3,
		.nr_general = 4, .nr_fixed = 3, .width = 48, .masks_lvt = true,
		.missing_events = 0x04, .enable_erratum = true,
		.lbr = true, .pebs = true, .uncore = true, .nr_offcore = 2,
		.debugctl_bits = NHM_DEBUGCTL,
		.events = { architectural_events, nehalem_events },
		.misses = { architectural_misses, nehalem_misses },
		.constraints = westmere_constraints,
	}, {
		.name = "haswell", .family = FAMILY_INTEL, .version = 3,
		.nr_general = 4, .nr_fixed = 3, .width = 48, .masks_lvt = true,
		.full_width = true, .no_pin_control = true,
		.sibling_erratum = true,
		.debugctl_bits = NHM_DEBUGCTL,
		.events = { architectural_events, haswell_events },
		.misses = { architectural_misses, haswell_misses },
		.topdown = &haswell_topdown, .rapl = &haswell_rapl,
		.constraints = haswell_constraints,
	}, {
		.name = "skylake", .family = FAMILY_INTEL, .version = 4,
		.nr_general = 4, .nr_fixed = 3, .width = 48, .masks_lvt = true,
		.full_width = true, .no_pin_control = true,
		.debugctl_bits = NHM_DEBUGCTL,
		.events = { architectural_events, haswell_events,
			    skylake_events },
		.misses = { architectural_misses, skylake_misses },
		.topdown = &skylake_topdown, .rapl = &skylake_rapl,
		.fp_event = FP_EVENT_INTEL,
		.constraints = skylake_constraints,
	}, {
		.name = "lunar-lake", .family = FAMILY_INTEL, .version = 6,
		.hybrid = &lunar_lake, .width = 48, .masks_lvt = true,
		.missing_events = 0x280,
		.full_width = true, .no_pin_control = true,
		.debugctl_bits = NHM_DEBUGCTL,
		.events = { architectural_events, hybrid_events },
		.misses = { architectural_misses },
	}, {
		.name = "k8", .family = FAMILY_AMD,
		.nr_general = 4, .width = 48, .northbridge = true,
		.debugctl_bits = AMD_DEBUGCTL,
		.events = { amd_events, k8_events },
		.misses = { k8_misses },
		.constraints = unconstrained,
	}, {
		.name = "zen", .family = FAMILY_AMD, .version = 2,
		.nr_general = 6, .width = 48,
		.debugctl_bits = AMD_DEBUGCTL,
		.events = { amd_events, zen_events },
		.misses = { zen_misses },
		.topdown = &zen_topdown, .rapl = &zen_rapl,
		.fp_event = FP_EVENT_ZEN, .pairs = true,
		.constraints = zen_constraints,
	},
};
/* clang-format on */

const struct chip *chip_find(const char *name)
{
	for (int i = 0; i < ARRAY_SIZE(chips); i++)
		if (!g_ascii_strcasecmp(chips[i].name, name))
			return &chips[i];
	return NULL;
}

void chip_make_alder_lake(struct chip *chip)
{
	chip->hybrid = &alder_lake;
	chip->version = 5;
	chip->events[1] = hybrid_events;
	chip->events[2] = NULL;
	chip->misses[1] = NULL;
	chip->topdown = NULL;
}

/* Turn a hybrid processor into one of its two kinds of core. */
void chip_choose_core(struct chip *chip, unsigned int core_id)
{
	const struct core_kind *kind = &chip->hybrid->kinds[core_id % 2];

	chip->core_type = kind->type;
	chip->nr_general = kind->nr_general;
	chip->nr_fixed = kind->nr_fixed;
	chip->missing_fixed = kind->missing_fixed;
	chip->constraints = kind->constraints;
	chip->fp_event = kind->type == CORE_BIG ? FP_EVENT_INTEL :
						  FP_EVENT_NONE;
}

/* Add the rows of @table that fit the unit mask, and return their bits. */
static unsigned int match(const struct real_event *table, unsigned int code,
			  unsigned int umask, uint64_t *sources)
{
	unsigned int covered = 0;

	for (const struct real_event *e = table; e->sources; e++) {
		if (e->code != code || e->umask & ~umask ||
		    (umask && !e->umask))
			continue;
		covered |= e->umask;
		*sources |= e->sources;
	}
	return covered;
}

/* None, unless the chip's rows account for the whole unit mask. */
uint64_t chip_real_sources(const struct chip *chip, unsigned int code,
			   unsigned int umask)
{
	unsigned int covered = 0;
	uint64_t sources = 0;

	for (int i = 0; i < ARRAY_SIZE(chip->events) && chip->events[i]; i++)
		covered |= match(chip->events[i], code, umask, &sources);
	return covered == umask ? sources : 0;
}

bool chip_counts_on(const struct chip *chip, unsigned int code, int counter)
{
	for (const struct constraint *c = chip->constraints; c->counters; c++)
		if (c->first <= code && code <= c->last)
			return c->counters & BIT(counter);
	return true;
}
