// SPDX-License-Identifier: MIT
#include <unistd.h>

#include <perfmon/perfmon_group.h>

#include "units.h"

struct lbr read_lbr(int fd, unsigned int set, uint32_t member)
{
	pfarg_pmr_t pmds[LBR_WORDS];
	struct lbr lbr;

	for (int i = 0; i < LBR_WORDS; i++)
		pmds[i] =
			(pfarg_pmr_t){ .reg_num = PMD_LBR + i, .reg_set = set };
	must(pfm_read_member(fd, member, pmds, LBR_WORDS));
	lbr.top = pmds[0].reg_value;
	for (int i = 0; i < LBR_DEPTH; i++) {
		lbr.pairs[i].from = pmds[1 + 2 * i].reg_value;
		lbr.pairs[i].to = pmds[2 + 2 * i].reg_value;
	}
	return lbr;
}

bool offers_pmc(unsigned int pmc)
{
	pfarg_sinfo_t sif;

	close(must(pfm_create(0, &sif)));
	return has_register(sif.sif_avail_pmcs, pmc);
}

int try_pmc(int fd, unsigned int set, unsigned int reg, uint64_t value)
{
	pfarg_pmc_t pmc = { .reg_num = reg,
			    .reg_set = set,
			    .reg_value = value };

	return pfm_write_pmcs(fd, &pmc, 1);
}

int try_load(int fd, int target)
{
	return pfm_load_context(fd, &(pfarg_load_t){ .load_pid = target });
}

static size_t size_for(unsigned int records)
{
	return sizeof(pfm_pebs_smpl_hdr_t) +
	       records * sizeof(pfm_pebs_nhm_smpl_entry_t);
}

int pebs_context(uint32_t flags, unsigned int records, uint64_t period)
{
	pfm_pebs_smpl_arg_t arg = { .buf_size = size_for(records) };
	pfarg_ctx_t ctx = { .ctx_flags = flags };

	for (int n = 0; n < NR_GENERAL; n++)
		arg.cnt_reset[n] = -period;
	return must(pfm_create_context(&ctx, PFM_PEBS_SMPL_NAME, &arg,
				       sizeof(arg)));
}

int empty_ring_context(uint32_t flags, uint32_t ring_flags)
{
	struct pfm_ring_smpl_arg arg = { .ring_size = 1 << 17,
					 .flags = ring_flags };
	pfarg_ctx_t ctx = { .ctx_flags = flags };

	return must(pfm_create_context(&ctx, PFM_RING_SMPL_NAME, &arg,
				       sizeof(arg)));
}

const pfm_pebs_smpl_hdr_t *map_records(int fd, unsigned int records)
{
	return (const void *)map_buffer(fd, size_for(records));
}

void sample_precisely(int fd, unsigned int reg, uint64_t select,
		      uint64_t period)
{
	write_pmc(fd, 0, reg, select);
	write_pmc(fd, 0, PMC_PEBS,
		  select == SLOW_LOADS ? PEBS_LATENCY(reg) : PEBS_ON(reg));
	set_period(fd, 0, reg, period, PFM_REGFL_OVFL_NOTIFY);
}

pid_t bounce(pid_t tid)
{
	pid_t child = must(fork());

	for (int n = 0; !child; n++) {
		pin_thread(tid, n);
		usleep(100);
	}
	return child;
}

uint64_t synthetic_rate(uint64_t select, uint64_t qualifier)
{
	return 1 +
	       ((select & 0xff) + 37 * (select >> 8 & 0xff) + qualifier) % 251;
}
