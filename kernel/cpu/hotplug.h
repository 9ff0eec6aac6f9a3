/* SPDX-License-Identifier: GPL-2.0-only */
/* Holding the registers of every CPU that is up. */
#ifndef _PFM_CPU_HOTPLUG_H
#define _PFM_CPU_HOTPLUG_H

struct pfm_reason;

int pfm_cpus_claim(struct pfm_reason *why);
void pfm_cpus_release(void);

#endif /* _PFM_CPU_HOTPLUG_H */
