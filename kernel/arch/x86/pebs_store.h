/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The debug store, through which the processor finds the place for its records
 * and the values to reload its counters with. The functions act on the calling
 * CPU, with interrupts and PEBS off.
 */
#ifndef _PFM_X86_PEBS_STORE_H
#define _PFM_X86_PEBS_STORE_H

#include "pebs.h"

void pfm_store_begin(bool with_registers, unsigned int batch,
		     unsigned long counters);
void pfm_store_set_reset(unsigned int counter, u64 value);
unsigned int pfm_store_count(bool *interrupted);
void pfm_store_read(unsigned int n, struct pfm_pebs_exact_smpl_entry *record);
void pfm_store_wipe(unsigned int count);
void pfm_store_release(void);

#endif /* _PFM_X86_PEBS_STORE_H */
