// SPDX-License-Identifier: MIT
#include <perfmon/perfmon.h>

#include "names.h"

VALUE(PFM_FL_NOTIFY_BLOCK, 0x01);
VALUE(PFM_FL_OVFL_NO_MSG, 0x80);
VALUE(PFM_FL_SMPL_FMT, 0x04);
VALUE(PFM_FL_SYSTEM_WIDE, 0x02);
VALUE(PFM_MSG_END, 2);
VALUE(PFM_MSG_OVFL, 1);
VALUE(PFM_NO_TARGET, -1);
VALUE(PFM_REGFL_NO_EMUL64, 0x4);
VALUE(PFM_REGFL_OVFL_NOTIFY, 0x1);
VALUE(PFM_REGFL_RANDOM, 0x2);
VALUE(PFM_RW_PMD, 1);
VALUE(PFM_RW_PMD_ATTR, 3);
VALUE(PFM_SETFL_OVFL_SWITCH, 0x01);
VALUE(PFM_SETFL_TIME_SWITCH, 0x02);
VALUE(PFM_ST_RESTART, 0x3);
VALUE(PFM_ST_START, 0x1);
VALUE(PFM_ST_STOP, 0x2);
VALUE(PFM_BPL, 64);
VALUE(PFM_VERSION_MAJOR(0x20052), 2);
VALUE(PFM_VERSION_MINOR(0x20052), 82);

TYPE(pfarg_pmr_t);
TYPE(pfarg_pmd_attr_t);

FUNCTION(os_err_t, pfm_create, int, pfarg_sinfo_t *, ...);
FUNCTION(os_err_t, pfm_write, int, int, int, void *, size_t);
FUNCTION(os_err_t, pfm_read, int, int, int, void *, size_t);
FUNCTION(os_err_t, pfm_set_state, int, int, int);
FUNCTION(os_err_t, pfm_create_sets, int, int, pfarg_set_desc_t *, size_t);
FUNCTION(os_err_t, pfm_getinfo_sets, int, int, pfarg_set_info_t *, size_t);
FUNCTION(os_err_t, pfm_attach, int, int, int);

int main(void)
{
	return 0;
}
