// SPDX-License-Identifier: MIT
/* Steps that take arrays: of registers, and of sets. */
#include "fuzz.h"

#define MAX_ELEMENTS 6
#define PMD_FLAGS    (PFM_REGFL_OVFL_NOTIFY | PFM_REGFL_RANDOM)

/* An ioctl on an array, and how to make up one of its elements. */
struct array_call {
	unsigned long request;
	size_t size;
	void (*fill)(void *element);
};

/* Returns the first element if the call succeeded, or NULL. */
static void *call_one_of(int fd, const struct array_call *calls, size_t length,
			 uint32_t member)
{
	const struct array_call *chosen = &calls[below(length)];
	unsigned int n = one_in(2) ? 1 : 1 + below(MAX_ELEMENTS);
	char *array = scratch(n * chosen->size);

	for (unsigned int i = 0; i < n; i++)
		chosen->fill(array + i * chosen->size);
	maybe_garble(array, n * chosen->size);
	return call_array(fd, chosen->request, array, n, member) ? NULL : array;
}

/* Every kind of register begins as a pfarg_pmr does. */
static void fill_pmc(void *element)
{
	struct pfarg_pmr *pmc = element;

	pmc->reg_num = some_pmc();
	pmc->reg_set = some_set();
	pmc->reg_flags = some_flags(PFM_REGFL_NO_EMUL64);
	pmc->reg_value = some_control(pmc->reg_num);
}

static void fill_value(void *element)
{
	struct pfarg_pmr *pmd = element;

	pmd->reg_num = some_pmd();
	pmd->reg_set = some_set();
	pmd->reg_flags = some_flags(PMD_FLAGS);
	pmd->reg_value = some_period();
}

static void fill_pmd(void *element)
{
	struct pfarg_pmd *pmd = element;

	fill_value(pmd);
	pmd->reg_long_reset = some_period();
	pmd->reg_short_reset = some_period();
	pmd->reg_ovfl_switch_cnt = below(3);
	some_pmds(pmd->reg_reset_pmds);
	some_pmds(pmd->reg_smpl_pmds);
	pmd->reg_random_mask = one_in(8) ? some_value() : 0xff;
}

static void fill_attr(void *element)
{
	struct pfarg_pmd_attr *attr = element;

	fill_value(attr);
	attr->reg_long_reset = some_period();
	attr->reg_short_reset = some_period();
	attr->reg_ovfl_swcnt = some_value();
	some_pmds(attr->reg_reset_pmds);
	some_pmds(attr->reg_smpl_pmds);
	attr->reg_random_mask = some_value();
}

static void fill_allowed(void *element)
{
	struct pfarg_pmr *pmd = element;

	pmd->reg_num = some_pmd();
	pmd->reg_set = some_set();
	pmd->reg_flags = some_flags(0);
	pmd->reg_value = one_in(8) ? some_value() :
				     below(1 << this_pmu()->nr_general);
}

/* So does every kind of set, with its id. */
static void fill_id(void *element)
{
	*(uint16_t *)element = some_set();
}

static void fill_set(void *element)
{
	struct pfarg_setdesc *set = element;

	set->set_id = one_in(2) ? below(3) : some_set();
	set->set_flags = below(3) | some_flags(0);
	set->set_timeout = one_in(4) ? some_value() : below(2 * MS);
}

void step_write_pmcs(int fd)
{
	static const struct array_call calls[] = {
		{ PFM_IOC_WRITE_PMCS, sizeof(pfarg_pmc_t), fill_pmc },
		{ PFM_IOC_WRITE_PMC_VALUES, sizeof(pfarg_pmr_t), fill_pmc },
	};
	struct pfarg_pmr kernel = { .reg_value = event_select(EVENT_CYCLES) |
						 SELECT_KERNEL };
	struct pfarg_vec vec = { (uintptr_t)&kernel, 1, 0 };

	if (!one_in(16))
		call_one_of(fd, calls, LENGTH(calls), 0);
	else if (!call(fd, PFM_IOC_WRITE_PMC_VALUES, &vec) && !is_root())
		finding("enabled kernel mode without privilege");
}

