/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Who may measure what. "The capability" is CAP_PERFMON or CAP_SYS_ADMIN, in
 * the initial user namespace. Documentation/security.md gives the rules.
 */
#ifndef _PFM_CONTEXT_ACCESS_H
#define _PFM_CONTEXT_ACCESS_H

#include "base/reason.h"
#include "context/context.h"

/**
 * struct pfm_caller - what this layer knows about the descriptor that a call
 *	came through
 * @why: gets the reason for a refusal
 * @opener: the credentials with which the descriptor was opened
 * @opener_capable: true if those had the capability
 */
struct pfm_caller {
	struct pfm_reason *why;
	const struct cred *opener;
	bool opener_capable;
};

bool pfm_current_capable(void);
bool pfm_capable(const struct pfm_caller *caller);
int pfm_need_capability(const struct pfm_caller *caller, const char *what);

int pfm_may_create(u32 flags, const struct pfm_caller *caller);
int pfm_may_measure(struct task_struct *task, bool *privileged,
		    const struct pfm_caller *caller);

/*
 * Refuse, unless the caller may start this loaded context or change what it
 * counts.
 */
static inline int pfm_may_change(const struct pfm_context *ctx,
				 const struct pfm_caller *caller)
{
	if (!ctx->privileged)
		return 0;
	return pfm_need_capability(caller, "changing a privileged context");
}

#endif /* _PFM_CONTEXT_ACCESS_H */
