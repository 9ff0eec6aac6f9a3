// SPDX-License-Identifier: MIT
/* Write encoded events to a context. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <perfmon/perfmon_share.h>

#include "../base/bits.h"
#include "../base/report.h"
#include "../pmu/pmu.h"
#include "program.h"

pfm_err_t pfmlib_make_program(struct pfmlib_program *program, unsigned int set,
			      const struct pfm_event_spec *specs,
			      unsigned int count,
			      const struct pfm_event_setup *setup,
			      pfmlib_output_param_t *scratch)
{
	pfm_err_t err = pfm_encode_events(specs, count, setup, scratch);
	uint64_t general = pfmlib_pmu.general;

	if (err)
		return err;
	if (setup->avail)
		general &= setup->avail->sif_avail_pmds[0];
	program->nr_pmcs = scratch->pfp_pmc_count;
	for (unsigned int i = 0; i < program->nr_pmcs; i++)
		program->pmcs[i] = (pfarg_pmr_t){
			.reg_num = (uint16_t)scratch->pfp_pmcs[i].reg_num,
			.reg_set = (uint16_t)set,
			.reg_value = scratch->pfp_pmcs[i].reg_value,
		};

	program->nr_counters = count;
	program->socket_wide = 0;
	for (unsigned int i = 0; i < count; i++) {
		unsigned int pmd = scratch->pfp_pmds[i].reg_num;
		struct pfm_event_traits traits;

		err = pfm_get_event_traits(&specs[i], &traits);
		if (err)
			return err;
		/* The module itself knows what the fixed counters can count. */
		program->counters[i] = (pfarg_pmr_t){
			.reg_num = (uint16_t)pmd,
			.reg_set = (uint16_t)set,
			.reg_value = traits.pmds & general,
		};
		if (traits.flags & (PFM_TRAIT_UNCORE | PFM_TRAIT_NORTHBRIDGE))
			program->socket_wide |= BIT(pmd);
	}
	return PFMLIB_SUCCESS;
}

/* Copies the registers that are not in @left_out, and returns their number. */
static unsigned int choose(pfarg_pmr_t *to, const pfarg_pmr_t *from,
			   unsigned int count, uint64_t left_out)
{
	unsigned int chosen = 0;

	for (unsigned int i = 0; i < count; i++)
		if (!(left_out & BIT(from[i].reg_num)))
			to[chosen++] = from[i];
	return chosen;
}

/* Returns the event that has the counter @pmd, or -1. */
static int event_on(const struct pfmlib_program *program, unsigned int pmd)
{
	for (unsigned int i = 0; i < program->nr_counters; i++)
		if (program->counters[i].reg_num == pmd)
			return (int)i;
	return -1;
}

/*
 * Passes on the module's reason for refusing one of @regs, and returns its errno.
 * That reason starts with the index of the element, which would tell a user
 * nothing, so it is turned into *@number, the register's.
 */
static int refused(const pfarg_pmr_t *regs, unsigned int count,
		   unsigned int *number)
{
	static const char prefix[] = "element ";
	const char *reason = pfm_reason();
	int error = errno;

	if (!strncmp(reason, prefix, strlen(prefix))) {
		char *end;
		unsigned long index =
			strtoul(reason + strlen(prefix), &end, 10);

		if (index < count)
			*number = regs[index].reg_num;
		reason = end + strspn(end, ": ");
	}
	pfmlib_explain("%s", reason);
	return error;
}

static int write_pmcs(const struct pfmlib_program *program, int fd,
		      uint64_t left_out, unsigned int *pmd)
{
	unsigned int count, pmc = NR_REGISTERS;
	pfarg_pmr_t regs[NR_REGISTERS];
	int error;

	count = choose(regs, program->pmcs, program->nr_pmcs, left_out);
	if (!count ||
	    !pfm_write(fd, 0, PFM_RW_PMC, regs, count * sizeof(*regs)))
		return 0;
	error = refused(regs, count, &pmc);
	/* Only these counters have a PMC of their own, with the same number. */
	if (pmc < NR_REGISTERS &&
	    (pfmlib_pmu.general | pfmlib_pmu.uncore) & BIT(pmc))
		*pmd = pmc;
	return error;
}

static int zero_counters(const struct pfmlib_program *program, int fd,
			 uint64_t left_out, unsigned int *pmd)
{
	pfarg_pmr_t regs[PFM_MAX_EVENTS];
	unsigned int count;

	count = choose(regs, program->counters, program->nr_counters, left_out);
	for (unsigned int i = 0; i < count; i++)
		regs[i].reg_value = 0;
	if (count && pfm_write(fd, 0, PFM_RW_PMD, regs, count * sizeof(*regs)))
		return refused(regs, count, pmd);
	return 0;
}

static int allow_counters(const struct pfmlib_program *program, int fd,
			  uint64_t left_out, unsigned int *pmd)
{
	pfarg_pmr_t regs[PFM_MAX_EVENTS];
	unsigned int count;

	for (unsigned int i = 0; i < program->nr_counters; i++)
		if (!program->counters[i].reg_value)
			left_out |= BIT(program->counters[i].reg_num);
	count = choose(regs, program->counters, program->nr_counters, left_out);
	if (count && pfm_allow_counters(fd, regs, (int)count))
		return refused(regs, count, pmd);
	return 0;
}

int pfmlib_write_program(const struct pfmlib_program *program, int fd,
			 unsigned int flags, int *culprit)
{
	uint64_t left_out = flags & PROGRAM_CORE_ONLY ? program->socket_wide :
							0;
	unsigned int pmd = NR_REGISTERS;
	int error;

	error = write_pmcs(program, fd, left_out, &pmd);
	error = error ?: zero_counters(program, fd, left_out, &pmd);
	if (!error && flags & PROGRAM_SHARES)
		error = allow_counters(program, fd, left_out, &pmd);
	if (culprit)
		*culprit = event_on(program, pmd);
	return error;
}
