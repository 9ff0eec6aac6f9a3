// SPDX-License-Identifier: MIT
/* Error codes, and the cause of each thread's last failure. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "../pfmlib/base/bits.h"
#include "error.h"

static const char *const messages[] = {
	[0] = "no error",
	[PM_ERR_NOINIT] = "pm_init() must come first",
	[PM_ERR_ARGUMENT] = "bad argument",
	[PM_ERR_MODE] = "bad mode",
	[PM_ERR_EVENT] = "bad event",
	[PM_ERR_NOPROGRAM] = "no program is set",
	[PM_ERR_NOGROUP] = "not in a group",
	[PM_ERR_NOTHREAD] = "no such thread",
	[PM_ERR_PERMISSION] = "not permitted",
	[PM_ERR_BUSY] = "the counters are in use",
	[PM_ERR_NOSUPPORT] = "no counters",
	[PM_ERR_RESOURCE] = "out of resources",
	[PM_ERR_SHORT] = "the counts are short",
	[PM_ERR_PROGRAMMED] = "a program is set already",
	[PM_ERR_REFUSED] = "refused",
};

static __thread struct {
	int error;
	char cause[PFM_REASON_MAX + 128]; /* the module's words, and ours */
} last;

void pm_error(char *where, int error)
{
	const char *colon = where ? ": " : "";

	where = where ?: "";
	if (error < 0 || (size_t)error >= ARRAY_SIZE(messages))
		fprintf(stderr, "%s%sunknown error %d\n", where, colon, error);
	else if (error && error == last.error)
		fprintf(stderr, "%s%s%s: %s\n", where, colon, messages[error],
			last.cause);
	else
		fprintf(stderr, "%s%s%s\n", where, colon, messages[error]);
}

void pmapi_explain(int error, const char *fmt, ...)
{
	va_list args;

	last.error = error;
	va_start(args, fmt);
	vsnprintf(last.cause, sizeof(last.cause), fmt, args);
	va_end(args);
}

static int from_errno(int error)
{
	switch (error) {
	case ESRCH:
		return PM_ERR_NOTHREAD;
	case EPERM:
		return PM_ERR_PERMISSION;
	case EBUSY:
		return PM_ERR_BUSY;
	case ENOSYS:
		return PM_ERR_NOSUPPORT;
	case ENOMEM:
	case EMFILE:
	case ENFILE:
		return PM_ERR_RESOURCE;
	case EEXIST:
		return PM_ERR_PROGRAMMED;
	case ENOENT:
		return PM_ERR_NOPROGRAM;
	default:
		return PM_ERR_REFUSED;
	}
}

int pmapi_refused(void)
{
	int error = from_errno(errno);

	return pmapi_fail(error, "%s", pfm_reason());
}
