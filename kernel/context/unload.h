/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking a context off all its threads, or off its CPU. */
#ifndef _PFM_CONTEXT_UNLOAD_H
#define _PFM_CONTEXT_UNLOAD_H

struct pfm_context;

void pfm_unload(struct pfm_context *ctx);

#endif /* _PFM_CONTEXT_UNLOAD_H */
