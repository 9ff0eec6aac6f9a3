/* SPDX-License-Identifier: MIT */
/*
 * The cause of each thread's last failure, which pm_error() prints.
 *
 * Unless its comment says otherwise, a function of this library that returns an
 * int gives 0, or a PM_ERR_* whose cause it has recorded.
 */
#ifndef PMAPI_ERROR_H
#define PMAPI_ERROR_H

#include <perfmon/perfmon.h>
#include <pmapi.h>

#pragma GCC visibility push(hidden)

/**
 * pmapi_explain() - record the cause of a failure
 * @error: the PM_ERR_* that is about to be returned
 * @fmt: a printf() format for the cause
 * @...: its arguments
 */
void pmapi_explain(int error, const char *fmt, ...)
	__attribute__((format(printf, 2, 3), cold));

/**
 * pmapi_refused() - pass on the failure of the libperfmon call just made
 *
 * Return: the PM_ERR_* for its errno.
 */
int pmapi_refused(void);

#pragma GCC visibility pop

/* These record a cause, and evaluate to the PM_ERR_* that goes with it. */
#define pmapi_fail(error, ...) (pmapi_explain(error, __VA_ARGS__), (error))
#define pmapi_null(what)       pmapi_fail(PM_ERR_ARGUMENT, what " is NULL")
#define pmapi_no_memory()      pmapi_fail(PM_ERR_RESOURCE, "no memory")

/**
 * pmapi_call() - turn the result of a libperfmon call into 0 or a PM_ERR_*
 * @result: what the call has just returned
 */
static inline int pmapi_call(os_err_t result)
{
	return result < 0 ? pmapi_refused() : 0;
}

#endif /* PMAPI_ERROR_H */
