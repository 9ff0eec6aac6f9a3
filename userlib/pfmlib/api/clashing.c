// SPDX-License-Identifier: MIT
/*
 * The four functions whose names libpfm4 has too. Nothing in the library calls
 * them, since the call might reach libpfm4's. So a static link takes this object
 * only if the program itself asks for one of them, and libpfm4 has not come first.
 */
#include "../base/report.h"
#include "find.h"
#include "init.h"

pfm_err_t pfm_initialize(void)
{
	return pfmlib_initialize();
}

pfm_err_t pfm_find_event(const char *text, unsigned int *event)
{
	return pfmlib_find_name_or_code(text, event);
}

pfm_err_t pfm_get_version(unsigned int *version)
{
	if (!version)
		return pfmlib_null("the result pointer");
	*version = PFMLIB_VERSION;
	return PFMLIB_SUCCESS;
}

char *pfm_strerror(int code)
{
	static const char texts[][48] = {
		[-PFMLIB_SUCCESS] = "success",
		[-PFMLIB_ERR_NOTSUPP] = "not supported on this processor",
		[-PFMLIB_ERR_INVAL] = "invalid argument",
		[-PFMLIB_ERR_NOINIT] = "the library is not initialised",
		[-PFMLIB_ERR_NOTFOUND] = "no such event",
		[-PFMLIB_ERR_NOASSIGN] = "the events do not fit the counters",
		[-PFMLIB_ERR_FULL] = "the buffer is too short",
		[-PFMLIB_ERR_EVTMANY] = "an event is used more than once",
		[-PFMLIB_ERR_MAGIC] = "wrong magic number",
		[-PFMLIB_ERR_FEATCOMB] = "the options exclude each other",
		[-PFMLIB_ERR_EVTSET] = "the events are of different sets",
		[-PFMLIB_ERR_EVTINCOMP] = "the events exclude each other",
		[-PFMLIB_ERR_TOOMANY] = "too many events or unit masks",
		[-PFMLIB_ERR_IRRTOOBIG] = "the code range is too large",
		[-PFMLIB_ERR_IRREMPTY] = "the code range is empty",
		[-PFMLIB_ERR_IRRINVAL] = "invalid code range",
		[-PFMLIB_ERR_IRRTOOMANY] = "too many code ranges",
		[-PFMLIB_ERR_DRRINVAL] = "invalid data range",
		[-PFMLIB_ERR_DRRTOOMANY] = "too many data ranges",
		[-PFMLIB_ERR_BADHOST] = "not possible on this host",
		[-PFMLIB_ERR_IRRALIGN] = "the code range is misaligned",
		[-PFMLIB_ERR_IRRFLAGS] = "invalid flags for a code range",
		[-PFMLIB_ERR_UMASK] = "bad or missing unit mask",
		[-PFMLIB_ERR_NOMEM] = "out of memory",
	};

	if (code > 0 || code < PFMLIB_ERR_NOMEM)
		return "unknown error";
	return (char *)texts[-code];
}
