// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The model's options, and the processor that they describe.
 */
#include "qemu/osdep.h"
#include "pmu.h"
#include "qapi/error.h"

#define UNSET UINT8_MAX

/* The most counters that a reshaped PMU can have. */
#define MOST_GENERAL 8
#define MOST_FIXED   4

/* What the field in the capabilities register can hold */
#define HIGHEST_PEBS_FORMAT 15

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
	NUMBER("metrics", metrics),
	NUMBER("pebs-format", pebs_format),
	NUMBER("lbr-format", lbr_format),
	OVERRIDE("lbr-idle-loss", lbr_idle_loss),
	OVERRIDE("full-width", full_width),
	OVERRIDE("perfmon-v2", perfmon_v2),
	SWITCH("hybrid", hybrid, false),
	SWITCH("erratum", erratum, true),
	SWITCH("core", core, true),
	SWITCH("lbr", lbr, true),
	SWITCH("lbr-freeze", lbr_freeze, true),
	SWITCH("lbr-noise", lbr_noise, false),
	SWITCH("ibs", ibs, true),
	SWITCH("pebs", pebs, true),
	SWITCH("offcore", offcore, true),
	SWITCH("frontend", frontend, true),
	SWITCH("uncore", uncore, true),
	SWITCH("absent-reads-zero", absent_reads_zero, false),
	SWITCH("counting", counting, true),
	SWITCH("interrupt", interrupt, true),
	SWITCH("uncore-interrupt", uncore_interrupt, true),
	SWITCH("count-interrupts", count_interrupts, false),
	SWITCH("nmi-double", nmi_double, false),
	DEFINE_PROP_UINT32("pmu-nmi-delay", struct pmu, options.nmi_delay, 0),
	DEFINE_PROP_UINT32("pmu-cpuid-edx", struct pmu, options.cpuid_edx,
			   UNSET_WORD),
	DEFINE_PROP_UINT32("pmu-ibs-caps", struct pmu, options.ibs_caps,
			   UNSET_WORD),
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

/* Haswell and Skylake also take on the rules of the first core to have @format. */
static const char *choose_pebs_format(struct chip *chip, uint8_t format)
{
	static const struct pebs *const first_with[] = {
		[1] = &sandy_bridge_pebs, &haswell_pebs, &skylake_pebs
	};

	if (chip->pebs_format < 2)
		return "only haswell and later processors have pmu-pebs-format";
	if (format < 1 || format > HIGHEST_PEBS_FORMAT)
		return "pmu-pebs-format must be from 1 to 15";
	if (format < FIRST_ADAPTIVE_FORMAT && chip_has_adaptive_pebs(chip))
		return "this processor needs a pmu-pebs-format of at least 4";

	if (format < FIRST_ADAPTIVE_FORMAT)
		chip->pebs = first_with[format];
	else if (!chip_has_adaptive_pebs(chip))
		chip->pebs = &ice_lake_pebs;
	chip->pebs_format = format;

	if (chip_has_adaptive_pebs(chip) && chip->version < 5)
		return "an adaptive pmu-pebs-format needs pmu-version=5";
	if (format == FIRST_ADAPTIVE_FORMAT && chip->version >= 6)
		return "pmu-pebs-format=4 has no room for lunar-lake's counters";
	return NULL;
}

static const char *choose_pebs(struct chip *chip, const struct options *options)
{
	const char *problem = NULL;

	if (options->pebs_format != UNSET)
		problem = choose_pebs_format(chip, options->pebs_format);
	/* Version 1 has no status register, in which to report a full buffer. */
	if (!options->pebs || !options->core || chip->version < 2)
		chip->pebs = NULL;
	return problem;
}

