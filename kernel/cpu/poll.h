/* SPDX-License-Identifier: GPL-2.0-only */
/* Polling the units that cannot be trusted to interrupt. */
#ifndef _PFM_CPU_POLL_H
#define _PFM_CPU_POLL_H

void pfm_poll_get(void);
void pfm_poll_put(void);
void pfm_poll_exit(void);

#endif /* _PFM_CPU_POLL_H */
