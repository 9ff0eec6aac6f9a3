// SPDX-License-Identifier: MIT
#include <perfmon/pfmlib_priv.h>

#include "names.h"

#define FIELD(name, type)	  MEMBER(pfm_pmu_support_t, name, type)
#define METHOD(result, name, ...) FIELD(name, typeof(result(__VA_ARGS__)) *)

FIELD(flags, unsigned int);
FIELD(num_cnt, unsigned int);
FIELD(pmc_count, unsigned int);
FIELD(pmd_count, unsigned int);
FIELD(pme_count, unsigned int);
FIELD(pmu_name, char *);
FIELD(pmu_type, int);

METHOD(int, dispatch_events, pfmlib_input_param_t *, void *,
       pfmlib_output_param_t *, void *);
METHOD(int, get_cycle_event, pfmlib_event_t *);
METHOD(int, get_event_code, unsigned int, unsigned int, int *);
METHOD(void, get_event_counters, unsigned int, pfmlib_regmask_t *);
METHOD(int, get_event_desc, unsigned int, char **);
METHOD(int, get_event_mask_code, unsigned int, unsigned int, unsigned int *);
METHOD(int, get_event_mask_desc, unsigned int, unsigned int, char **);
METHOD(char *, get_event_mask_name, unsigned int, unsigned int);
METHOD(char *, get_event_name, unsigned int);
METHOD(void, get_hw_counter_width, unsigned int *);
METHOD(void, get_impl_counters, pfmlib_regmask_t *);
METHOD(void, get_impl_pmcs, pfmlib_regmask_t *);
METHOD(void, get_impl_pmds, pfmlib_regmask_t *);
METHOD(int, get_inst_retired_event, pfmlib_event_t *);
METHOD(unsigned int, get_num_event_masks, unsigned int);
METHOD(int, has_umask_default, unsigned int);
METHOD(int, pmu_detect, void);
METHOD(int, pmu_init, void);

int main(void)
{
	return 0;
}
