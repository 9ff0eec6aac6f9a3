// SPDX-License-Identifier: MIT
#include <perfmon/pfmlib_i386_p6.h>

#include "names.h"

VALUE(PMU_I386_P6_NUM_COUNTERS, 2);
VALUE(PMU_I386_P6_NUM_PERFSEL, 2);
VALUE(PMU_I386_P6_NUM_PERFCTR, 2);
VALUE(PMU_I386_P6_COUNTER_WIDTH, 32);
VALUE(PFM_I386_P6_SEL_INV, 0x1);
VALUE(PFM_I386_P6_SEL_EDGE, 0x2);
VALUE(PFM_I386_P6_CNT_MASK_0, 0);
VALUE(PFM_I386_P6_CNT_MASK_1, 1);
VALUE(PFM_I386_P6_CNT_MASK_2, 2);
VALUE(PFM_I386_P6_CNT_MASK_3, 3);

TYPE(pfm_i386_p6_sel_reg_t);
TYPE(pfm_i386_p6_ctr_reg_t);
TYPE(pfmlib_i386_p6_counter_t);
TYPE(pfmlib_i386_p6_input_param_t);
TYPE(pfmlib_i386_p6_output_param_t);
TYPE(pfm_i386_p6_cnt_mask_t);

int main(void)
{
	return 0;
}