static const char *choose_lbr(struct chip *chip, const struct options *options)
{
	if (options->lbr_format != UNSET) {
		if (chip->lbr_filter != LBR_FILTER_THREAD)
			return "only haswell and skylake have pmu-lbr-format";
		if (!options->lbr_format ||
		    options->lbr_format >= LBR_ARCHITECTURAL)
			return "pmu-lbr-format must be from 1 to 62";
		chip->lbr_format = options->lbr_format;
	}
	if (options->lbr_idle_loss != ON_OFF_AUTO_AUTO)
		chip->lbr_idle_loss = options->lbr_idle_loss == ON_OFF_AUTO_ON;
	if (!options->lbr || !options->core)
		chip->lbr_depth = 0;
	if (chip->lbr_format != LBR_AMD)
		return options->lbr_freeze && !options->lbr_noise ?
			       NULL :
			       "only zen has pmu-lbr-freeze and pmu-lbr-noise";

	/* The leaf that announces LbrExtV2 came with PerfMonV2. */
	if (chip->version < 2)
		chip->lbr_depth = 0;
	if (!chip->lbr_depth || !options->lbr_freeze)
		chip->debugctl_bits &= ~DEBUGCTL_FREEZE_LBR;
	return NULL;
}

static const char *choose_ibs(struct chip *chip, const struct options *options,
			      bool has_leaf)
{
	if (options->ibs_caps != UNSET_WORD) {
		if (!chip->ibs || !has_leaf)
			return "only k10 and zen, with CPUID leaf 0x8000001b, have pmu-ibs-caps";
		if (!(options->ibs_caps & IBS_LEAF_VALID) ||
		    options->ibs_caps & ~IBS_MODELLED)
			return "pmu-ibs-caps must have bit 0, and none above 13";
		chip->ibs = options->ibs_caps;
	}
	if (!has_leaf)
		chip->ibs &= IBS_ORIGINAL;
	if (!options->ibs || !options->core)
		chip->ibs = 0;
	return NULL;
}

static const char *choose_metrics(struct chip *chip, uint8_t levels)
{
	if (levels == UNSET)
		return NULL;
	if (levels > 2)
		return "pmu-metrics must be from 0 to 2";
	if (chip->hybrid || !chip->topdown ||
	    !chip_has_fixed(chip, FIXED_SLOTS))
		return "pmu-metrics needs fixed counter 3, on haswell, skylake or sapphire-rapids";
	chip->metric_levels = levels;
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

static unsigned int cpu_property(const struct pmu *pmu, const char *name)
{
	return object_property_get_int(OBJECT(pmu->cpu), name, &error_abort);
}

/* Return what is wrong with the options, if anything. */
const char *options_choose_chip(struct pmu *pmu)
{
	const struct options *options = &pmu->options;
	unsigned int model = cpu_property(pmu, "model");
	bool has_ibs_leaf = pmu->cpu->env.cpuid_xlevel >= LEAF_IBS;
	unsigned int core_id = pmu->cpu->core_id;
	const struct chip *stock = chip_find(options->model ?: "none", core_id);
	struct chip *chip = &pmu->chip;
	const char *problem;

	if (!stock)
		return "pmu-model names no known PMU";
	if (options->hybrid && strcmp(stock->name, "skylake"))
		return "only skylake has pmu-hybrid";
	*chip = options->hybrid ? *chip_find("alder-lake", core_id) : *stock;
	chip->uncore &= options->uncore && options->core;

	if (options->perfmon_v2 != ON_OFF_AUTO_AUTO) {
		if (chip->family != FAMILY_AMD || !chip->version)
			return "only zen has pmu-perfmon-v2";
		if (options->perfmon_v2 == ON_OFF_AUTO_OFF)
			chip->version = 0;
	}
	problem = reshape(chip, options);
	problem = problem ?: choose_pebs(chip, options);
	problem = problem ?: choose_lbr(chip, options);
	problem = problem ?: choose_ibs(chip, options, has_ibs_leaf);
	problem = problem ?: choose_metrics(chip, options->metrics);
	if (problem)
		return problem;
	chip->enable_erratum &= options->erratum;
	qualifiers_follow_model(chip, model);
	if (options->erratum)
		ibs_follow_model(chip, cpu_property(pmu, "family"), model);

	if (options->firmware & ~counters_mask(chip))
		return "pmu-firmware names a counter that this PMU lacks";
	if (options->cpuid_edx != UNSET_WORD && chip->family != FAMILY_INTEL)
		return "only Intel's architectural PMUs have pmu-cpuid-edx";
	return choose_microcode(chip, options->tsx_force_abort);
}
