// SPDX-License-Identifier: MIT
/* Find the model of a backend that has this processor's CPUID numbers. */
#include <string.h>

#include "../pmu/backend.h"
#include "../pmu/cpu.h"
#include "../pmu/pmu.h"
#include "../pmu/table.h"
#include "match.h"

static bool matches(const struct pfmlib_model *model,
		    const struct pfmlib_cpu *cpu)
{
	if ((model->family && model->family != cpu->family) ||
	    cpu->stepping < model->min_stepping)
		return false;
	/* Only a model that takes any processor takes a hybrid for what it is not. */
	if (model->family && cpu->hybrid != !!model->kinds[0])
		return false;
	if (model->models[0])
		return cpu->model && memchr(model->models, (int)cpu->model,
					    sizeof(model->models));
	return cpu->model >= model->first_model &&
	       (!model->last_model || cpu->model <= model->last_model);
}

int pfmlib_match_model(void)
{
	struct pfmlib_pmu *pmu = &pfmlib_pmu;
	const struct pfmlib_backend *backend = pmu->backend;

	if (backend->vendor != pmu->cpu.vendor)
		return PFMLIB_ERR_NOTSUPP;
	for (const struct pfmlib_model *m = backend->models; m->table; m++) {
		if (!matches(m, &pmu->cpu))
			continue;
		pmu->model = pmu->model ?: m;
		pmu->table = pfmlib_find_table(m->table);
		if (pmu->table)
			return PFMLIB_SUCCESS;
	}
	return PFMLIB_ERR_NOTSUPP;
}
