/* SPDX-License-Identifier: GPL-2.0-only */
/* A session is the time for which a context is loaded. */
#ifndef _PFM_CONTEXT_SESSION_H
#define _PFM_CONTEXT_SESSION_H

struct pfm_caller;
struct pfm_context;

/* These are the numbers of per-thread and of system-wide sessions. */
extern unsigned int pfm_task_sessions;
extern unsigned int pfm_sys_sessions;

int pfm_session_open(struct pfm_context *ctx, const struct pfm_caller *caller);
void pfm_session_close(struct pfm_context *ctx);
void pfm_session_leave(struct pfm_context *ctx);

#endif /* _PFM_CONTEXT_SESSION_H */
