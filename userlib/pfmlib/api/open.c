// SPDX-License-Identifier: MIT
/* pfm_open_events(): from names to a programmed context, in one call. */
#include <errno.h>
#include <stdlib.h>

#include "../../perfmon/call.h"
#include "../base/report.h"
#include "../encoder/prepare.h"
#include "../encoder/refuse.h"
#include "open.h"
#include "parse.h"
#include "program.h"

int pfmlib_errno(pfm_err_t err)
{
	switch (err) {
	case PFMLIB_ERR_NOTFOUND:
	case PFMLIB_ERR_UMASK:
		return ENOENT;
	case PFMLIB_ERR_NOASSIGN:
	case PFMLIB_ERR_TOOMANY:
		return ENOSPC;
	case PFMLIB_ERR_NOTSUPP:
		return EOPNOTSUPP;
	case PFMLIB_ERR_NOMEM:
		return ENOMEM;
	default:
		return EINVAL;
	}
}

/* These take nearly 50 KiB, which is too much for a small stack. */
struct encoding {
	struct pfmlib_program program;
	struct pfmlib_scratch scratch;
};

/* This and the next return 0 or an errno. */
static int check_request(const struct pfmlib_event *events, unsigned int count,
			 int flags)
{
	for (unsigned int i = 0; i < count; i++)
		for_each_kind(kind, events[i].kinds)
			if (events[i].specs[kind].flags & PFM_EVENT_PRECISE)
				return pfmlib_refuse(
					&events[i].specs[kind], EINVAL,
					"a precise event is for sampling, and cannot just be counted");
	if (flags & PFM_FL_SMPL_FMT)
		return pfmlib_fail(
			EINVAL,
			"a context that only counts takes no sampling format");
	return 0;
}

static int configure(int fd, const struct pfmlib_event *events,
		     unsigned int count, const pfarg_sinfo_t *avail, int flags,
		     struct pfm_counters *counters)
{
	const struct pfmlib_setup setup = {
		.common.avail = avail,
		.common.flags = flags & PFM_FL_SHARE ? PFM_SETUP_SHARE : 0,
		.may_crowd = true,
	};
	struct encoding *e = malloc(sizeof(*e));
	pfm_err_t err;
	int error;

	if (!e)
		return pfmlib_fail(ENOMEM, "no memory for the registers");
	err = pfmlib_make_program(&e->program, 0, events, count, &setup,
				  &e->scratch);
	error = err ? pfmlib_errno(err) :
		      pfmlib_write_program(
			      &e->program, fd,
			      flags & PFM_FL_SHARE ? PROGRAM_SHARES : 0, NULL);
	if (!error) {
		*counters = (struct pfm_counters){ .count = count };
		for (unsigned int i = 0; i < count; i++)
			counters->pmds[i].reg_num =
				(uint16_t)pfmlib_first_pmd(&e->program, i);
	}
	free(e);
	return error;
}

int pfmlib_open(const struct pfmlib_event *events, unsigned int count,
		int flags, struct pfm_counters *counters)
{
	int fd, error = check_request(events, count, flags);
	pfarg_sinfo_t avail = { 0 };

	if (error)
		return pfmlib_set_errno(error);
	fd = pfm_call_create_cloexec(flags, &avail);
	if (fd < 0) {
		error = errno;
		return pfmlib_fail(pfmlib_set_errno(error), "%s", pfm_reason());
	}
	error = configure(fd, events, count, &avail, flags, counters);
	if (!error)
		return fd;
	pfm_call_close(fd);
	return pfmlib_set_errno(error);
}

int pfm_open_events(const char *list, int flags, struct pfm_counters *counters)
{
	struct pfmlib_event *events = NULL;
	struct pfm_counters unwanted;
	unsigned int count = 0;
	pfm_err_t err;
	int fd;

	err = pfmlib_read_list(list, &events, &count);
	for (unsigned int i = 0; !err && i < count; i++)
		err = pfmlib_keep_off_ibs(events[i].specs);
	fd = err ? pfmlib_set_errno(pfmlib_errno(err)) :
		   pfmlib_open(events, count, flags, counters ?: &unwanted);
	free(events);
	return fd;
}
