/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the persistent context that is loaded on a thread. */
#ifndef _PFM_CONTEXT_FIND_H
#define _PFM_CONTEXT_FIND_H

#include <linux/types.h>

struct pfm_caller;
struct pfm_context;

struct pfm_context *pfm_context_find(u32 tid, const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_FIND_H */
