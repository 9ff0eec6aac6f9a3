/* SPDX-License-Identifier: GPL-2.0-only */
/* Telling a user about the contexts that hold the counters. */
#ifndef _PFM_CONTEXT_HOLDERS_H
#define _PFM_CONTEXT_HOLDERS_H

#include "context/access.h"

int pfm_describe_holder(struct pfarg_holder *holder,
			const struct pfm_caller *caller);

#endif /* _PFM_CONTEXT_HOLDERS_H */
