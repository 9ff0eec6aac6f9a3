/* SPDX-License-Identifier: GPL-2.0-only */
/* The units. Each is known only by its pfm_detect_fn. */
#ifndef _PFM_X86_UNITS_H
#define _PFM_X86_UNITS_H

struct pfm_unit;

const struct pfm_unit *pfm_frontend_detect(void);
const struct pfm_unit *pfm_ibs_fetch_detect(void);
const struct pfm_unit *pfm_ibs_op_detect(void);
const struct pfm_unit *pfm_lbr_detect(void);
const struct pfm_unit *pfm_northbridge_detect(void);
const struct pfm_unit *pfm_offcore_detect(void);
const struct pfm_unit *pfm_pebs_detect(void);
const struct pfm_unit *pfm_topdown_detect(void);
const struct pfm_unit *pfm_uncore_detect(void);

#endif /* _PFM_X86_UNITS_H */
