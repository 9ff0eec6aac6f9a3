// SPDX-License-Identifier: MIT
/* pfm_open_events(): from names to a programmed context, in one call. */
#include <errno.h>
#include <stdlib.h>

#include <perfmon/perfmon_share.h>

#include "../base/report.h"
#include "../encoder/refuse.h"
#include "../../perfmon/call.h"
#include "../pmu/numbering.h"
#include "../pmu/pmu.h"

static int to_errno(pfm_err_t err)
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

/*
 * Passes on the reason for a failed call to the module, and returns its errno.
 */
static int refused(void)
{
	int error = errno;

	pfmlib_explain("%s", pfm_reason());
	return error;
}

static int write_registers(int fd, const pfmlib_output_param_t *regs,
			   struct pfm_counters *counters)
{
	pfarg_pmr_t pmcs[NR_REGISTERS];

	for (unsigned int i = 0; i < regs->pfp_pmc_count; i++)
		pmcs[i] = (pfarg_pmr_t){
			.reg_num = (uint16_t)regs->pfp_pmcs[i].reg_num,
			.reg_value = regs->pfp_pmcs[i].reg_value,
		};
	*counters = (struct pfm_counters){ .count = regs->pfp_pmd_count };
	for (unsigned int i = 0; i < counters->count; i++)
		counters->pmds[i].reg_num = (uint16_t)regs->pfp_pmds[i].reg_num;

	if (pfm_write(fd, 0, PFM_RW_PMC, pmcs,
		      regs->pfp_pmc_count * sizeof(*pmcs)) ||
	    pfm_write(fd, 0, PFM_RW_PMD, counters->pmds,
		      counters->count * sizeof(*counters->pmds)))
		return refused();
	return 0;
}

/*
 * Lets the module move each event among the general counters that can count it.
 * Returns 0 or an errno.
 */
static int allow_counters(int fd, const struct pfm_event_spec *specs,
			  const struct pfm_counters *counters, uint64_t usable)
{
	for (unsigned int i = 0; i < counters->count; i++) {
		pfarg_pmr_t pmd = counters->pmds[i];
		struct pfm_event_traits traits;
		pfm_err_t err = pfm_get_event_traits(&specs[i], &traits);

		if (err)
			return to_errno(err);
		pmd.reg_value = traits.pmds & pfmlib_pmu.general & usable;
		if (pmd.reg_value && pfm_allow_counters(fd, &pmd, 1))
			return refused();
	}
	return 0;
}

/*
 * Returns 0 or an errno. Once a context exists, *@fd is its descriptor, which
 * the caller must close after a failure.
 */
static int open_specs(const struct pfm_event_spec *specs, unsigned int count,
		      int flags, struct pfm_counters *counters, int *fd)
{
	pfarg_sinfo_t avail = { 0 };
	struct pfm_event_setup setup = { .avail = &avail };
	pfmlib_output_param_t *regs;
	pfm_err_t err;
	int error;

	for (unsigned int i = 0; i < count; i++)
		if (specs[i].flags & PFM_EVENT_PRECISE)
			return pfmlib_refuse(
				&specs[i], EINVAL,
				"a precise event is for sampling, and cannot just be counted");
	if (flags & PFM_FL_SMPL_FMT)
		return pfmlib_fail(
			EINVAL, "pfm_open_events() takes no sampling format");

	*fd = pfm_call_create_cloexec(flags, &avail);
	if (*fd < 0)
		return refused();

	/* The output takes 32 KiB, which is too much for a small stack. */
	regs = malloc(sizeof(*regs));
	if (!regs)
		return pfmlib_fail(ENOMEM, "no memory for the registers");
	err = pfm_encode_events(specs, count, &setup, regs);
	error = err ? to_errno(err) : write_registers(*fd, regs, counters);
	free(regs);
	if (error || !(flags & PFM_FL_SHARE))
		return error;
	return allow_counters(*fd, specs, counters, avail.sif_avail_pmds[0]);
}

int pfm_open_events(const char *list, int flags, struct pfm_counters *counters)
{
	struct pfm_event_spec *specs = NULL;
	struct pfm_counters unwanted;
	unsigned int count = 0;
	int error, fd = -1;
	pfm_err_t err;

	err = pfm_parse_events(list, &specs, &count);
	error = err ? to_errno(err) :
		      open_specs(specs, count, flags, counters ?: &unwanted,
				 &fd);
	free(specs);
	if (!error)
		return fd;
	if (fd >= 0)
		pfm_call_close(fd);
	errno = error;
	return -1;
}
