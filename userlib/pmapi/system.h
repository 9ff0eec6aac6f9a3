/* SPDX-License-Identifier: MIT */
/* What the system scope needs at a fork. */
#ifndef PMAPI_SYSTEM_H
#define PMAPI_SYSTEM_H

#pragma GCC visibility push(hidden)

/**
 * pmapi_system_forget() - in a forked child, close the parent's contexts
 */
void pmapi_system_forget(void);

#pragma GCC visibility pop

#endif /* PMAPI_SYSTEM_H */
