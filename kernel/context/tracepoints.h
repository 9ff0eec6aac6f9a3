/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaching the module's probes to the kernel's tracepoints. */
#ifndef _PFM_CONTEXT_TRACEPOINTS_H
#define _PFM_CONTEXT_TRACEPOINTS_H

int pfm_tracepoints_init(void);

int pfm_task_probes_register(void);
void pfm_task_probes_unregister(void);

int pfm_blocking_probes_register(void);
void pfm_blocking_probes_unregister(void);

#endif /* _PFM_CONTEXT_TRACEPOINTS_H */
