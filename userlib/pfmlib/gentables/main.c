// SPDX-License-Identifier: MIT
/* Choose the PMUs that get a table. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/pfmlib.h>

#include "gentables.h"

static bool is_wanted(const pfm_pmu_info_t *info)
{
	static const char *const unwanted[] = {
		/* Their registers are like no other processor's. */
		"netburst",
		"netburst_p",
		"knc",
		/* A second name for amd64_fam17h_zen1. */
		"amd64_fam17h",
		/* It has a pass of its own. */
		ARCHITECTURAL,
	};

	for (size_t i = 0; i < ARRAY_SIZE(unwanted); i++)
		if (!strcmp(info->name, unwanted[i]))
			return false;
	return info->type == PFM_PMU_TYPE_CORE ||
	       !strcmp(info->name, "nhm_unc") || !strcmp(info->name, "wsm_unc");
}

static void convert(const pfm_pmu_info_t *info)
{
	static struct pmu pmu;

	pmu.name = info->name;
	pmu.desc = info->desc;
	pmu.nr_events = 0;
	read_events(&pmu, info->first_event);
	amend(&pmu);
	if (note_table(&pmu))
		add_architectural(&pmu);
	for (unsigned int i = 0; i < pmu.nr_events; i++)
		relate_masks(&pmu, &pmu.events[i]);
	print_pmu(&pmu);
	if (derive_generic_amd(&pmu))
		print_pmu(&pmu);
}

/* Start libpfm4 with one variable set, whatever the builder has exported. */
static void start(const char *variable, const char *value)
{
	int ret;

	if (clearenv() || setenv(variable, value, 1))
		err(1, "setenv");
	ret = pfm_initialize();
	if (ret)
		errx(1, "libpfm4: %s", pfm_strerror(ret));
}

int main(void)
{
	pfm_pmu_info_t info = { .size = sizeof(info) };

	/* Unless it is forced, libpfm4 cuts this one down to the builder's. */
	start("LIBPFM_FORCE_PMU", ARCHITECTURAL);
	if (pfm_get_pmu_info(PFM_PMU_INTEL_X86_ARCH, &info))
		errx(1, "libpfm4 has no x86 events");
	convert(&info);
	pfm_terminate();

	start("LIBPFM_ENCODE_INACTIVE", "1");
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++)
		if (!pfm_get_pmu_info(id, &info) && is_wanted(&info))
			convert(&info);

	print_lasting();
	print_tables();
	if (fflush(stdout) || ferror(stdout))
		err(1, "cannot write the tables");
	return 0;
}
