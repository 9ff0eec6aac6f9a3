// SPDX-License-Identifier: MIT
/* Nehalem's units and AMD's, which chance alone seldom turns on. */
#include "fuzz.h"

#define OFFCORE_ANY	0xffff
#define EVENT_LATENCY	0x100b
#define EVENT_OFFCORE	0x01b7
#define EVENT_UNCORE	0x0129
#define LATENCY_ON(pmd) (1ull << (32 + (pmd)))

/* What the calling thread last programmed, and the PMD that shows it at work. */
static __thread enum feat unit;
static __thread uint16_t unit_pmd;

static void count_from_zero(int fd, uint16_t reg, enum feat feat)
{
	struct pfarg_pmr pmd = { .reg_num = reg };

	call_array(fd, PFM_IOC_WRITE_PMD_VALUES, &pmd, 1, 0);
	unit = feat;
	unit_pmd = reg;
}

static void program_lbr(int fd)
{
	uint64_t stack[PFM_PMD_BV] = {};

	add_lbr_pmds(stack);
	put_pmc(fd, 0, PMC_LBR, one_in(4) ? below(0x200) : PFM_LBR_NO_KERNEL,
		0);
	put_pmd(fd, 0, 0, stack);
	count_from_zero(fd, PMD_LBR_FROM(0), FEAT_LBR);
}

static void program_pebs(int fd, unsigned int reg, uint64_t modes)
{
	bool latency = one_in(3);

	put_pmc(fd, 0, reg,
		(latency ? EVENT_LATENCY : event_select(EVENT_INSNS)) | modes,
		one_in(4) * PFM_REGFL_NO_EMUL64);
	put_pmc(fd, 0, PMC_LATENCY, below(12), 0);
	put_pmc(fd, 0, PMC_PEBS,
		1 << reg | latency * LATENCY_ON(reg) | one_in(4) * below(16),
		0);
	put_pmd(fd, 0, reg, NULL);
}

static void program_offcore(int fd, unsigned int reg, uint64_t modes)
{
	put_pmc(fd, 0, reg, EVENT_OFFCORE | modes, 0);
	put_pmc(fd, 0, PMC_OFFCORE(0),
		one_in(4) ? below(OFFCORE_ANY) : OFFCORE_ANY, 0);
	count_from_zero(fd, reg, FEAT_OFFCORE);
}

/* One counter just counts, and its neighbour overflows. */
static void program_uncore(int fd, unsigned int n)
{
	put_pmc(fd, 0, PMC_UNCORE(n), EVENT_UNCORE | SELECT_ENABLE, 0);
	count_from_zero(fd, PMD_UNCORE(n), FEAT_UNCORE);
	put_pmc(fd, 0, PMC_UNCORE(n + 1), EVENT_UNCORE | SELECT_ENABLE, 0);
	put_pmd(fd, 0, PMD_UNCORE(n + 1), NULL);
}

/* The period is in the PMC or in the counter, whose samples have the address. */
static void program_ibs(int fd, bool fetches)
{
	const uint64_t op_bits[] = { PFM_IBS_OP_COUNT_OPS, PFM_IBS_OP_LOADS,
				     PFM_IBS_OP_STORES,
				     PFM_IBS_OP_SLOWER_THAN(below(300)) };
	const uint64_t common_bits[] = { PFM_IBS_KERNEL, PFM_IBS_NO_USER,
					 PFM_IBS_PHYSICAL, PFM_IBS_BLANKS };
	uint64_t pmc = fetches ? PFM_IBS_FETCH_ENABLE : PFM_IBS_OP_ENABLE;
	uint16_t pmd = nth_register(fetches ? PFM_ROLE_IBS_FETCH_COUNTER :
					      PFM_ROLE_IBS_OP_COUNTER,
				    0);
	uint64_t data[PFM_PMD_BV] = {};

	for (size_t i = 0; i < sizeof(op_bits) / sizeof(*op_bits); i++)
		pmc |= one_in(8) * common_bits[i] |
		       (!fetches && one_in(8)) * op_bits[i];
	if (one_in(2))
		pmc |= PFM_IBS_PERIOD(below(1 << 16));
	put_pmc(fd, 0,
		nth_register(fetches ? PFM_ROLE_IBS_FETCH_CONTROL :
				       PFM_ROLE_IBS_OP_CONTROL,
			     0),
		pmc, 0);
	add_register(data, pmd + 1);
	put_pmd(fd, 0, pmd, data);
	count_from_zero(fd, pmd + 1, FEAT_IBS);
}

bool can_reach(enum feat feat)
{
	static const char *const needs[NR_FEATS] = {
		[FEAT_PEBS] = PFM_ROLE_PEBS_ENABLE,
		[FEAT_LBR] = PFM_ROLE_LBR_SELECT,
		[FEAT_OFFCORE] = PFM_ROLE_OFFCORE_RESPONSE,
		[FEAT_UNCORE] = PFM_ROLE_UNCORE_SELECT,
		[FEAT_IBS] = PFM_ROLE_IBS_OP_CONTROL,
	};

	return !needs[feat] || nr_registers(needs[feat]);
}

void program_unit(int fd, bool system_wide, bool pebs)
{
	uint64_t modes = SELECT_USER | SELECT_ENABLE |
			 one_in(8) * SELECT_KERNEL;
	unsigned int reg = below(4);

	unit_pmd = UINT16_MAX;
	if (can_reach(FEAT_PEBS) && (pebs || one_in(6)))
		program_pebs(fd, reg, modes);
	if (can_reach(FEAT_LBR) && one_in(6))
		program_lbr(fd);
	if (can_reach(FEAT_OFFCORE) && one_in(6))
		program_offcore(fd, reg ^ 2, modes);
	if (can_reach(FEAT_UNCORE) && system_wide && one_in(2))
		program_uncore(fd, reg);
	if (can_reach(FEAT_IBS) && one_in(3))
		program_ibs(fd, one_in(3));
}

void check_unit(int fd)
{
	struct pfarg_pmr pmd = { .reg_num = unit_pmd };

	if (unit_pmd != UINT16_MAX &&
	    !call_array(fd, PFM_IOC_READ_PMD_VALUES, &pmd, 1, 0))
		reached(unit, pmd.reg_value);
}
