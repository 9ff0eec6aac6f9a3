// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The model's options, and the processor that they describe.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define UNSET UINT8_MAX

/* The most counters that a reshaped PMU can have. */
#define MOST_GENERAL 8
#define MOST_FIXED   4

#define NUMBER(name, field) \
	DEFINE_PROP_UINT8("pmu-" name, struct pmu, options.field, UNSET)
#define SWITCH(name, field, on) \
	DEFINE_PROP_BOOL("pmu-" name, struct pmu, options.field, on)
#define OVERRIDE(name, field)                                           \
	DEFINE_PROP_ON_OFF_AUTO("pmu-" name, struct pmu, options.field, \
				ON_OFF_AUTO_AUTO)

Property pmu_properties[] = {
	DEFINE_PROP_STRING("pmu-model", struct pmu, options.model),
	DEFINE_PROP_STRING("pmu-tsx-force-abort", struct pmu,
			   options.tsx_force_abort),
	NUMBER("version", version),
	NUMBER("counters", counters),
	NUMBER("fixed", fixed),
	OVERRIDE("full-width", full_width),
	OVERRIDE("perfmon-v2", perfmon_v2),
	SWITCH("hybrid", hybrid, false),
	SWITCH("erratum", erratum, true),
	SWITCH("core", core, true),
	SWITCH("lbr", lbr, true),
	SWITCH("pebs", pebs, true),
	SWITCH("offcore", offcore, true),
	SWITCH("uncore", uncore, true),
	SWITCH("absent-reads-zero", absent_reads_zero, false),
	SWITCH("counting", counting, true),
	SWITCH("interrupt", interrupt, true),
	SWITCH("uncore-interrupt", uncore_interrupt, true),
	SWITCH("count-interrupts", count_interrupts, false),
	SWITCH("nmi-double", nmi_double, false),
	DEFINE_PROP_UINT32("pmu-nmi-delay", struct pmu, options.nmi_delay, 0),
	DEFINE_PROP_UINT32("pmu-cpuid-edx", struct pmu, options.cpuid_edx,
			   UNSET_EDX),
	DEFINE_PROP_UINT64("pmu-firmware", struct pmu, options.firmware, 0),
	DEFINE_PROP_END_OF_LIST(),
};

static void set_number(uint8_t *field, uint8_t option)
{
	if (option != UNSET)
		*field = option;
}

/* Apply the options that reshape an architectural PMU. */
static const char *reshape(struct chip *chip, const struct options *options)
{
	if (options->version == UNSET && options->counters == UNSET &&
	    options->fixed == UNSET && options->full_width == ON_OFF_AUTO_AUTO)
		return NULL;
	if (chip->family != FAMILY_INTEL || chip->enable_erratum ||
	    chip->version > 4)
		return "only the PMU of core2, haswell or skylake can be reshaped";

	set_number(&chip->version, options->version);
	set_number(&chip->nr_general, options->counters);
	set_number(&chip->nr_fixed, options->fixed);
	if (options->full_width != ON_OFF_AUTO_AUTO)
		chip->full_width = options->full_width == ON_OFF_AUTO_ON;
	if (chip->version == 1)
		chip->nr_fixed = 0;

	if (chip->version < 1 || chip->version > 5)
		return "pmu-version must be from 1 to 5";
	if (chip->nr_general < 1 || chip->nr_general > MOST_GENERAL)
		return "pmu-counters must be from 1 to " stringify(
			MOST_GENERAL);
	if (chip->nr_fixed > MOST_FIXED)
		return "pmu-fixed must be from 0 to " stringify(MOST_FIXED);
	return NULL;
}

static const char *choose_microcode(struct chip *chip, const char *option)
{
	if (!option || !strcmp(option, "off"))
		return NULL;
	if (strcmp(chip->name, "skylake"))
		return "only skylake has pmu-tsx-force-abort";
	if (!strcmp(option, "on"))
		chip->tsx = TSX_FORCE_ABORT;
	else if (!strcmp(option, "always"))
		chip->tsx = TSX_ALWAYS_ABORT;
	else
		return "pmu-tsx-force-abort must be off, on or always";
	return NULL;
}

/* Return what is wrong with the options, if anything. */
const char *options_choose_chip(struct pmu *pmu)
{
	const struct options *options = &pmu->options;
	unsigned int core_id = pmu->cpu->core_id;
	const struct chip *stock = chip_find(options->model ?: "none", core_id);
	struct chip *chip = &pmu->chip;
	const char *problem;

	if (!stock)
		return "pmu-model names no known PMU";
	if (options->hybrid && strcmp(stock->name, "skylake"))
		return "only skylake has pmu-hybrid";
	*chip = options->hybrid ? *chip_find("alder-lake", core_id) : *stock;
	chip->lbr &= options->lbr && options->core;
	chip->pebs &= options->pebs && options->core;
	chip->uncore &= options->uncore && options->core;

	if (options->perfmon_v2 != ON_OFF_AUTO_AUTO) {
		if (chip->family != FAMILY_AMD || !chip->version)
			return "only zen has pmu-perfmon-v2";
		if (options->perfmon_v2 == ON_OFF_AUTO_OFF)
			chip->version = 0;
	}
	problem = reshape(chip, options);
	if (problem)
		return problem;
	chip->enable_erratum &= options->erratum;

	if (options->firmware & ~counters_mask(chip))
		return "pmu-firmware names a counter that this PMU lacks";
	if (options->cpuid_edx != UNSET_EDX && chip->family != FAMILY_INTEL)
		return "only Intel's architectural PMUs have pmu-cpuid-edx";
	return choose_microcode(chip, options->tsx_force_abort);
}
