// SPDX-License-Identifier: MIT
#include <perfmon/pfmlib_intel_nhm.h>

#include "names.h"

VALUE(PMU_NHM_NUM_COUNTERS, 16);
VALUE(PFM_NHM_SEL_INV, 0x1);
VALUE(PFM_NHM_SEL_EDGE, 0x2);
VALUE(PFM_NHM_SEL_ANYTHR, 0x4);
VALUE(PFM_NHM_SEL_OCC_RST, 0x8);
VALUE(PFM_NHM_LBR_JCC, 0x4);
VALUE(PFM_NHM_LBR_NEAR_REL_CALL, 0x8);
VALUE(PFM_NHM_LBR_NEAR_IND_CALL, 0x10);
VALUE(PFM_NHM_LBR_NEAR_RET, 0x20);
VALUE(PFM_NHM_LBR_NEAR_IND_JMP, 0x40);
VALUE(PFM_NHM_LBR_NEAR_REL_JMP, 0x80);
VALUE(PFM_NHM_LBR_FAR_BRANCH, 0x100);
VALUE(PFM_NHM_LBR_ALL, 0x1fc);

TYPE(pfm_nhm_sel_reg_t);
TYPE(pfmlib_nhm_counter_t);
TYPE(pfmlib_nhm_lbr_t);
TYPE(pfmlib_nhm_pebs_t);
TYPE(pfmlib_nhm_input_param_t);

FUNCTION(int, pfm_nhm_is_pebs, pfmlib_event_t *);
FUNCTION(int, pfm_nhm_is_uncore, pfmlib_event_t *);
FUNCTION(int, pfm_nhm_data_src_desc, unsigned int, char **);

int main(void)
{
	return 0;
}
