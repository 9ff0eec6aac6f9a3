// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The core counters' registers on AMD processors.
 */
#include "qemu/osdep.h"
#include "pmu.h"

#define MSR_STATUS	   0xc0000300
#define MSR_GLOBAL_CONTROL 0xc0000301
#define MSR_STATUS_CLEAR   0xc0000302
#define MSR_STATUS_SET	   0xc0000303
#define MSR_K7_SELECT	   0xc0010000
#define MSR_K7_COUNT	   0xc0010004
#define MSR_PAIRS	   0xc0010200 /* a select, then its count */

#define SELECT_CODE_HIGH MAKE_64BIT_MASK(32, 4)

static bool extended(const struct chip *chip)
{
	return chip->nr_general > K7_GENERAL;
}

/*
 * Whether the guest-only and host-only bits of @select let it count now. With
 * neither it always counts, and with either it needs SVM to be on.
 */
bool amd_mode_matches(const struct pmu *pmu, uint64_t select)
{
	const CPUX86State *env = &pmu->cpu->env;
	bool in_guest = env->hflags & HF_GUEST_MASK;

	if (!(select & (SELECT_GUEST | SELECT_HOST)))
		return true;
	return env->efer & MSR_EFER_SVME &&
	       select & (in_guest ? SELECT_GUEST : SELECT_HOST);
}

static void access_count(struct pmu *pmu, struct access *access, int index)
{
	if (!access->write)
		access_constant(access, pair_read(pmu, index));
	else if (access_register(access, &pmu->regs.general[index].count,
				 MAKE_64BIT_MASK(0, pmu->chip.width)))
		pair_count_written(pmu, index);
}

static void access_select(struct pmu *pmu, struct access *access, int index)
{
	struct counter *counter = &pmu->regs.general[index];
	uint64_t old = counter->select, writable = SELECT_LOW & ~SELECT_ANY;

	if (pmu->chip.wide_selects)
		writable |= SELECT_CODE_HIGH | SELECT_GUEST | SELECT_HOST;
	if (access_register(access, &counter->select, writable))
		northbridge_select_written(pmu, index, old);
}

static void access_global(struct pmu *pmu, struct access *access)
{
	uint64_t counters = counters_mask(&pmu->chip);
	struct registers *regs = &pmu->regs;

	switch (access->msr) {
	case MSR_STATUS:
		access_constant(access, regs->status);
		break;
	case MSR_GLOBAL_CONTROL:
		access_register(access, &regs->global_control, counters);
		break;
	case MSR_STATUS_CLEAR:
		/* Linux writes ones to the reserved bits, so they do not fault. */
		access_clear(access, &regs->status, UINT64_MAX);
		break;
	case MSR_STATUS_SET:
		access_set(access, &regs->status,
			   counters | (chip_freezes_lbr(&pmu->chip) ?
					       STATUS_LBR_FROZEN :
					       0));
		break;
	}
}

void amd_access(struct pmu *pmu, struct access *access)
{
	int i;

	i = access_index(access, MSR_K7_SELECT, K7_GENERAL);
	if (i >= 0)
		access_select(pmu, access, i);

	i = access_index(access, MSR_K7_COUNT, K7_GENERAL);
	if (i >= 0)
		access_count(pmu, access, i);

	i = access_index(access, MSR_PAIRS, 2 * pmu->chip.nr_general);
	if (i >= 0 && extended(&pmu->chip)) {
		if (i % 2)
			access_count(pmu, access, i / 2);
		else
			access_select(pmu, access, i / 2);
	}

	if (pmu->chip.version >= 2)
		access_global(pmu, access);
}
