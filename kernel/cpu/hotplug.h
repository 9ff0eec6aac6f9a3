/* SPDX-License-Identifier: GPL-2.0-only */
/* Holding the registers of every CPU that is up. */
#ifndef _PFM_CPU_HOTPLUG_H
#define _PFM_CPU_HOTPLUG_H

#include <linux/types.h>

int pfm_hotplug_init(void);
void pfm_hotplug_exit(void);

bool pfm_cpus_claim(void);
void pfm_cpus_release(void);
bool pfm_cpus_survey(void);
bool pfm_cpus_have_intruder(void);

#endif /* _PFM_CPU_HOTPLUG_H */
