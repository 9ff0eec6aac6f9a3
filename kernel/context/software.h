/* SPDX-License-Identifier: GPL-2.0-only */
/* The software events of a context that has PFM_FL_SOFTWARE. */
#ifndef _PFM_CONTEXT_SOFTWARE_H
#define _PFM_CONTEXT_SOFTWARE_H

#include "context/context.h"
#include "cpu/software.h"

int pfm_software_add(struct pfm_context *ctx, struct pfm_reason *why);
void pfm_software_collect(struct pfm_context *ctx);
int pfm_software_read(struct pfm_context *ctx, struct pfarg_software *arg,
		      struct pfm_reason *why);

#endif /* _PFM_CONTEXT_SOFTWARE_H */
