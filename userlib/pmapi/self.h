/* SPDX-License-Identifier: MIT */
/* What the mythread and mygroup scopes need at load time and at a fork. */
#ifndef PMAPI_SELF_H
#define PMAPI_SELF_H

#pragma GCC visibility push(hidden)

/**
 * pmapi_self_init() - arrange for an exiting thread to free its handle
 */
void pmapi_self_init(void);

/**
 * pmapi_self_forget() - in a forked child, close the parent's handles
 */
void pmapi_self_forget(void);

#pragma GCC visibility pop

#endif /* PMAPI_SELF_H */
