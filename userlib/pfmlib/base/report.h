/* SPDX-License-Identifier: MIT */
/* The reason for each thread's last failure, and the library's debug output. */
#ifndef PFMLIB_REPORT_H
#define PFMLIB_REPORT_H

#include <errno.h>

#include <perfmon/pfmlib_events.h>

#include "text.h"

#pragma GCC visibility push(hidden)

/**
 * pfmlib_explain() - record the reason that pfm_event_reason() is to return
 * @fmt: a printf() format
 * @...: its arguments
 */
void pfmlib_explain(const char *fmt, ...) PFMLIB_PRINTF(1);

/**
 * pfmlib_set_quiet() - stop or resume recording this thread's reasons
 * @quiet: true to stop
 *
 * The library sometimes tries an event only to see whether it works. Such a
 * failure is not the caller's, so it must not replace the caller's reason.
 *
 * Return: the previous setting, which the caller restores.
 */
bool pfmlib_set_quiet(bool quiet);

/**
 * pfmlib_is_quiet() - tell whether a reason would be thrown away
 */
bool pfmlib_is_quiet(void);

/**
 * pfmlib_read_print_options() - read LIBPFM_DEBUG and the like
 */
void pfmlib_read_print_options(void);

/**
 * pfmlib_is_debug() - tell whether to print the PMU, and each refusal
 */
bool pfmlib_is_debug(void);

/**
 * pfmlib_is_verbose() - tell whether to print the registers of each encoding
 */
bool pfmlib_is_verbose(void);

/**
 * pfmlib_print() - print on stderr, or with LIBPFM_DEBUG_STDOUT on stdout
 * @fmt: a printf() format
 * @...: its arguments
 *
 * It is not a cancellation point, because the caller may hold a lock, memory or
 * a context.
 */
void pfmlib_print(const char *fmt, ...) PFMLIB_PRINTF(1);

#pragma GCC visibility pop

/* Records the reason for pfm_event_reason(), and evaluates to @err. */
#define pfmlib_fail(err, ...) (pfmlib_explain(__VA_ARGS__), (err))

/* Sets errno and returns -1, for the calls that fail as system calls do. */
static inline int pfmlib_set_errno(int error)
{
	errno = error;
	return -1;
}

/* Fails because the argument that @what describes is a null pointer. */
#define pfmlib_null(what) pfmlib_fail(PFMLIB_ERR_INVAL, what " is NULL")

#endif /* PFMLIB_REPORT_H */