void step_write_pmds(int fd)
{
	static const struct array_call calls[] = {
		{ PFM_IOC_WRITE_PMDS, sizeof(pfarg_pmd_t), fill_pmd },
		{ PFM_IOC_WRITE_PMD_ATTRS, sizeof(pfarg_pmd_attr_t),
		  fill_attr },
		{ PFM_IOC_WRITE_PMD_VALUES, sizeof(pfarg_pmr_t), fill_value },
		{ PFM_IOC_SET_PERIODS, sizeof(pfarg_pmr_t), fill_value },
	};

	call_one_of(fd, calls, LENGTH(calls), 0);
}

void step_read_pmds(int fd)
{
	static const struct array_call calls[] = {
		{ PFM_IOC_READ_PMDS, sizeof(pfarg_pmd_t), fill_value },
		{ PFM_IOC_READ_PMD_ATTRS, sizeof(pfarg_pmd_attr_t),
		  fill_value },
		{ PFM_IOC_READ_PMD_VALUES, sizeof(pfarg_pmr_t), fill_value },
		{ PFM_IOC_READ_TIMED, sizeof(struct pfarg_timed), fill_value },
	};

	call_one_of(fd, calls, LENGTH(calls), one_in(4) ? some_member() : 0);
}

void step_allow(int fd)
{
	static const struct array_call allow = { PFM_IOC_ALLOW_COUNTERS,
						 sizeof(pfarg_pmr_t),
						 fill_allowed };

	call_one_of(fd, &allow, 1, 0);
}

void step_create_sets(int fd)
{
	static const struct array_call create = { PFM_IOC_CREATE_SETS,
						  sizeof(pfarg_setdesc_t),
						  fill_set };

	call_one_of(fd, &create, 1, 0);
}

void step_delete_sets(int fd)
{
	static const struct array_call delete = { PFM_IOC_DELETE_SETS,
						  sizeof(pfarg_setdesc_t),
						  fill_id };

	call_one_of(fd, &delete, 1, 0);
}

void step_describe_sets(int fd)
{
	static const struct array_call calls[] = {
		{ PFM_IOC_GETINFO_SETS, sizeof(pfarg_setinfo_t), fill_id },
		{ PFM_IOC_GET_SET_STATS, sizeof(pfarg_set_info_t), fill_id },
	};
	uint32_t member = one_in(4) ? some_member() : 0;
	pfarg_set_info_t *info = call_one_of(fd, calls, LENGTH(calls), member);

	/* Both kinds have the runs in the same place. */
	reached(FEAT_SET_SWITCH, info && info->set_runs > 2);
}

void put_pmc(int fd, uint16_t set, uint16_t reg, uint64_t value, uint32_t flags)
{
	struct pfarg_pmr pmc = { reg, set, flags, value };

	call_array(fd, PFM_IOC_WRITE_PMC_VALUES, &pmc, 1, 0);
}

void put_pmd(int fd, uint16_t set, uint16_t reg, const uint64_t *sampled)
{
	struct pfarg_pmd *pmd = scratch(sizeof(*pmd));

	fill_pmd(pmd);
	pmd->reg_num = reg;
	pmd->reg_set = set;
	pmd->reg_flags |= below(2) * PFM_REGFL_OVFL_NOTIFY;
	pmd->reg_ovfl_switch_cnt = !one_in(4);
	for (unsigned int word = 0; word < PFM_PMD_BV; word++) {
		/* Only the first two counters may be reset with it. */
		pmd->reg_reset_pmds[word] &= word ? 0 : 3;
		pmd->reg_smpl_pmds[word] |= sampled ? sampled[word] : 0;
	}
	call_array(fd, PFM_IOC_WRITE_PMDS, pmd, 1, 0);
}

void program_counters(int fd)
{
	unsigned int nr_sets = one_in(2) ? 1 : 2 + below(2);

	for (unsigned int id = 0; id < nr_sets; id++) {
		struct pfarg_setdesc *set = scratch(sizeof(*set));

		fill_set(set);
		set->set_id = id;
		set->set_timeout = below(PFM_MIN_TIMEOUT) + 1;
		if (nr_sets > 1)
			call_array(fd, PFM_IOC_CREATE_SETS, set, 1, 0);
		for (int reg = below(2); reg >= 0; reg--) {
			put_pmc(fd, id, reg, some_control(reg), 0);
			put_pmd(fd, id, reg, NULL);
		}
	}
}
