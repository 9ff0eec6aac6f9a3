/* SPDX-License-Identifier: GPL-2.0-only */
/* The probes that are attached only for the contexts that need them. */
#ifndef _PFM_CONTEXT_OPTIONAL_PROBES_H
#define _PFM_CONTEXT_OPTIONAL_PROBES_H

#include "context/context.h"
#include "context/tracepoints.h"

int pfm_need_probes(struct pfm_context *ctx, enum pfm_probes group);
void pfm_put_probes(struct pfm_context *ctx);
void pfm_detach_unused_probes(void);
void pfm_optional_probes_exit(void);

#endif /* _PFM_CONTEXT_OPTIONAL_PROBES_H */
